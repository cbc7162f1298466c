/** @file
 * The way to a real card. A kernel that hangs there can take the display, or other people's jobs,
 * with it, so only code that the simulator has seen to its end may go. Private.
 */
#ifndef JUDGE_CARD_H
#define JUDGE_CARD_H

#include "judge/builds.h"

/** Judges by all the evidence, before any of it is merged away. */
Screening screen_for_card(const Evidence *evidence, uint32_t count);

/** Runs the subject on the card if the result's screening allows, and says what came of it. */
void judge_on_card(Subject *subject, const BuildSet *set, const GpuInfo *gpu,
                   const Settings *settings, Result *result, Text *problem);

#endif
