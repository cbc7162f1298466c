/** @file
 * The labs at hand: those that are built in, and the program labs of the workbook and the homework.
 */
#ifndef CLI_LABS_H
#define CLI_LABS_H

#include "check/catalog.h"

/** In order, and ending in an entry with no folder. A lab that cannot be read is a usage error. */
const CatalogEntry *all_labs(void);

#endif
