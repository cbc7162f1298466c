// Lab 03's double add, to be ported to OpenCL C 1.2. README.md says how to run it.

#pragma OPENCL EXTENSION cl_khr_fp64 : enable
#pragma OPENCL EXTENSION cl_khr_int64_base_atomics : enable

double add_double(volatile __global double *address, double value) {
    volatile __global ulong *word = (volatile __global ulong *)address;
    // TODO: your loop from lab 03, with OpenCL's names. So far this adds nothing.
    return as_double(*word);
}

__kernel void add_doubles(__global double *sum, __global double *before,
                          __global const double *values) {
    const size_t i = get_global_id(0);
    before[i] = add_double(sum, values[i]);
}
