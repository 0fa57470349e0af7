#include "replay/replay.h"

#include "base/file.h"
#include "base/pipeline.h"
#include "context/compaction.h"
#include "history/messages.h"
#include "host/host.h"
#include "ledger/answers.h"

#include <math.h>

/* One conversation, worked on by one thread. */
struct job {
    const struct map *remembered;
    struct recorded_conversation *conversation;
    struct arena arena;
    struct judge judge;
    struct map answers; /* that were not remembered */
    struct answer_entry *new_answers;
    struct error *failure;
};

static const struct answer_entry *recall(const struct job *job, uint64_t key) {
    const struct answer_entry *answer = map_get(job->remembered, key);
    return answer ? answer : map_get(&job->answers, key);
}

static struct answer_entry *new_answer(struct job *job, uint64_t key) {
    struct answer_entry *answer = ARENA_NEW(&job->arena, struct answer_entry, 1);
    *answer = (struct answer_entry){key, .next = job->new_answers};
    map_put(&job->answers, key, answer);
    return job->new_answers = answer;
}

enum { TRUSTED = BUCKET_COUNT, CORRECTION, REQUESTS };
_Static_assert((int)REQUESTS < ANSWER_NUMBERS, "they must fit");

static int judge_start(struct job *job, struct builtin *model, struct start *start, struct error *err) {
    uint64_t key = str_mix(str_mix(builtin_id(model), start->subject.text), start->subject.previous_reply);
    key ^= start->subject.is_brief ? brief_heads_id() : 0;
    const struct answer_entry *answer = recall(job, key);
    if (!answer) {
        struct finding findings[VERDICT_QUESTION_COUNT];
        struct inquiry inquiry = {start->subject, verdict_questions, VERDICT_QUESTION_COUNT, findings};
        if (judge_ask(&job->judge, &inquiry, err) < 0)
            return -1;
        verdict_add_outlook(&start->verdict, findings);
        float *numbers = new_answer(job, key)->numbers;
        for (size_t i = 0; i < BUCKET_COUNT; i++)
            numbers[i] = findings[ASKS_BUCKET].probabilities[i];
        numbers[TRUSTED] = findings[ASKS_BUCKET].trusted;
        numbers[CORRECTION] = (float)start->verdict.correction;
        numbers[REQUESTS] = (float)start->verdict.requests;
        answer = job->new_answers;
    }
    struct finding bucket = {.trusted = answer->numbers[TRUSTED] > 0};
    for (size_t i = 0; i < BUCKET_COUNT; i++)
        bucket.probabilities[i] = answer->numbers[i];
    start->verdict = verdict_from(&bucket, judge_cutoffs(&job->judge, &start->subject), "built-in");
    start->verdict.requests = answer->numbers[REQUESTS];
    start->verdict.correction = answer->numbers[CORRECTION];
    return 0;
}

static int judge_conversation(struct job *job, struct error *err) {
    for (struct strand *strand = &job->conversation->main; strand; strand = strand->next) {
        const struct happening *waiting = NULL;
        for (const struct happening *each = strand->first; each; each = each->next) {
            /* Local commands, and prompts that were taken back, got no response and need no verdict. */
            struct start *answered = waiting && !each->start ? waiting->start : NULL;
            waiting = start_after(waiting, each);
            if (!answered || !answered->subject.text.len)
                continue;
            struct builtin *model = judge_model(&job->judge, err);
            if (!model || judge_start(job, model, answered, err) < 0)
                return -1;
        }
    }
    return 0;
}

static double share_of_budget(const struct happening *next) {
    struct arena arena = {0};
    struct compaction_job job = {.tools = claude_host.tools, .folder = file_folder(&arena, next->path)};
    struct compaction result;
    struct error none_is_made;
    bool made =
        history_messages(&arena, next->path, (uint64_t)next->offset, &job.messages, &none_is_made) == 0 &&
        compact(&arena, &job, &result, &none_is_made) == 0 && result.within_budget;
    arena_free(&arena);
    /* A small result is not believed: the transcript may hold less than the context did. */
    return made ? fmax(1, (double)result.tokens_after / (double)compaction_budget(result.tokens_before))
                : NAN;
}

static double compact_before(void *context, const struct happening *next) {
    struct job *job = context;
    uint64_t key =
        str_mix(str_mix((uint64_t)next->offset, str_from(next->path)), STR(FAREBOX_VERSION)) + next->key;
    if (!recall(job, key))
        new_answer(job, key)->numbers[0] = (float)share_of_budget(next);
    return recall(job, key)->numbers[0];
}

static void run_job(void *jobs, size_t index) {
    struct job *job = &((struct job *)jobs)[index];
    struct error err;
    if (judge_conversation(job, &err) < 0)
        *(job->failure = ARENA_NEW(&job->arena, struct error, 1)) = err;
    judge_close(&job->judge);
}

static void add_recorded(struct replay *replay, const struct recorded_conversation *conversation) {
    for (const struct strand *strand = &conversation->main; strand; strand = strand->next) {
        for (const struct happening *each = strand->first; each; each = each->next) {
            double usd = each->start || each->at < replay->since ? 0 : recorded_usd(each);
            replay->billed_usd += isnan(usd) ? 0 : usd;
            replay->unpriced_requests += isnan(usd) != 0;
        }
    }
}

/* In order and on one thread, as each conversation's compactions count against the next one's. */
static void play(struct replay *replay, struct job *job, struct simulation *simulations, struct buf *turns) {
    add_recorded(replay, job->conversation);
    for (size_t i = 0; i < replay->scenario_count; i++) {
        simulations[i].context = job;
        simulate(&simulations[i], job->conversation);
    }
    const struct buf *own = &simulations[replay->detailed].turns;
    replay->conversations += own->len > 0;
    for (size_t i = 0; i < BUF_COUNT(own, struct replayed_turn); i++) {
        struct replayed_turn turn = BUF_ITEMS(own, struct replayed_turn)[i];
        turn.id = or_else(arena_copy(replay->arena, str_from(turn.id)), NULL);
        turn.model = arena_copy(replay->arena, str_from(turn.model));
        buf_add(turns, (struct str){(const char *)&turn, sizeof(turn)});
    }
}

static void free_job(struct job *job) {
    map_free(&job->answers);
    arena_free(&job->arena);
}

static struct simulation *simulations_for(const struct replay *replay) {
    struct simulation *simulations = ARENA_NEW(replay->arena, struct simulation, replay->scenario_count);
    for (size_t i = 0; i < replay->scenario_count; i++) {
        bool detailed = same_text(replay->scenarios[i].name, replay->scenarios[replay->detailed].name);
        simulations[i] = (struct simulation){&replay->scenarios[i], replay->catalogue, replay->since,
                                             .compact = detailed ? compact_before : NULL};
    }
    return simulations;
}

int replay_run(struct replay *replay, struct recording recording, struct error *err) {
    struct map remembered = recording.count ? ledger_answers(replay->arena, replay->ledger) : (struct map){0};
    struct job *jobs = ARENA_NEW(replay->arena, struct job, recording.count);
    for (size_t i = 0; i < recording.count; i++)
        jobs[i] =
            (struct job){&remembered, recording.conversations[i], .judge.model_path = replay->model_path};
    struct simulation *simulations = simulations_for(replay);
    replay->damaged_lines = recording.damaged_lines;
    struct buf turns = {0};
    int status = 0;
    struct pipeline *pipeline = pipeline_start(run_job, jobs, recording.count);
    for (size_t i = 0; i < recording.count && status == 0; i++) {
        pipeline_wait(pipeline, i, 0);
        play(replay, &jobs[i], simulations, &turns);
        status = jobs[i].failure ? fail(err, "%s", jobs[i].failure->message)
                                 : ledger_add_answers(replay->ledger, jobs[i].new_answers, err);
        free_job(&jobs[i]);
        replay->progress(replay->context, i + 1, recording.count);
    }
    pipeline_stop(pipeline);
    for (size_t i = 0; i < recording.count; i++)
        free_job(&jobs[i]);
    replay->bills = ARENA_NEW(replay->arena, struct replayed_bill, replay->scenario_count);
    for (size_t i = 0; i < replay->scenario_count; i++) {
        replay->bills[i] = simulations[i].bill;
        buf_free(&simulations[i].turns);
    }
    replay->turn_count = BUF_COUNT(&turns, struct replayed_turn);
    replay->turns = (struct replayed_turn *)buf_finish(&turns, replay->arena);
    map_free(&remembered);
    return status;
}
