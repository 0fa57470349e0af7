#include "judge/wire.h"

#include "base/json_write.h"

#include <math.h>

static const char *const type_names[] = {
    [QUESTION_YES_NO] = "noul", [QUESTION_CHOICE] = "choice", [QUESTION_SCORE] = "score"};

static void write_question(struct buf *out, const struct question *question) {
    json_open_object(out, question->name);
    json_put_string(out, "type", type_names[question->type]);
    json_put_string(out, "instructions", question->instructions);
    if (question->type != QUESTION_YES_NO) {
        bool named = question->type == QUESTION_CHOICE;
        (named ? json_open_object : json_open_array)(out, "criteria");
        for (size_t i = 0; i < question->outcome_count; i++)
            json_put_string(out, named ? question->outcomes[i].name : NULL, question->outcomes[i].criterion);
        (named ? json_close_object : json_close_array)(out);
    }
    json_close_object(out);
}

void system_one_write(struct buf *out, const char *model, struct str state, const struct inquiry *inquiry) {
    json_open_object(out, NULL);
    json_put_string(out, "model", model);
    json_put_raw(out, "state", state);
    json_open_object(out, "questions");
    for (size_t i = 0; i < inquiry->count; i++)
        write_question(out, inquiry->questions[i]);
    json_close_object(out);
    json_close_object(out);
}

static int read_choice(struct json answer, const struct question *question, struct finding *finding,
                       struct error *err) {
    const double rounding = 0.015; /* the choice can lie 0.01 under the largest probability */
    struct buf name = {0};
    json_add_text(&name, json_get(answer, "choice"));
    int choice = odds_outcome(question, buf_str(&name));
    buf_free(&name);
    if (choice < 0)
        return fail(err, "invalid answer to %s: its choice was not offered", question->name);
    struct json odds = json_get(answer, "probabilities");
    if (json_type(odds) <= JSON_NULL) {
        /* OpenRouter may leave them out. Its confidence is defined as ours is, so it gives the largest. */
        double count = (double)question->outcome_count;
        double confidence = json_number(json_get(answer, "confidence"), NAN);
        if (confidence < 0 || confidence > 1)
            return fail(err, "invalid answer to %s: its confidence is not from 0 to 1", question->name);
        *finding = odds_for_one(question, (size_t)choice, (confidence * (count - 1) + 1) / count);
        return 0;
    }
    if (odds_read(odds, question, finding, err) < 0)
        return -1;
    if (finding->probabilities[choice] + rounding <
        finding->probabilities[finding_likeliest(finding, question)])
        return fail(err, "invalid answer to %s: its choice is not its likeliest option", question->name);
    return 0;
}

static int read_answer(struct json answer, const struct question *question, struct finding *finding,
                       struct error *err) {
    const char *type = type_names[question->type];
    if (!json_is(json_get(answer, "type"), type))
        return fail(err, "invalid answer to %s: it is missing, or not a %s", question->name, type);
    if (question->type == QUESTION_CHOICE)
        return read_choice(answer, question, finding, err);
    struct json odds = json_get(answer, "probabilities");
    if (question->type == QUESTION_SCORE && json_type(odds) > JSON_NULL)
        return odds_read(odds, question, finding, err);
    double score = json_number(json_get(answer, type), NAN);
    if (!(score >= 0 && score <= (double)question->outcome_count - 1))
        return fail(err, "invalid answer to %s: its %s is out of range", question->name, type);
    *finding = finding_at_score(question, score);
    return 0;
}

int system_one_read(struct json response, const struct inquiry *inquiry, struct error *err) {
    struct json answers = json_get(response, "answers");
    for (size_t i = 0; i < inquiry->count; i++) {
        const struct question *question = inquiry->questions[i];
        if (read_answer(json_get(answers, question->name), question, &inquiry->findings[i], err) < 0)
            return -1;
    }
    return 0;
}
