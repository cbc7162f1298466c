/** @file
 * Cases, memory and judgement: the checker API but for launches.
 */
#include "check/session.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "check/case_runs.h"
#include "check/hidden.h"
#include "check/signature.h"

_Noreturn void checker_fault(const char *format, ...) {
    Text message = {0};
    TEXT_PRINTF_REST(&message, format);
    fprintf(stderr, "lab: a fault in the lab's checker: %s\n", text_string(&message));
    _Exit(STATUS_SETUP);
}

uint32_t session_item(const Check *check, const char *name) {
    for (uint32_t i = 0; i < check->item_count; i++)
        if (equals(check->lab->rubric[i].name, name)) return i;
    checker_fault("its rubric has no item `%s`", name);
}

static void end_case(Check *check) {
    while (check->buffers.count) {
        const Buffer *buffer = check->buffers.items[--check->buffers.count];
        if (buffer->address) check->device->release(check->device, buffer->address);
    }
    while (check->scratch.count) free(check->scratch.items[--check->scratch.count]);
    free(check->description);
    check->description = NULL;
    check->lacks_memory = check->has_raced = false;
    finding_free(&check->tale);
}

void check_case(Check *check, const char *item, const char *description, ...) {
    end_case(check);
    Text text = {0};
    TEXT_PRINTF_REST(&text, description);
    if (check->card) text_append(&text, ", on the GPU");
    check->plain_length = text.length;
    check->description = text_take(&text);
    check->item = session_item(check, item);
    check->items[check->item].has_case = true;
    check->random.state = hash_combine(check->input_seed, check->case_count++);
}

bool check_on_gpu(const Check *check) {
    return check->card != NULL;
}

bool check_serves(const Check *check, uint32_t architecture) {
    const Build *build = check->trial ? check->trial->build : NULL;
    return build && build->target.architecture <= architecture &&
           (!build->next_architecture || architecture < build->next_architecture);
}

uint32_t check_oldest_architecture(const Check *check) {
    return check->trial ? check->trial->build->oldest_architecture : 0;
}

bool check_in_lockstep(const Check *check) {
    return check->trial && check->trial->schedule == SCHEDULE_WARP;
}

Random *check_random(Check *check) {
    return &check->random;
}

void *check_scratch(Check *check, size_t count, size_t element_size) {
    PUSH(check->scratch, allocate(count, element_size));
    return LAST(check->scratch);
}

static Buffer *add_buffer(Check *check, SimAllocation allocation, const void *values, size_t count,
                          size_t element_size) {
    if (!check->device) checker_fault("a lab with host code has no buffers of its own");
    allocation.size = count * element_size;
    allocation.element_size = (uint32_t)element_size;
    PUSH(check->scratch, copy_string(allocation.name ? allocation.name : "buffer"));
    const char *name = LAST(check->scratch);
    Buffer *buffer = check_scratch(check, 1, sizeof *buffer);
    *buffer = (Buffer){check->device->allocate(check->device, &allocation, values), allocation.size,
                       element_size, name};
    check->lacks_memory |= !buffer->address;
    PUSH(check->buffers, buffer);
    return buffer;
}

static const void *or_zeros(Check *check, const void *values, size_t count, size_t element_size) {
    return values ? values : check_scratch(check, count, element_size);
}

Buffer *check_input(Check *check, const char *name, const void *values, size_t count,
                    size_t element_size) {
    return add_buffer(check, (SimAllocation){.name = name, .read_only = true},
                      or_zeros(check, values, count, element_size), count, element_size);
}

Buffer *check_state(Check *check, const char *name, const void *values, size_t count,
                    size_t element_size) {
    return add_buffer(check, (SimAllocation){.name = name},
                      or_zeros(check, values, count, element_size), count, element_size);
}

Buffer *check_system_state(Check *check, const char *name, const void *values, size_t count,
                           size_t element_size) {
    return add_buffer(check, (SimAllocation){.name = name, .system_shared = true},
                      or_zeros(check, values, count, element_size), count, element_size);
}

Buffer *check_output(Check *check, const char *name, size_t count, size_t element_size) {
    _Static_assert(CHECK_POISON == (SLOT_POISON & 0xFF), "devices poison fresh memory alike");
    return add_buffer(check, (SimAllocation){.name = name}, NULL, count, element_size);
}

void check_require_order(Check *check, const Buffer *buffer) {
    if (check->device->sim) sim_require_order(check->device->sim, buffer->address);
}

void *check_read(Check *check, const Buffer *buffer) {
    void *copy = check_scratch(check, buffer->size, 1);
    if (!buffer->address) return copy;
    check->device->read(check->device, buffer->address, copy, buffer->size);
    Sim *sim = check->device->sim;
    if (sim && sim_deliver(sim, buffer->address, buffer->size, DELIVERY_WITH_GAPS)) {
        Findings findings = {0};
        sim_take_findings(sim, &findings);
        session_take_findings(check, &findings);
    }
    return copy;
}

const Work *check_work(Check *check) {
    return check->device->sim ? sim_work(check->device->sim) : NULL;
}

const Tally *check_tally(Check *check, const Buffer *buffer) {
    if (!check->device->sim) return NULL;
    Tally *tally = check_scratch(check, 1, sizeof *tally);
    *tally = sim_tally(check->device->sim, buffer->address);
    return tally;
}

void session_fail(Check *check, uint32_t item, char *reason) {
    char **failure = &check->items[item].failure;
    if (!*failure) *failure = copy_string(check->is_concealing ? HIDDEN_FAILURE : reason);
    free(reason);
}

static void fail_answer(Check *check, uint32_t item, uint32_t line, const char *message,
                        va_list arguments) {
    // An item that earns its points before the fences are in must not lose them to a stale value.
    const bool has_host_steps = !check->device && check->tale.telling == TELLING_STEPS;
    if (check->items[item].has_wrong_answer ||
        (check->has_raced && check->lab->rubric[item].tolerates_races && check->trial &&
         check->trial->schedule >= SCHEDULE_STALE && !check->module->keeps_variables)) {
        if (has_host_steps) finding_free(&check->tale);
        return;
    }
    check->items[item].has_wrong_answer = true;
    Text text = {0};
    text_vprintf(&text, message, arguments);
    Finding finding = {.kind = FINDING_WRONG_ANSWER,
                       .message = text_take(&text),
                       .priority = check->item_count - item,
                       .context = copy_string(check->description),
                       .topic = copy_string(check->lab->rubric[item].name)};
    if (line) finding_add_place(&finding, check->file, line, NULL, NULL);
    // A judgement with a line is of what that line does, and not of the order of threads.
    Finding of_line = {0};
    const bool has_device = line && check->device && check->device->sim;
    if (has_device) sim_tell_line(check->device->sim, line, &of_line);
    finding_offer_tale(&finding, has_device ? &of_line : &check->tale);
    finding_free(&of_line);
    if (has_host_steps) finding_free(&check->tale);
    session_fail(check, item, copy_string(finding.message));
    findings_add(&check->evidence->findings, finding);
}

bool check_that(Check *check, bool holds, const char *message, ...) {
    if (holds) return true;
    va_list arguments;
    va_start(arguments, message);
    fail_answer(check, check->item, 0, message, arguments);
    va_end(arguments);
    return false;
}

bool check_item(Check *check, const char *item, uint32_t line, bool holds, const char *message,
                ...) {
    if (holds) return true;
    va_list arguments;
    va_start(arguments, message);
    fail_answer(check, session_item(check, item), line, message, arguments);
    va_end(arguments);
    return false;
}

static void open_simulator(Check *check) {
    SimOptions options = trial_sim_options(check->trial, &check->limits);
    options.counts_traffic = check_in_lockstep(check);
    check->device = simulator_device(check->module, &options);
}

static void open_session(Check *check) {
    const Lab *lab = check->lab;
    const PtxModule *module = (check->card ? check->card->simulated : check->trial->build)->module;
    check->module = module;
    for (const char *const *declaration = lab->kernels; *declaration; declaration++)
        PUSH(check->kernels, (DeclaredKernel){find_kernel(module, *declaration, lab->kernels,
                                                          &check->evidence->findings),
                                              lab->has_host_code});
    while (lab->rubric[check->item_count].name) check->item_count++;
    check->items = allocate(check->item_count, sizeof *check->items);
    if (lab->has_host_code) return;
    if (check->card) {
        check->device = gpu_device(check->card->cubin.data);
    } else {
        open_simulator(check);
    }
}

/** Tells the judge of the items that cannot count now, since one that they need has failed. */
static void add_consequences(const Check *check) {
    Evidence *evidence = check->evidence;
    for (uint32_t i = 0; i < check->item_count; i++) {
        const char *needs = check->lab->rubric[i].needs;
        bool is_lost = false;
        for (uint32_t k = 0; needs && k < evidence->failures.count; k++) {
            const uint32_t failed = evidence->failures.items[k].item;
            is_lost |= failed < i && has_word(needs, check->lab->rubric[failed].name);
        }
        if (is_lost) PUSH(evidence->failures, (ItemFailure){i, NULL});
    }
}

static bool runs_small_case(const Check *check) {
    return check->lab->search && check->trial && check->trial->schedule == SCHEDULE_SEARCH;
}

static void close_session(Check *check) {
    Evidence *evidence = check->evidence;
    for (uint32_t i = 0; i < check->item_count; i++) {
        // An item that is judged within other items' cases has not been, if one of those broke off.
        if (check->has_unfinished_launch && !check->items[i].has_case && !check_on_gpu(check) &&
            !runs_small_case(check))
            session_fail(check, i,
                         format_string("%s did not run to its end",
                                       check->lab->has_host_code ? "the program" : "a kernel"));
        if (check->items[i].failure)
            PUSH(evidence->failures, (ItemFailure){i, check->items[i].failure});
    }
    add_consequences(check);
    for (uint32_t i = 0; i < check->kernels.count && !runs_small_case(check); i++)
        evidence->is_cut_short |= !check->kernels.items[i].has_finished;
    if (check->device) {
        text_append(&evidence->problem, text_string(&check->device->problem));
        check->device->destroy(check->device);
    }
    void *const owned[] = {check->items, check->kernels.items, check->scratch.items,
                           check->buffers.items};
    for (size_t i = 0; i < COUNT_OF(owned); i++) free(owned[i]);
}

/** A heat map or a game would name each case, and give its input away. */
static void stop_mapping_heat(Check *check, Trial *plain) {
    if (!check->trial) return;
    *plain = *check->trial;
    plain->heat = NULL;
    plain->guide = NULL;
    check->trial = plain;
    if (!check->device) return;
    check->device->destroy(check->device);
    open_simulator(check);
}

static void run_concealed(Check *check, void (*run)(Check *check)) {
    const Trial *trial = check->trial;
    Evidence *evidence = check->evidence;
    Trial plain;
    Evidence secret = {0};
    stop_mapping_heat(check, &plain);
    check->evidence = &secret;
    check->is_concealing = true;
    run(check);
    end_case(check);
    check->is_concealing = false;
    check->evidence = evidence;
    check->trial = trial;
    tell_of_hidden_cases(evidence, &secret);
    evidence_free(&secret);
}

static void run_cases(Check *check) {
    const CatalogEntry *entry = check->entry;
    if (check->trial && check->trial->profile) {
        (check->lab->profile ? check->lab->profile : check->lab->run)(check);
        return;
    }
    (runs_small_case(check) ? check->lab->search : check->lab->run)(check);
    end_case(check);
    // Hidden cases are not searched, and `serial` has run them already.
    if (check->trial && check->trial->guide && !check->trial->is_first) return;
    void (*run_hidden)(Check *) = entry->program ? run_hidden_program_cases : entry->run_hidden;
    if (!run_hidden || check->evidence->refusal.message) return;
    if (entry->reveals_hidden)
        run_hidden(check);
    else
        run_concealed(check, run_hidden);
}

void session_run(Check *check) {
    open_session(check);
    if (!check->device || !check->device->problem.length) run_cases(check);
    end_case(check);
    close_session(check);
}
