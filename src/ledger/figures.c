#include "ledger/figures.h"

#include "ledger/digest.h"

#include <stdlib.h>

struct gathering {
    struct books *books;
    struct grouping days;
    struct buf commands;
    struct buf sessions;
    struct figures figures;
};

static void add_models(struct gathering *g, struct str slices) {
    struct model_slice slice;
    while (slice_take(&slices, &slice, sizeof(slice))) {
        if (!books_select_time(g->books, slice.sum.first_at))
            continue;
        struct billed_model model = {.name = or_else(books_named(g->books, slice.model), "unknown")};
        grouping_add(&g->days, calendar_day(g->books->calendar, slice.sum.first_at), NULL,
                     &(struct charge){.model = &model, .sum = &slice.sum, .selected = true});
    }
}

static void keep_if_dear(struct figures *figures, const struct prompt_cost *prompt) {
    size_t place = figures->dearest_count;
    for (; place > 0 && prompt_cost_compare(prompt, &figures->dearest[place - 1]) < 0; place--) {
        if (place < DEAREST_PROMPTS)
            figures->dearest[place] = figures->dearest[place - 1];
    }
    if (place < DEAREST_PROMPTS)
        figures->dearest[place] = *prompt;
    figures->dearest_count += figures->dearest_count < DEAREST_PROMPTS;
}

/* Counts it, if it has any requests, and empties it. */
static void finish_prompt(struct gathering *g, struct prompt_cost *prompt) {
    if (!prompt->tally.sum.requests)
        return;
    g->figures.prompts++;
    sum_add(&command_costs_count_run(&g->commands, prompt)->tally.sum, &prompt->tally.sum);
    keep_if_dear(&g->figures, prompt);
    prompt->tally.sum = (struct sum){0};
}

static void add_prompts(struct gathering *g, const struct billed_session *session, struct str slices) {
    struct prompt_cost prompt = {.session = session};
    struct prompt_slice slice;
    while (slice_take(&slices, &slice, sizeof(slice))) {
        if (!books_select_time(g->books, slice.at))
            continue;
        if (slice.moment != prompt.moment)
            finish_prompt(g, &prompt);
        prompt.moment = slice.moment;
        prompt.at = slice.sent_at;
        prompt.command = books_named(g->books, slice.command);
        sum_add(&prompt.tally.sum, &(struct sum){slice.requests, slice.unpriced, .usd = slice.usd});
    }
    finish_prompt(g, &prompt);
}

static void add_rebuilds(struct gathering *g, struct str slices) {
    struct rebuild_slice slice;
    while (slice_take(&slices, &slice, sizeof(slice))) {
        if (!books_select_time(g->books, slice.at))
            continue;
        rebuild_sum_merge(&g->figures.rebuilds.all, &slice.sum);
        rebuild_sum_merge(&g->figures.rebuilds.by_cause[(uint64_t)slice.cause % CAUSE_COUNT], &slice.sum);
    }
}

static void add_savings(struct gathering *g, struct str slices) {
    struct savings_slice slice;
    while (slice_take(&slices, &slice, sizeof(slice))) {
        if (books_select_time(g->books, slice.at))
            savings_merge(&g->figures.savings, &slice.savings);
    }
}

static void add_digest(void *context, const struct digest *digest) {
    struct gathering *g = context;
    BUF_PUSH(&g->sessions, const void *, digest->session);
    if (!digest->session->selected)
        return;
    add_models(g, digest->slices[MODEL_SLICES]);
    add_prompts(g, digest->session, digest->slices[PROMPT_SLICES]);
    add_rebuilds(g, digest->slices[REBUILD_SLICES]);
    add_savings(g, digest->slices[SAVINGS_SLICES]);
}

struct figures figures_find(struct books *books) {
    struct gathering g = {books, .days = {.arena = books->arena}};
    struct figures *figures = &g.figures;
    digests_scan(books, true, add_digest, &g);
    figures->days = grouping_finish(&g.days);
    figures->command_count = BUF_COUNT(&g.commands, struct command_cost);
    figures->commands = command_costs_finish(books->arena, &g.commands);
    figures->session_count = BUF_COUNT(&g.sessions, const void *);
    figures->sessions = (const struct billed_session **)buf_finish_items(&g.sessions, books->arena);
    if (!figures->savings.acted || !savings_are_possible(books->ledger))
        figures->savings = (struct savings){0};
    return *figures;
}

struct listing {
    struct books *books;
    struct buf groups;
    struct sum total;
};

static void add_conversation(void *context, const struct digest *digest) {
    struct listing *listing = context;
    /* Farebox's own requests may have been made outside any conversation. */
    if (!digest->session->selected || !is_set(digest->session->id))
        return;
    struct sum sum = {0};
    struct model_slice slice;
    for (struct str slices = digest->slices[MODEL_SLICES]; slice_take(&slices, &slice, sizeof(slice));) {
        if (books_select_time(listing->books, slice.sum.first_at))
            sum_add(&sum, &slice.sum);
    }
    if (sum.requests)
        BUF_PUSH(&listing->groups, struct group, sum.last_at, .session = digest->session,
                 .tally = {.sum = sum});
    sum_add(&listing->total, &sum);
}

static int latest_first(const void *left, const void *right) {
    return COMPARE(((const struct group *)right)->key, ((const struct group *)left)->key);
}

struct spending figures_by_conversation(struct books *books) {
    struct listing listing = {.books = books};
    digests_scan(books, false, add_conversation, &listing);
    size_t count = BUF_COUNT(&listing.groups, struct group);
    if (count)
        qsort(listing.groups.ptr, count, sizeof(struct group), latest_first);
    return (struct spending){buf_finish_items(&listing.groups, books->arena), count, {.sum = listing.total}};
}
