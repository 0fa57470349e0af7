#include "ledger/causes.h"

#include "ledger/sql.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* Every list here is of items that start with their time. */
struct prompt_mark {
    int64_t at;
    int64_t moment;
    const char *command;
    struct prompt_cost *cost; /* once it has any */
};

struct timeline {
    struct buf charges;
    struct buf compactions;
};

struct inquiry {
    struct books *books;
    struct timeline *timelines; /* by thread */
    struct buf *marks;          /* by session */
    struct grouping days;
    struct buf prompts;
    struct buf rebuilds;
    struct causes causes;
    cause_visitor *visit;
    void *context;
};

static int earliest_first(const void *left, const void *right) {
    return COMPARE(*(const int64_t *)left, *(const int64_t *)right);
}

/* Nearly all are in order as they were written. */
static void put_in_time_order(struct buf *list, size_t size) {
    for (size_t at = size; at < list->len; at += size) {
        if (earliest_first(list->ptr + at - size, list->ptr + at) > 0) {
            qsort(list->ptr, list->len / size, size, earliest_first);
            return;
        }
    }
}

#define MOMENTS "SELECT thread, at, is_compaction, id, command FROM moments"

static void read_moments(struct inquiry *inquiry) {
    struct books *books = inquiry->books;
    struct rows rows =
        books->of_one_session
            ? sql_query(books->ledger,
                        MOMENTS " WHERE thread IN (SELECT id FROM threads WHERE" OF_SESSION ")",
                        VALUES(TEXT(books->selection.host), TEXT(books->selection.session)))
            : sql_query(books->ledger, MOMENTS, NO_VALUES);
    while (sql_next(&rows)) {
        const struct billed_thread *thread = map_get(&books->threads, (uint64_t)sql_integer(&rows, 0));
        if (!thread || !thread->session->selected)
            continue;
        if (sql_integer(&rows, 2))
            BUF_PUSH(&inquiry->timelines[thread->index].compactions, int64_t, sql_integer(&rows, 1));
        else
            BUF_PUSH(&inquiry->marks[thread->session->index], struct prompt_mark, sql_integer(&rows, 1),
                     sql_integer(&rows, 3), .command = books_name(books, sql_bytes(&rows, 4)));
    }
    for (size_t i = 0; i < books->session_count; i++)
        put_in_time_order(&inquiry->marks[i], sizeof(struct prompt_mark));
}

static void add_to_timeline(void *context, const struct charge *charge) {
    struct inquiry *inquiry = context;
    if (charge->thread->session->selected)
        buf_add(&inquiry->timelines[charge->thread->index].charges,
                (struct str){(const char *)charge, sizeof(*charge)});
    if (charge->selected)
        grouping_add(&inquiry->days, charge->day, NULL, charge);
}

/* The session's latest prompt at or before `at`. */
static struct prompt_cost *prompt_at(struct inquiry *inquiry, const struct billed_session *session,
                                     int64_t at) {
    struct prompt_mark *marks = BUF_ITEMS(&inquiry->marks[session->index], struct prompt_mark);
    size_t sent = 0;
    for (size_t end = BUF_COUNT(&inquiry->marks[session->index], struct prompt_mark); sent < end;) {
        size_t middle = sent + (end - sent) / 2;
        if (marks[middle].at <= at)
            sent = middle + 1;
        else
            end = middle;
    }
    if (!sent)
        return &inquiry->causes.unprompted;
    struct prompt_mark *mark = &marks[sent - 1];
    if (!mark->cost) {
        mark->cost = ARENA_NEW(inquiry->books->arena, struct prompt_cost, 1);
        *mark->cost = (struct prompt_cost){mark->moment, mark->at, session, .command = mark->command};
        BUF_PUSH(&inquiry->prompts, void *, mark->cost);
    }
    return mark->cost;
}

static void note_rebuild(struct inquiry *inquiry, struct prompt_cost *prompt, const struct charge *charge,
                         const struct rebuild *rebuild) {
    rebuild_totals_add(&inquiry->causes.rebuild_totals, rebuild);
    rebuild_sum_add(&prompt->rebuilds, rebuild);
    BUF_PUSH(&inquiry->rebuilds, struct past_rebuild, *rebuild, charge->at, charge->thread, charge->model->id,
             charge->effort);
}

static void follow_thread(struct inquiry *inquiry, struct timeline *timeline) {
    put_in_time_order(&timeline->charges, sizeof(struct charge));
    put_in_time_order(&timeline->compactions, sizeof(int64_t));
    const struct charge *charges = BUF_ITEMS(&timeline->charges, struct charge);
    size_t compactions = 0;
    struct cache_watch watch = {0};
    bool counted = false;
    for (size_t i = 0; i < BUF_COUNT(&timeline->charges, struct charge); i++) {
        const struct charge *charge = &charges[i];
        const struct billed_thread *thread = charge->thread;
        struct watched_request request = {charge->at, charge->model->id, billed_model_price(charge->model),
                                          charge->effort, .usage = &charge->usage};
        for (; compactions < BUF_COUNT(&timeline->compactions, int64_t) &&
               BUF_ITEMS(&timeline->compactions, int64_t)[compactions] <= charge->at;
             compactions++)
            request.after_compaction = true;
        struct rebuild rebuild;
        bool rebuilt = !thread->mixed && rebuild_find(&watch, &request, &rebuild);
        if (!charge->selected)
            continue;
        bool one_agent = billed_thread_is_agent(thread);
        struct prompt_cost *prompt =
            prompt_at(inquiry, thread->session, one_agent ? charges[0].at : charge->at);
        struct sum sum = sum_of_request(charge->at, &charge->usage, charge->usd);
        tally_add(inquiry->books->arena, &prompt->tally, charge->model->name, &sum);
        prompt->agents += one_agent && !counted;
        counted = true;
        if (rebuilt)
            note_rebuild(inquiry, prompt, charge, &rebuild);
        if (inquiry->visit)
            inquiry->visit(inquiry->context, charge, prompt->session ? prompt : NULL,
                           rebuilt ? &rebuild : NULL);
    }
}

void prompt_cost_add(struct arena *arena, struct prompt_cost *prompt, const struct prompt_cost *more) {
    tally_merge(arena, &prompt->tally, &more->tally);
    prompt->agents += more->agents;
    rebuild_sum_merge(&prompt->rebuilds, &more->rebuilds);
}

/* The unpriced go last. */
static int compare_usd(double a, double b) {
    return COMPARE(fmax(b, -1), fmax(a, -1));
}

int prompt_cost_compare(const struct prompt_cost *a, const struct prompt_cost *b) {
    int order = compare_usd(a->tally.sum.usd, b->tally.sum.usd);
    return order ? order : COMPARE(a->at, b->at);
}

static int dearest_prompt_first(const void *left, const void *right) {
    return prompt_cost_compare(*(void *const *)left, *(void *const *)right);
}

static int dearest_command_first(const void *left, const void *right) {
    return compare_usd(command_average_usd(left), command_average_usd(right));
}

static int dearest_rebuild_first(const void *left, const void *right) {
    const struct past_rebuild *a = left;
    const struct past_rebuild *b = right;
    int order = compare_usd(a->rebuild.extra_usd, b->rebuild.extra_usd);
    return order ? order : COMPARE(a->at, b->at);
}

/* Frees `list`, and returns its items sorted, in the arena. */
static void *finish_sorted(struct arena *arena, struct buf *list, size_t size,
                           int (*compare)(const void *, const void *)) {
    void *items = arena_alloc(arena, list->len / size, size);
    if (list->len)
        qsort(memcpy(items, list->ptr, list->len), list->len / size, size, compare);
    buf_free(list);
    return items;
}

struct command_cost *command_costs_find(struct buf *commands, const char *name) {
    size_t count = BUF_COUNT(commands, struct command_cost);
    for (size_t i = 0; i < count; i++) {
        if (BUF_ITEMS(commands, struct command_cost)[i].name == name)
            return &BUF_ITEMS(commands, struct command_cost)[i];
    }
    BUF_PUSH(commands, struct command_cost, name, .dearest_usd = NAN);
    return &BUF_ITEMS(commands, struct command_cost)[count];
}

struct command_cost *command_costs_count_run(struct buf *commands, const struct prompt_cost *prompt) {
    struct command_cost *command = command_costs_find(commands, prompt->command);
    double usd = sum_usd(&prompt->tally.sum);
    command->runs++;
    command->priced_runs += !isnan(usd);
    command->dearest_usd = fmax(command->dearest_usd, usd);
    return command;
}

struct command_cost *command_costs_finish(struct arena *arena, struct buf *commands) {
    return finish_sorted(arena, commands, sizeof(struct command_cost), dearest_command_first);
}

static void add_up_commands(struct arena *arena, struct causes *causes) {
    struct buf commands = {0};
    for (const struct prompt_cost *prompt = causes->prompts; prompt < causes->prompts + causes->prompt_count;
         prompt++)
        tally_merge(arena, &command_costs_count_run(&commands, prompt)->tally, &prompt->tally);
    causes->command_count = BUF_COUNT(&commands, struct command_cost);
    causes->commands = command_costs_finish(arena, &commands);
}

struct causes causes_find(struct books *books) {
    return causes_trace(books, NULL, NULL);
}

struct causes causes_trace(struct books *books, cause_visitor *visit, void *context) {
    struct arena *arena = books->arena;
    size_t thread_count = books_read_threads(books);
    struct inquiry inquiry = {books,
                              ARENA_NEW(arena, struct timeline, thread_count),
                              ARENA_NEW(arena, struct buf, books->session_count),
                              .days = {.arena = arena},
                              .visit = visit,
                              .context = context};
    read_moments(&inquiry);
    books_scan(books, SCAN_THREADS | SCAN_DETAILS | SCAN_UNSELECTED, add_to_timeline, &inquiry);
    for (size_t i = 0; i < thread_count; i++) {
        follow_thread(&inquiry, &inquiry.timelines[i]);
        buf_free(&inquiry.timelines[i].charges);
        buf_free(&inquiry.timelines[i].compactions);
    }
    for (size_t i = 0; i < books->session_count; i++)
        buf_free(&inquiry.marks[i]);

    struct causes causes = inquiry.causes;
    causes.days = grouping_finish(&inquiry.days);
    causes.rebuild_count = BUF_COUNT(&inquiry.rebuilds, struct past_rebuild);
    causes.rebuilds =
        finish_sorted(arena, &inquiry.rebuilds, sizeof(struct past_rebuild), dearest_rebuild_first);
    causes.prompt_count = BUF_COUNT(&inquiry.prompts, void *);
    void **prompts = (void **)finish_sorted(arena, &inquiry.prompts, sizeof(void *), dearest_prompt_first);
    causes.prompts = ARENA_NEW(arena, struct prompt_cost, causes.prompt_count);
    for (size_t i = 0; i < causes.prompt_count; i++)
        causes.prompts[i] = *(struct prompt_cost *)prompts[i];
    add_up_commands(arena, &causes);
    causes.tips =
        tips_find(&causes.days.total, &causes.rebuild_totals, causes.commands, causes.command_count);
    return causes;
}
