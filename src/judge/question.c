#include "judge/question.h"

#include <math.h>

#define OUTCOMES(list) .outcomes = (list), .outcome_count = COUNT(list)

static const struct outcome buckets[BUCKET_COUNT] = {
    [BUCKET_TINY] = {"tiny",
                     "No work, or a handful of obvious steps: thanks, a quick fact, one changed line, "
                     "a commit, a test run."},
    [BUCKET_BULK] = {"bulk",
                     "A long but mechanical job: one settled edit across many files, a lint clean-up, "
                     "a conversion, reading or searching a lot."},
    [BUCKET_STANDARD] = {"standard", "Everyday engineering: a normal feature, test, document, review or "
                                     "explanation, or a bug whose cause is in sight."},
    [BUCKET_HARD] = {"hard",
                     "A mistake would be costly or the path is unclear: design, planning or executing "
                     "a large change, a bug with no lead or that outlived fixes, concurrency, "
                     "security, a risky migration."},
};

const struct question question_bucket = {
    .name = "bucket",
    .type = QUESTION_CHOICE,
    .instructions = "A user sent this message to a coding agent. Rate the work that it sets off, not its "
                    "wording. An approval such as \"yes\" is rated as the work it approves in the previous "
                    "reply. In doubt, rate higher.",
    OUTCOMES(buckets),
};

static const struct outcome no_or_yes[] = {{"no", NULL}, {"yes", NULL}};

const struct question question_correction = {
    .name = "correction",
    .type = QUESTION_YES_NO,
    .instructions = "Does the message correct the coding agent's last turn, or say that it failed?",
    OUTCOMES(no_or_yes),
};

const struct question question_needs_tools = {
    .name = "needs_tools",
    .type = QUESTION_YES_NO,
    .instructions = "Must the coding agent use a tool to deal with the message?",
    OUTCOMES(no_or_yes),
};

const struct question question_needs_outside = {
    .name = "needs_outside",
    .type = QUESTION_YES_NO,
    .instructions = "Does the message need a service outside this machine, such as the web or a code host?",
    OUTCOMES(no_or_yes),
};

static const struct outcome amounts[] = {
    {"0", "None, or one"},
    {"1", "A few, about 3"},
    {"2", "About a dozen"},
    {"3", "Dozens, 50 or more"},
};

const struct question question_work = {
    .name = "work",
    .type = QUESTION_SCORE,
    .instructions = "How many tool calls will the coding agent make to deal with the message?",
    OUTCOMES(amounts),
};

struct finding finding_unknown(const struct question *question) {
    struct finding finding = {0};
    for (size_t i = 0; i < question->outcome_count; i++)
        finding.probabilities[i] = 1 / (float)question->outcome_count;
    return finding;
}

struct finding finding_at_score(const struct question *question, double score) {
    struct finding finding = {.trusted = true};
    score = fmin(fmax(score, 0), (double)question->outcome_count - 1);
    for (size_t i = 0; i < question->outcome_count; i++)
        finding.probabilities[i] = (float)fmax(0, 1 - fabs(score - (double)i));
    return finding;
}

double finding_score(const struct finding *finding, const struct question *question) {
    double score = 0;
    for (size_t i = 0; i < question->outcome_count; i++)
        score += (double)i * finding->probabilities[i];
    return score;
}

size_t finding_likeliest(const struct finding *finding, const struct question *question) {
    size_t best = 0;
    for (size_t i = 1; i < question->outcome_count; i++) {
        if (finding->probabilities[i] >= finding->probabilities[best])
            best = i;
    }
    return best;
}

double finding_confidence(const struct finding *finding, const struct question *question) {
    double count = (double)question->outcome_count;
    double largest = finding->probabilities[finding_likeliest(finding, question)];
    return count * largest > 1 ? (count * largest - 1) / (count - 1) : 0;
}

double finding_requests(const struct finding *work) {
    return exp(finding_score(work, &question_work) * WORK_LEVEL_STEP);
}
