/** @file
 * Shows a thread's variables, in a `-G` module that was made with `keeps_variables`.
 */
#ifndef PTX_VARIABLES_H
#define PTX_VARIABLES_H

#include "ptx/module.h"

/** Gives `take` each of the user's variables that is in scope before the instruction `at`, and has
 * a value: outer ones first, and the numbers in a small structure or array as `a.b` and `a[1]`.
 * `slots` is the frame's slot 0. The strings last for the call alone. A call that was not inlined
 * has a frame of its own, so ask for each of a thread's frames, with a caller's `at` at its call.
 *
 * Bytes that all equal `unset_byte` count as no value, so 0x00 and 0xFF would hide 0 and -1.
 * Left out too are pointers, library objects, and values that the code never uses. nvcc does not
 * always tell of an assignment that nothing reads, and the value before it is then shown. */
void ptx_list_variables(const PtxFunction *function, const Instruction *at, const uint8_t *slots,
                        uint8_t unset_byte,
                        void (*take)(void *context, const char *name, const char *value),
                        void *context);

#endif
