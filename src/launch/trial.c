#include "launch/trial.h"

#include "base/clock.h"
#include "base/job.h"

enum { LIMIT_S = 60, KEPT_BYTES = 4096, QUOTED_CHARACTERS = 200 };

static struct str last_line(struct job_stream stream) {
    struct str text = str_trim(stream.end);
    return str_head(str_trim(str_cut_last(&text, '\n')), QUOTED_CHARACTERS);
}

int launcher_try(struct arena *arena, const struct launcher *launcher, struct seat seat, struct error *err) {
    struct order order = {"Reply with the one word: ok. Use no tool.", seat, .delegated = true, .lean = true,
                          .is_trial = true};
    struct invocation invocation = launcher_invocation(arena, launcher, &order);
    struct job job = {invocation.argv, invocation_environment(arena, &invocation),
                      (int64_t)LIMIT_S * SECOND_MS, .kept_bytes = KEPT_BYTES};
    struct job_result result;
    if (job_run(arena, &job, &result, err) < 0)
        return -1;
    struct str said = last_line(result.output);
    if (result.ending == JOB_EXITED && result.code == 0 && said.len)
        return 0;
    if (result.ending == JOB_TIMED_OUT)
        return fail(err, "it gave no answer in %d s", LIMIT_S);
    said = said.len ? said : last_line(result.errors);
    return said.len ? fail(err, "it said \"%.*s\"", STR_ARG(said)) : fail(err, "it ended with no answer");
}
