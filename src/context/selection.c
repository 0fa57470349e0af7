#include "context/selection.h"

#include "context/excerpt.h"
#include "context/names.h"
#include "context/ranking.h"
#include "context/standing.h"
#include "context/tokens.h"

/* Percentages of the budget that each stage may spend. */
enum { TYPED_SHARE = 50, STUB_SHARE = 5, ERROR_SHARE = 30, LATEST_SHARE = 20, ASKED_SHARE = 25 };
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
    /* The host's tags around a paste stay, as they tell it from what was typed. */
    bool unwraps = block->kind == BLOCK_TYPED && !str_contains(block->text, PASTE_OPENER);
    struct str text = unwraps ? block->words : block->text;
    struct str relayed = block->kind == BLOCK_RESULT ? relayed_from_user(text) : (struct str){0};
    text.len -= relayed.len;
    enum excerpt_kind kind = block->kind == BLOCK_RESULT ? EXCERPT_OF_OUTPUT : EXCERPT_OF_PROSE;
    block->excerpt = excerpt_of(selector->arena, text, most, kind, &selector->asked);
    if (relayed.len)
        block->excerpt =
            str_from(arena_printf(selector->arena, "%.*s\n%.*s", STR_ARG(block->excerpt), STR_ARG(relayed)));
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

/* The host writes these in the user's role. They are long, but are all that is left of what came before. */
static bool carries_earlier_work(const struct block *block) {
    return str_starts_with(block->words, "This session is being continued from") ||
           str_starts_with(block->words, "Implement the following plan:");
}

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
            if (!carries_earlier_work(block) && (wrapped || worth_cutting(selector, block, most)))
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
        if (block->kind != BLOCK_CALL || block->standing < STANDING_RELAYING)
            continue;
        /* The approval of a plan repeats it. */
        struct str plan = json_text(selector->arena, json_get(block->input, "plan"));
        bool echoes = plan.len && str_find(block->partner->text, str_trim(plan)) < block->partner->text.len;
        int64_t most = block->standing == STANDING_RELAYING ? LATEST_TOKENS : block->partner->tokens;
        keep(selector, block, echoes ? ERROR_TOKENS : most);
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
        if (block->kind == BLOCK_REPLY && block_is_candidate(block)) {
            keep(selector, block, selector->budget * LATEST_SHARE / 100);
            return;
        }
    }
}

static void keep_unresolved(struct selector *selector) {
    int64_t limit = limit_for(selector, ERROR_SHARE);
    for (size_t i = selector->dialogue->block_count; i-- > 0;) {
        struct block *block = &selector->dialogue->blocks[i];
        if (block_is_candidate(block) && block->standing == STANDING_UNRESOLVED)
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
        if (!block_leads_step(block) || block_is_unsound(block) ||
            (block->standing == STANDING_STALE && !newest))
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

static void keep_asked(struct selector *selector) {
    struct ranking ranking = rank_by_topic(selector->arena, selector->dialogue, &selector->asked);
    int64_t limit = limit_for(selector, ASKED_SHARE);
    for (size_t i = 0; i < ranking.count && ranking.steps[i].matches; i++) {
        if (!keep_within(selector, ranking.steps[i].step, LATEST_TOKENS, limit))
            keep_within(selector, ranking.steps[i].step, ERROR_TOKENS, limit);
    }
}

static void keep_relevant(struct selector *selector, int64_t limit) {
    struct ranking ranking = rank_by_relevance(selector->arena, selector->dialogue);
    for (size_t i = 0; i < ranking.count; i++)
        keep_within(selector, ranking.steps[i].step, RANKED_TOKENS, limit);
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
