// Lab 03's side note, solved: the double add in OpenCL C 1.2.

#pragma OPENCL EXTENSION cl_khr_fp64 : enable
#pragma OPENCL EXTENSION cl_khr_int64_base_atomics : enable

double add_double(volatile __global double *address, double value) {
    volatile __global ulong *word = (volatile __global ulong *)address;
    ulong seen = *word;
    ulong guess;
    do {
        guess = seen;
        seen = atom_cmpxchg(word, guess, as_ulong(as_double(guess) + value));
    } while (seen != guess);
    return as_double(seen);
}

__kernel void add_doubles(__global double *sum, __global double *before,
                          __global const double *values) {
    const size_t i = get_global_id(0);
    before[i] = add_double(sum, values[i]);
}
