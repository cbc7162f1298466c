// Each thread adds 1 to a plain counter, under a lock.
struct Counter {
    unsigned count;
    unsigned lock;
    unsigned next_ticket;
    unsigned now_serving;
};

extern "C" __global__ void cas_lock(Counter *counter) {
    while (atomicCAS(&counter->lock, 0, 1) != 0) {
    }
    __threadfence();
    counter->count++;
    __threadfence();
    atomicExch(&counter->lock, 0);
}

extern "C" __global__ void ticket_lock(Counter *counter) {
    const unsigned ticket = atomicAdd(&counter->next_ticket, 1);
    while (atomicAdd(&counter->now_serving, 0) != ticket) {
    }
    __threadfence();
    counter->count++;
    __threadfence();
    atomicAdd(&counter->now_serving, 1);
}
