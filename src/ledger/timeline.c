#include "ledger/timeline.h"

#include "ledger/entries.h"
#include "ledger/sql.h"

#include <math.h>
#include <stdlib.h>

struct step {
    int64_t at;
    size_t order; /* among those of the same time */
    bool is_own;  /* and not an agent's or a side call */
    bool rebuilt;
    enum rebuild_cause cause;
    double rebuild_usd;
    double usd;
    int64_t context_tokens;
    const struct billed_model *model;
};

struct plotting {
    struct books *books;
    struct buf steps;
    bool has_own;
    struct buf compactions; /* as marks, by time */
    size_t compactions_taken;
    struct buf points;
    struct buf marks;
};

static void add_step(void *context, const struct charge *charge, const struct prompt_cost *prompt,
                     const struct rebuild *rebuild) {
    (void)prompt;
    struct plotting *p = context;
    bool is_own = !charge->thread->agent && !charge->usage.is_sum;
    p->has_own |= is_own;
    BUF_PUSH(&p->steps, struct step, charge->at, p->steps.len, is_own, rebuild != NULL,
             rebuild ? rebuild->cause : CAUSE_COUNT, rebuild ? rebuild->extra_usd : 0, charge->usd,
             usage_prompt_tokens(&charge->usage), charge->model);
}

static int earliest_step_first(const void *left, const void *right) {
    const struct step *a = left;
    const struct step *b = right;
    return a->at != b->at ? COMPARE(a->at, b->at) : COMPARE(a->order, b->order);
}

static void read_compactions(struct plotting *p) {
    const struct selection *of = &p->books->selection;
    struct rows rows = sql_query(
        p->books->ledger,
        "SELECT at, cause, tokens_after FROM compactions WHERE" OF_SESSION " AND agent ISNULL"
        " UNION ALL SELECT at, NULL, 0 FROM moments WHERE thread = ?3 AND is_compaction = 1 ORDER BY at",
        VALUES(TEXT(of->host), TEXT(of->session),
               INTEGER(ledger_thread_id(of->host, str_from(of->session), STR("")))));
    while (sql_next(&rows))
        BUF_PUSH(&p->compactions, struct timeline_mark, sql_integer(&rows, 0), MARK_COMPACTION,
                 .cause = books_name(p->books, sql_bytes(&rows, 1)), .tokens_after = sql_integer(&rows, 2));
}

/* One that Farebox made is in the host's history too, so all between two requests make one mark. */
static bool take_compaction(struct plotting *p, int64_t until, struct timeline_mark *mark) {
    const struct timeline_mark *all = BUF_ITEMS(&p->compactions, struct timeline_mark);
    size_t count = BUF_COUNT(&p->compactions, struct timeline_mark);
    size_t first = p->compactions_taken;
    for (; p->compactions_taken < count && all[p->compactions_taken].at <= until; p->compactions_taken++) {
        if (p->compactions_taken == first || all[p->compactions_taken].cause)
            *mark = all[p->compactions_taken];
    }
    mark->cause = or_else(mark->cause, "host");
    return p->compactions_taken > first;
}

static void add_mark(struct plotting *p, struct timeline_mark mark) {
    buf_add(&p->marks, (struct str){(const char *)&mark, sizeof(mark)});
}

/* A rebuild's dollars go to one mark. */
static void mark_between(struct plotting *p, const struct step *last, const struct step *step) {
    struct timeline_mark plain = {step->at, .tokens_before = last ? last->context_tokens : 0,
                                  .tokens_after = step->context_tokens, .rebuilt = step->cause};
    struct timeline_mark found = {0};
    bool compacted = take_compaction(p, step->at, &found);
    if (compacted)
        add_mark(p, (struct timeline_mark){found.at, MARK_COMPACTION, step->rebuild_usd,
                                           .tokens_before = plain.tokens_before,
                                           .tokens_after = plain.tokens_after, .cause = found.cause});
    if (last && last->model->id != step->model->id && !model_same(last->model->id, step->model->id))
        add_mark(p, (struct timeline_mark){step->at, MARK_SWITCH,
                                           !compacted && step->cause == CAUSE_MODEL ? step->rebuild_usd : 0,
                                           last->model->id, step->model->id, plain.tokens_before,
                                           .tokens_after = plain.tokens_after});
    if (step->rebuilt && !compacted && step->cause != CAUSE_MODEL) {
        plain.kind = MARK_COLD;
        plain.usd = step->rebuild_usd;
        add_mark(p, plain);
    }
}

static void follow_steps(struct plotting *p) {
    const struct step *steps = BUF_ITEMS(&p->steps, struct step);
    size_t count = BUF_COUNT(&p->steps, struct step);
    const struct step *last = NULL;
    struct timeline_point point = {0};
    for (size_t i = 0; i < count; i++) {
        const struct step *step = &steps[i];
        struct sum sum = sum_of_request(step->at, &(struct usage){0}, step->usd);
        sum_add(&point.total, &sum);
        point.at = step->at;
        if (step->is_own) {
            mark_between(p, last, step);
            last = step;
            point.context_tokens = step->context_tokens;
        }
        if (step->is_own || !p->has_own)
            point.model = step->model->name;
        if (step->is_own || !p->has_own || i == count - 1)
            buf_add(&p->points, (struct str){(const char *)&point, sizeof(point)});
    }
    struct timeline_mark unanswered = {0};
    if (take_compaction(p, INT64_MAX, &unanswered)) {
        unanswered.tokens_before = point.context_tokens;
        add_mark(p, unanswered);
    }
}

/* Keeps the first and the last, and the smallest and largest context of each stretch. Returns the count. */
static size_t thin_points(struct timeline_point *points, size_t count) {
    enum { STRETCHES = MOST_POINTS / 2 - 1 };
    if (count <= MOST_POINTS)
        return count;
    size_t kept = 1;
    for (size_t stretch = 0; stretch < STRETCHES; stretch++) {
        size_t start = 1 + stretch * (count - 2) / STRETCHES;
        size_t end = 1 + (stretch + 1) * (count - 2) / STRETCHES;
        size_t low = start;
        size_t high = start;
        for (size_t i = start; i < end; i++) {
            low = points[i].context_tokens < points[low].context_tokens ? i : low;
            high = points[i].context_tokens >= points[high].context_tokens ? i : high;
        }
        points[kept++] = points[low < high ? low : high];
        points[kept++] = points[low < high ? high : low];
    }
    points[kept++] = points[count - 1];
    return kept;
}

static int earliest_mark_first(const void *left, const void *right) {
    const struct timeline_mark *a = left;
    const struct timeline_mark *b = right;
    return a->at != b->at ? COMPARE(a->at, b->at) : COMPARE(a->kind, b->kind);
}

static int dearest_mark_first(const void *left, const void *right) {
    int order = COMPARE(fmax(((const struct timeline_mark *)right)->usd, 0),
                        fmax(((const struct timeline_mark *)left)->usd, 0));
    return order ? order : earliest_mark_first(left, right);
}

static size_t thin_marks(struct timeline_mark *marks, size_t count) {
    if (!count)
        return 0;
    qsort(marks, count, sizeof(*marks), dearest_mark_first);
    size_t of_kind[MARK_KINDS] = {0};
    size_t kept = 0;
    for (size_t i = 0; i < count; i++) {
        if (of_kind[marks[i].kind]++ < MOST_MARKS_OF_A_KIND)
            marks[kept++] = marks[i];
    }
    qsort(marks, kept, sizeof(*marks), earliest_mark_first);
    return kept;
}

static struct timeline plot(struct books *books) {
    struct plotting p = {.books = books};
    struct causes causes = causes_trace(books, add_step, &p);
    if (p.steps.len)
        qsort(p.steps.ptr, BUF_COUNT(&p.steps, struct step), sizeof(struct step), earliest_step_first);
    read_compactions(&p);
    follow_steps(&p);
    for (size_t i = 0; i < causes.prompt_count; i++) {
        const struct prompt_cost *prompt = &causes.prompts[i];
        add_mark(&p, (struct timeline_mark){prompt->at, MARK_PROMPT, sum_usd(&prompt->tally.sum),
                                            .cause = prompt->command});
    }
    struct timeline timeline = {books->only_session, .total = causes.days.total};
    timeline.point_count =
        thin_points(BUF_ITEMS(&p.points, struct timeline_point), BUF_COUNT(&p.points, struct timeline_point));
    buf_truncate(&p.points, timeline.point_count * sizeof(struct timeline_point));
    timeline.points = buf_finish_items(&p.points, books->arena);
    timeline.mark_count =
        thin_marks(BUF_ITEMS(&p.marks, struct timeline_mark), BUF_COUNT(&p.marks, struct timeline_mark));
    timeline.marks = buf_finish_items(&p.marks, books->arena);
    buf_free(&p.steps);
    buf_free(&p.compactions);
    return timeline;
}

/* An id may be given by its start, unless it is another's whole id. */
#define SESSIONS_SO_NAMED                                                                      \
    "SELECT DISTINCT host, session FROM threads WHERE session >= ?2 AND session < ?2 || x'ff'" \
    " AND (?1 ISNULL OR host = ?1) AND (session = ?2 OR NOT EXISTS (SELECT 1 FROM threads"     \
    " WHERE session = ?2 AND (?1 ISNULL OR host = ?1))) LIMIT 2"

int timeline_find(struct books *books, struct timeline *timeline, struct error *err) {
    const char *id = books->selection.session;
    struct selection found[2] = {0};
    struct rows rows =
        sql_query(books->ledger, SESSIONS_SO_NAMED, VALUES(TEXT(books->selection.host), TEXT(id)));
    for (struct selection *each = found; sql_next(&rows); each++) {
        each->host = sql_text(books->arena, &rows, 0);
        each->session = sql_text(books->arena, &rows, 1);
    }
    if (!found[0].host)
        return fail(err, "there is no conversation \"%.60s\"", id);
    if (found[1].host)
        return fail(err, "\"%.40s\" may be %.20s's %.60s or %.20s's %.60s; give --host or more of the id", id,
                    found[0].host, found[0].session, found[1].host, found[1].session);
    struct books own = books_of_session(books->arena, books->ledger, found[0].host, found[0].session);
    *timeline = plot(&own);
    books_free(&own);
    return 0;
}
