// What mutants call in place of the real thing. Each stand-in is right for a thread that is alone.

#define DROP(function) DROP_ARGUMENTS
#define DROP_ARGUMENTS(...) ((void)0)

struct PlainAccess {
    template <typename T> static __device__ T load(const T *address) {
        return *address;
    }
    template <typename T> static __device__ void store(T *address, T value) {
        *address = value;
    }
};

// Atomic at the widest scope, so that only a wrong answer can give the mutant away.
struct AtomicAccess {
    template <typename T> union Bits {
        T value;
        unsigned narrow;
        unsigned long long wide;
    };
    template <typename T> static __device__ T load(const T *address) {
        Bits<T> bits;
        if (sizeof(T) == 4)
            asm volatile("ld.relaxed.sys.u32 %0, [%1];"
                         : "=r"(bits.narrow)
                         : "l"(address)
                         : "memory");
        else
            asm volatile("ld.relaxed.sys.u64 %0, [%1];"
                         : "=l"(bits.wide)
                         : "l"(address)
                         : "memory");
        return bits.value;
    }
    template <typename T> static __device__ void store(T *address, T value) {
        const Bits<T> bits = {value};
        if (sizeof(T) == 4)
            asm volatile("st.relaxed.sys.u32 [%0], %1;"
                         :
                         : "l"(address), "r"(bits.narrow)
                         : "memory");
        else
            asm volatile("st.relaxed.sys.u64 [%0], %1;"
                         :
                         : "l"(address), "l"(bits.wide)
                         : "memory");
    }
};

#define IN_TWO_STEPS(name, result)                                                                 \
    template <typename T, typename U> static __device__ T name(T *address, U operand) {            \
        const T value = operand;                                                                   \
        const T old = Access::load(address);                                                       \
        Access::store(address, (T)(result));                                                       \
        return old;                                                                                \
    }

template <typename Access> struct TwoSteps {
    IN_TWO_STEPS(atomicAdd, old + value)
    IN_TWO_STEPS(atomicSub, old - value)
    IN_TWO_STEPS(atomicExch, value)
    IN_TWO_STEPS(atomicMin, min(old, value))
    IN_TWO_STEPS(atomicMax, max(old, value))
    IN_TWO_STEPS(atomicInc, old >= value ? 0 : old + 1)
    IN_TWO_STEPS(atomicDec, old == 0 || old > value ? value : old - 1)
    IN_TWO_STEPS(atomicAnd, (old & value))
    IN_TWO_STEPS(atomicOr, old | value)
    IN_TWO_STEPS(atomicXor, old ^ value)

    static __device__ float4 atomicAdd(float4 *address, float4 value) {
        return {atomicAdd(&address->x, value.x), atomicAdd(&address->y, value.y),
                atomicAdd(&address->z, value.z), atomicAdd(&address->w, value.w)};
    }

    template <typename T, typename U, typename V>
    static __device__ T atomicCAS(T *address, U expected, V desired) {
        const T old = Access::load(address);
        if (old == (T)expected) Access::store(address, (T)desired);
        return old;
    }
};

using Plain = TwoSteps<PlainAccess>;
using Split = TwoSteps<AtomicAccess>;

#define BROKEN_UPDATE(name, result)                                                                \
    template <typename Order> __device__ T plain_##name(T value, Order) const {                    \
        const T old = *address;                                                                    \
        *address = (T)(result);                                                                    \
        return old;                                                                                \
    }                                                                                              \
    template <typename Order> __device__ T split_##name(T value, Order order) const {              \
        const T old = this->load(reading_half(order));                                             \
        this->store((T)(result), writing_half(order));                                             \
        return old;                                                                                \
    }

#define BROKEN_SWAP(name)                                                                          \
    template <typename... Orders>                                                                  \
    __device__ bool plain_##name(T &seen, T value, Orders...) const {                              \
        const T expected = seen;                                                                   \
        seen = *address;                                                                           \
        if (seen == expected) *address = value;                                                    \
        return seen == expected;                                                                   \
    }                                                                                              \
    template <typename... Orders>                                                                  \
    __device__ bool split_##name(T &seen, T value, Orders...) const {                              \
        const T expected = seen;                                                                   \
        seen = this->load();                                                                       \
        if (seen == expected) this->store(value);                                                  \
        return seen == expected;                                                                   \
    }

// A cuda::atomic_ref with a plain form of each call, and a form in two steps of each update.
template <typename Ref, typename T> struct Breakable : Ref {
    T *address;
    __device__ explicit Breakable(T &word) : Ref(word), address(&word) {
    }

    template <typename Order> static __device__ Order reading_half(Order order) {
        return (Order)((int)order == __ATOMIC_RELEASE   ? __ATOMIC_RELAXED
                       : (int)order == __ATOMIC_ACQ_REL ? __ATOMIC_ACQUIRE
                                                        : (int)order);
    }
    template <typename Order> static __device__ Order writing_half(Order order) {
        return (Order)((int)order == __ATOMIC_ACQUIRE   ? __ATOMIC_RELAXED
                       : (int)order == __ATOMIC_ACQ_REL ? __ATOMIC_RELEASE
                                                        : (int)order);
    }

    template <typename Order> __device__ T plain_load(Order) const {
        return *address;
    }
    template <typename Order> __device__ void plain_store(T value, Order) const {
        *address = value;
    }
    BROKEN_UPDATE(exchange, value)
    BROKEN_UPDATE(fetch_add, old + value)
    BROKEN_UPDATE(fetch_sub, old - value)
    BROKEN_UPDATE(fetch_min, min(old, value))
    BROKEN_UPDATE(fetch_max, max(old, value))
    BROKEN_UPDATE(fetch_and, (old & value))
    BROKEN_UPDATE(fetch_or, old | value)
    BROKEN_UPDATE(fetch_xor, old ^ value)
    BROKEN_SWAP(compare_exchange_weak)
    BROKEN_SWAP(compare_exchange_strong)
};

// A macro, since only the mutants that use it should pay for compiling <cuda/atomic>.
#define DEFINE_BREAKABLE_REF                                                                       \
    template <typename T, cuda::thread_scope Scope = cuda::thread_scope_system>                    \
    using BreakableRef = Breakable<cuda::atomic_ref<T, Scope>, T>;

// The atomic still runs, but its caller gets what a load found there just before.
#define REREAD(atomic, address, ...)                                                               \
    [&] {                                                                                          \
        const auto reread = AtomicAccess::load(address);                                           \
        atomic(address, __VA_ARGS__);                                                              \
        return reread;                                                                             \
    }()
