// The histogram of histogram.cu, for Oclgrind.
kernel void histogram(global const uchar *bytes, global uint *bins, int n) {
    local uint counts[256];
    counts[get_local_id(0)] = 0;
    barrier(CLK_LOCAL_MEM_FENCE);
    const int stride = get_global_size(0);
    for (int i = get_global_id(0); i < n; i += stride) atomic_add(&counts[bytes[i]], 1U);
    barrier(CLK_LOCAL_MEM_FENCE);
    atomic_add(&bins[get_local_id(0)], counts[get_local_id(0)]);
}
