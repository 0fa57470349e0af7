#ifndef FAREBOX_CLI_CASES_H
#define FAREBOX_CLI_CASES_H

#include "base/json.h"
#include "base/lines.h"
#include "context/picking.h"
#include "guard/brief.h"
#include "judge/question.h"

/* JSON lines of `text` and `previous_reply`, as `decide` and `selftest --cases` read them. */

enum { CASE_BUCKET, CASE_CORRECTION, CASE_TOOLS, CASE_OUTSIDE, CASE_WORK, CASE_QUESTION_COUNT };
extern const struct question *const case_questions[CASE_QUESTION_COUNT];

struct prompt_case {
    struct subject subject;
    bool never_judged; /* routing would pass it over, as a notification or a shell command */
    struct json line;
};

struct case_reader {
    struct line_reader lines;
    struct arena arena; /* emptied for each case */
};

struct case_reader case_reader_of(int fd, const char *name);
void case_reader_free(struct case_reader *reader);

/** Returns 1 with a case that lasts until the next call, 0 at the end, or -1 naming the line. */
int case_next(struct case_reader *reader, struct prompt_case *next, struct error *err);
/** The same for lines of `description`, `prompt` and `subagent_type`. */
int case_next_brief(struct case_reader *reader, struct brief *next, struct error *err);
/** The same for a roster's lines of `name` and `description`, whose text goes in `arena`. */
int case_next_entry(struct case_reader *reader, struct arena *arena, struct roster_entry *next,
                    struct error *err);

/** The right outcome of each of case_questions, or -1 where the line has no label. It must have a bucket. */
int case_labels(const struct case_reader *reader, const struct prompt_case *read,
                int labels[CASE_QUESTION_COUNT], struct error *err);

#endif
