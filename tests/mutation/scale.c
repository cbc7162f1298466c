/** @file
 * The mutants that are right at small sizes, or while nothing holds a thread up.
 *
 * A value that is made only of constants and a thread's place in its block is *small*. Narrowing
 * it, or capping a loop that it bounds, would change nothing, so no such mutant is made.
 */
#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#include "base/text.h"
#include "editing.h"

/** What is known of the names in one device function. */
typedef struct {
    Mutator *mutator;
    const SourceToken *brace; ///< That opens its body.
    const SourceToken *end;
    Text small;    ///< Names, each followed by a space, like the rest.
    Text pointers; ///< Its pointers,
    Text writable; ///< and those of them that are not to `const`.
    Text masks;    ///< Results of `__activemask()`.
} Scope;

static bool is_name(const SourceToken *token) {
    return isalpha((unsigned char)*token->text) || *token->text == '_';
}

static bool is_among(const Text *names, const SourceToken *token) {
    return is_name(token) && has_word(text_string(names), token->text);
}

static void remember(Text *names, const SourceToken *token) {
    text_printf(names, "%s ", token->text);
}

/** The first of `ends` from `token` on that is inside no bracket. */
static const SourceToken *next_of(const SourceToken *token, const char *ends) {
    for (int32_t depth = 0; *token->text && (depth || !has_word(ends, token->text)); token++)
        depth += has_word("( [ {", token->text) - has_word(") ] }", token->text);
    return token;
}

static bool is_small(const Scope *scope, const SourceToken *token, const SourceToken *end) {
    for (; token < end; token++) {
        const bool is_constant =
            isupper((unsigned char)token->text[0]) && !islower((unsigned char)token->text[1]);
        if (equals(token->text, "sizeof"))
            token++;
        else if (equals(token->text, "<<") ||
                 (is_name(token) && !is_constant && !is_among(&scope->small, token) &&
                  !has_word("threadIdx blockDim x", token->text)))
            return false;
    }
    return true;
}

/** Whether the counter of this `for` starts at a small value, and is compared with one. */
static bool is_short_loop(const Scope *scope, const SourceToken *keyword) {
    const SourceToken *condition = next_of(keyword + 2, "; :") + 1;
    return is_small(scope, next_of(keyword + 2, "= ; :"), condition) &&
           is_small(scope, condition + 1, next_of(condition, "; &"));
}

static bool has_address_taken(const Scope *scope, const SourceToken *name) {
    for (const SourceToken *token = name; token < scope->end; token++)
        if (equals(token->text, name->text) && equals(token[-1].text, "&") &&
            (equals(token[-2].text, "(") ||
             (equals(token[-2].text, ",") && has_word(", )", token[1].text))))
            return true;
    return false;
}

/** An operand of `asm` has the size that its constraint says, so no other type would compile. */
static bool is_asm_operand(const Scope *scope, const SourceToken *name) {
    for (const SourceToken *token = name; token < scope->end; token++)
        if (equals(token->text, name->text) && equals(token[-1].text, "(") &&
            (equals(token[-2].text, "\"=r\"") || equals(token[-2].text, "\"+r\"")))
            return true;
    return false;
}

static void narrow_type(Scope *scope, const SourceToken *type) {
    const SourceToken *name = type + 1;
    if (!has_word("; { } ( const __shared__", type[-1].text) || !is_name(name) ||
        !has_word("= ; , [", name[1].text))
        return;
    const SourceToken *end = next_of(name, "; ,");
    // A loop's counter is small if its bound is, and a constant if its value is.
    const bool is_counter = equals(type[-2].text, "for");
    if (is_counter ? is_short_loop(scope, type - 2)
                   : equals(type[-1].text, "const") && is_small(scope, name + 1, end))
        remember(&scope->small, name);
    else if (!has_address_taken(scope, name) && !is_asm_operand(scope, name))
        mutant_replace(scope->mutator, OPERATOR_NARROW_TYPE, type->start, type->end,
                       equals(type->text, "int") ? "short" : "unsigned short");
}

static void cap_loop(const Scope *scope, const SourceToken *keyword) {
    const bool is_for = equals(keyword->text, "for");
    const SourceToken *first = is_for ? next_of(keyword + 2, "; :") : keyword + 1;
    const SourceToken *end = next_of(first + 1, is_for ? "; )" : ")");
    if (equals(first->text, ":") || (is_for && is_short_loop(scope, keyword))) return;
    Mutator *mutator = scope->mutator;
    mutant_replace(mutator, OPERATOR_CAP_LOOP, end->start, end->start, " && ++rounds_made < 1000");
    Mutant *mutant = &LAST(mutator->mutants);
    const int offset = (int)(scope->brace->end - mutator->source);
    mutant->source =
        arena_take(mutator->arena, format_string("%.*s unsigned rounds_made = 0;%s", offset,
                                                 mutant->source, mutant->source + offset));
}

static void wrap(const Scope *scope, Operator made_by, const SourceToken *first,
                 const SourceToken *last, const char *before, const char *after) {
    char *wrapped =
        format_string("%s%.*s%s", before, (int)(last->end - first->start), first->start, after);
    mutant_replace(scope->mutator, made_by, first->start, last->end, wrapped);
    free(wrapped);
}

static void mutate_subscript(const Scope *scope, const SourceToken *name) {
    const SourceToken *close = next_of(name + 2, "]");
    bool is_shared = false;
    for (const SourceToken *token = name; !has_word("; { }", token->text); token--)
        is_shared |= equals(token->text, "__shared__");
    if (is_shared) wrap(scope, OPERATOR_FIX_ARRAY, name + 2, close - 1, "(", ") / 4");
    if (!is_among(&scope->pointers, name)) return;
    // As if the array were first copied to one of a fixed size.
    if (!is_small(scope, name + 2, close))
        wrap(scope, OPERATOR_FIX_ARRAY, name + 2, close - 1, "(", ") % 2048");
    if (is_among(&scope->writable, name) && equals(name[-1].text, "=") &&
        equals(close[1].text, ";"))
        wrap(scope, OPERATOR_CACHED_LOAD, name, close, "__ldg(&", ")");
}

static void note_pointer(Scope *scope, const SourceToken *star) {
    const SourceToken *type = star - 1;
    while (is_name(type - 1) && !equals(type->text, "const")) type--;
    if (!is_name(star - 1) || star->end != star[1].start || !has_word("= , )", star[2].text))
        return;
    remember(&scope->pointers, star + 1);
    if (!equals(type->text, "const")) remember(&scope->writable, star + 1);
}

static void ask_again(Scope *scope, const SourceToken *token) {
    if (equals(token->text, "__activemask") && equals(token[-1].text, "="))
        remember(&scope->masks, token - 2);
    const bool is_mask_argument = equals(token[-1].text, "(") &&
                                  starts_with(token[-2].text, "__") &&
                                  ends_with(token[-2].text, "_sync") && equals(token[1].text, ",");
    if (is_mask_argument || is_among(&scope->masks, token))
        mutant_replace(scope->mutator, OPERATOR_ASK_AGAIN, token->start, token->end,
                       "__activemask()");
}

static void mutate_function(Mutator *mutator, const SourceToken *first, const SourceToken *brace) {
    Scope scope = {mutator, brace, next_of(brace + 1, "}"), .small = {0}};
    for (const SourceToken *token = first; token < scope.end; token++) {
        if (equals(token->text, "*")) note_pointer(&scope, token);
        if (token < brace) continue;
        if (has_word("int unsigned", token->text)) narrow_type(&scope, token);
        if (has_word("for while", token->text)) cap_loop(&scope, token);
        if (is_name(token) && equals(token[1].text, "[")) mutate_subscript(&scope, token);
        if (is_among(&scope.writable, token) && equals(token[-1].text, "*") &&
            equals(token[-2].text, "="))
            wrap(&scope, OPERATOR_CACHED_LOAD, token - 1, token, "__ldg(&", ")");
        ask_again(&scope, token);
    }
    Text *const lists[] = {&scope.small, &scope.pointers, &scope.writable, &scope.masks};
    for (size_t i = 0; i < COUNT_OF(lists); i++) text_free(lists[i]);
}

void mutate_for_scale(Mutator *mutator, const SourceTokens *tokens) {
    for (const SourceToken *token = tokens->items + 1; *token->text; token++) {
        if (!has_word("__device__ __global__", token->text)) continue;
        const SourceToken *brace = next_of(token, "{ ;");
        if (equals(brace->text, "{") && equals(brace[-1].text, ")"))
            mutate_function(mutator, token, brace);
    }
}
