/** @file
 * The state of the modelled runtime, and the parts that serve each call. Private to this folder.
 */
#ifndef PROGRAM_MODEL_H
#define PROGRAM_MODEL_H

#include "program/runtime.h"
#include "program/timeline.h"
#include "sim/host_signals.h"

typedef struct {
    uint64_t address;
    uint64_t size;
} Range;

/** One or more Uses of an allocation. */
typedef struct {
    Range range;
    Past until;
    bool writes;
    bool may_signal;
} Hold;

typedef struct {
    uint64_t address;
    uint64_t size;
    MemoryKind kind;
    bool is_variable;
    void *mapping; ///< Our view of its pages, if the program shares them.
    uint64_t file_offset;
    HostLine origin;
    uint8_t *mirror;        ///< Our copy of it, if it is the program's own and registered.
    uint8_t *before_launch; ///< The mirror as the latest launch found it.
    bool is_in_stream;      ///< It is from cudaMallocAsync,
    Moment ready;           ///< and may be used only by what follows this.
    uint32_t index;         ///< In the runtime's list.
    uint64_t charged;       ///< How much of it counts as in use.
    Range untouched;        ///< See untouched.c.
    uint32_t pattern;

    // See watching.c.
    VECTOR(Hold) holds;
    Range watch;
    Range news;  ///< What the device has written since the host last waited.
    Range stale; ///< Where the program's protections are out of date.
    bool is_listed_as_held;
} Allocation;

typedef VECTOR(Allocation *) Allocations;
typedef VECTOR(uint64_t) Addresses;

static inline uint64_t end_of(Range range) {
    return range.address + range.size;
}

/** The smallest range that holds both. */
static inline Range hull_of(Range a, Range b) {
    if (!a.size || !b.size) return a.size ? a : b;
    const uint64_t first = MIN(a.address, b.address);
    return (Range){first, MAX(end_of(a), end_of(b)) - first};
}

static inline Range range_of(const Allocation *allocation) {
    return (Range){allocation->address, allocation->size};
}

static inline bool overlap(Range a, Range b) {
    return a.size && b.size && a.address < b.address + b.size && b.address < a.address + a.size;
}

static inline bool is_host_visible(const Allocation *allocation) {
    return allocation && (allocation->mapping || allocation->mirror);
}

/** How often the host has been told "not ready". */
typedef struct {
    uint32_t tick;  ///< The latest work that it asked about,
    uint32_t times; ///< and how often it has asked about that.
    uint32_t in_a_row;
} Asking;

/** Shared memory that work uses which the host has not waited for. */
typedef struct {
    Range range;
    Moment moment;
    bool writes;
    bool may_signal; ///< The kernel has fences or system atomics, so the host may be meant to look.
} Use;

typedef struct {
    uint32_t number; ///< Its name in messages; 0 for a default stream.
    uint32_t thread; ///< Whose per-thread stream it is, or 0.
    bool is_destroyed;
    Asking asking;
} StreamState;

typedef struct {
    Past past;
    bool is_timed;
    bool is_recorded;
    bool is_destroyed;
    Asking asking;
    Asking asking_time;
} EventState;

/** The operation of a copy that comes in pieces. */
typedef struct {
    uint64_t call;       ///< The number of the call that brought the latest piece,
    uint32_t thread;     ///< who made it,
    uint32_t operations; ///< and how many operations had begun by then.
    Moment moment;
} CopyInHand;

/** CUDA 13 changed some error codes. */
enum { FIRST_ISA_OF_CUDA_13 = 9 };
enum { MOST_WRITERS = 4, ACTOR_SIZE = 2 * CALL_NAME_SIZE };

typedef struct Pause Pause;

struct Runtime {
    RuntimeOptions options;
    const PtxModule *module;
    const HostCode *host;
    Evidence *evidence;
    Sim *sim;
    uint64_t call_count;
    bool is_over;

    // The call being served.
    const Request *request;
    const Text *payload;
    CallSite site;
    Reply reply;
    Text data;
    TracedCall traced;

    Timeline timeline;
    VECTOR(StreamState) streams; ///< In step with the timeline's.
    VECTOR(uint32_t) thread_streams;
    uint32_t created_streams;
    VECTOR(EventState) events;
    VECTOR(Moment) operations; ///< By the simulator's number. The host's own have tick 0.
    const Past *current;       ///< What precedes the current operation; NULL for the host's.
    uint32_t function_stream;  ///< Of the host function that is running.
    Past signalled; ///< Has ended for a host function or a kernel that has told the host.

    Allocations allocations; ///< The live ones.
    Allocations registered;  ///< Those that have a mirror.
    void *by_address;        ///< All of them again, for tsearch().
    VECTOR(CallSite) allocation_sites;
    // Those with holds, with news and with a stale range. Some may have been freed since.
    Addresses held, written, stale;
    VECTOR(Range) function_pages; ///< Opened for the host function that is running.
    uint32_t registered_holds;
    CopyInHand copy;
    uint32_t watch_steps_left; ///< Single steps are slow, so a run has only so many of each kind.
    uint32_t edge_steps_left;
    bool has_edges;
    bool registered_are_stale;
    uint32_t shared_count;
    uint32_t in_stream_count;
    uint64_t bytes_of_kind[MEMORY_KIND_COUNT];
    uint64_t charged_bytes, charged_host_bytes; ///< The second is pinned and registered memory.
    uint32_t untouched_count;                   ///< Of allocations that have such a range.
    uint64_t next_shared_address;
    uint64_t file_size;
    VECTOR(char *) windows;
    uint64_t window_offset; ///< Of the latest, in the file.
    uint64_t page_size;
    int memory_file;
    pid_t process;
    int process_memory; ///< -1 until it is needed.

    uint32_t *shared_bounds; ///< By kernel: the dynamic shared memory allowed, plus 1; or 0.
    CudaError fault;         ///< How a kernel has ended, if badly.
    Moment fault_moment;     ///< The host learns of it once it has waited for this.
    Pause *pause;            ///< NULL until it is needed.
    bool host_took_part;     ///< The host has written memory during the latest launch.
    Text printed;
    uint64_t digested_bytes;
    bool has_told_difference;
    HostLine writers[MOST_WRITERS]; ///< Of the results that the host has read, the latest first.
};

/** Serves `runtime->request`, and may fill in the reply's values and data. */
typedef CudaError Handler(Runtime *runtime);

// runtime.c
/** Returns `error`, and leaves a note of why the call failed. */
CudaError fail_call(Runtime *runtime, CudaError error, const char *format, ...) PRINTF_LIKE(3, 4);
/** Ends the run as one that cannot be judged. */
CudaError refuse_call(Runtime *runtime, RefusalKind kind, const char *format, ...)
    PRINTF_LIKE(3, 4);
CudaError refuse_garbage(Runtime *runtime);
/** Moves the simulator's findings into the evidence. */
void collect_findings(Runtime *runtime);
/** Adds the line of the call that is being served, if it is known. */
void add_host_place(const Runtime *runtime, Finding *finding, const char *thread,
                    const char *action);
/** Adds to the digest of what the device has given the host. */
void add_to_results(Runtime *runtime, uint64_t digest);

// attributes.c
Handler serve_attribute;
enum { SHARED_BYTES_PER_BLOCK = 48 * 1024, MOST_BLOCK_DEPTH = 64, MOST_GRID_HEIGHT = 65535 };

// allocations.c
Handler serve_allocate, serve_free, serve_locate, serve_find_variable, serve_memory_info,
    serve_device_reset;
/** The live allocation that holds `address`, or NULL. Only managed variables have one. */
Allocation *allocation_at(const Runtime *runtime, uint64_t address);
/** The variable that the line being served allocates or registers, to free(); NULL if not plain. */
char *name_allocation(Runtime *runtime);
CudaError refuse_size(Runtime *runtime);
/** Returns the lasting copy. */
Allocation *add_allocation(Runtime *runtime, Allocation made);
/** One that is live and overlaps the range, or NULL. */
Allocation *allocation_in(const Runtime *runtime, Range range);
/** False, with the run refused, if so many more bytes in use would pass the limit. */
bool has_room_for(Runtime *runtime, MemoryKind kind, uint64_t bytes);
/** Counts that many more of its bytes as in use. False, with the run refused, past the limit. */
bool charge_allocation(Runtime *runtime, Allocation *allocation, uint64_t bytes);
/** The limits for a simulator, which leave it to charge_allocation() to count memory. */
Limits limits_for_simulator(const Runtime *runtime);
void release_allocation(Runtime *runtime, Allocation *allocation);
/** Reports the current operation if it uses stream-ordered memory that may not be there yet. */
void check_allocated(Runtime *runtime, const Allocation *allocation);
MemoryKind memory_kind(const Runtime *runtime, uint64_t address);
/** "`d_sum`", or "the allocation" if it has no name. To free(). */
char *describe_extent(const SimExtent *extent);
/** For the end of the run. */
void discard_allocations(Runtime *runtime);

// untouched.c
/** For pinned or managed memory that has just been allocated. */
void begin_untouched(Runtime *runtime, Allocation *allocation);
/** Must come before anything uses the range. `allocation` may be NULL. */
void prepare_to_touch(Runtime *runtime, Allocation *allocation, Range range);
/** Prepares all that the launch's arguments point into. */
void prepare_for_launch(Runtime *runtime);
/** For an allocation that a kernel has touched, prepared or not. */
void end_untouched(Runtime *runtime, Allocation *allocation);
/** Like sim_digest_range(), but it leaves untouched memory so. */
uint64_t digest_touched(const Runtime *runtime, const Allocation *allocation, Range range);

// registered.c
Handler serve_register_host, serve_unregister_host;
/** Copy a range from the program to the allocation's mirror, and back. */
void pull_registered(Runtime *runtime, const Allocation *allocation, Range range);
void push_registered(Runtime *runtime, const Allocation *allocation, Range range);
/** For a launch: before it, and after it for each mirror that it wrote. */
void pull_all_registered(Runtime *runtime);
void push_changes(Runtime *runtime, const Allocation *allocation);

// followers.c
typedef struct {
    uint64_t address;
    uint64_t digest;
} BufferDigest;

typedef struct {
    LaunchEnd end;
    Findings findings;
    Refusal refusal;
    VECTOR(BufferDigest) results;
    bool is_order_free;
    bool is_missing; ///< The follower's build has no such kernel.
} FollowedLaunch;

/** Just before the runtime's own launch. Gives one for each follower, or NULL if there are none. */
FollowedLaunch *followers_launch(Runtime *runtime, const SimLaunch *launch);
/** Just after it. Frees `runs`. */
void followers_report(Runtime *runtime, FollowedLaunch *runs, const PtxFunction *kernel);

// transfers.c
Handler serve_check_copy, serve_copy, serve_fill;
/** Remembers which kernel lines wrote the results in this range. */
void note_writers(Runtime *runtime, Range range);

// kernels.c
Handler serve_find_kernel, serve_describe_kernel, serve_allow_shared, serve_occupancy, serve_launch;

// paused.c
Handler serve_pausable_launch;
bool launch_is_paused(const Runtime *runtime);
HostNews let_host_run(void *context, bool is_stuck);
/** False if the request is still to be served as usual. */
bool serve_during_pause(Runtime *runtime, CudaError *error);
/** Runs it to its end, if there is one. `is_awaited` says that the host waits for that. */
void end_paused_launch(Runtime *runtime, bool is_awaited);
/** Whether the latest launch, which hangs, could yet be helped by the host. */
bool may_await_host(const Runtime *runtime, bool reads_pinned);
/** For the fault that is being served. It refuses the run if the verdict is unclear. */
TouchVerdict judge_host_touch(Runtime *runtime);
/** Just before a launch that can release to the host: notes the work that it follows. */
void note_signaller(Runtime *runtime, uint32_t stream);
void pause_free(Runtime *runtime);

// queues.c
Handler serve_device_wait, serve_stream_create, serve_stream_destroy, serve_stream_flags,
    serve_stream_wait, serve_stream_query, serve_stream_mark, serve_stream_wait_event,
    serve_event_create, serve_event_destroy, serve_event_record, serve_event_wait,
    serve_event_query, serve_event_elapsed, serve_function_add, serve_function_begin,
    serve_function_end;
/** Finds the stream that the request names. */
CudaError find_stream(Runtime *runtime, uint32_t *stream);
/** NULL, with the call failed, if there is no such event. */
EventState *find_event(Runtime *runtime, uint32_t which);
/** Starts an operation at the end of a stream. `what` is NULL for a launch. */
Moment begin_work(Runtime *runtime, uint32_t stream, const char *what);
/** Starts an operation of the host's own. */
void begin_host_work(Runtime *runtime);
void spend_time(Runtime *runtime, uint32_t stream, uint64_t nanoseconds);
void await_stream(Runtime *runtime, uint32_t stream);
/** Lets the host know what a host function that has begun could have told it. */
void take_signals(Runtime *runtime);
bool operation_precedes(void *runtime, uint32_t earlier, uint32_t later);

// host_access.c
Handler serve_fault;

// watching.c
void add_use(Runtime *runtime, Use use);
void drop_holds(Runtime *runtime, Allocation *allocation);
void end_watch(Runtime *runtime, Allocation *allocation);
void note_device_write(Runtime *runtime, Allocation *allocation, Range range);
/** For when the host has waited: drops the holds that are over, and watches what they left. */
void hand_over_results(Runtime *runtime);

// protections.c
/** Has the next reply bring the range's pages up to date. */
void protect_anew(Runtime *runtime, Allocation *allocation, Range range);
/** The pages on which nothing else of the program's lies. */
Range whole_pages_of(const Runtime *runtime, const Allocation *allocation);
/** Appends the reply's Protections, and fills in their counts. */
void append_protections(Runtime *runtime, Text *protections);

#endif
