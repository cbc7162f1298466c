// No queue: one launch for each level of the search. `order` lists the vertices as they are found,
// and each level has a start and a size in that list.

constexpr unsigned UNREACHED = 0xFFFFFFFE;

__global__ void one_level(const unsigned *first_edge, const unsigned *targets, unsigned *labels,
                          unsigned *order, unsigned *sizes, unsigned *starts, unsigned level) {
    const unsigned start = starts[level], end = start + sizes[level];
    const unsigned thread = blockIdx.x * blockDim.x + threadIdx.x;
    if (thread == 0) starts[level + 1] = end;
    for (unsigned i = start + thread; i < end; i += gridDim.x * blockDim.x) {
        const unsigned vertex = order[i];
        for (unsigned edge = first_edge[vertex]; edge < first_edge[vertex + 1]; edge++) {
            const unsigned target = targets[edge];
            if (atomicMin(&labels[target], 2 * (level + 1)) == UNREACHED)
                order[end + atomicAdd(&sizes[level + 1], 1)] = target;
        }
    }
}
