#include "cli/verbs.h"

#include "cli/suggest.h"
#include "cli/workbook.h"

const Verb all_verbs[] = {
    {"check", verb_check, FOR_CHECK, OPERANDS_LAB, "NN",
     "grade a lab on the simulator, and with --gpu on the card"},
    {"watch", verb_watch, FOR_WATCH, OPERANDS_LAB_OR_NONE, "[NN]",
     "check on every save, and move on after a pass"},
    {"run", verb_run, FOR_RUN, OPERANDS_PROGRAM, "FILE.cu [MORE FILES]",
     "find the races in a whole CUDA program, without a GPU"},
    {"profile", verb_profile, FOR_PROFILE, OPERANDS_PROGRAM, "NN | FILE.cu [MORE FILES]",
     "see why a kernel is slow, without a GPU"},
    {"list", verb_list, FOR_NO_FLAG, OPERANDS_NONE, "", "show the labs, and which you have passed"},
    {"hint", verb_hint, FOR_HINT, OPERANDS_LAB_OR_NONE, "[NN]", "give one more hint each time"},
    {"solution", verb_solution, FOR_SOLUTION, OPERANDS_LAB, "NN",
     "compare your answer with ours, and read why it is right"},
    {"reset", verb_reset, FOR_NO_FLAG, OPERANDS_LAB, "NN",
     "bring a lab's starter back, and keep a backup of your file"},
    {"update", verb_update, FOR_UPDATE, OPERANDS_PATH, "[NEW-HANDOUT]",
     "take new labs and mended checkers, and keep your edits"},
    {"init", verb_init, FOR_INIT, OPERANDS_PATH, "DIR", "make a new workbook"},
    {"doctor", verb_doctor, FOR_NO_FLAG, OPERANDS_NONE, "",
     "try the compiler, the driver and the card"},
    {"sass", verb_sass, FOR_SASS, OPERANDS_LAB_OR_NONE, "NN",
     "show the PTX and SASS of a lab's memory operations"},
    {"rubric", verb_rubric, FOR_RUBRIC, OPERANDS_LAB, "NN", "print a lab's items and points"},
    {"bench", verb_bench, FOR_BENCH, OPERANDS_LABS, "[NN...]",
     "time kernels on a GPU, beside CUB and the limit"},
    {"docs", verb_docs, FOR_DOCS, OPERANDS_NONE, "", "build the notes as a web site"},
    {"test", NULL, FOR_NO_FLAG, OPERANDS_NONE, "[CTEST OPTIONS]", "run the workbook's own tests"},
    {"new", verb_new, FOR_NEW, OPERANDS_NAME, "NN-name", "start a lab of your own"},
    {"grade", NULL, FOR_NO_FLAG, OPERANDS_PATH, "SUBMISSIONS", "grade a class"},
    {"handout", NULL, FOR_NO_FLAG, OPERANDS_PATH, "DIR",
     "write a copy for students, with no solutions"},
    {"package", NULL, FOR_NO_FLAG, OPERANDS_KEYWORD, "gradescope", "build an autograder"},
    {0},
};

const Verb *verb_find(const char *name) {
    for (const Verb *verb = all_verbs; verb->name; verb++)
        if (equals(verb->name, name)) return verb;
    return NULL;
}

const Verb *verb_named(const char *name) {
    const Verb *found = verb_find(name);
    if (found) return found;
    if (lab_find(name))
        usage_error("`%s` is a lab, not a command. Did you mean `./lab check %s`?", name, name);
    Suggestion suggestion = {.typed = name};
    for (const Verb *verb = all_verbs; verb->name; verb++)
        suggestion_offer(&suggestion, verb->name, verb->name);
    suggestion_offer(&suggestion, "help", "help");
    suggestion_offer(&suggestion, "--version", "--version");
    usage_error("there is no command `%s`.%s `./lab help` lists them.", name,
                suggestion_words(&suggestion));
}
