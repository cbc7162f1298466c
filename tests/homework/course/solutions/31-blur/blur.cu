__constant__ float weights[3];

__global__ void blur(float *out, const float *in, int nx, int ny, int nz) {
    const int x = blockIdx.x * blockDim.x + threadIdx.x;
    const int y = blockIdx.y * blockDim.y + threadIdx.y;
    const int z = blockIdx.z * blockDim.z + threadIdx.z;
    if (x >= nx || y >= ny || z >= nz) return;
    const int layer = nx * ny, i = z * layer + y * nx + x;
    float sum = weights[1] * in[i];
    if (z > 0) sum += weights[0] * in[i - layer];
    if (z + 1 < nz) sum += weights[2] * in[i + layer];
    out[i] = sum;
}
