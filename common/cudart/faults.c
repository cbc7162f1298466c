/** @file
 * The signals that the program's accesses raise.
 *
 * Pages that pending work uses are protected. When the host touches one, `lab` checks that very
 * address for a race, and the program goes on. Any other fault is reported before it kills.
 */
#include <signal.h>
#include <sys/mman.h>
#include <ucontext.h>
#include <unistd.h>

#include "standin.h"

/** One instruction may touch several protected pages. */
static _Thread_local Protection opened[8];
static _Thread_local uint32_t opened_count;
static _Thread_local uint32_t edge_pauses; ///< To be undone after the step.
static _Thread_local bool is_unwinding;
static uint64_t page_size;

#ifdef __x86_64__
enum { PAGE_FAULT_WRITE = 2, TRAP_FLAG = 0x100 };

static bool was_write(const ucontext_t *context, uint64_t address) {
    (void)address;
    return context->uc_mcontext.gregs[REG_ERR] & PAGE_FAULT_WRITE;
}

static uintptr_t place_of(const ucontext_t *context) {
    return (uintptr_t)context->uc_mcontext.gregs[REG_RIP];
}

static bool set_single_step(ucontext_t *context, bool on) {
    greg_t *flags = &context->uc_mcontext.gregs[REG_EFL];
    *flags = on ? *flags | TRAP_FLAG : *flags & ~TRAP_FLAG;
    return true;
}
#else
/** A write is first taken for a read, and so faults again. */
static bool was_write(const ucontext_t *context, uint64_t address) {
    static _Thread_local uint64_t previous;
    (void)context;
    const bool is_repeat = address == previous;
    previous = is_repeat ? 0 : address;
    return is_repeat;
}

static uintptr_t place_of(const ucontext_t *context) {
    return context->uc_mcontext.pc;
}

static bool set_single_step(ucontext_t *context, bool on) {
    (void)context, (void)on;
    return false;
}
#endif

_Noreturn void standin_die_of(int number) {
    signal(number, SIG_DFL);
    raise(number);
    _exit(128 + number);
}

static void end_step(ucontext_t *context) {
    while (opened_count) {
        const Protection *page = &opened[--opened_count];
        standin_protect(page->address, page->size, (HostAccess)page->access);
    }
    set_single_step(context, false);
    for (; edge_pauses; edge_pauses--) standin_resume_edges();
}

static void handle_fault(int number, const siginfo_t *information, ucontext_t *context) {
    if (!standin_can_call()) standin_die_of(number);

    const bool is_access = number == SIGSEGV || number == SIGBUS;
    const uint64_t address = is_access ? (uintptr_t)information->si_addr : 0;
    Request request = {.call = CALL_FAULT,
                       .fault = {.address = address,
                                 .signal = (uint32_t)number,
                                 .is_write = is_access && was_write(context, address),
                                 .is_direct = standin_is_program_code(place_of(context))}};
    // A smashed stack makes the unwinder fault too.
    if (is_unwinding) standin_die_of(number);
    is_unwinding = true;
    standin_note_frames(request.frames);
    is_unwinding = false;

    const Reply reply = standin_exchange("", &request, NULL);
    const Protection page = {address - address % page_size, page_size, (uint32_t)reply.values[1],
                             false};
    if (reply.values[0] == FAULT_IS_FATAL) standin_die_of(number);
    if (reply.values[0] == FAULT_AT_EDGE) {
        standin_pause_edges();
        edge_pauses += set_single_step(context, true);
        return;
    }
    if (reply.values[0] == FAULT_OPEN_PAGE) {
        standin_protect(page.address, page.size, (HostAccess)page.access);
        return;
    }
    standin_protect(page.address, page.size, request.fault.is_write ? ACCESS_ANY : ACCESS_READ);
    if (opened_count < sizeof opened / sizeof opened[0] && set_single_step(context, true))
        opened[opened_count++] = page;
}

static void on_signal(int number, siginfo_t *information, void *context) {
    if (number == SIGTRAP && (opened_count || edge_pauses)) {
        end_step(context);
        return;
    }
    standin_pause_edges();
    handle_fault(number, information, context);
    standin_resume_edges();
}

void standin_catch_faults(void) {
    page_size = (uint64_t)sysconf(_SC_PAGESIZE);
    // Only a precaution, which a limit on address space may deny: Linux maps nothing here unasked.
    void *const wanted = as_pointer(DEVICE_BEGIN);
    void *const reserved = mmap(wanted, DEVICE_END - DEVICE_BEGIN, PROT_NONE,
                                MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    if (reserved != wanted && reserved != MAP_FAILED) munmap(reserved, DEVICE_END - DEVICE_BEGIN);

    static _Alignas(1 << 16) char spare_stack[1 << 17]; // On pages that are no edge.
    sigaltstack(&(stack_t){.ss_sp = spare_stack, .ss_size = sizeof spare_stack}, NULL);
    const struct sigaction action = {.sa_sigaction = on_signal,
                                     .sa_flags = SA_SIGINFO | SA_ONSTACK | SA_NODEFER};
    // `lab` sends SIGXCPU to learn where a program is that has run out of time.
    static const int numbers[] = {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGABRT, SIGTRAP, SIGXCPU};
    for (size_t i = 0; i < sizeof numbers / sizeof numbers[0]; i++)
        sigaction(numbers[i], &action, NULL);
}
