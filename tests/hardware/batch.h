/** @file
 * Runs forms, a module at a time, on the simulator or on a card.
 */
#ifndef HARDWARE_BATCH_H
#define HARDWARE_BATCH_H

#include "device/device.h"
#include "form.h"

/** Forms whose kernels share a module. */
typedef struct {
    VECTOR(const Form *) forms;
    Text ptx;
} Batch;

typedef VECTOR(Batch) Batches;

/** Ends the program with status 2. */
_Noreturn void give_up(const char *format, ...) PRINTF_LIKE(1, 2);

/** Adds the form to the first batch that it fits, or to a new one. */
void batches_add(Batches *batches, const Form *form);
void batches_free(Batches *batches);
/** Sets the batch's PTX. Programs need nvcc, and a `folder` to work in. */
void batch_write(Batch *batch, const char *folder);
/** The batch's PTX, decoded and linked. */
PtxModule *batch_load(const Batch *batch);
Device *batch_simulator(const PtxModule *module, uint32_t shortcuts);
/** Runs the batch's form with that index. False, with the reason in `problem`, if it was refused or
 * there was a finding. */
bool batch_run(const Batch *batch, uint32_t index, const PtxModule *module, Device *device,
               Answer answers[CASE_COUNT], Text *problem);

/** Drops the forms that ptxas rejects, and leaves the rest in the file `cubin`. `level` is -O0 or
 * -O3. */
void batch_assemble(Batch *batch, const char *cubin, const char *level);

#endif
