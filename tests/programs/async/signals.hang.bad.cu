// expect: global-race
// Signals between a host and a running kernel, each with one fault. A marked line must be named,
// with those words. The program's argument says how the last kernel is left waiting.
#include <string.h>

__global__ void plain_flag(int *flag) {
    while (!*flag) __nanosleep(1); // fault: global-race, kernel's access is a plain
}

__global__ void device_scope(int *flag) {
    while (!atomicAdd(flag, 0)) continue; // fault: scope-race, scope is too narrow
}

__global__ void await(int *flag) {
    while (!atomicAdd_system(flag, 0)) continue;
}

__global__ void narrow_acquire(int *flag, int *data) {
    while (!atomicAdd_system(flag, 0)) continue;
    __threadfence();
    data[1] = data[0]; // fault: global-race, must acquire at system scope
    __threadfence_system();
}

__global__ void acquire(int *flag, int *data) {
    while (!atomicAdd_system(flag, 0)) continue;
    __threadfence_system();
    data[1] = data[0];
}

__global__ void no_release(int *flag, int *data) {
    *data = 1; // fault: global-race, must release at system scope
    atomicExch_system(flag, 1);
}

__global__ void narrow_release(int *flag, int *data) {
    __threadfence_system();
    *data = 1; // fault: global-race, must release at system scope
    __threadfence();
    atomicExch_system(flag, 1);
}

__global__ void write_after_release(int *flag, int *data) {
    __threadfence_system();
    atomicExch_system(flag, 1);
    *data = 2; // fault: global-race, signal
}

__global__ void count_off(int *flag, int *data) {
    data[blockIdx.x] = 3; // fault: global-race, signal
    __threadfence_system();
    atomicAdd_system(flag, 1);
}

__global__ void only_write(int *data) {
    *data = 4;
}

__global__ void only_tell(int *flag) {
    __threadfence_system();
    atomicExch_system(flag, 1);
}

__global__ void show_progress(int *flag) {
    atomicAdd(flag, 1); // fault: scope-race, scope is too narrow
}

static int *flag, *data;

static void start_again() {
    cudaDeviceSynchronize();
    *flag = *data = 0;
}

static void raise_flag() {
    __atomic_store_n(flag, 1, __ATOMIC_RELEASE);
}

static void await_flag() {
    while (!__atomic_load_n(flag, __ATOMIC_ACQUIRE)) continue;
}

static int race() {
    cudaStream_t aside;
    cudaStreamCreateWithFlags(&aside, cudaStreamNonBlocking);
    plain_flag<<<1, 1>>>(flag);
    raise_flag();
    start_again();
    device_scope<<<1, 1>>>(flag);
    raise_flag();
    start_again();
    await<<<1, 1>>>(flag);
    *flag = 1; // fault: global-race, host's access is a plain
    start_again();
    narrow_acquire<<<1, 1>>>(flag, data);
    *data = 5;
    raise_flag();
    start_again();
    acquire<<<1, 1>>>(flag, data);
    raise_flag();
    *data = 6; // fault: global-race, must release its flag after
    start_again();
    acquire<<<1, 1>>>(flag, data);
    *data = 7; // fault: global-race, must release its flag after
    __atomic_store_n(flag, 1, __ATOMIC_RELAXED);
    start_again();
    no_release<<<1, 1>>>(flag, data);
    await_flag();
    int first = *data;
    start_again();
    narrow_release<<<1, 1>>>(flag, data);
    await_flag();
    first += *data;
    start_again();
    count_off<<<2, 1>>>(flag, data);
    await_flag();
    const int second = data[1];
    start_again();
    only_write<<<1, 1, 0, aside>>>(data);
    only_tell<<<1, 1>>>(flag);
    await_flag();
    first += *data; // fault: global-race, waited
    start_again();
    show_progress<<<1, 1>>>(flag);
    while (!*(volatile int *)flag) continue;
    start_again();
    const int *atomic_total = flag;
    only_tell<<<1, 1>>>(flag);
    first += *atomic_total; // fault: global-race, host's access is a plain
    start_again();
    write_after_release<<<1, 1>>>(flag, data);
    await_flag();
    return first + second + *data == 0;
}

int main(int count, char **words) {
    cudaMallocManaged(&flag, sizeof(int));
    cudaMallocHost(&data, 2 * sizeof(int));
    start_again();
    if (count == 1) return race();
    await<<<1, 1>>>(flag);
    if (!strcmp(words[1], "waits-too")) await_flag();
    if (!strcmp(words[1], "launches")) {
        no_release<<<1, 1>>>(data + 1, data);
        raise_flag();
    }
    return cudaDeviceSynchronize();
}
