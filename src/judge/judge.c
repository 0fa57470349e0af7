#include "judge/judge.h"

#include <math.h>
#include <string.h>

struct builtin *judge_model(struct judge *judge, struct error *err) {
    struct error cause;
    if (!judge->model && !(judge->model = builtin_open(judge->model_path, &cause)))
        error_set(err,
                  "the built-in model is not usable: %s. Reinstall the package, or run ./dev init in "
                  "Farebox's source folder, online or with FAREBOX_BASE_MODEL naming a folder that holds the "
                  "base model",
                  cause.message);
    return judge->model;
}

int judge_digest(struct judge *judge, struct str reply, struct reply_digest *digest, struct error *err) {
    if (!judge_model(judge, err))
        return -1;
    builtin_digest_reply(judge->model, str_tail(str_trim(reply), JUDGED_REPLY_CHARACTERS), digest);
    return 0;
}

struct cutoffs judge_cutoffs(const struct judge *judge, const struct subject *subject) {
    return subject->is_brief ? brief_cutoffs : builtin_cutoffs(judge->model);
}

const struct brief_reading *judge_read_brief(struct judge *judge, struct str text, struct error *err) {
    if (!judge_model(judge, err))
        return NULL;
    uint64_t hash = str_mix(builtin_id(judge->model), text);
    if (hash != judge->last_brief_hash)
        brief_read(judge->model, text, &judge->last_brief);
    judge->last_brief_hash = hash;
    return &judge->last_brief;
}

static struct finding finding_in(const struct reading *reading, const struct question *question) {
    struct finding finding = finding_unknown(question);
    if (question == &question_bucket)
        memcpy(finding.probabilities, reading->bucket, sizeof(reading->bucket));
    else if (question == &question_correction)
        finding = finding_at_score(question, reading->correction);
    else if (question == &question_needs_tools)
        finding = finding_at_score(question, reading->needs_tools);
    else if (question == &question_needs_outside)
        finding = finding_at_score(question, reading->needs_outside);
    else if (question == &question_work)
        finding = finding_at_score(question, reading->log_tool_calls / WORK_LEVEL_STEP);
    else
        return finding;
    finding.trusted = reading->readable;
    return finding;
}

int judge_ask(struct judge *judge, const struct inquiry *inquiry, struct error *err) {
    const struct subject *subject = &inquiry->subject;
    if (!judge_model(judge, err))
        return -1;
    struct reply_digest made;
    const struct reply_digest *digest = subject->digest;
    if (digest && digest->model_id != builtin_id(judge->model))
        digest = NULL;
    if (!digest && str_trim(subject->previous_reply).len &&
        judge_digest(judge, subject->previous_reply, &made, err) == 0)
        digest = &made;
    struct reading reading;
    if (subject->is_brief)
        reading = judge_read_brief(judge, subject->text, err)->work;
    else
        builtin_read(judge->model, str_trim(subject->text), digest, &reading);
    if (isnan(reading.bucket[0]))
        return fail(err, "%s is damaged; run `farebox init` from the source folder again", judge->model_path);
    for (size_t i = 0; i < inquiry->count; i++)
        inquiry->findings[i] = finding_in(&reading, inquiry->questions[i]);
    return 0;
}

void judge_close(struct judge *judge) {
    if (judge->model)
        builtin_close(judge->model);
    judge->model = NULL;
}
