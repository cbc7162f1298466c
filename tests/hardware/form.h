/** @file
 * A form: one instruction with one choice of qualifiers, and the kernel that tries it.
 */
#ifndef HARDWARE_FORM_H
#define HARDWARE_FORM_H

#include "base/memory.h"
#include "base/text.h"
#include "ptx/instruction.h"

/** A thread tries one case. The launch is 4 x 3 x 2 blocks of 8 x 4 x 3 threads. */
enum { BLOCK_THREADS = 96, CASE_COUNT = 24 * BLOCK_THREADS, INPUT_COUNT = 4, CELL_BYTES = 16 };

/** The inputs a, b, c and e. Bits above an input's type hold noise. */
typedef struct {
    uint64_t of[INPUT_COUNT];
} Case;

typedef struct {
    uint64_t x, y;
} Answer;

typedef enum {
    SETTING_REGISTERS,
    SETTING_MEMORY,  ///< The thread has a cell that holds a and e: `%cell` is its generic address,
                     ///< and `%at` is its address in the opcode's space.
    SETTING_WARP,    ///< `%mask` is word 1 of the name; word 2 says what the other lanes do.
    SETTING_PROGRAM, ///< A kernel of programs.cu, built with the nvcc flag in word 1.
} Setting;

/** A family of forms.
 *
 * `names` is expanded like the shell's braces, and may offer more than exists: ptxas picks. A name
 * is an opcode, then perhaps more words. In `body`, `$0` is the opcode, `$1` the next word, `$T`
 * the opcode's type and `$B` its width. `#aT` is a register: a, b, c and e are inputs, x and y
 * outputs, and the last letter gives the type:
 *
 *     T  the opcode's first type     h w l  16, 32 and 64 bits     p  a predicate
 *     S  its last type               f d    float and double       n  a count of bits
 *     W  twice as wide as T
 */
typedef struct {
    const char *names;
    const char *body;
    Setting setting;
} Family;

/** Each ends in a family with no names. */
extern const Family arithmetic_families[], memory_families[], async_families[], control_families[];

typedef struct {
    Type type; ///< TYPE_NONE if it is not used.
    bool is_count;
} Role;

typedef struct {
    const Family *family;
    char *name;
    char *words[3]; ///< Of the name; NULL past the last.
    Type first_type, last_type;
    Role inputs[INPUT_COUNT];
    Type result_type; ///< Of x.
} Form;

typedef VECTOR(Form) Forms;

// form.c
Forms forms_expand(void);
void forms_free(Forms *forms);
/** Whether `part` is one of the opcode's dotted parts, or a later word of the name. */
bool form_has(const Form *form, const char *part);
Role form_role(const Form *form, char letter);

// cases.c
/** The same on every machine. */
void make_cases(const Form *form, Case cases[CASE_COUNT]);

// kernel.c
void write_module_header(Text *ptx);
/** Writes the kernel `form_NUMBER(cases, answers, cells)`. */
void write_kernel(Text *ptx, const Form *form, uint32_t number);

#endif
