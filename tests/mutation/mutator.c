#include "mutator.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#include "base/text.h"
#include "editing.h"

#define ATOMIC_REF "cuda::atomic_ref"

typedef struct {
    Operator made_by;
    const char *from;
    const char *to;
} Swap;

static const Swap name_swaps[] = {
    {OPERATOR_NARROW_SCOPE, "__threadfence_system", "__threadfence"},
    {OPERATOR_NARROW_SCOPE, "__threadfence", "__threadfence_block"},
    {OPERATOR_NARROW_SCOPE, "__syncthreads", "__syncwarp"},
    {OPERATOR_NARROW_SCOPE, "thread_scope_system", "thread_scope_device"},
    {OPERATOR_NARROW_SCOPE, "thread_scope_device", "thread_scope_block"},
    {OPERATOR_DROP_SYNC, "memory_order_acq_rel", "memory_order_acquire"},
    {OPERATOR_DROP_SYNC, "memory_order_acq_rel", "memory_order_release"},
    {OPERATOR_DROP_SYNC, "memory_order_acquire", "memory_order_relaxed"},
    {OPERATOR_DROP_SYNC, "memory_order_release", "memory_order_relaxed"},
};

static const Swap comparison_swaps[] = {
    {OPERATOR_SHIFT_BOUND, "<", "<="}, {OPERATOR_SHIFT_BOUND, "<", "+ 1 <"},
    {OPERATOR_SHIFT_BOUND, "<=", "<"}, {OPERATOR_SHIFT_BOUND, "<=", "<= 1 +"},
    {OPERATOR_SHIFT_BOUND, ">", ">="}, {OPERATOR_SHIFT_BOUND, ">", "> 1 +"},
    {OPERATOR_SHIFT_BOUND, ">=", ">"}, {OPERATOR_SHIFT_BOUND, ">=", "+ 1 >="},
};

static const Swap ptx_swaps[] = {
    {OPERATOR_PLAIN_ATOMIC, "ld.relaxed.gpu", "ld"},
    {OPERATOR_PLAIN_ATOMIC, "ld.acquire.gpu", "ld"},
    {OPERATOR_PLAIN_ATOMIC, "st.relaxed.gpu", "st"},
    {OPERATOR_PLAIN_ATOMIC, "st.release.gpu", "st"},
    {OPERATOR_DROP_SYNC, ".acquire", ".relaxed"},
    {OPERATOR_DROP_SYNC, ".release", ".relaxed"},
    {OPERATOR_NARROW_SCOPE, ".sys", ".gpu"},
    {OPERATOR_NARROW_SCOPE, ".gpu", ".cta"},
};

const char *operator_name(Operator made_by) {
    static const char *const names[OPERATOR_COUNT] = {
        "drop-sync",   "plain-atomic", "split-atomic", "narrow-scope", "reread",      "shift-bound",
        "shrink-mask", "narrow-type",  "cap-loop",     "fix-array",    "cached-load", "ask-again"};
    return names[made_by];
}

static const char *keep(const Mutator *mutator, char *string) {
    const char *kept = arena_string(mutator->arena, string, strlen(string));
    free(string);
    return kept;
}

/** The line that starts at `line`, from its first token to its last. */
static const char *code_of_line(const Mutator *mutator, const char *line) {
    const char *copy = arena_string(mutator->arena, line, strcspn(line, "\n"));
    SourceTokens tokens = split_source(copy, mutator->arena);
    const char *start = tokens.items[1].start;
    const char *end = tokens.items[tokens.count - 2].end;
    free(tokens.items);
    return arena_string(mutator->arena, start, (size_t)(end - start));
}

void mutant_replace(Mutator *mutator, Operator made_by, const char *start, const char *end,
                    const char *replacement) {
    const int offset = (int)(start - mutator->source);
    Mutant mutant = {.made_by = made_by, .line = 1};
    mutant.source =
        keep(mutator, format_string("%.*s%s%s", offset, mutator->source, replacement, end));
    const char *line = mutant.source;
    for (const char *here = mutant.source; here < mutant.source + offset; here++) {
        if (*here != '\n') continue;
        mutant.line++;
        line = here + 1;
    }
    const char *name =
        keep(mutator, format_string("%s %s", operator_name(made_by), code_of_line(mutator, line)));
    uint32_t twins = 0;
    for (uint32_t i = 0; i < mutator->plain_names.count; i++)
        twins += equals(mutator->plain_names.items[i], name);
    mutant.name = twins ? keep(mutator, format_string("%s #%u", name, twins + 1)) : name;
    PUSH(mutator->plain_names, name);
    PUSH(mutator->mutants, mutant);
}

static void swap_token(Mutator *mutator, const SourceToken *token, const Swap *swaps,
                       size_t count) {
    for (const Swap *swap = swaps; swap < swaps + count; swap++)
        if (equals(token->text, swap->from))
            mutant_replace(mutator, swap->made_by, token->start, token->end, swap->to);
}

static void mutate_ptx(Mutator *mutator, const SourceToken *string) {
    for (const char *here = string->start; here < string->end; here++)
        for (const Swap *swap = ptx_swaps; swap < ptx_swaps + COUNT_OF(ptx_swaps); swap++)
            if (starts_with(here, swap->from))
                mutant_replace(mutator, swap->made_by, here, here + strlen(swap->from), swap->to);
}

/** The bracket that closes `bracket`, looking forward (`step` 1) or back (-1). */
static const SourceToken *partner_of(const SourceToken *bracket, int32_t step) {
    for (int32_t depth = 0; *bracket->text; bracket += step) {
        depth += equals(bracket->text, "(") - equals(bracket->text, ")");
        if (depth == 0) break;
    }
    return bracket;
}

static bool is_whole_statement(const SourceToken *call) {
    if (!equals(partner_of(call + 1, 1)[1].text, ";")) return false;
    if (!equals(call[-1].text, ")")) return has_word("; { } else do", call[-1].text);
    return has_word("if for while", partner_of(call - 1, -1)[-1].text);
}

static void rename_call(Mutator *mutator, Operator made_by, const SourceToken *call, char *name) {
    mutant_replace(mutator, made_by, call->start, call->end, name);
    free(name);
}

static void mutate_atomic(Mutator *mutator, const SourceToken *call) {
    const char *name = call->text;
    const char *scope = name + strcspn(name, "_");
    const int length = (int)(scope - name);
    rename_call(mutator, OPERATOR_PLAIN_ATOMIC, call, format_string("Plain::%.*s", length, name));
    rename_call(mutator, OPERATOR_SPLIT_ATOMIC, call, format_string("Split::%.*s", length, name));
    if (!equals(scope, "_block"))
        rename_call(mutator, OPERATOR_NARROW_SCOPE, call,
                    format_string("%.*s%s", length, name, *scope ? "" : "_block"));
    if (!is_whole_statement(call))
        mutant_replace(mutator, OPERATOR_REREAD, call->start, call[1].end,
                       keep(mutator, format_string("REREAD(%s, ", name)));
}

/** One step down, to the strongest order that is left to its load, store, update or fence. */
static void weaken_sequential(Mutator *mutator, const SourceToken *order) {
    const SourceToken *bracket = order;
    while (*bracket->text && !equals(bracket->text, "("))
        bracket = (equals(bracket->text, ")") ? partner_of(bracket, -1) : bracket) - 1;
    const char *call = *bracket->text ? bracket[-1].text : "";
    mutant_replace(mutator, OPERATOR_DROP_SYNC, order->start, order->end,
                   equals(call, "load")    ? "memory_order_acquire"
                   : equals(call, "store") ? "memory_order_release"
                                           : "memory_order_acq_rel");
}

/** Renames a call of a `cuda::atomic_ref`, and gives every such reference the prelude's members. */
static void break_member(Mutator *mutator, Operator made_by, const SourceToken *call,
                         const char *prefix) {
    rename_call(mutator, made_by, call, format_string("%s_%s", prefix, call->text));
    Mutant *mutant = &LAST(mutator->mutants);
    Text source = {0};
    text_append(&source, "#include <cuda/atomic>\nDEFINE_BREAKABLE_REF\n");
    const char *rest = mutant->source;
    for (const char *found; (found = strstr(rest, ATOMIC_REF)); rest = found + strlen(ATOMIC_REF))
        text_printf(&source, "%.*sBreakableRef", (int)(found - rest), rest);
    text_append(&source, rest);
    mutant->source = keep(mutator, text_take(&source));
}

static void mutate_member(Mutator *mutator, const SourceToken *call) {
    const bool updates =
        has_word("exchange compare_exchange_weak compare_exchange_strong fetch_add "
                 "fetch_sub fetch_min fetch_max fetch_and fetch_or fetch_xor",
                 call->text);
    if (updates || has_word("load store", call->text))
        break_member(mutator, OPERATOR_PLAIN_ATOMIC, call, "plain");
    if (updates) break_member(mutator, OPERATOR_SPLIT_ATOMIC, call, "split");
}

static void mutate_call(Mutator *mutator, const SourceToken *call) {
    const char *name = call->text;
    if (has_word("__syncthreads __syncwarp", name) || starts_with(name, "__threadfence"))
        rename_call(mutator, OPERATOR_DROP_SYNC, call, format_string("DROP(%s)", name));
    if (equals(name, "atomic_thread_fence") && equals(call[-1].text, ":") &&
        equals(call[-3].text, "cuda"))
        mutant_replace(mutator, OPERATOR_DROP_SYNC, call[-3].start, call->end,
                       "DROP(cuda::atomic_thread_fence)");
    if (equals(call[-1].text, ".") && strstr(mutator->source, ATOMIC_REF))
        mutate_member(mutator, call);
    if (starts_with(name, "atomic") && isupper((unsigned char)name[strlen("atomic")]))
        mutate_atomic(mutator, call);
    if (equals(name, "__syncwarp") || (starts_with(name, "__") && ends_with(name, "_sync")))
        mutant_replace(mutator, OPERATOR_SHRINK_MASK, call[1].end, call[1].end,
                       equals(call[2].text, ")") ? "0x7FFFFFFF" : "0x7FFFFFFF & ");
}

Mutants mutate(const char *source, Arena *arena) {
    Mutator mutator = {.source = source, .arena = arena};
    SourceTokens tokens = split_source(source, arena);
    bool in_asm = false;
    for (const SourceToken *token = tokens.items + 1; *token->text; token++) {
        in_asm = equals(token->text, "asm") || (in_asm && !equals(token->text, ";"));
        if (in_asm && *token->text == '"') mutate_ptx(&mutator, token);
        if (equals(token[1].text, "(")) mutate_call(&mutator, token);
        if (equals(token->text, "memory_order_seq_cst")) weaken_sequential(&mutator, token);
        swap_token(&mutator, token, name_swaps, COUNT_OF(name_swaps));
        if (token[-1].end < token->start && token->end < token[1].start)
            swap_token(&mutator, token, comparison_swaps, COUNT_OF(comparison_swaps));
    }
    mutate_for_scale(&mutator, &tokens);
    free(tokens.items);
    free(mutator.plain_names.items);
    return mutator.mutants;
}
