#ifndef FAREBOX_JUDGE_QUESTION_H
#define FAREBOX_JUDGE_QUESTION_H

#include "judge/builtin.h"

/* What any feature may ask of any judge: typed questions about a subject, answered with probabilities. */

enum { MAX_OUTCOMES = 26 };

enum question_type {
    QUESTION_YES_NO, /* the outcomes are no, then yes */
    QUESTION_CHOICE,
    QUESTION_SCORE, /* the outcomes rise */
};

struct outcome {
    const char *name;
    const char *criterion;
};

struct question {
    const char *name;
    enum question_type type;
    const char *instructions;
    const struct outcome *outcomes;
    size_t outcome_count; /* 0 asks an outside chat judge for text, which it writes as the instructions say */
};

struct subject {
    struct str text;
    struct str previous_reply;
    const struct reply_digest *digest; /* of the previous reply, if it was made ahead of time */
    bool is_brief;                     /* the text is for a subagent, from brief_text */
};

struct finding {
    bool trusted; /* false when the judge does not know the question, or cannot read the subject */
    float probabilities[MAX_OUTCOMES];
    struct str writing; /* for a question with no outcomes */
};

/** Questions about one subject, which a judge answers together. */
struct inquiry {
    struct subject subject;
    const struct question *const *questions;
    size_t count;
    struct finding *findings; /* one for each question, to be filled in */
};

extern const struct question question_bucket;
extern const struct question question_correction;
extern const struct question question_needs_tools;
extern const struct question question_needs_outside;

extern const struct question question_work;

/** Each level of question_work is this much more in ln(1 + tool calls). */
#define WORK_LEVEL_STEP 1.3

/** The requests that a finding on question_work expects. */
double finding_requests(const struct finding *work);

/** Even odds, not trusted. */
struct finding finding_unknown(const struct question *question);

/** For a yes-or-no or a score: the finding whose expected outcome is `score`, and that of a finding. */
struct finding finding_at_score(const struct question *question, double score);
double finding_score(const struct finding *finding, const struct question *question);

size_t finding_likeliest(const struct finding *finding, const struct question *question);

/** From 0, for even odds, to 1. Servers define confidence in different ways, so we compute our own. */
double finding_confidence(const struct finding *finding, const struct question *question);

#endif
