// Kernels of everyday kinds, whose counters on a card are in everyday-b.tsv.
#include <algorithm>
#include <cfloat>
#include <cstdint>
#include <vector>

constexpr unsigned FULL = 0xffffffffu;

struct Order {
    int item;
    float price;
    short quantity;
    char shipped;
};

__constant__ float blur_mask[5][5];
__device__ unsigned bucket_sizes[48];

__global__ void scale_and_shift_in_place(float *x, float scale, float shift, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n) x[i] = x[i] * scale + shift;
}

template <class To, class From>
__global__ void convert_samples(const From *__restrict__ in, To *__restrict__ out, size_t n) {
    size_t stride = (size_t)gridDim.x * blockDim.x;
    for (size_t i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += stride)
        out[i] = To(in[i]) / 32768;
}

__global__ void complex_multiply(const double2 *a, const double2 *b, double2 *c, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= n) return;
    double2 p = a[i], q = b[i];
    c[i] = make_double2(p.x * q.x - p.y * q.y, p.x * q.y + p.y * q.x);
}

__global__ void add_bias_four_per_thread(float *x, const float *bias, int cols, int n) {
    int first = (blockIdx.x * blockDim.x + threadIdx.x) * 4;
    for (int i = first; i < first + 4 && i < n; i++) x[i] += bias[i % cols];
}

__global__ void revenue_per_item(const Order *orders, float *revenue, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= n) return;
    Order o = orders[i];
    if (o.shipped) atomicAdd(&revenue[o.item], o.price * o.quantity);
}

__global__ void split_points_to_soa(const float3 *p, float *x, float *y, float *z, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= n) return;
    float3 v = p[i];
    x[i] = v.x, y[i] = v.y, z[i] = v.z;
}

__global__ void embedding_lookup(const float *table, const int *token, float *out, int dim) {
    const float *row = table + token[blockIdx.x] * dim;
    for (int j = threadIdx.x; j < dim; j += blockDim.x) out[blockIdx.x * dim + j] = row[j];
}

__global__ void scatter_bit_reversed(const float2 *in, float2 *out, int bits) {
    unsigned i = blockIdx.x * blockDim.x + threadIdx.x;
    out[__brev(i) >> (32 - bits)] = in[i];
}

__global__ void transpose_unpadded_tile(const float *in, float *out, int w, int h) {
    __shared__ float tile[32][32];
    int x = blockIdx.x * 32 + threadIdx.x, y = blockIdx.y * 32 + threadIdx.y;
    if (x < w && y < h) tile[threadIdx.y][threadIdx.x] = in[y * w + x];
    __syncthreads();
    x = blockIdx.y * 32 + threadIdx.x;
    y = blockIdx.x * 32 + threadIdx.y;
    if (x < h && y < w) out[y * h + x] = tile[threadIdx.x][threadIdx.y];
}

__global__ void transpose_square_in_place(int *a, int n) {
    int col = blockIdx.x * blockDim.x + threadIdx.x, row = blockIdx.y * blockDim.y + threadIdx.y;
    if (row >= n || col >= row) return;
    int v = a[row * n + col];
    a[row * n + col] = a[col * n + row];
    a[col * n + row] = v;
}

__global__ void gemm_rows_along_x(const float *a, const float *b, float *c, float beta, int n) {
    int row = blockIdx.x * blockDim.x + threadIdx.x, col = blockIdx.y * blockDim.y + threadIdx.y;
    if (row >= n || col >= n) return;
    float sum = 0;
    for (int k = 0; k < n; k++) sum += a[row * n + k] * b[k * n + col];
    c[row * n + col] = sum + beta * c[row * n + col];
}

__global__ void dgemm_dynamic_tiles(const double *a, const double *b, double *c, int n) {
    extern __shared__ double tiles[];
    int t = blockDim.x, tx = threadIdx.x, ty = threadIdx.y;
    int row = blockIdx.y * t + ty, col = blockIdx.x * t + tx;
    double *as = tiles, *bs = tiles + t * t, sum = 0;
    for (int base = 0; base < n; base += t) {
        as[ty * t + tx] = a[row * n + base + tx];
        bs[ty * t + tx] = b[(base + ty) * n + col];
        __syncthreads();
        for (int k = 0; k < t; k++) sum += as[ty * t + k] * bs[k * t + tx];
        __syncthreads();
    }
    c[row * n + col] = sum;
}

__global__ void sgemm_four_by_four(const float *a, const float *b, float *c, int n, int k) {
    __shared__ float as[16][64], bs[16][64];
    int tx = threadIdx.x, ty = threadIdx.y, r0 = blockIdx.y * 64, c0 = blockIdx.x * 64;
    float acc[4][4] = {};
    for (int k0 = 0; k0 < k; k0 += 16) {
        for (int i = ty * 16 + tx; i < 1024; i += 256) {
            as[i % 16][i / 16] = a[(r0 + i / 16) * k + k0 + i % 16];
            bs[i / 64][i % 64] = b[(k0 + i / 64) * n + c0 + i % 64];
        }
        __syncthreads();
        for (int p = 0; p < 16; p++)
            for (int i = 0; i < 4; i++)
                for (int j = 0; j < 4; j++) acc[i][j] += as[p][ty * 4 + i] * bs[p][tx * 4 + j];
        __syncthreads();
    }
    for (int i = 0; i < 4; i++)
        for (int j = 0; j < 4; j++) c[(r0 + ty * 4 + i) * n + c0 + tx * 4 + j] = acc[i][j];
}

template <class T> __device__ T warp_total(T v) {
    for (int d = 16; d > 0; d >>= 1) v += __shfl_down_sync(FULL, v, d);
    return v;
}

__global__ void matvec_warp_per_row(const float *__restrict__ a, const float *__restrict__ x,
                                    float *y, int m, int n) {
    int row = (blockIdx.x * blockDim.x + threadIdx.x) / 32, lane = threadIdx.x % 32;
    if (row >= m) return;
    float sum = 0;
    for (int j = lane; j < n; j += 32) sum += a[row * n + j] * x[j];
    sum = warp_total(sum);
    if (lane == 0) y[row] = sum;
}

__global__ void wave_step_periodic(const double *now, double *before, double c2, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= n) return;
    double left = now[(i + n - 1) % n], right = now[(i + 1) % n];
    before[i] = 2 * now[i] - before[i] + c2 * (left - 2 * now[i] + right);
}

__global__ void convolve_5x5_tiled(const float *in, float *out, int w, int h) {
    __shared__ float tile[20][20];
    int tx = threadIdx.x, ty = threadIdx.y;
    int x = blockIdx.x * 16 + tx - 2, y = blockIdx.y * 16 + ty - 2;
    bool inside = x >= 0 && x < w && y >= 0 && y < h;
    tile[ty][tx] = inside ? in[y * w + x] : 0;
    __syncthreads();
    if (!inside || tx < 2 || tx >= 18 || ty < 2 || ty >= 18) return;
    float sum = 0;
    for (int i = 0; i < 5; i++)
        for (int j = 0; j < 5; j++) sum += blur_mask[i][j] * tile[ty + i - 2][tx + j - 2];
    out[y * w + x] = sum;
}

__global__ void heat_3d_marching(const float *u, float *out, int nx, int ny, int nz) {
    int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
    if (x < 1 || y < 1 || x >= nx - 1 || y >= ny - 1) return;
    int plane = nx * ny, i = y * nx + x;
    float below = u[i], here = u[i + plane];
    for (int z = 1; z < nz - 1; z++) {
        i += plane;
        float above = u[i + plane];
        out[i] = 0.4f * here + 0.1f * (below + above + u[i - 1] + u[i + 1] + u[i - nx] + u[i + nx]);
        below = here, here = above;
    }
}

__global__ void sum_strided_index(const float *in, float *out, int n) {
    __shared__ float s[256];
    unsigned t = threadIdx.x, i = blockIdx.x * blockDim.x + t;
    s[t] = i < n ? in[i] : 0;
    __syncthreads();
    for (unsigned d = 1; d < blockDim.x; d *= 2) {
        unsigned at = 2 * d * t;
        if (at < blockDim.x) s[at] += s[at + d];
        __syncthreads();
    }
    if (t == 0) out[blockIdx.x] = s[0];
}

__global__ void argmax_per_block(const float *in, int *out, int n) {
    __shared__ float value[128];
    __shared__ int index[128];
    int t = threadIdx.x, i = blockIdx.x * 128 + t;
    value[t] = i < n ? in[i] : -FLT_MAX;
    index[t] = i;
    __syncthreads();
    for (int d = 64; d > 0; d /= 2) {
        if (t < d && value[t + d] > value[t]) {
            value[t] = value[t + d];
            index[t] = index[t + d];
        }
        __syncthreads();
    }
    if (t == 0) out[blockIdx.x] = index[0];
}

__global__ void squared_error_two_level(const float *a, const float *b, double *loss, int n) {
    __shared__ double per_warp[32];
    int t = threadIdx.x;
    double sum = 0;
    for (int i = blockIdx.x * blockDim.x + t; i < n; i += gridDim.x * blockDim.x)
        sum += (a[i] - b[i]) * (a[i] - b[i]);
    sum = warp_total(sum);
    if (t % 32 == 0) per_warp[t / 32] = sum;
    __syncthreads();
    if (t >= 32) return;
    sum = warp_total(t < blockDim.x / 32 ? per_warp[t] : 0.0);
    if (t == 0) atomicAdd(loss, sum);
}

__global__ void scan_blelloch(const int *in, int *out, int size) {
    extern __shared__ int tree[];
    int t = threadIdx.x, base = blockIdx.x * size, step = 1;
    tree[2 * t] = in[base + 2 * t];
    tree[2 * t + 1] = in[base + 2 * t + 1];
    for (int d = size / 2; d > 0; d /= 2, step *= 2) {
        __syncthreads();
        if (t < d) tree[step * (2 * t + 2) - 1] += tree[step * (2 * t + 1) - 1];
    }
    if (t == 0) tree[size - 1] = 0;
    for (int d = 1; d < size; d *= 2) {
        step /= 2;
        __syncthreads();
        if (t < d) {
            int left = step * (2 * t + 1) - 1, right = left + step, v = tree[left];
            tree[left] = tree[right];
            tree[right] += v;
        }
    }
    __syncthreads();
    out[base + 2 * t] = tree[2 * t];
    out[base + 2 * t + 1] = tree[2 * t + 1];
}

__global__ void histogram_packed_bytes(const uchar4 *data, unsigned *bins, int n) {
    __shared__ unsigned local[256];
    for (int b = threadIdx.x; b < 256; b += blockDim.x) local[b] = 0;
    __syncthreads();
    for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += gridDim.x * blockDim.x) {
        uchar4 v = data[i];
        atomicAdd(&local[v.x], 1);
        atomicAdd(&local[v.y], 1);
        atomicAdd(&local[v.z], 1);
        atomicAdd(&local[v.w], 1);
    }
    __syncthreads();
    for (int b = threadIdx.x; b < 256; b += blockDim.x)
        if (local[b]) atomicAdd(&bins[b], local[b]);
}

__global__ void histogram_weighted_shared(const int *bin, const float *weight, float *out, int n) {
    __shared__ float local[64];
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (threadIdx.x < 64) local[threadIdx.x] = 0;
    __syncthreads();
    if (i < n) atomicAdd(&local[bin[i]], weight[i]);
    __syncthreads();
    if (threadIdx.x < 64) atomicAdd(&out[threadIdx.x], local[threadIdx.x]);
}

__global__ void count_hash_buckets(const unsigned *keys, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n) atomicInc(&bucket_sizes[(keys[i] * 2654435761u >> 16) % 48], UINT32_MAX);
}

__global__ void mark_seen_bits(const int *ids, unsigned *bitmap, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n) atomicOr(&bitmap[ids[i] / 32], 1u << (ids[i] % 32));
}

__global__ void depth_buffer_min_64(const int *pixel, const unsigned *depth,
                                    unsigned long long *nearest, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n) atomicMin(&nearest[pixel[i]], (unsigned long long)depth[i] << 32 | i);
}

__global__ void count_inside_circle(const float2 *points, int *hits, int n) {
    __shared__ int count;
    if (threadIdx.x == 0) count = 0;
    __syncthreads();
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n) {
        float2 p = points[i];
        if (p.x * p.x + p.y * p.y <= 1) atomicAdd(&count, 1);
    }
    __syncthreads();
    if (threadIdx.x == 0) atomicAdd(hits, count);
}

__global__ void compact_by_offsets(const float *in, const int *offset, float *out, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n && offset[i + 1] != offset[i]) out[offset[i]] = in[i];
}

__global__ void odd_even_sort_rows(float *data, int len) {
    extern __shared__ float row[];
    for (int j = threadIdx.x; j < len; j += blockDim.x) row[j] = data[blockIdx.x * len + j];
    __syncthreads();
    for (int phase = 0; phase < len; phase++) {
        int j = 2 * threadIdx.x + phase % 2;
        if (j + 1 < len && row[j] > row[j + 1]) {
            float v = row[j];
            row[j] = row[j + 1];
            row[j + 1] = v;
        }
        __syncthreads();
    }
    for (int j = threadIdx.x; j < len; j += blockDim.x) data[blockIdx.x * len + j] = row[j];
}

__global__ void spmv_csr_warp(const int *start, const int *col, const double *val,
                              const double *__restrict__ x, double *y, int rows) {
    int r = blockIdx.x * blockDim.y + threadIdx.y;
    if (r >= rows) return;
    double sum = 0;
    for (int j = start[r] + threadIdx.x; j < start[r + 1]; j += 32) sum += val[j] * x[col[j]];
    sum = warp_total(sum);
    if (threadIdx.x == 0) y[r] = sum;
}

__device__ __noinline__ int first_not_less(const int *a, int n, int key) {
    int lo = 0;
    while (lo < n) {
        int mid = (lo + n) / 2;
        if (a[mid] < key)
            lo = mid + 1;
        else
            n = mid;
    }
    return lo;
}

__global__ void merge_by_ranks(const int *a, const int *b, int *out, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= n) return;
    out[i + first_not_less(b, n, a[i])] = a[i];
    out[i + first_not_less(a, n, b[i] + 1)] = b[i];
}

__global__ void box_blur_gray(const uint8_t *in, uint8_t *out, int w, int h) {
    int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
    if (x >= w || y >= h) return;
    int sum = 0, count = 0;
    for (int r = y - 1; r <= y + 1; r++)
        for (int c = x - 1; c <= x + 1; c++) {
            if (r < 0 || r >= h || c < 0 || c >= w) continue;
            sum += in[r * w + c];
            count++;
        }
    out[y * w + x] = sum / count;
}

__global__ void alpha_blend_onto_rgb(const uchar4 *top, uchar3 *image, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= n) return;
    uchar4 t = top[i];
    if (t.w == 0) return;
    uchar3 p = image[i];
    int a = t.w, b = 255 - a;
    image[i] = make_uchar3((t.x * a + p.x * b) / 255, (t.y * a + p.y * b) / 255,
                           (t.z * a + p.z * b) / 255);
}

__global__ void apply_tone_curve(uint8_t *image, const uint8_t *curve, int n) {
    __shared__ uint8_t table[256];
    table[threadIdx.x] = curve[threadIdx.x];
    __syncthreads();
    for (int i = blockIdx.x * 256 + threadIdx.x; i < n; i += gridDim.x * 256)
        image[i] = table[image[i]];
}

__global__ void layer_norm_rows(const float *in, const float *gain, const float *bias, float *out,
                                int cols) {
    __shared__ float2 moments[64];
    __shared__ float mean, scale;
    int t = threadIdx.x;
    const float *x = in + blockIdx.x * cols;
    float2 m = {};
    for (int j = t; j < cols; j += 64) m.x += x[j], m.y += x[j] * x[j];
    moments[t] = m;
    __syncthreads();
    for (int d = 32; d > 0; d /= 2) {
        if (t < d) moments[t].x += moments[t + d].x, moments[t].y += moments[t + d].y;
        __syncthreads();
    }
    if (t == 0) {
        mean = moments[0].x / cols;
        scale = rsqrtf(moments[0].y / cols - mean * mean + 1e-5f);
    }
    __syncthreads();
    for (int j = t; j < cols; j += 64)
        out[blockIdx.x * cols + j] = (x[j] - mean) * scale * gain[j] + bias[j];
}

__global__ void coulomb_potential_map(const float4 *atoms, int count, float *map, int w, int h) {
    __shared__ float4 tile[64];
    int x = blockIdx.x * 8 + threadIdx.x, y = blockIdx.y * 8 + threadIdx.y;
    int t = threadIdx.y * 8 + threadIdx.x;
    float energy = 0;
    for (int base = 0; base < count; base += 64) {
        if (base + t < count) tile[t] = atoms[base + t];
        __syncthreads();
        for (int k = 0; k < min(64, count - base); k++) {
            float dx = tile[k].x - x * 0.02f, dy = tile[k].y - y * 0.02f, dz = tile[k].z;
            energy += tile[k].w * rsqrtf(dx * dx + dy * dy + dz * dz + 1e-3f);
        }
        __syncthreads();
    }
    if (x < w && y < h) map[y * w + x] = energy;
}

__global__ void match_pattern(const char *text, int n, const char *pattern, int m, bool *found) {
    int i = blockIdx.x * blockDim.x + threadIdx.x, j;
    if (i + m > n) return;
    for (j = 0; j < m; j++)
        if (text[i + j] != pattern[j]) break;
    found[i] = j == m;
}

__global__ void apply_boundary_kinds(const char *kind, const float *u, const float *fixed,
                                     float *out, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x + 1;
    if (i >= n - 1) return;
    switch (kind[i]) {
    case 0: out[i] = fixed[i]; break;
    case 1: out[i] = u[i - 1]; break;
    case 2: out[i] = u[i + 1]; break;
    default: out[i] = 0.5f * (u[i - 1] + u[i + 1]);
    }
}

__global__ void column_sums_atomic(const float *a, float *sums, int w, int h) {
    int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
    if (x < w && y < h) atomicAdd(&sums[x], a[y * w + x]);
}

__global__ void running_sum_per_row(const int *in, long long *out, int rows, int cols) {
    int r = blockIdx.x * blockDim.x + threadIdx.x;
    if (r >= rows) return;
    long long sum = 0;
    for (int c = 0; c < cols; c++) out[r * cols + c] = sum += in[r * cols + c];
}

static unsigned next_random() {
    static unsigned state = 2;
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
    const int n = 9001, w = 131, h = 100, g = blocks(n, 256);
    const dim3 square(16, 16), wide(32, 4), big(32, 32), odd(10, 10);
    std::vector<float> mask(25, 0.04f);
    cudaMemcpyToSymbol(blur_mask, mask.data(), sizeof blur_mask);
    std::vector<Order> orders(n);
    for (Order &o : orders)
        o = {int(next_random() % 200), 2.5f, short(next_random() % 9), next_random() % 4 != 0};
    scale_and_shift_in_place<<<g, 256>>>(reals(n + 1) + 1, 2, 1, n);
    convert_samples<<<16, 160>>>(ints<short>(n, 32768), zeros(n), n);
    complex_multiply<<<g, 256>>>((double2 *)reals<double>(2 * n), (double2 *)reals<double>(2 * n),
                                 zeros<double2>(n), n);
    add_bias_four_per_thread<<<blocks(w * h, 512), 128>>>(reals(w * h), reals(w), w, w * h);
    revenue_per_item<<<g, 256>>>(upload(orders), zeros(200), n);
    split_points_to_soa<<<blocks(n, 200), 200>>>((float3 *)reals(3 * n), zeros(n), zeros(n),
                                                 zeros(n), n);
    embedding_lookup<<<120, 64>>>(reals(300 * 100), ints(120, 300), zeros(120 * 100), 100);
    scatter_bit_reversed<<<32, 256>>>((float2 *)reals(2 * 8192), zeros<float2>(8192), 13);
    transpose_unpadded_tile<<<cover(w, h, big), big>>>(reals(w * h), zeros(w * h), w, h);
    transpose_square_in_place<<<cover(h, h, square), square>>>(ints(h * h, 1000), h);
    gemm_rows_along_x<<<cover(52, 52, square), square>>>(reals(2704), reals(2704), reals(2704),
                                                         0.5f, 52);
    dgemm_dynamic_tiles<<<dim3(5, 5), dim3(12, 12), 288 * sizeof(double)>>>(
        reals<double>(3600), reals<double>(3600), zeros<double>(3600), 60);
    sgemm_four_by_four<<<dim3(3, 3), square>>>(reals(192 * 32), reals(32 * 192), zeros(192 * 192),
                                               192, 32);
    matvec_warp_per_row<<<blocks(h, 8), 256>>>(reals(w * h), reals(w), zeros(h), h, w);
    wave_step_periodic<<<g, 256>>>(reals<double>(n), reals<double>(n), 0.25, n);
    convolve_5x5_tiled<<<cover(w, h, square), dim3(20, 20)>>>(reals(w * h), zeros(w * h), w, h);
    heat_3d_marching<<<cover(60, 42, wide), wide>>>(reals(60 * 42 * 11), zeros(60 * 42 * 11), 60,
                                                    42, 11);
    sum_strided_index<<<g, 256>>>(reals(n), zeros(g), n);
    argmax_per_block<<<blocks(n, 128), 128>>>(reals(n), zeros<int>(blocks(n, 128)), n);
    squared_error_two_level<<<12, 192>>>(reals(n), reals(n), zeros<double>(1), n);
    scan_blelloch<<<16, 256, 512 * sizeof(int)>>>(ints(8192, 10), zeros<int>(8192), 512);
    histogram_packed_bytes<<<14, 192>>>((uchar4 *)bytes(4 * n), zeros<unsigned>(256), n);
    histogram_weighted_shared<<<g, 256>>>(ints(n, 64), reals(n), zeros(64), n);
    count_hash_buckets<<<g, 256>>>(ints<unsigned>(n, 1000000), n);
    mark_seen_bits<<<blocks(n, 96), 96>>>(ints(n, 20000), zeros<unsigned>(625), n);
    depth_buffer_min_64<<<g, 256>>>(ints(n, 1200), ints<unsigned>(n, 65536),
                                    upload(std::vector<unsigned long long>(1200, ~0ull)), n);
    count_inside_circle<<<g, 256>>>((float2 *)reals(2 * n), zeros<int>(1), n);
    compact_by_offsets<<<g, 256>>>(reals(n), ascending(n + 1, 2), zeros(n), n);
    odd_even_sort_rows<<<45, 50, 100 * sizeof(float)>>>(reals(4500), 100);
    spmv_csr_warp<<<blocks(350, 4), wide>>>(ascending(351, 80), ints(28000, 900),
                                            reals<double>(28000), reals<double>(900),
                                            zeros<double>(350), 350);
    merge_by_ranks<<<24, 128>>>(ascending(3000, 7), ascending(3000, 7), zeros<int>(6000), 3000);
    box_blur_gray<<<cover(w, h, square), square>>>(bytes(w * h), bytes(w * h), w, h);
    alpha_blend_onto_rgb<<<g, 256>>>((uchar4 *)bytes(4 * n), (uchar3 *)bytes(3 * n), n);
    apply_tone_curve<<<12, 256>>>(bytes(w * h), bytes(256), w * h);
    layer_norm_rows<<<h, 64>>>(reals(w * h), reals(w), reals(w), zeros(w * h), w);
    coulomb_potential_map<<<dim3(7, 6), dim3(8, 8)>>>((float4 *)reals(600), 150, zeros(50 * 45), 50,
                                                      45);
    match_pattern<<<g, 256>>>(ints<char>(n, 4), n, ints<char>(6, 4), 6, (bool *)zeros<char>(n));
    apply_boundary_kinds<<<g, 256>>>(ints<char>(n, 12), reals(n), reals(n), zeros(n), n);
    column_sums_atomic<<<cover(w, h, odd), odd>>>(reals(w * h), zeros(w), w, h);
    running_sum_per_row<<<27, 75>>>(ints(2000 * 13, 1000), zeros<long long>(2000 * 13), 2000, 13);
    return cudaDeviceSynchronize();
}
