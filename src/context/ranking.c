#include "context/ranking.h"

#include "context/names.h"

#include <math.h>
#include <stdlib.h>

static int by_worth(const void *a, const void *b) {
    const struct ranked_step *x = a;
    const struct ranked_step *y = b;
    return x->worth != y->worth ? COMPARE(y->worth, x->worth) : COMPARE(y->step, x->step);
}

/* A word counts for more the fewer steps have it. */
static void weigh_matches(struct ranked_step *steps, size_t count, const struct topic *topic) {
    size_t having[TOPIC_MOST_WORDS] = {0};
    for (size_t i = 0; i < count; i++) {
        struct block *step = steps[i].step;
        steps[i].matches = topic_matches(topic, step->text);
        if (step->kind == BLOCK_CALL)
            steps[i].matches |= topic_matches(topic, step->partner->text);
        for (size_t k = 0; k < topic->count; k++)
            having[k] += steps[i].matches >> k & 1;
    }
    for (size_t i = 0; i < count; i++) {
        steps[i].worth = 0;
        for (size_t k = 0; k < topic->count; k++)
            steps[i].worth += steps[i].matches >> k & 1 ? log(1 + (double)count / (double)having[k]) : 0;
    }
}

static struct ranking candidates(struct arena *arena, struct dialogue *dialogue, const struct topic *topic) {
    struct ranking ranking = {.steps = ARENA_NEW(arena, struct ranked_step, dialogue->block_count)};
    for (size_t i = 0; i < dialogue->block_count; i++) {
        if (block_is_candidate(&dialogue->blocks[i]))
            ranking.steps[ranking.count++].step = &dialogue->blocks[i];
    }
    weigh_matches(ranking.steps, ranking.count, topic);
    return ranking;
}

struct ranking rank_by_topic(struct arena *arena, struct dialogue *dialogue, const struct topic *topic) {
    struct ranking ranking = candidates(arena, dialogue, topic);
    qsort(ranking.steps, ranking.count, sizeof(*ranking.steps), by_worth);
    return ranking;
}

static double heat_of(const struct block *block) {
    double heat = 0;
    for (size_t i = 0; i < block->name_count; i++)
        heat += block->names[i]->heat / (double)block->names[i]->blocks;
    return heat;
}

/* Conclusions cannot be had again by running a tool, and output can. */
static double weight_of(const struct dialogue *dialogue, const struct block *step) {
    const struct block *next = step + 1;
    if (step->standing == STANDING_UNRESOLVED)
        return 4;
    if (step->kind == BLOCK_REPLY)
        return next == dialogue->blocks + dialogue->block_count || next->kind != BLOCK_CALL ? 6 : 1;
    return str_is(step->tool, "Agent") || str_is(step->tool, "Task") ? 4 : 1;
}

static struct topic latest_request(const struct dialogue *dialogue) {
    for (size_t i = dialogue->block_count; i-- > 0;) {
        if (dialogue->blocks[i].kind == BLOCK_TYPED)
            return topic_of_request(str_head(dialogue->blocks[i].words, 1000));
    }
    return (struct topic){0};
}

struct ranking rank_by_relevance(struct arena *arena, struct dialogue *dialogue) {
    struct topic request = latest_request(dialogue);
    struct ranking ranking = candidates(arena, dialogue, &request);
    for (size_t i = 0; i < ranking.count; i++) {
        struct ranked_step *ranked = &ranking.steps[i];
        const struct block *step = ranked->step;
        const struct block *result = step->partner;
        double heat = heat_of(step) + (result ? heat_of(result) : 0);
        double size = (double)(step->tokens + (result ? result->tokens : 0));
        double age = (double)(ranking.count - i) / (double)ranking.count;
        ranked->worth =
            weight_of(dialogue, step) * (1 + heat + ranked->worth / 4) / sqrt(size + 200) / (0.3 + age);
    }
    qsort(ranking.steps, ranking.count, sizeof(*ranking.steps), by_worth);
    return ranking;
}
