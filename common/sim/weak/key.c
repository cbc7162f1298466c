/** @file
 * Keeps the key by which a search knows that it has been here before.
 *
 * Each access has a name, made from its thread and from all that the thread has seen. The key adds
 * up a hash for each access with the write that it read, and one for each pair of neighbouring
 * writes to a cell, or neighbouring fences. A sum does not care in which order its terms came.
 */
#include "sim/weak/weak.h"

/** Sums of these must not collide, which takes more stirring than hash_combine() does. */
static uint64_t pair_hash(uint64_t first, uint64_t second) {
    Random random = {first};
    random.state = random_next(&random) ^ second;
    return random_next(&random);
}

uint64_t next_name(const Sim *sim, const Thread *thread) {
    return pair_hash(thread->weak.history, number_in_grid(sim, thread));
}

/** Names the access together with what its thread learns from it. */
static uint64_t sighting_name(const Sim *sim, const Intent *intent, uint32_t lag) {
    const Instruction *instruction = intent->site->instruction;
    const uint64_t name = next_name(sim, intent->thread);
    // With no versions to tell by, any other order is another state.
    if (!has_versions(intent)) return pair_hash(name, sim->run.weak.key);
    if (instruction->opcode == OP_STORE || instruction_is_blind(instruction)) return name;
    const Version *seen = version_at(intent->cell, lag);
    return pair_hash(name, instruction->opcode == OP_LOAD ? seen->name + seen->value : seen->value);
}

uint64_t access_key(const Sim *sim, const Intent *intent, uint32_t lag) {
    uint64_t key = sighting_name(sim, intent, lag);
    if (!has_versions(intent) || intent->site->instruction->opcode == OP_LOAD) return key;
    const uint64_t name = next_name(sim, intent->thread);
    const Version *before = version_at(intent->cell, lag);
    key += pair_hash(before->name, name);
    if (lag) key += pair_hash(name, before[1].name) - pair_hash(before->name, before[1].name);
    return key;
}

uint64_t key_access(Sim *sim, const Intent *intent, uint32_t lag) {
    const uint64_t history = sighting_name(sim, intent, lag);
    sim->run.weak.key += access_key(sim, intent, lag);
    return history;
}

uint64_t fence_key(Sim *sim, const Thread *thread) {
    const uint64_t name = next_name(sim, thread);
    const uint64_t key = pair_hash(weak_block(sim, thread->block->serial)->fences.latest, name);
    return thread->pc->scope == SCOPE_BLOCK ? key
                                            : key + pair_hash(~sim->run.weak.fences.latest, name);
}
