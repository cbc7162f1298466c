// Kernels of everyday kinds, whose counters on a card are in everyday-c.tsv.
#include <algorithm>
#include <cfloat>
#include <cstdint>
#include <vector>

constexpr unsigned FULL = 0xffffffffu;

struct __align__(16) Box {
    float left, top, right, bottom;
};

__constant__ float gauss_weights[7];
__device__ float calibration[100];

__global__ void adam_update(float *w, float *m, float *v, const float *__restrict__ grad,
                            float rate, int n) {
    for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += gridDim.x * blockDim.x) {
        float g = grad[i];
        m[i] = 0.9f * m[i] + 0.1f * g;
        v[i] = 0.999f * v[i] + 0.001f * g * g;
        w[i] -= rate * m[i] / (sqrtf(v[i]) + 1e-8f);
    }
}

__global__ void quantize_to_int8(const float4 *in, char4 *out, float scale, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= n) return;
    float4 v = in[i];
    out[i] =
        make_char4(rintf(v.x * scale), rintf(v.y * scale), rintf(v.z * scale), rintf(v.w * scale));
}

__global__ void stereo_to_mono(const short *stereo, short *mono, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n) mono[i] = (stereo[2 * i] + stereo[2 * i + 1]) / 2;
}

template <class T> __global__ void copy_submatrix(const T *in, int pitch, T *out, int w, int h) {
    int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
    if (x < w && y < h) out[y * w + x] = in[y * pitch + x];
}

__device__ float area(const Box &b) {
    return fabsf((b.right - b.left) * (b.bottom - b.top));
}

__global__ void clear_small_boxes(Box *boxes, float least, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n && area(boxes[i]) < least) boxes[i] = Box{};
}

__global__ void normalize_vectors_staged(float *xyz, int n) {
    __shared__ float s[3 * 128];
    int t = threadIdx.x, base = blockIdx.x * 384, count = min(384, 3 * n - base);
    for (int j = t; j < count; j += 128) s[j] = xyz[base + j];
    __syncthreads();
    if (3 * t < count) {
        float *v = s + 3 * t, r = rsqrtf(v[0] * v[0] + v[1] * v[1] + v[2] * v[2] + 1e-9f);
        v[0] *= r, v[1] *= r, v[2] *= r;
    }
    __syncthreads();
    for (int j = t; j < count; j += 128) xyz[base + j] = s[j];
}

__global__ void calibrate_readings(const uint8_t *sensor, float *reading, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n) reading[i] *= calibration[sensor[i]];
}

__global__ void scatter_keys_and_values(const int *to, const int *key, const double *value,
                                        int *key_out, double *value_out, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= n) return;
    key_out[to[i]] = key[i];
    value_out[to[i]] = value[i];
}

__global__ void permute_chw_to_hwc(const float *in, float *out, int channels, int pixels) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < channels * pixels) out[i] = in[i % channels * pixels + i / channels];
}

__global__ void transpose_doubles_padded(const double *in, double *out, int w, int h) {
    __shared__ double tile[16][17];
    int tx = threadIdx.x, ty = threadIdx.y, x0 = blockIdx.x * 16, y0 = blockIdx.y * 16;
    if (x0 + tx < w && y0 + ty < h) tile[ty][tx] = in[(y0 + ty) * w + x0 + tx];
    __syncthreads();
    if (y0 + tx < h && x0 + ty < w) out[(x0 + ty) * h + y0 + tx] = tile[tx][ty];
}

__global__ void batched_small_matmul(const float *a, const float *b, float *c, int n) {
    int base = (blockIdx.x * blockDim.z + threadIdx.z) * n * n;
    int row = threadIdx.y, col = threadIdx.x;
    c[base + row * n + col] = 0;
    for (int k = 0; k < n; k++)
        c[base + row * n + col] += a[base + row * n + k] * b[base + k * n + col];
}

__global__ void gram_matrix_tiled(const float *a, float *out, int n, int k) {
    __shared__ float left[16][16], right[16][16];
    int tx = threadIdx.x, ty = threadIdx.y, r0 = blockIdx.y * 16, c0 = blockIdx.x * 16;
    float sum = 0;
    for (int k0 = 0; k0 < k; k0 += 16) {
        left[ty][tx] = a[(r0 + ty) * k + k0 + tx];
        right[ty][tx] = a[(c0 + ty) * k + k0 + tx];
        __syncthreads();
#pragma unroll
        for (int i = 0; i < 16; i++) sum += left[ty][i] * right[tx][i];
        __syncthreads();
    }
    out[(r0 + ty) * n + c0 + tx] = sum;
}

__global__ void matmul_float4_strips(const float *a, const float4 *b, float4 *c, int n4, int k) {
    __shared__ float as[32][33];
    __shared__ float4 bs[32][8];
    int tx = threadIdx.x, ty = threadIdx.y, row = blockIdx.y * 32 + ty, col = blockIdx.x * 8 + tx;
    float4 acc = {};
    for (int k0 = 0; k0 < k; k0 += 32) {
        for (int j = tx; j < 32; j += 8) as[ty][j] = a[row * k + k0 + j];
        bs[ty][tx] = b[(k0 + ty) * n4 + col];
        __syncthreads();
        for (int i = 0; i < 32; i++) {
            float s = as[ty][i];
            float4 v = bs[i][tx];
            acc.x += s * v.x, acc.y += s * v.y, acc.z += s * v.z, acc.w += s * v.w;
        }
        __syncthreads();
    }
    c[row * n4 + col] = acc;
}

__global__ void dense_layer_cached_input(const float *w, const float *x, float *y, int in,
                                         int out) {
    extern __shared__ float input[];
    for (int i = threadIdx.x; i < in; i += blockDim.x) input[i] = x[i];
    __syncthreads();
    int j = blockIdx.x * blockDim.x + threadIdx.x;
    if (j >= out) return;
    float sum = 0;
    for (int i = 0; i < in; i++) sum += w[i * out + j] * input[i];
    y[j] = fmaxf(sum, 0);
}

__global__ void convolve_1d_global_mask(const float *in, const float *__restrict__ mask, float *out,
                                        int radius, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= n) return;
    float sum = 0;
    for (int k = -radius; k <= radius; k++)
        if (i + k >= 0 && i + k < n) sum += in[i + k] * mask[k + radius];
    out[i] = sum;
}

__global__ void gaussian_column_pass(const float *in, float *out, int w, int h) {
    __shared__ float s[16 + 6][16];
    int tx = threadIdx.x, ty = threadIdx.y, x = blockIdx.x * 16 + tx, y0 = blockIdx.y * 16;
    for (int r = ty; r < 22; r += 16) {
        int y = y0 + r - 3;
        s[r][tx] = x < w && y >= 0 && y < h ? in[y * w + x] : 0;
    }
    __syncthreads();
    float sum = 0;
    for (int k = 0; k < 7; k++) sum += gauss_weights[k] * s[ty + k][tx];
    if (x < w && y0 + ty < h) out[(y0 + ty) * w + x] = sum;
}

__global__ void smooth_volume_tiled(const float *in, float *out, int n) {
    __shared__ float s[8][8][8];
    int a = threadIdx.z, b = threadIdx.y, c = threadIdx.x;
    int z = blockIdx.z * 6 + a, y = blockIdx.y * 6 + b, x = blockIdx.x * 6 + c;
    if (x < n && y < n && z < n) s[a][b][c] = in[(z * n + y) * n + x];
    __syncthreads();
    if (a % 7 == 0 || b % 7 == 0 || c % 7 == 0 || x >= n - 1 || y >= n - 1 || z >= n - 1) return;
    out[(z * n + y) * n + x] = (s[a - 1][b][c] + s[a + 1][b][c] + s[a][b - 1][c] + s[a][b + 1][c] +
                                s[a][b][c - 1] + s[a][b][c + 1]) /
                               6;
}

template <int B> __global__ void sum_last_warp_unrolled(const int *in, int *out, int n) {
    __shared__ int s[B];
    int t = threadIdx.x, i = blockIdx.x * 2 * B + t;
    s[t] = (i < n ? in[i] : 0) + (i + B < n ? in[i + B] : 0);
    __syncthreads();
    for (int d = B / 2; d > 32; d /= 2) {
        if (t < d) s[t] += s[t + d];
        __syncthreads();
    }
    if (t >= 32) return;
    int v = s[t] + s[t + 32];
#pragma unroll
    for (int d = 16; d > 0; d /= 2) v += __shfl_down_sync(FULL, v, d);
    if (t == 0) out[blockIdx.x] = v;
}

__global__ void sum_in_global_memory(float *data, float *total) {
    float *mine = data + blockIdx.x * blockDim.x;
    for (int d = blockDim.x / 2; d > 0; d /= 2) {
        if (threadIdx.x < d) mine[threadIdx.x] += mine[threadIdx.x + d];
        __syncthreads();
    }
    if (threadIdx.x == 0) atomicAdd(total, mine[0]);
}

__global__ void integrate_by_serial_finish(const double *f, double *integral, double dx, int n) {
    __shared__ double part[100];
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    part[threadIdx.x] = i + 1 < n ? 0.5 * (f[i] + f[i + 1]) * dx : 0;
    __syncthreads();
    if (threadIdx.x != 0) return;
    double sum = 0;
    for (int k = 0; k < blockDim.x; k++) sum += part[k];
    atomicAdd(integral, sum);
}

__device__ int warp_prefix(int v) {
    for (int d = 1; d < 32; d *= 2) {
        int left = __shfl_up_sync(FULL, v, d);
        if (threadIdx.x % 32 >= d) v += left;
    }
    return v;
}

__global__ void scan_by_warp_shuffles(const int *in, int *out, int n) {
    __shared__ int totals[8];
    int t = threadIdx.x, i = blockIdx.x * 256 + t, v = warp_prefix(i < n ? in[i] : 0);
    if (t % 32 == 31) totals[t / 32] = v;
    __syncthreads();
    if (t < 32) {
        int sum = warp_prefix(t < 8 ? totals[t] : 0);
        if (t < 8) totals[t] = sum;
    }
    __syncthreads();
    if (i < n) out[i] = v + (t >= 32 ? totals[t / 32 - 1] : 0);
}

__global__ void joint_histogram(const uint8_t *a, const uint8_t *b, int *bins, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n) atomicAdd(&bins[a[i] / 16 * 16 + b[i] / 16], 1);
}

__global__ void histogram_copy_per_warp(const float *in, int *bins, int n) {
    __shared__ int local[4][40];
    int t = threadIdx.x;
    for (int b = t % 32; b < 40; b += 32) local[t / 32][b] = 0;
    __syncthreads();
    for (int i = blockIdx.x * 128 + t; i < n; i += gridDim.x * 128)
        atomicAdd(&local[t / 32][min(int((in[i] + 1) * 20), 39)], 1);
    __syncthreads();
    if (t < 40) atomicAdd(&bins[t], local[0][t] + local[1][t] + local[2][t] + local[3][t]);
}

__global__ void deposit_charge_linear(const float *x, const float *q, float *grid, int half,
                                      int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= n) return;
    float at = (x[i] + 1) * half;
    int cell = at;
    atomicAdd(&grid[cell], q[i] * (cell + 1 - at));
    atomicAdd(&grid[cell + 1], q[i] * (at - cell));
}

__global__ void kmeans_accumulate(const float2 *points, const int *label, float *sums, int *counts,
                                  int n) {
    __shared__ float sx[12], sy[12];
    __shared__ int members[12];
    int t = threadIdx.x, i = blockIdx.x * blockDim.x + t;
    if (t < 12) sx[t] = sy[t] = 0, members[t] = 0;
    __syncthreads();
    if (i < n) {
        int k = label[i];
        atomicAdd(&sx[k], points[i].x);
        atomicAdd(&sy[k], points[i].y);
        atomicAdd(&members[k], 1);
    }
    __syncthreads();
    if (t >= 12) return;
    atomicAdd(&sums[2 * t], sx[t]);
    atomicAdd(&sums[2 * t + 1], sy[t]);
    atomicAdd(&counts[t], members[t]);
}

__global__ void flag_unsorted_and_peak(const int *in, int *unsorted, int *peak, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= n) return;
    if (i > 0 && in[i - 1] > in[i]) atomicExch(unsorted, 1);
    atomicMax(peak, in[i]);
}

__global__ void count_differing_bits(const uint4 *a, const uint4 *b, unsigned long long *total,
                                     int n) {
    unsigned long long bits = 0;
    for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += gridDim.x * blockDim.x) {
        uint4 p = a[i], q = b[i];
        bits += __popc(p.x ^ q.x) + __popc(p.y ^ q.y) + __popc(p.z ^ q.z) + __popc(p.w ^ q.w);
    }
    atomicAdd(total, bits);
}

__global__ void compact_positive_per_block(const float *in, float *out, int *kept, int n) {
    __shared__ int counts[8];
    int t = threadIdx.x, i = blockIdx.x * 256 + t;
    bool keep = i < n && in[i] > 0;
    int rank = warp_prefix(keep);
    if (t % 32 == 31) counts[t / 32] = rank;
    __syncthreads();
    for (int w = 0; w < t / 32; w++) rank += counts[w];
    if (keep) out[blockIdx.x * 256 + rank - 1] = in[i];
    if (t == 255) kept[blockIdx.x] = rank;
}

__global__ void bitonic_global_step(float *keys, int *values, int j, int k) {
    int i = blockIdx.x * blockDim.x + threadIdx.x, other = i ^ j;
    if (other < i) return;
    float a = keys[i], b = keys[other];
    if ((i & k) == 0 ? a > b : a < b) {
        keys[i] = b, keys[other] = a;
        int v = values[i];
        values[i] = values[other], values[other] = v;
    }
}

__global__ void rank_sort_segments(const unsigned short *in, unsigned short *out) {
    extern __shared__ unsigned short keys[];
    int t = threadIdx.x, base = blockIdx.x * blockDim.x, rank = 0;
    unsigned short mine = keys[t] = in[base + t];
    __syncthreads();
    for (int j = 0; j < blockDim.x; j++) rank += keys[j] < mine || (keys[j] == mine && j < t);
    out[base + rank] = mine;
}

__global__ void pagerank_push_csr(const int *start, const int *to, const float *rank, float *next,
                                  int n) {
    int v = blockIdx.x * blockDim.x + threadIdx.x;
    if (v >= n) return;
    int first = start[v], last = start[v + 1];
    if (first == last) return;
    float share = 0.85f * rank[v] / (last - first);
    for (int e = first; e < last; e++) atomicAdd(&next[to[e]], share);
}

__global__ void bucketize_shared_edges(const int *edges, int m, const int *in, uint8_t *out,
                                       int n) {
    extern __shared__ int edge[];
    for (int j = threadIdx.x; j < m; j += blockDim.x) edge[j] = edges[j];
    __syncthreads();
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= n) return;
    int lo = 0, hi = m, v = in[i];
    while (lo < hi) {
        int mid = (lo + hi) / 2;
        if (edge[mid] <= v)
            lo = mid + 1;
        else
            hi = mid;
    }
    out[i] = lo;
}

__global__ void game_of_life_step(const uint8_t *cells, uint8_t *next, int w, int h) {
    int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
    if (x >= w || y >= h) return;
    int alive = 0;
    for (int dy = -1; dy <= 1; dy++)
        for (int dx = -1; dx <= 1; dx++)
            if (dx || dy) alive += cells[(y + dy + h) % h * w + (x + dx + w) % w];
    next[y * w + x] = alive == 3 || (alive == 2 && cells[y * w + x]);
}

__global__ void halve_rgba_image(const uchar4 *in, uchar4 *out, int w, int h) {
    int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
    if (x >= w / 2 || y >= h / 2) return;
    const uchar4 *p = in + 2 * y * w + 2 * x;
    uchar4 a = p[0], b = p[1], c = p[w], d = p[w + 1];
    out[y * (w / 2) + x] = make_uchar4((a.x + b.x + c.x + d.x) / 4, (a.y + b.y + c.y + d.y) / 4,
                                       (a.z + b.z + c.z + d.z) / 4, 255);
}

__global__ void rotate_rgb_image(const uchar3 *in, uchar3 *out, int w, int h, int quarter_turns) {
    int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
    if (x >= w || y >= h) return;
    uchar3 p = in[y * w + x];
    switch (quarter_turns) {
    case 1: out[x * h + h - 1 - y] = p; break;
    case 2: out[(h - 1 - y) * w + w - 1 - x] = p; break;
    case 3: out[(w - 1 - x) * h + y] = p; break;
    default: out[y * w + x] = p;
    }
}

__device__ __noinline__ float block_combine(float v, float *s, bool take_max) {
    int t = threadIdx.x;
    s[t] = v;
    __syncthreads();
    for (int d = blockDim.x / 2; d > 0; d /= 2) {
        if (t < d) s[t] = take_max ? fmaxf(s[t], s[t + d]) : s[t] + s[t + d];
        __syncthreads();
    }
    v = s[0];
    __syncthreads();
    return v;
}

__global__ void softmax_block_per_row(float *x, int cols) {
    __shared__ float scratch[128];
    int t = threadIdx.x;
    float v = t < cols ? x[blockIdx.x * cols + t] : -FLT_MAX;
    float top = block_combine(v, scratch, true), e = t < cols ? expf(v - top) : 0;
    float sum = block_combine(e, scratch, false);
    if (t < cols) x[blockIdx.x * cols + t] = e / sum;
}

__global__ void rms_norm_float4(const float4 *in, const float4 *__restrict__ gain, float4 *out,
                                int quads) {
    int lane = threadIdx.x, base = (blockIdx.x * blockDim.y + threadIdx.y) * quads;
    float sum = 0;
    for (int j = lane; j < quads; j += 32) {
        float4 v = in[base + j];
        sum += v.x * v.x + v.y * v.y + v.z * v.z + v.w * v.w;
    }
    for (int d = 16; d > 0; d /= 2) sum += __shfl_xor_sync(FULL, sum, d);
    float r = rsqrtf(sum / (4 * quads) + 1e-6f);
    for (int j = lane; j < quads; j += 32) {
        float4 v = in[base + j], g = gain[j];
        out[base + j] = make_float4(v.x * r * g.x, v.y * r * g.y, v.z * r * g.z, v.w * r * g.w);
    }
}

__global__ void cutoff_energy_in_cells(const float4 *atoms, float *energy, float cutoff2) {
    __shared__ float4 cell[48];
    int t = threadIdx.x, i = blockIdx.x * 48 + t;
    float4 me = cell[t] = atoms[i];
    __syncthreads();
    float sum = 0;
    for (int j = 0; j < 48; j++) {
        if (j == t) continue;
        float dx = cell[j].x - me.x, dy = cell[j].y - me.y, dz = cell[j].z - me.z;
        float r2 = dx * dx + dy * dy + dz * dz;
        if (r2 > cutoff2) continue;
        sum += me.w * cell[j].w * rsqrtf(r2 + 1e-4f);
    }
    energy[i] = sum;
}

__global__ void probe_hash_table(const int *table, int size, const int *keys, int *slot, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= n) return;
    int key = keys[i] + 1, found = -1;
    for (int step = 0; step < size; step++) {
        int at = (key * 31 + step) % size;
        if (table[at] == 0) break;
        if (table[at] == key) {
            found = at;
            break;
        }
    }
    slot[i] = found;
}

__global__ void mandelbrot_escape(uchar4 *image, const uchar4 *palette, int w, int h) {
    int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
    if (x >= w || y >= h) return;
    float cr = x / 32.0f - 2.25f, ci = y / 32.0f - 1.25f, zr = 0, zi = 0;
    int k = 0;
    for (; k < 31 && zr * zr + zi * zi < 4; k++) {
        float r = zr * zr - zi * zi + cr;
        zi = 2 * zr * zi + ci;
        zr = r;
    }
    image[y * w + x] = palette[k];
}

static unsigned next_random() {
    static unsigned state = 3;
    state = state * 1664525u + 1013904223u;
    return state >> 8;
}

template <class T> T *upload(const std::vector<T> &host) {
    T *device;
    cudaMalloc(&device, host.size() * sizeof(T));
    cudaMemcpy(device, host.data(), host.size() * sizeof(T), cudaMemcpyHostToDevice);
    return device;
}

template <class T = float> T *zeros(int n) {
    return upload(std::vector<T>(n));
}

// Whole numbers in [0, limit).
template <class T = int> T *ints(int n, int limit) {
    std::vector<T> v(n);
    for (T &x : v) x = T(next_random() % limit);
    return upload(v);
}

// Reals in [-1, 1).
template <class T = float> T *reals(int n) {
    std::vector<T> v(n);
    for (T &x : v) x = T(next_random() % 2048) / 1024 - 1;
    return upload(v);
}

// Ascending from 0, in steps of less than `step`.
static int *ascending(int n, int step) {
    std::vector<int> v(n);
    for (int i = 1; i < n; i++) v[i] = v[i - 1] + next_random() % step;
    return upload(v);
}

static int *permutation(int n) {
    std::vector<int> v(n);
    for (int i = 0; i < n; i++) v[i] = i;
    for (int i = n - 1; i > 0; i--) std::swap(v[i], v[next_random() % (i + 1)]);
    return upload(v);
}

static uint8_t *bytes(int n) {
    return ints<uint8_t>(n, 256);
}

static int blocks(int n, int size) {
    return (n + size - 1) / size;
}

static dim3 cover(int w, int h, dim3 block) {
    return dim3(blocks(w, block.x), blocks(h, block.y));
}

int main() {
    const int n = 12345, w = 118, h = 86, g = blocks(n, 256);
    const dim3 square(16, 16), wide(32, 8), odd(20, 7);
    const float weights[7] = {0.03f, 0.1f, 0.22f, 0.3f, 0.22f, 0.1f, 0.03f};
    cudaMemcpyToSymbol(gauss_weights, weights, sizeof weights);
    std::vector<float> gains(100, 1.25f);
    cudaMemcpyToSymbol(calibration, gains.data(), sizeof calibration);
    std::vector<int> table(1021);
    for (int k = 0; k < 700; k++) {
        int key = next_random() % 5000 + 1, at = key * 31 % 1021;
        while (table[at] != 0 && table[at] != key) at = (at + 1) % 1021;
        table[at] = key;
    }
    adam_update<<<15, 256>>>(reals(n), reals(n), zeros(n), reals(n), 0.01f, n);
    quantize_to_int8<<<g, 256>>>((float4 *)reals(4 * n), zeros<char4>(n), 127, n);
    stereo_to_mono<<<blocks(n, 250), 250>>>(ints<short>(2 * n, 30000), zeros<short>(n), n);
    copy_submatrix<<<cover(101, 70, wide), wide>>>(reals<double>(w * h) + 5 * w + 3, w,
                                                   zeros<double>(101 * 70), 101, 70);
    clear_small_boxes<<<g, 256>>>((Box *)reals(4 * n), 0.125f, n);
    normalize_vectors_staged<<<blocks(n, 128), 128>>>(reals(3 * n), n);
    calibrate_readings<<<g, 256>>>(ints<uint8_t>(n + 7, 100) + 7, reals(n), n);
    scatter_keys_and_values<<<g, 256>>>(permutation(n), ints(n, 999), reals<double>(n),
                                        zeros<int>(n), zeros<double>(n), n);
    permute_chw_to_hwc<<<blocks(6 * 2500, 512), 512>>>(reals(6 * 2500), zeros(6 * 2500), 6, 2500);
    transpose_doubles_padded<<<cover(w, h, square), square>>>(reals<double>(w * h),
                                                              zeros<double>(w * h), w, h);
    batched_small_matmul<<<40, dim3(6, 6, 3)>>>(reals(4320), reals(4320), zeros(4320), 6);
    gram_matrix_tiled<<<dim3(4, 4), square>>>(reals(64 * 48), zeros(64 * 64), 64, 48);
    matmul_float4_strips<<<dim3(3, 3), dim3(8, 32)>>>(reals(96 * 64), (float4 *)reals(64 * 96),
                                                      zeros<float4>(96 * 24), 24, 64);
    dense_layer_cached_input<<<17, 128, 50 * sizeof(float)>>>(reals(50 * 2100), reals(50),
                                                              zeros(2100), 50, 2100);
    convolve_1d_global_mask<<<g, 256>>>(reals(n), reals(11), zeros(n), 5, n);
    gaussian_column_pass<<<cover(w, h, square), square>>>(reals(w * h), zeros(w * h), w, h);
    smooth_volume_tiled<<<dim3(3, 3, 3), dim3(8, 8, 8)>>>(reals(6859), zeros(6859), 19);
    sum_last_warp_unrolled<256><<<blocks(n, 512), 256>>>(ints(n, 100), zeros<int>(g), n);
    sum_in_global_memory<<<20, 512>>>(reals(20 * 512), zeros(1));
    integrate_by_serial_finish<<<blocks(n, 100), 100>>>(reals<double>(n), zeros<double>(1), 0.001,
                                                        n);
    scan_by_warp_shuffles<<<g, 256>>>(ints(n, 10), zeros<int>(n), n);
    joint_histogram<<<g, 256>>>(bytes(n), bytes(n), zeros<int>(256), n);
    histogram_copy_per_warp<<<20, 128>>>(reals(n), zeros<int>(40), n);
    deposit_charge_linear<<<g, 256>>>(reals(n), reals(n), zeros(301), 150, n);
    kmeans_accumulate<<<20, 256>>>((float2 *)reals(10000), ints(5000, 12), zeros(24),
                                   zeros<int>(12), 5000);
    flag_unsorted_and_peak<<<g, 256>>>(ints(n, 100000), zeros<int>(1), zeros<int>(1), n);
    count_differing_bits<<<18, 120>>>((uint4 *)bytes(16 * 5000), (uint4 *)bytes(16 * 5000),
                                      zeros<unsigned long long>(1), 5000);
    compact_positive_per_block<<<g, 256>>>(reals(n), zeros(n), zeros<int>(g), n);
    bitonic_global_step<<<32, 256>>>(reals(8192), permutation(8192), 4, 64);
    rank_sort_segments<<<36, 75, 75 * sizeof(short)>>>(ints<unsigned short>(2700, 500),
                                                       zeros<unsigned short>(2700));
    pagerank_push_csr<<<20, 128>>>(ascending(2501, 10), ints(25000, 2500), ints<float>(2500, 9),
                                   zeros(2500), 2500);
    bucketize_shared_edges<<<g, 256, 200 * sizeof(int)>>>(ascending(200, 21), 200, ints(n, 2000),
                                                          bytes(n), n);
    game_of_life_step<<<cover(w, h, wide), wide>>>(ints<uint8_t>(w * h, 2), bytes(w * h), w, h);
    halve_rgba_image<<<cover(w / 2, h / 2, square), square>>>((uchar4 *)bytes(4 * w * h),
                                                              zeros<uchar4>(w * h / 4), w, h);
    rotate_rgb_image<<<cover(w, h, odd), odd>>>((uchar3 *)bytes(3 * w * h), zeros<uchar3>(w * h), w,
                                                h, 1);
    softmax_block_per_row<<<h, 128>>>(reals(w * h), w);
    rms_norm_float4<<<25, dim3(32, 4)>>>((float4 *)reals(100 * 200), (float4 *)reals(200),
                                         zeros<float4>(100 * 50), 50);
    cutoff_energy_in_cells<<<60, 48>>>((float4 *)reals(4 * 2880), zeros(2880), 0.5f);
    probe_hash_table<<<g, 256>>>(upload(table), 1021, ints(n, 5000), zeros<int>(n), n);
    mandelbrot_escape<<<cover(w, h, square), square>>>(zeros<uchar4>(w * h), (uchar4 *)bytes(128),
                                                       w, h);
    return cudaDeviceSynchronize();
}
