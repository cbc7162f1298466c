#include "grade/run/grading.h"

#include <stdlib.h>
#include <string.h>

const LabAnswer *grading_answer(const Grading *grading, const Student *student, uint32_t lab) {
    return &student->answers[grading->course.labs.items[lab].lab - grading->workbook.labs.items];
}

/** A digest of `purpose`, the course's seed, and the files of an answer. */
static Digest digest_answer(const Grading *grading, const char *purpose, const LabAnswer *answer) {
    Text text = {0};
    text_printf(&text, "%s\n%s\n%s\n", purpose, digest_string(grading->course.seed).hex,
                answer->upload->entry->detail);
    for (uint32_t i = 0; i < answer->headers.count; i++)
        text_printf(&text, "%s %s\n", answer->headers.items[i].entry->detail,
                    answer->headers.items[i].name);
    const Digest digest = digest_string(text.data);
    text_free(&text);
    return digest;
}

GradingJob grading_job(const Grading *grading, const LabAnswer *answer, uint32_t lab) {
    return (GradingJob){digest_answer(grading, grading->kit.lab_digests[lab].hex, answer), answer,
                        lab};
}

uint32_t job_seed(const Grading *grading, const GradingJob *job) {
    Digest digest = digest_answer(grading, "seed", job->answer);
    digest.hex[8] = '\0';
    return (uint32_t)strtoul(digest.hex, NULL, 16);
}

char *job_outcome_path(const Grading *grading, const GradingJob *job) {
    return format_string("%s/state/%s-%.40s.json", grading->out,
                         grading->course.labs.items[job->lab].lab->number, job->key.hex);
}

static int compare_jobs(const void *a, const void *b) {
    return strcmp(((const GradingJob *)a)->key.hex, ((const GradingJob *)b)->key.hex);
}

void grading_plan(Grading *grading) {
    for (uint32_t i = 0; i < grading->roster.students.count; i++) {
        for (uint32_t lab = 0; lab < grading->course.labs.count; lab++) {
            const LabAnswer *answer =
                grading_answer(grading, &grading->roster.students.items[i], lab);
            if (answer->kind == ANSWER_CHOSEN)
                PUSH(grading->jobs, grading_job(grading, answer, lab));
        }
    }
    GradingJob *jobs = grading->jobs.items;
    if (!jobs) return;
    qsort(jobs, grading->jobs.count, sizeof *jobs, compare_jobs);
    uint32_t distinct = 1;
    for (uint32_t i = 1; i < grading->jobs.count; i++)
        if (compare_jobs(&jobs[i], &jobs[distinct - 1]) != 0) jobs[distinct++] = jobs[i];
    grading->jobs.count = distinct;
}
