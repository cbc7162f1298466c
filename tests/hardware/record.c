/** @file
 * `hardware-record ANSWERS [-O0]`: runs every form that ptxas accepts on the first GPU, and writes
 * all of its answers. Each form runs on the simulator first, so that the card gets no kernel that
 * faults or hangs. `--dry-run` in place of ANSWERS needs no card, and lists the forms.
 *
 * The file is a line that names the card, then for each form a line with its name and its Answers
 * as they lie in memory.
 */
#include <stdio.h>
#include <stdlib.h>

#include "base/file.h"
#include "base/parallel.h"
#include "batch.h"

typedef struct {
    Batches batches;
    char *folder;
    const char *level;
} Recording;

static char *cubin_path(const Recording *recording, uint32_t index) {
    return format_string("%s/%u.cubin", recording->folder, index);
}

static void prepare(void *context, uint32_t index) {
    Recording *recording = context;
    Batch *batch = &recording->batches.items[index];
    char *path = cubin_path(recording, index);
    batch_assemble(batch, path, recording->level);
    free(path);

    PtxModule *module = batch_load(batch);
    for (uint32_t i = 0; i < batch->forms.count; i++) {
        Device *simulator = batch_simulator(module, 0);
        Answer answers[CASE_COUNT];
        Text problem = {0};
        if (!batch_run(batch, i, module, simulator, answers, &problem))
            give_up("%s: %s", batch->forms.items[i]->name, text_string(&problem));
        simulator->destroy(simulator);
    }
    ptx_destroy(module);
}

/** Gives the device, still open: closing the last one would cost the driver a new start. */
static Device *record_batch(const Recording *recording, uint32_t index, FILE *file) {
    const Batch *batch = &recording->batches.items[index];
    char *path = cubin_path(recording, index);
    Text cubin = {0};
    if (!file_read(path, SIZE_MAX, &cubin)) give_up("cannot read %s", path);
    PtxModule *module = batch_load(batch);
    Device *card = gpu_device(cubin.data);
    // While one buffer lives, the driver keeps the memory from which it cuts the others.
    card->allocate(card, &(SimAllocation){.size = 1}, NULL);
    for (uint32_t i = 0; i < batch->forms.count; i++) {
        const char *name = batch->forms.items[i]->name;
        Answer answers[CASE_COUNT];
        Text problem = {0};
        if (!batch_run(batch, i, module, card, answers, &problem))
            give_up("%s: %s", name, text_string(&problem));
        fprintf(file, "%s\n", name);
        fwrite(answers, sizeof answers, 1, file);
    }
    ptx_destroy(module);
    text_free(&cubin);
    free(path);
    return card;
}

static void record(const Recording *recording, const GpuInfo *info, const char *path) {
    FILE *file = fopen(path, "wb");
    if (!file) give_up("cannot write %s", path);
    fprintf(file, "%s, driver for CUDA %u.%u, ptxas %s\n", info->name, info->driver_version / 1000,
            info->driver_version % 1000 / 10, recording->level);
    Device *previous = NULL;
    for (uint32_t i = 0; i < recording->batches.count; i++) {
        Device *card = record_batch(recording, i, file);
        if (previous) previous->destroy(previous);
        previous = card;
    }
    if (previous) previous->destroy(previous);
    if (ferror(file) || fclose(file) != 0) give_up("cannot write %s", path);
}

int main(int argc, char **argv) {
    if (argc < 2 || argc > 3) give_up("usage: hardware-record ANSWERS|--dry-run [-O0]");
    const bool is_dry = equals(argv[1], "--dry-run");
    GpuInfo info = {0};
    Text problem = {0};
    if (!is_dry && (!gpu_find(&info, &problem) || info.architecture != 90)) {
        printf("needs a GPU of compute capability 9.0. %s\n", text_string(&problem));
        text_free(&problem);
        return 77;
    }
    Recording recording = {.folder = folder_make_temporary(), .level = argc > 2 ? argv[2] : "-O3"};
    if (!recording.folder) give_up("cannot make a temporary folder");
    Forms forms = forms_expand();
    for (uint32_t i = 0; i < forms.count; i++) batches_add(&recording.batches, &forms.items[i]);
    run_in_parallel(recording.batches.count, core_count(), prepare, &recording);
    if (!is_dry) record(&recording, &info, argv[1]);
    for (uint32_t i = 0; is_dry && i < recording.batches.count; i++)
        for (uint32_t k = 0; k < recording.batches.items[i].forms.count; k++)
            puts(recording.batches.items[i].forms.items[k]->name);

    folder_remove(recording.folder);
    free(recording.folder);
    batches_free(&recording.batches);
    forms_free(&forms);
    return 0;
}
