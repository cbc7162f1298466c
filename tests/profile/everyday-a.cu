// Kernels of everyday kinds, whose counters on a card are in everyday-a.tsv.
#include <algorithm>
#include <cfloat>
#include <cstdint>
#include <vector>

constexpr unsigned FULL = 0xffffffffu;

struct Particle {
    float x, y, z, vx, vy, vz;
};

__constant__ float fir_taps[9];
__device__ unsigned positive_count;

__global__ void vector_add(const float *a, const float *b, float *c, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n) c[i] = a[i] + b[i];
}

__global__ void daxpy_grid_stride(int n, double a, const double *__restrict__ x, double *y) {
    for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += gridDim.x * blockDim.x)
        y[i] += a * x[i];
}

__global__ void relu_float4_with_tail(const float *in, float *out, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n / 4) {
        float4 v = reinterpret_cast<const float4 *>(in)[i];
        reinterpret_cast<float4 *>(out)[i] =
            make_float4(fmaxf(v.x, 0), fmaxf(v.y, 0), fmaxf(v.z, 0), fmaxf(v.w, 0));
    }
    if (i < n % 4) out[n - 1 - i] = fmaxf(in[n - 1 - i], 0);
}

__global__ void forward_difference(const float *in, float *out, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= n - 1) return;
    out[i] = in[i + 1] - in[i];
}

__global__ void move_particles_aos(Particle *p, float dt, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= n) return;
    p[i].x += p[i].vx * dt;
    p[i].y += p[i].vy * dt;
    p[i].z += p[i].vz * dt;
}

__global__ void bounce_particles_soa(float *height, float *speed, float dt, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= n) return;
    height[i] += speed[i] * dt;
    if (height[i] < 0) {
        height[i] = -height[i];
        speed[i] *= -0.8f;
    }
}

__global__ void gather_by_index(const float *table, const int *index, float *out, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n) out[i] = table[index[i]];
}

__global__ void invert_permutation(const int *perm, int *inverse, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n) inverse[perm[i]] = i;
}

__global__ void transpose_naive(const float *in, float *out, int w, int h) {
    int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
    if (x < w && y < h) out[x * h + y] = in[y * w + x];
}

__global__ void transpose_padded_tile(const float *in, float *out, int w, int h) {
    __shared__ float tile[32][33];
    int x = blockIdx.x * 32 + threadIdx.x, y = blockIdx.y * 32 + threadIdx.y;
    for (int j = 0; j < 32; j += 8)
        if (x < w && y + j < h) tile[threadIdx.y + j][threadIdx.x] = in[(y + j) * w + x];
    __syncthreads();
    x = blockIdx.y * 32 + threadIdx.x;
    y = blockIdx.x * 32 + threadIdx.y;
    for (int j = 0; j < 32; j += 8)
        if (x < h && y + j < w) out[(y + j) * h + x] = tile[threadIdx.x][threadIdx.y + j];
}

__global__ void matmul_naive(const float *a, const float *b, float *c, int m, int n, int k) {
    int col = blockIdx.x * blockDim.x + threadIdx.x, row = blockIdx.y * blockDim.y + threadIdx.y;
    if (row >= m || col >= n) return;
    float sum = 0;
    for (int i = 0; i < k; i++) sum += a[row * k + i] * b[i * n + col];
    c[row * n + col] = sum;
}

template <int T> __global__ void matmul_tiled(const float *a, const float *b, float *c, int n) {
    __shared__ float as[T][T], bs[T][T];
    int tx = threadIdx.x, ty = threadIdx.y, row = blockIdx.y * T + ty, col = blockIdx.x * T + tx;
    float sum = 0;
    for (int t = 0; t < n; t += T) {
        as[ty][tx] = row < n && t + tx < n ? a[row * n + t + tx] : 0;
        bs[ty][tx] = col < n && t + ty < n ? b[(t + ty) * n + col] : 0;
        __syncthreads();
        for (int k = 0; k < T; k++) sum += as[ty][k] * bs[k][tx];
        __syncthreads();
    }
    if (row < n && col < n) c[row * n + col] = sum;
}

__global__ void matmul_column_of_four(const float *a, const float *b, float *c, int n, int k) {
    __shared__ float as[32 * 8], bs[8 * 32];
    int t = threadIdx.x, col = t % 32, row = t / 32;
    float acc[4] = {};
    for (int k0 = 0; k0 < k; k0 += 8) {
        as[t] = a[(blockIdx.y * 32 + t / 8) * k + k0 + t % 8];
        bs[t] = b[(k0 + row) * n + blockIdx.x * 32 + col];
        __syncthreads();
        for (int i = 0; i < 8; i++) {
            float v = bs[i * 32 + col];
            for (int r = 0; r < 4; r++) acc[r] += as[(row * 4 + r) * 8 + i] * v;
        }
        __syncthreads();
    }
    for (int r = 0; r < 4; r++)
        c[(blockIdx.y * 32 + row * 4 + r) * n + blockIdx.x * 32 + col] = acc[r];
}

__global__ void matvec_thread_per_row(const float *a, const float *x, float *y, int m, int n) {
    int row = blockIdx.x * blockDim.x + threadIdx.x;
    if (row >= m) return;
    float sum = 0;
    for (int j = 0; j < n; j++) sum += a[row * n + j] * x[j];
    y[row] = sum;
}

__global__ void fir_filter_with_halo(const float *in, float *out, int n) {
    __shared__ float s[128 + 8];
    int t = threadIdx.x, i = blockIdx.x * 128 + t;
    s[t + 4] = i < n ? in[i] : 0;
    if (t < 4) {
        s[t] = i >= 4 ? in[i - 4] : 0;
        s[t + 132] = i + 128 < n ? in[i + 128] : 0;
    }
    __syncthreads();
    float sum = 0;
    for (int k = 0; k < 9; k++) sum += fir_taps[k] * s[t + k];
    if (i < n) out[i] = sum;
}

__global__ void jacobi_five_point(const float *u, float *next, int w, int h) {
    int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
    if (x > 0 && y > 0 && x < w - 1 && y < h - 1) {
        int i = y * w + x;
        next[i] = 0.25f * (u[i - 1] + u[i + 1] + u[i - w] + u[i + w]);
    }
}

__global__ void laplacian_seven_point(const double *__restrict__ u, double *out, int n) {
    int x = blockIdx.x * blockDim.x + threadIdx.x + 1;
    int y = blockIdx.y * blockDim.y + threadIdx.y + 1;
    int z = blockIdx.z * blockDim.z + threadIdx.z + 1;
    if (x >= n - 1 || y >= n - 1 || z >= n - 1) return;
    int i = (z * n + y) * n + x;
    out[i] = u[i - 1] + u[i + 1] + u[i - n] + u[i + n] + u[i - n * n] + u[i + n * n] - 6 * u[i];
}

__global__ void sum_interleaved_modulo(const int *in, int *out, int n) {
    __shared__ int s[256];
    int t = threadIdx.x, i = blockIdx.x * blockDim.x + t;
    s[t] = i < n ? in[i] : 0;
    __syncthreads();
    for (int d = 1; d < blockDim.x; d *= 2) {
        if (t % (2 * d) == 0) s[t] += s[t + d];
        __syncthreads();
    }
    if (t == 0) out[blockIdx.x] = s[0];
}

__global__ void dot_product_tree(const float *a, const float *b, float *result, int n) {
    extern __shared__ float partial[];
    int t = threadIdx.x;
    float sum = 0;
    for (int i = blockIdx.x * blockDim.x + t; i < n; i += gridDim.x * blockDim.x)
        sum += a[i] * b[i];
    partial[t] = sum;
    __syncthreads();
    for (int d = blockDim.x / 2; d > 0; d >>= 1) {
        if (t < d) partial[t] += partial[t + d];
        __syncthreads();
    }
    if (t == 0) atomicAdd(result, partial[0]);
}

__device__ float warp_sum(float v) {
    for (int d = 16; d > 0; d /= 2) v += __shfl_xor_sync(FULL, v, d);
    return v;
}

__global__ void absolute_sum_by_shuffles(const float *in, float *total, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    float v = warp_sum(i < n ? fabsf(in[i]) : 0);
    if (threadIdx.x % 32 == 0) atomicAdd(total, v);
}

__global__ void scan_hillis_steele(const int *in, int *out, int n) {
    __shared__ int s[256];
    int t = threadIdx.x, i = blockIdx.x * 256 + t;
    s[t] = i < n ? in[i] : 0;
    for (int d = 1; d < 256; d *= 2) {
        __syncthreads();
        int left = t >= d ? s[t - d] : 0;
        __syncthreads();
        s[t] += left;
    }
    if (i < n) out[i] = s[t];
}

__global__ void histogram_bytes_global(const uint8_t *data, unsigned *bins, int n) {
    for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += gridDim.x * blockDim.x)
        atomicAdd(&bins[data[i]], 1);
}

__global__ void histogram_letters_shared(const uint8_t *text, unsigned *bins, int n) {
    __shared__ unsigned local[26];
    if (threadIdx.x < 26) local[threadIdx.x] = 0;
    __syncthreads();
    for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += gridDim.x * blockDim.x) {
        int letter = text[i] - 'a';
        if (letter < 0 || letter >= 26) continue;
        atomicAdd(&local[letter], 1);
    }
    __syncthreads();
    if (threadIdx.x < 26) atomicAdd(&bins[threadIdx.x], local[threadIdx.x]);
}

__global__ void scatter_add_floats(const int *index, const float *value, float *out, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n) atomicAdd(&out[index[i]], value[i]);
}

__global__ void count_positive(const float *in, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n && in[i] > 0) atomicAdd(&positive_count, 1);
}

__global__ void range_by_block_atomics(const int *in, int *range, int n) {
    __shared__ int lo, hi;
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (threadIdx.x == 0) lo = INT32_MAX, hi = INT32_MIN;
    __syncthreads();
    if (i < n) {
        atomicMin(&lo, in[i]);
        atomicMax(&hi, in[i]);
    }
    __syncthreads();
    if (threadIdx.x == 0) {
        atomicMin(&range[0], lo);
        atomicMax(&range[1], hi);
    }
}

__global__ void account_totals_64(const short *account, const unsigned *cents,
                                  unsigned long long *total, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n) atomicAdd(&total[account[i]], (unsigned long long)cents[i]);
}

__global__ void compact_nonzero_per_warp(const int *in, int *out, int *counts, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x, lane = threadIdx.x % 32;
    int v = i < n ? in[i] : 0;
    unsigned keep = __ballot_sync(FULL, v != 0);
    if (v != 0) out[i - lane + __popc(keep & ((1u << lane) - 1))] = v;
    if (lane == 0 && i < n) counts[i / 32] = __popc(keep);
}

__global__ void bitonic_sort_block(int *data) {
    __shared__ int s[256];
    int t = threadIdx.x;
    s[t] = data[blockIdx.x * 256 + t];
    __syncthreads();
    for (int k = 2; k <= 256; k *= 2)
        for (int j = k / 2; j > 0; j /= 2) {
            int other = t ^ j;
            if (other > t && (s[t] > s[other]) == ((t & k) == 0)) {
                int v = s[t];
                s[t] = s[other];
                s[other] = v;
            }
            __syncthreads();
        }
    data[blockIdx.x * 256 + t] = s[t];
}

__global__ void spmv_csr_scalar(const int *start, const int *col, const float *val, const float *x,
                                float *y, int rows) {
    int r = blockIdx.x * blockDim.x + threadIdx.x;
    if (r >= rows) return;
    float sum = 0;
    for (int j = start[r]; j < start[r + 1]; j++) sum += val[j] * x[col[j]];
    y[r] = sum;
}

__global__ void binary_search_exact(const int *sorted, int m, const int *keys, int *where, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= n) return;
    int lo = 0, hi = m - 1, key = keys[i];
    while (lo <= hi) {
        int mid = (lo + hi) / 2;
        if (sorted[mid] == key) {
            where[i] = mid;
            return;
        }
        if (sorted[mid] < key)
            lo = mid + 1;
        else
            hi = mid - 1;
    }
    where[i] = -1;
}

__global__ void rgb_to_gray(const uchar3 *rgb, uint8_t *gray, int w, int h) {
    int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
    if (x >= w || y >= h) return;
    uchar3 p = rgb[y * w + x];
    gray[y * w + x] = (77 * p.x + 150 * p.y + 29 * p.z) >> 8;
}

__global__ void sobel_byte_tile(const uint8_t *in, uint8_t *out, int w, int h) {
    __shared__ uint8_t s[18][18];
    int tx = threadIdx.x, ty = threadIdx.y, x0 = blockIdx.x * 16, y0 = blockIdx.y * 16;
    for (int i = ty * 16 + tx; i < 18 * 18; i += 256) {
        int x = min(max(x0 + i % 18 - 1, 0), w - 1), y = min(max(y0 + i / 18 - 1, 0), h - 1);
        s[i / 18][i % 18] = in[y * w + x];
    }
    __syncthreads();
    if (x0 + tx >= w || y0 + ty >= h) return;
    int gx = 0, gy = 0;
    for (int k = 0; k < 3; k++) {
        int weight = k == 1 ? 2 : 1;
        gx += weight * (s[ty + k][tx + 2] - s[ty + k][tx]);
        gy += weight * (s[ty + 2][tx + k] - s[ty][tx + k]);
    }
    out[(y0 + ty) * w + x0 + tx] = min(abs(gx) + abs(gy), 255);
}

__global__ void mirror_rgba(const uchar4 *in, uchar4 *out, int w, int h) {
    int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
    if (x < w && y < h) out[y * w + w - 1 - x] = in[y * w + x];
}

__global__ void softmax_warp_per_row(const float *in, float *out, int rows, int cols) {
    int row = blockIdx.x * blockDim.y + threadIdx.y;
    if (row >= rows) return;
    const float *x = in + row * cols;
    float top = -FLT_MAX, sum = 0;
    for (int j = threadIdx.x; j < cols; j += 32) top = fmaxf(top, x[j]);
    for (int d = 16; d > 0; d /= 2) top = fmaxf(top, __shfl_xor_sync(FULL, top, d));
    for (int j = threadIdx.x; j < cols; j += 32) sum += expf(x[j] - top);
    sum = warp_sum(sum);
    for (int j = threadIdx.x; j < cols; j += 32) out[row * cols + j] = expf(x[j] - top) / sum;
}

__global__ void nbody_gravity_tiles(const float4 *body, float4 *accel, int n) {
    extern __shared__ float4 bodies[];
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    float4 me = body[min(i, n - 1)], a = {};
    for (int base = 0; base < n; base += blockDim.x) {
        int j = base + threadIdx.x;
        bodies[threadIdx.x] = j < n ? body[j] : make_float4(0, 0, 0, 0);
        __syncthreads();
        for (int k = 0; k < blockDim.x; k++) {
            float4 b = bodies[k];
            float dx = b.x - me.x, dy = b.y - me.y, dz = b.z - me.z;
            float r = rsqrtf(dx * dx + dy * dy + dz * dz + 0.01f), f = b.w * r * r * r;
            a.x += f * dx, a.y += f * dy, a.z += f * dz;
        }
        __syncthreads();
    }
    if (i < n) accel[i] = a;
}

__device__ __noinline__ int collatz_length(unsigned v) {
    int steps = 0;
    for (; v > 1; steps++) v = v % 2 ? 3 * v + 1 : v / 2;
    return steps;
}

__global__ void collatz_steps(const int *in, short *steps, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n) steps[i] = collatz_length(in[i]);
}

__global__ void apply_opcode(const uint8_t *op, const float *a, const float *b, float *out, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= n) return;
    switch (op[i]) {
    case 0: out[i] = a[i] + b[i]; break;
    case 1: out[i] = a[i] * b[i]; break;
    case 2: out[i] = -a[i]; break;
    case 3: out[i] = 0; break;
    default: break;
    }
}

__global__ void reverse_short_segments(short *data) {
    extern __shared__ short segment[];
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    segment[threadIdx.x] = data[i];
    __syncthreads();
    data[i] = segment[blockDim.x - 1 - threadIdx.x];
}

__global__ void mean_of_doubles(const double *in, double *mean, int n) {
    __shared__ double s[128];
    int t = threadIdx.x, i = blockIdx.x * 256 + t;
    s[t] = (i < n ? in[i] : 0) + (i + 128 < n ? in[i + 128] : 0);
    __syncthreads();
    for (int d = 64; d > 0; d /= 2) {
        if (t < d) s[t] += s[t + d];
        __syncthreads();
    }
    if (t == 0) atomicAdd(mean, s[0] / n);
}

static unsigned next_random() {
    static unsigned state = 1;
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
    const int n = 10007, w = 150, h = 93, g = blocks(n, 256);
    const dim3 square(16, 16), wide(32, 8), odd(12, 10);
    const float taps[9] = {1, 2, 3, 4, 5, 4, 3, 2, 1};
    cudaMemcpyToSymbol(fir_taps, taps, sizeof taps);
    vector_add<<<g, 256>>>(reals(n), reals(n), zeros(n), n);
    daxpy_grid_stride<<<12, 192>>>(n, 1.5, reals<double>(n), reals<double>(n));
    relu_float4_with_tail<<<blocks(n / 4, 128), 128>>>(reals(n), zeros(n), n);
    forward_difference<<<blocks(n, 100), 100>>>(reals(n), zeros(n), n);
    move_particles_aos<<<g, 256>>>((Particle *)reals(6 * n), 0.125f, n);
    bounce_particles_soa<<<g, 256>>>(reals(n), reals(n), 0.125f, n);
    gather_by_index<<<g, 256>>>(reals(3000), ints(n, 3000), zeros(n), n);
    invert_permutation<<<g, 256>>>(permutation(n), zeros<int>(n), n);
    transpose_naive<<<cover(w, h, square), square>>>(reals(w * h), zeros(w * h), w, h);
    transpose_padded_tile<<<cover(w, h, dim3(32, 32)), wide>>>(reals(w * h), zeros(w * h), w, h);
    matmul_naive<<<cover(70, 50, square), square>>>(reals(50 * 37), reals(37 * 70), zeros(50 * 70),
                                                    50, 70, 37);
    matmul_tiled<16><<<cover(60, 60, square), square>>>(reals(3600), reals(3600), zeros(3600), 60);
    matmul_column_of_four<<<dim3(3, 4), 256>>>(reals(128 * 40), reals(40 * 96), zeros(128 * 96), 96,
                                               40);
    matvec_thread_per_row<<<16, 128>>>(reals(2000 * 45), reals(45), zeros(2000), 2000, 45);
    fir_filter_with_halo<<<blocks(n, 128), 128>>>(reals(n), zeros(n), n);
    jacobi_five_point<<<cover(w, h, wide), wide>>>(reals(w * h), zeros(w * h), w, h);
    laplacian_seven_point<<<dim3(3, 6, 6), dim3(8, 4, 4)>>>(reals<double>(15625),
                                                            zeros<double>(15625), 25);
    sum_interleaved_modulo<<<g, 256>>>(ints(n, 100), zeros<int>(g), n);
    dot_product_tree<<<20, 128, 128 * sizeof(float)>>>(reals(n), reals(n), zeros(1), n);
    absolute_sum_by_shuffles<<<g, 256>>>(reals(n + 3) + 3, zeros(1), n);
    scan_hillis_steele<<<g, 256>>>(ints(n, 10), zeros<int>(n), n);
    histogram_bytes_global<<<10, 256>>>(bytes(n), zeros<unsigned>(256), n);
    histogram_letters_shared<<<16, 128>>>(ints<uint8_t>(n, 128), zeros<unsigned>(26), n);
    scatter_add_floats<<<g, 256>>>(ints(n, 500), reals(n), zeros(500), n);
    count_positive<<<g, 256>>>(reals(n), n);
    range_by_block_atomics<<<g, 256>>>(ints(n, 100000), upload<int>({INT32_MAX, INT32_MIN}), n);
    account_totals_64<<<g, 256>>>(ints<short>(n, 90), ints<unsigned>(n, 99999),
                                  zeros<unsigned long long>(90), n);
    compact_nonzero_per_warp<<<g, 256>>>(ints(n, 3), zeros<int>(n), zeros<int>(blocks(n, 32)), n);
    bitonic_sort_block<<<10, 256>>>(ints(2560, 10000));
    spmv_csr_scalar<<<24, 128>>>(ascending(3001, 12), ints(36000, 3000), reals(36000), reals(3000),
                                 zeros(3000), 3000);
    binary_search_exact<<<g, 256>>>(ascending(2000, 5), 2000, ints(n, 4000), zeros<int>(n), n);
    rgb_to_gray<<<cover(w, h, square), square>>>((uchar3 *)bytes(3 * w * h), bytes(w * h), w, h);
    sobel_byte_tile<<<cover(w, h, square), square>>>(bytes(w * h), bytes(w * h), w, h);
    mirror_rgba<<<cover(w, h, odd), odd>>>((uchar4 *)bytes(4 * w * h), zeros<uchar4>(w * h), w, h);
    softmax_warp_per_row<<<blocks(h, 4), dim3(32, 4)>>>(reals(w * h), zeros(w * h), h, w);
    nbody_gravity_tiles<<<9, 128, 128 * sizeof(float4)>>>((float4 *)reals(4400),
                                                          zeros<float4>(1100), 1100);
    collatz_steps<<<40, 100>>>(ints(3950, 500), zeros<short>(3950), 3950);
    apply_opcode<<<g, 256>>>(ints<uint8_t>(n, 5), reals(n), reals(n), zeros(n), n);
    reverse_short_segments<<<50, 90, 90 * sizeof(short)>>>(ints<short>(4500, 30000));
    mean_of_doubles<<<g, 128>>>(reals<double>(n), zeros<double>(1), n);
    return cudaDeviceSynchronize();
}
