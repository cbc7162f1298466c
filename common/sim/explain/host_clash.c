/** @file
 * Judges and tells two unordered accesses, of the host and of a kernel.
 */
#include <stdlib.h>

#include "sim/detect/host_order.h"
#include "sim/explain/describe.h"

static const char *cause_of(const HostClash *clash, const Site *site, FindingKind *kind) {
    const bool host_signals = clash->touch.manner > MANNER_PLAIN;
    if (is_system_signal(site))
        return "The host's access is a plain one, and an atomic is safe only against other "
               "atomics. Wait for the kernel first; or, if this is a signal, use cuda::atomic or "
               "an __atomic builtin on the host too.";
    if (host_signals && site->strength == STRENGTH_ATOMIC) {
        *kind = FINDING_SCOPE_RACE;
        return "The scope is too narrow. Only an atomic of system scope, such as atomicAdd_system, "
               "is safe against the host's accesses.";
    }
    if (clash->touch.manner > MANNER_VOLATILE)
        return "The kernel's access is a plain one, and an atomic is safe only against other "
               "atomics. A signal needs an atomic of system scope in the kernel too.";
    if (!clash->follows_signal)
        return "The host has not waited for the kernel, and no signal lies between the two "
               "accesses.";
    return clash->host_is_first
               ? "No signal orders the host's access before the kernel's. The host must release "
                 "its flag after its access, and the kernel must acquire at system scope before "
                 "its own: __threadfence_system() after it reads the flag, or an acquiring load."
               : "No signal orders the kernel's access before the host's. The kernel must release "
                 "at system scope after its access: __threadfence_system() before it sets the "
                 "flag, or a releasing store. The host must read that flag with acquire.";
}

static void add_sides(const Sim *sim, const HostClash *clash, const Site *site, Finding *finding) {
    const Record record = clash->record;
    const Operation *operation = &sim->operations.items[log_of(sim, record.block)->operation];
    const SourceLine line = source_line_in(sim, operation, site->context, site->instruction);
    char *thread = describe_thread(sim, record.block, record.thread, true);
    for (uint32_t side = 0; side < 2; side++) {
        if (side == clash->host_is_first)
            add_place(finding, line, thread, describe_action(site, clash->kernel_writes));
        else if (clash->touch.line.line)
            finding_add_place(finding, clash->touch.line.file, clash->touch.line.line, "the host",
                              clash->touch.writes ? "writes" : "reads");
    }
    free(thread);
}

TouchVerdict judge_clash(Sim *sim, const HostClash *clash) {
    const Site *site = sim->exec.sites.items[clash->record.site];
    const HostManner manner = clash->touch.manner;
    if (is_system_signal(site) && manner == MANNER_UNKNOWN) return TOUCH_UNCLEAR;
    const bool can_pair = is_system_signal(site) && manner != MANNER_PLAIN;
    if (can_pair && site->strength == STRENGTH_ATOMIC && manner != MANNER_VOLATILE)
        return TOUCH_ALLOWED;

    Finding finding = {.kind = FINDING_GLOBAL_RACE,
                       .severity = can_pair ? SEVERITY_NOTE : SEVERITY_ERROR,
                       .idiom = can_pair ? IDIOM_VOLATILE_FLAG : IDIOM_NONE,
                       .variable = copy_string(clash->region->name),
                       .instances = 1};
    finding.cause = copy_string(
        can_pair ? "A volatile flag between the host and a kernel works on today's machines. An "
                   "atomic of system scope says the same in a way that the language guarantees."
                 : cause_of(clash, site, &finding.kind));
    finding.message =
        format_string("%srace on global `%s`, with the host",
                      finding.kind == FINDING_SCOPE_RACE ? "scope " : "", clash->region->name);
    add_sides(sim, clash, site, &finding);
    report_finding(sim, finding);
    return can_pair ? TOUCH_ALLOWED : TOUCH_REPORTED;
}
