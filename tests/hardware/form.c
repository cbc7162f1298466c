/** @file
 * Expands families into forms.
 */
#include "form.h"

#include <stdlib.h>

#include "ptx/parser.h"

bool form_has(const Form *form, const char *part) {
    const size_t length = strlen(part);
    for (const char *at = form->name; *at; at += *at != '\0') {
        const size_t span = strcspn(at, ". ");
        if (span == length && memcmp(at, part, length) == 0) return true;
        at += span;
    }
    return false;
}

Role form_role(const Form *form, char letter) {
    switch (letter) {
    case 'T': return (Role){form->first_type, false};
    case 'S': return (Role){form->last_type, false};
    case 'W': return (Role){type_size(form->first_type) == 2 ? TYPE_U32 : TYPE_U64, false};
    case 'h': return (Role){TYPE_U16, false};
    case 'w': return (Role){TYPE_U32, false};
    case 'l': return (Role){TYPE_U64, false};
    case 'f': return (Role){TYPE_F32, false};
    case 'd': return (Role){TYPE_F64, false};
    case 'p': return (Role){TYPE_PREDICATE, false};
    case 'n': return (Role){TYPE_U32, true};
    default: abort();
    }
}

static Role first_role(const Form *form, char operand) {
    const char *use = strstr(form->family->body, (const char[]){'#', operand, '\0'});
    return use ? form_role(form, use[2]) : (Role){TYPE_NONE, false};
}

static Form make_form(const Family *family, const char *name) {
    Form form = {.family = family, .name = copy_string(name)};
    for (uint32_t i = 0; i < COUNT_OF(form.words) && *name; i++) {
        const size_t length = strcspn(name, " ");
        form.words[i] = copy_substring(name, length);
        name += length + (name[length] == ' ');
    }
    for (const char *dot = strchr(form.name, '.'); dot; dot = strchr(dot + 1, '.')) {
        const Type type = type_from_name((Span){dot + 1, (uint32_t)strcspn(dot + 1, ". ")});
        if (type && !form.first_type) form.first_type = type;
        if (type) form.last_type = type;
    }
    for (uint32_t i = 0; i < INPUT_COUNT; i++) form.inputs[i] = first_role(&form, "abce"[i]);
    if (family->setting == SETTING_MEMORY) form.inputs[0].type = form.first_type;
    form.result_type = first_role(&form, 'x').type;
    return form;
}

/** Braces do not nest. */
static void expand(Forms *forms, const Family *family, const char *names) {
    const char *open = strrchr(names, '{');
    if (!open) {
        PUSH(*forms, make_form(family, names));
        return;
    }
    const char *close = strchr(open, '}');
    for (const char *choice = open + 1; choice <= close;) {
        const int length = (int)strcspn(choice, ",}");
        char *one =
            format_string("%.*s%.*s%s", (int)(open - names), names, length, choice, close + 1);
        expand(forms, family, one);
        free(one);
        choice += length + 1;
    }
}

Forms forms_expand(void) {
    const Family *const tables[] = {arithmetic_families, memory_families, async_families,
                                    control_families};
    Forms forms = {0};
    for (size_t i = 0; i < COUNT_OF(tables); i++)
        for (const Family *family = tables[i]; family->names; family++)
            expand(&forms, family, family->names);
    return forms;
}

void forms_free(Forms *forms) {
    for (uint32_t i = 0; i < forms->count; i++) {
        Form *form = &forms->items[i];
        free(form->name);
        for (size_t k = 0; k < COUNT_OF(form->words); k++) free(form->words[k]);
    }
    free(forms->items);
}
