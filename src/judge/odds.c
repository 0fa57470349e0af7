#include "judge/wire.h"

#include <math.h>
#include <strings.h>

/* Sure enough to route by, and no surer: a judge that gives no odds is still wrong at times. */
#define UNSTATED_PROBABILITY 0.85

int odds_outcome(const struct question *question, struct str name) {
    for (size_t i = 0; name.len && i < question->outcome_count; i++) {
        struct str known = str_from(question->outcomes[i].name);
        if (known.len == name.len && strncasecmp(known.ptr, name.ptr, name.len) == 0)
            return (int)i;
    }
    return -1;
}

struct finding odds_for_one(const struct question *question, size_t outcome, double probability) {
    struct finding finding = {.trusted = true};
    probability = isnan(probability) ? UNSTATED_PROBABILITY : probability;
    for (size_t i = 0; i < question->outcome_count; i++)
        finding.probabilities[i] =
            (float)(i == outcome ? probability : (1 - probability) / (double)(question->outcome_count - 1));
    return finding;
}

int odds_read(struct json odds, const struct question *question, struct finding *finding, struct error *err) {
    *finding = (struct finding){.trusted = true};
    for (struct json_cursor member = json_walk(odds); json_next(&member);) {
        struct buf name = {0};
        json_add_text(&name, member.key);
        int outcome = odds_outcome(question, buf_str(&name));
        buf_free(&name);
        double probability = json_number(member.value, NAN);
        if (outcome < 0)
            return fail(err, "invalid answer to %s: it has an option that was not offered", question->name);
        if (!(probability >= 0 && probability <= 1))
            return fail(err, "invalid answer to %s: a probability is not a number from 0 to 1",
                        question->name);
        finding->probabilities[outcome] = (float)probability;
    }
    double sum = 0;
    for (size_t i = 0; i < question->outcome_count; i++)
        sum += finding->probabilities[i];
    if (fabs(sum - 1) > 0.05 + 0.005 * (double)question->outcome_count)
        return fail(err, "invalid answer to %s: its probabilities do not sum to 1", question->name);
    for (size_t i = 0; i < question->outcome_count; i++)
        finding->probabilities[i] /= (float)sum;
    return 0;
}
