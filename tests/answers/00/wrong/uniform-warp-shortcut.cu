// expect: wrong-answer
// Takes a second __activemask() for the vote mask; if the lanes part between the two, additions are
// lost or doubled (all targets equal).
__global__ void add_to_cells(int *cells, const int *targets, int amount, int n) {
    const int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= n) return;
    const int c = targets[i];
    const unsigned here = __activemask();
    int same;
    __match_all_sync(here, c, &same);
    if (!same)
        atomicAdd(&cells[c], amount);
    else if (threadIdx.x % 32 == __ffs(__activemask()) - 1)
        atomicAdd(&cells[c], amount * __popc(here));
}
