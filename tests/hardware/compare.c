/** @file
 * Holds the simulator to a card's answers. Run it from the top of the checkout.
 *
 *     hardware-compare fixture FIXTURE [PART]   against the fixture
 *     hardware-compare answers ANSWERS [PART]   against hardware-record's file, case by case
 *     hardware-compare condense ANSWERS           prints the fixture for that file
 *
 * PART keeps only the forms whose names contain it.
 */
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/file.h"
#include "batch.h"
#include "judge.h"
#include "reference.h"

enum { CASES_SHOWN = 4 };

static void show_case(const Form *form, const Case *inputs, Answer simulated, Answer card) {
    printf("   ");
    for (uint32_t i = 0; i < INPUT_COUNT; i++) {
        const uint32_t digits = 2 * type_size(form->inputs[i].type);
        if (digits)
            printf(" %c=%0*" PRIx64, "abce"[i], (int)digits,
                   inputs -> of[i] & UINT64_MAX >> (64 - 4 * digits));
    }
    printf(": simulator %" PRIx64 ",%" PRIx64 "; card %" PRIx64 ",%" PRIx64 "\n", simulated.x,
           simulated.y, card.x, card.y);
}

static bool hash_agrees(const Entry *entry, const Answer simulated[CASE_COUNT]) {
    Text digest = {0};
    write_digest(&digest, entry->form, simulated);
    const bool agrees = equals(text_string(&digest), entry->digest);
    if (!agrees) printf("%s: the answers differ from the card's\n", entry->form->name);
    text_free(&digest);
    return agrees;
}

static bool answers_agree(const Entry *entry, Answer simulated[CASE_COUNT]) {
    const Form *form = entry->form;
    const bool is_exact = !is_approximate(form);
    Case cases[CASE_COUNT];
    make_cases(form, cases);
    settle_answers(form, cases, simulated);
    if (entry->digest && is_exact) return hash_agrees(entry, simulated);

    Answer card[CASE_COUNT] = {0};
    if (entry->answers) {
        memcpy(card, entry->answers, sizeof card);
        settle_answers(form, cases, card);
    }
    const char *sample = entry->digest;
    uint32_t differences = 0;
    for (uint32_t i = 0; i < CASE_COUNT; i++) {
        if (sample) {
            if (!is_sampled(i)) continue;
            char *next = NULL;
            card[i].x = strtoull(sample, &next, 16);
            if (next == sample) give_up("the fixture lacks answers for %s", form->name);
            sample = next;
        }
        if (is_exact ? simulated[i].x == card[i].x && simulated[i].y == card[i].y
                     : is_within_bound(form, &cases[i], simulated[i].x, card[i].x))
            continue;
        if (differences == 0) printf("%s\n", form->name);
        if (differences++ < CASES_SHOWN) show_case(form, &cases[i], simulated[i], card[i]);
    }
    if (differences > CASES_SHOWN) printf("    and %u more\n", differences - CASES_SHOWN);
    return differences == 0;
}

static const Entry *entry_for(const Reference *reference, const Form *form) {
    const Entry *entry = reference->entries.items;
    while (entry->form != form) entry++;
    return entry;
}

static bool form_agrees(const Reference *reference, const Batch *batch, uint32_t index,
                        const PtxModule *module, uint32_t shortcuts) {
    const Form *form = batch->forms.items[index];
    Device *simulator = batch_simulator(module, shortcuts);
    Answer answers[CASE_COUNT];
    Text problem = {0};
    const bool has_run = batch_run(batch, index, module, simulator, answers, &problem);
    if (!has_run) printf("%s: %s\n", form->name, text_string(&problem));
    const bool agrees = has_run && answers_agree(entry_for(reference, form), answers);
    if (!agrees && shortcuts) puts("    (only when it is run by whole warps)");
    text_free(&problem);
    simulator->destroy(simulator);
    return agrees;
}

static uint32_t count_agreeing(const Reference *reference, Batch *batch, const char *folder) {
    batch_write(batch, folder);
    PtxModule *module = batch_load(batch);
    uint32_t agreeing = 0;
    for (uint32_t i = 0; i < batch->forms.count; i++)
        agreeing += form_agrees(reference, batch, i, module, 0) &&
                    form_agrees(reference, batch, i, module, SHORTCUT_WARPS);
    ptx_destroy(module);
    return agreeing;
}

static bool all_agree(const Reference *reference, const char *part) {
    Batches batches = {0};
    uint32_t count = 0;
    for (uint32_t i = 0; i < reference->entries.count; i++) {
        const Form *form = reference->entries.items[i].form;
        if (!strstr(form->name, part)) continue;
        batches_add(&batches, form);
        count++;
    }
    if (count == 0) give_up("no form's name contains `%s`", part);
    char *folder = folder_make_temporary();
    if (!folder) give_up("cannot make a temporary folder");
    uint32_t agreeing = 0;
    for (uint32_t i = 0; i < batches.count; i++)
        agreeing += count_agreeing(reference, &batches.items[i], folder);
    printf("%u of %u forms agree with %s\n", agreeing, count, reference->card);
    folder_remove(folder);
    free(folder);
    batches_free(&batches);
    return agreeing == count;
}

int main(int argc, char **argv) {
    if (argc < 3 || argc > 4 || !has_word("fixture answers condense", argv[1]))
        give_up("usage: hardware-compare fixture|answers|condense FILE [PART]");
    Forms forms = forms_expand();
    Reference reference = equals(argv[1], "fixture") ? reference_read_fixture(argv[2], &forms)
                                                     : reference_read_answers(argv[2], &forms);
    bool passed = true;
    if (equals(argv[1], "condense"))
        reference_print_fixture(&reference, &forms);
    else
        passed = all_agree(&reference, argc > 3 ? argv[3] : "");
    reference_free(&reference);
    forms_free(&forms);
    return passed ? 0 : 1;
}
