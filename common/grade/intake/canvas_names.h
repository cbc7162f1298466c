/** @file
 * Reads the names of a Canvas download together, since some have two readings.
 */
#ifndef GRADE_INTAKE_CANVAS_NAMES_H
#define GRADE_INTAKE_CANVAS_NAMES_H

#include "grade/intake/class_level.h"

typedef struct {
    const char *id;
    const char *name;
} CanvasUser;

/** Those in the gradebook; none without one. */
typedef VECTOR(CanvasUser) CanvasUsers;

typedef struct {
    SubmissionName name;
    bool is_doubtful; ///< The other reading may be the true one, and is another user's.
} CanvasName;

/** One for each node, to free(). */
CanvasName *canvas_names_read(const DownloadNodes *nodes, const CanvasUsers *users);

#endif
