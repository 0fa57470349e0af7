#include "context/selection.h"

#include "context/excerpt.h"
#include "context/names.h"
#include "context/standing.h"
#include "context/tokens.h"

#include <math.h>
#include <stdlib.h>

/* Percentages of the budget that each stage may spend. */
enum { TYPED_SHARE = 50, STUB_SHARE = 5, ERROR_SHARE = 12, LATEST_SHARE = 20, ASKED_SHARE = 25 };
/* Of what is left after those. */
enum { NAMES_SHARE = 70 };

/* The most tokens of one block that each stage keeps. */
enum { PASTE_TOKENS = 1000, ERROR_TOKENS = 250, LATEST_TOKENS = 1500, RANKED_TOKENS = 600 };

struct selector {
    struct arena *arena;
    struct dialogue *dialogue;
    struct topic asked; /* in the instructions */
    struct names names;
    int64_t stub_tokens;
    int64_t budget;
    int64_t spent;
};

static int64_t smaller(int64_t a, int64_t b) {
    return a < b ? a : b;
}

static int64_t larger(int64_t a, int64_t b) {
    return a > b ? a : b;
}

/* ---- Keeping one step: a block, or a call with its result ---- */

static bool leads_step(const struct block *block) {
    return block->kind == BLOCK_NOTICE || block->kind == BLOCK_REPLY || block->kind == BLOCK_CALL;
}

static bool is_open(const struct block *block) {
    return leads_step(block) && block->fate == FATE_GONE && block->standing != STANDING_STALE;
}

/* The block of a step that may be cut: a call's input never is, lest the model copy the cut. */
static struct block *body_of(struct block *step) {
    return step->kind == BLOCK_CALL ? step->partner : step;
}

static void set_fate(struct selector *selector, struct block *block, enum fate fate) {
    selector->spent -= block->kept_tokens;
    block->fate = fate;
    block->kept_tokens = fate == FATE_WHOLE ? block->tokens : 0;
    if (fate == FATE_EXCERPT)
        block->kept_tokens = tokens_in(block->excerpt) + block_overhead(block) +
                             larger(selector->stub_tokens, tokens_in(block->earlier_stub) + 1);
    selector->spent += block->kept_tokens;
}

static bool worth_cutting(const struct selector *selector, const struct block *block, int64_t most) {
    return block->tokens - block_overhead(block) - 2 * selector->stub_tokens > most;
}

static void cut(struct selector *selector, struct block *block, int64_t most) {
    struct str text = block->kind == BLOCK_TYPED ? block->words : block->text;
    enum excerpt_kind kind = block->kind == BLOCK_RESULT ? EXCERPT_OF_OUTPUT : EXCERPT_OF_PROSE;
    block->excerpt = excerpt_of(selector->arena, text, most, kind, &selector->asked);
    set_fate(selector, block, FATE_EXCERPT);
}

static void keep(struct selector *selector, struct block *step, int64_t most) {
    struct block *body = body_of(step);
    set_fate(selector, step, FATE_WHOLE);
    if (worth_cutting(selector, body, most))
        cut(selector, body, most);
    else
        set_fate(selector, body, FATE_WHOLE);
}

static int64_t most_cost(const struct selector *selector, struct block *step, int64_t most) {
    struct block *body = body_of(step);
    int64_t cost = body == step ? 0 : step->tokens;
    if (!worth_cutting(selector, body, most))
        return cost + body->tokens;
    return cost + most + block_overhead(body) +
           larger(selector->stub_tokens, tokens_in(body->earlier_stub) + 1);
}

static bool keep_within(struct selector *selector, struct block *step, int64_t most, int64_t limit) {
    bool fits = selector->spent + most_cost(selector, step, most) <= limit;
    if (fits)
        keep(selector, step, most);
    return fits;
}

/* Where spending stops for a stage that starts now. */
static int64_t limit_for(const struct selector *selector, int share) {
    return smaller(selector->budget, selector->spent + selector->budget * share / 100);
}

/* ---- What is always kept ---- */

/* Pastes shrink, the longest first, only while typed text takes more than `allowance`. */
static void keep_typed(struct selector *selector, int64_t allowance) {
    struct dialogue *dialogue = selector->dialogue;
    int64_t before = selector->spent;
    for (int64_t most = larger(allowance, PASTE_TOKENS);; most = larger(most * 2 / 3, PASTE_TOKENS)) {
        for (size_t i = 0; i < dialogue->block_count; i++) {
            struct block *block = &dialogue->blocks[i];
            if (block->kind != BLOCK_TYPED || block->standing == STANDING_STALE)
                continue;
            bool wrapped =
                block->words.len < block->text.len && worth_cutting(selector, block, tokens_in(block->words));
            if (wrapped || worth_cutting(selector, block, most))
                cut(selector, block, most);
            else
                set_fate(selector, block, FATE_WHOLE);
        }
        if (selector->spent - before <= allowance || most == PASTE_TOKENS)
            return;
    }
}

static void keep_essential_calls(struct selector *selector) {
    for (size_t i = 0; i < selector->dialogue->block_count; i++) {
        struct block *block = &selector->dialogue->blocks[i];
        if (block->kind != BLOCK_CALL || block->standing != STANDING_ESSENTIAL)
            continue;
        /* The approval of a plan repeats it. */
        struct str plan = json_text(selector->arena, json_get(block->input, "plan"));
        bool echoes = plan.len && str_find(block->partner->text, str_trim(plan)) < block->partner->text.len;
        keep(selector, block, echoes ? ERROR_TOKENS : block->partner->tokens);
    }
}

/* The first stub of each earlier file, so that every file is named by the conversation itself and none
 * only by another file; and the newest of the rest. */
static void keep_earlier_stubs(struct selector *selector) {
    struct dialogue *dialogue = selector->dialogue;
    struct map named = {0};
    for (size_t i = 0; i < dialogue->block_count; i++) {
        struct block *block = &dialogue->blocks[i];
        uint64_t file = block->kind == BLOCK_STUB ? str_mix(0, stub_named_path(block->text)) : 0;
        if (file && !map_get(&named, file)) {
            map_put(&named, file, block);
            set_fate(selector, block, FATE_WHOLE);
        }
    }
    map_free(&named);
    int64_t limit = limit_for(selector, STUB_SHARE / 2);
    for (size_t i = dialogue->block_count; i-- > 0;) {
        struct block *block = &dialogue->blocks[i];
        if (block->kind == BLOCK_STUB && selector->spent + block->tokens <= limit)
            set_fate(selector, block, FATE_WHOLE);
    }
}

static size_t reserve_stubs(struct selector *selector) {
    size_t most = (size_t)larger(1, selector->budget * STUB_SHARE / 100 / selector->stub_tokens);
    size_t turns_per_stub = selector->dialogue->turns / most + 1;
    size_t stubs = selector->dialogue->turns / turns_per_stub + 2; /* one may be needed to end with */
    selector->spent += (int64_t)stubs * selector->stub_tokens;
    return turns_per_stub;
}

/* ---- What is kept as far as the budget goes ---- */

/* It is what the user's next words will answer. */
static void keep_last_reply(struct selector *selector) {
    for (size_t i = selector->dialogue->block_count; i-- > 0;) {
        struct block *block = &selector->dialogue->blocks[i];
        if (block->kind == BLOCK_REPLY && is_open(block)) {
            keep(selector, block, selector->budget * LATEST_SHARE / 100);
            return;
        }
    }
}

static void keep_unresolved(struct selector *selector) {
    int64_t limit = limit_for(selector, ERROR_SHARE);
    for (size_t i = selector->dialogue->block_count; i-- > 0;) {
        struct block *block = &selector->dialogue->blocks[i];
        if (is_open(block) && block->standing == STANDING_UNRESOLVED)
            keep_within(selector, block, ERROR_TOKENS, limit);
    }
}

static void keep_latest(struct selector *selector) {
    enum { MOST_MISSES = 3 };
    struct dialogue *dialogue = selector->dialogue;
    int64_t limit = limit_for(selector, LATEST_SHARE);
    int misses = 0;
    bool newest = true;
    for (size_t i = dialogue->block_count; i-- > 0 && misses < MOST_MISSES;) {
        struct block *block = &dialogue->blocks[i];
        if (block->kind == BLOCK_MEDIA && block->turn == dialogue->turns &&
            dialogue->messages[block->message].from_user && selector->spent + block->tokens <= limit)
            set_fate(selector, block, FATE_WHOLE);
        if (!leads_step(block) || block_is_unsound(block) || (block->standing == STANDING_STALE && !newest))
            continue;
        /* In the middle of a turn, the model has yet to read the newest result. */
        int64_t most = newest ? larger(LATEST_TOKENS, (limit - selector->spent) * 2 / 3) : LATEST_TOKENS;
        newest = false;
        if (block->fate == FATE_GONE)
            misses += !keep_within(selector, block, most, limit) &&
                      !keep_within(selector, block, ERROR_TOKENS, limit);
        else if (block->standing == STANDING_UNRESOLVED)
            keep_within(selector, block, most, limit);
    }
}

struct ranked_step {
    struct block *step;
    double worth;
    uint64_t matches;
};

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

static struct ranked_step *open_steps(struct selector *selector, size_t *count) {
    struct dialogue *dialogue = selector->dialogue;
    struct ranked_step *steps = ARENA_NEW(selector->arena, struct ranked_step, dialogue->block_count);
    *count = 0;
    for (size_t i = 0; i < dialogue->block_count; i++) {
        if (is_open(&dialogue->blocks[i]))
            steps[(*count)++].step = &dialogue->blocks[i];
    }
    return steps;
}

static void keep_asked(struct selector *selector) {
    size_t count = 0;
    struct ranked_step *steps = open_steps(selector, &count);
    weigh_matches(steps, count, &selector->asked);
    qsort(steps, count, sizeof(*steps), by_worth);
    int64_t limit = limit_for(selector, ASKED_SHARE);
    for (size_t i = 0; i < count && steps[i].matches; i++) {
        if (!keep_within(selector, steps[i].step, LATEST_TOKENS, limit))
            keep_within(selector, steps[i].step, ERROR_TOKENS, limit);
    }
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

static void keep_relevant(struct selector *selector, int64_t limit) {
    struct dialogue *dialogue = selector->dialogue;
    size_t count = 0;
    struct ranked_step *steps = open_steps(selector, &count);
    struct topic request = latest_request(dialogue);
    weigh_matches(steps, count, &request);
    for (size_t i = 0; i < count; i++) {
        struct block *step = steps[i].step;
        struct block *result = step->partner;
        double heat = heat_of(step) + (result ? heat_of(result) : 0);
        double size = (double)(step->tokens + (result ? result->tokens : 0));
        double age = (double)(count - i) / (double)count;
        steps[i].worth =
            weight_of(dialogue, step) * (1 + heat + steps[i].worth / 4) / sqrt(size + 200) / (0.3 + age);
    }
    qsort(steps, count, sizeof(*steps), by_worth);
    for (size_t i = 0; i < count; i++)
        keep_within(selector, steps[i].step, RANKED_TOKENS, limit);
}

/* Only a message that is kept whole can hold media. */
static void settle_media(struct selector *selector) {
    for (size_t i = 0; i < selector->dialogue->message_count; i++) {
        struct message *message = &selector->dialogue->messages[i];
        bool whole = true;
        for (size_t k = 0; k < message->block_count; k++)
            whole &= message->blocks[k].fate == FATE_WHOLE;
        for (size_t k = 0; k < message->block_count && !whole; k++) {
            struct block *block = &message->blocks[k];
            if (block->kind == BLOCK_MEDIA)
                set_fate(selector, block, FATE_GONE);
            else if (block->has_media && block->fate == FATE_WHOLE)
                cut(selector, block, block->tokens);
        }
    }
}

static void cover_kept_names(struct selector *selector) {
    for (size_t i = 0; i < selector->dialogue->block_count; i++) {
        const struct block *block = &selector->dialogue->blocks[i];
        if (block->fate != FATE_GONE)
            names_cover(&selector->names, block->fate == FATE_WHOLE ? block->text : block->excerpt);
    }
}

int64_t starting_budget(const struct compaction_job *job, const struct dialogue *dialogue) {
    return job->budget_tokens ? job->budget_tokens
                              : compaction_budget(dialogue->tokens - dialogue->thinking_tokens);
}

/* The default budget leaves room to work in beside what is always kept, if the saving stays large. */
static int64_t stretched_budget(const struct selector *selector) {
    enum { WORKING_TOKENS = 14000, MOST_PERCENT = 38 };
    int64_t room = smaller(WORKING_TOKENS, selector->budget * 3 / 5);
    int64_t most =
        larger(COMPACTION_MOST_TOKENS,
               (selector->dialogue->tokens - selector->dialogue->thinking_tokens) * MOST_PERCENT / 100);
    return larger(selector->budget, smaller(selector->spent + room, most));
}

struct selection select_blocks(struct arena *arena, const struct compaction_job *job,
                               struct dialogue *dialogue) {
    struct selector selector = {
        .arena = arena,
        .dialogue = dialogue,
        .asked = topic_of_request(job->instructions),
        .names = {.arena = arena},
        .stub_tokens = stub_most_tokens(arena, job->folder),
        .budget = starting_budget(job, dialogue),
    };
    standing_assign(arena, dialogue);
    names_gather(&selector.names, dialogue);

    struct digest digest = {.changed_files = changed_files(arena, dialogue)};
    selector.spent = tokens_in(digest_text(arena, digest)) + TEXT_OVERHEAD_TOKENS + 2;
    size_t turns_per_stub = reserve_stubs(&selector);
    keep_earlier_stubs(&selector);
    keep_typed(&selector,
               (job->budget_tokens ? job->budget_tokens : COMPACTION_MOST_TOKENS) * TYPED_SHARE / 100);
    keep_essential_calls(&selector);
    keep_last_reply(&selector);
    if (!job->budget_tokens)
        selector.budget = stretched_budget(&selector);

    keep_unresolved(&selector);
    keep_latest(&selector);
    keep_asked(&selector);
    names_cover(&selector.names, digest.changed_files);
    cover_kept_names(&selector);
    int64_t for_names = smaller(names_missing_tokens(&selector.names),
                                (selector.budget - selector.spent) * NAMES_SHARE / 100);
    keep_relevant(&selector, selector.budget - larger(for_names, 0));
    settle_media(&selector);
    cover_kept_names(&selector);
    digest.names = names_list(&selector.names, selector.budget - selector.spent);
    names_free(&selector.names);

    bool lists = digest.changed_files.len || digest.names.len;
    return (struct selection){selector.budget, turns_per_stub,
                              lists ? digest_text(arena, digest) : (struct str){0}};
}
