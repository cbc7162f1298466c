// Three ways to transpose a matrix. Compare them with `./lab profile docs/examples/transpose.cu`.

constexpr int N = 2048, TILE = 32;

__global__ void direct(float *out, const float *in) {
    const int x = blockIdx.x * TILE + threadIdx.x, y = blockIdx.y * TILE + threadIdx.y;
    out[x * N + y] = in[y * N + x];
}

template <int PADDING> __device__ void through_tile(float *out, const float *in) {
    __shared__ float tile[TILE][TILE + PADDING];
    const int x = threadIdx.x, y = threadIdx.y;
    tile[y][x] = in[(blockIdx.y * TILE + y) * N + blockIdx.x * TILE + x];
    __syncthreads();
    out[(blockIdx.x * TILE + y) * N + blockIdx.y * TILE + x] = tile[x][y];
}

__global__ void tiled(float *out, const float *in) {
    through_tile<0>(out, in);
}

__global__ void padded(float *out, const float *in) {
    through_tile<1>(out, in);
}

int main() {
    float *in, *out;
    cudaMalloc(&in, N * N * sizeof(float));
    cudaMalloc(&out, N * N * sizeof(float));
    cudaMemset(in, 0, N * N * sizeof(float));
    const dim3 grid(N / TILE, N / TILE), block(TILE, TILE);
    direct<<<grid, block>>>(out, in);
    tiled<<<grid, block>>>(out, in);
    padded<<<grid, block>>>(out, in);
    return cudaDeviceSynchronize();
}
