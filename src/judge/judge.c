#include "judge/judge.h"

#include <string.h>

struct builtin *judge_model(struct judge *judge, struct error *err) {
    struct error cause;
    if (!judge->model && !(judge->model = builtin_open(judge->model_path, &cause)))
        error_set(err,
                  "the built-in model is not usable: %s. To get it, run ./dev init in Farebox's source "
                  "folder, online or with FAREBOX_BASE_MODEL naming a folder that holds the base model",
                  cause.message);
    return judge->model;
}

int judge_digest(struct judge *judge, struct str reply, struct reply_digest *digest, struct error *err) {
    if (!judge_model(judge, err))
        return -1;
    builtin_digest_reply(judge->model, str_tail(str_trim(reply), JUDGED_REPLY_CHARACTERS), digest);
    return 0;
}

static struct finding yes_or_no(const struct reading *reading, float yes) {
    return (struct finding){reading->readable, {1 - yes, yes}};
}

static struct finding finding_in(const struct reading *reading, const struct question *question) {
    if (question == &question_correction)
        return yes_or_no(reading, reading->correction);
    if (question == &question_needs_tools)
        return yes_or_no(reading, reading->needs_tools);
    if (question == &question_needs_outside)
        return yes_or_no(reading, reading->needs_outside);
    struct finding finding = {0};
    if (question == &question_bucket) {
        finding.trusted = reading->readable;
        memcpy(finding.probabilities, reading->bucket, sizeof(reading->bucket));
    }
    return finding;
}

int judge_ask(struct judge *judge, const struct subject *subject, const struct question *const *questions,
              size_t count, struct finding *findings, struct error *err) {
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
    builtin_read(judge->model, str_trim(subject->text), digest, &reading);
    for (size_t i = 0; i < count; i++)
        findings[i] = finding_in(&reading, questions[i]);
    return 0;
}

void judge_close(struct judge *judge) {
    if (judge->model)
        builtin_close(judge->model);
    judge->model = NULL;
}
