#include "ledger/savings.h"

#include "ledger/entries.h"
#include "ledger/host_prices.h"
#include "ledger/request_row.h"
#include "ledger/sql.h"
#include "money/baseline.h"

struct compaction_row {
    int64_t at;
    int64_t thread;
    bool unasked;
    int64_t tokens;
};

struct hint_row {
    int64_t at;
    int64_t thread;
    int64_t tokens;
};

struct followed_thread {
    struct baseline baseline;
    struct baseline compacted; /* the same, but with our compactions as they were made */
    struct cuts cuts;
    int64_t hint_tokens; /* in its context */
    int64_t new_hint_tokens;
};

struct reckoning {
    struct books *books; /* without a calendar, they select everything */
    int64_t after_request;
    struct buf compactions;
    size_t compactions_taken;
    struct buf hints;
    size_t hints_taken;
    struct map threads;
    struct map host_prices; /* of the models that the table lacks */
    struct savings savings;
    savings_visitor *visit;
    void *context;
};

static struct followed_thread *followed(struct reckoning *r, int64_t id) {
    struct followed_thread *thread = map_get(&r->threads, (uint64_t)id);
    if (!thread)
        map_put(&r->threads, (uint64_t)id, thread = ARENA_NEW(r->books->arena, struct followed_thread, 1));
    return thread;
}

#define COMPACTIONS                                                                                       \
    "SELECT at, host, session, agent, cause NOT IN ('asked', 'host'), tokens_before - tokens_after FROM " \
    "compactions"

static void read_compactions(struct reckoning *r, struct rows rows) {
    while (sql_next(&rows)) {
        int64_t thread = ledger_thread_id(or_else(books_name(r->books, sql_bytes(&rows, 1)), ""),
                                          sql_bytes(&rows, 2), sql_bytes(&rows, 3));
        BUF_PUSH(&r->compactions, struct compaction_row, sql_integer(&rows, 0), thread, sql_integer(&rows, 4),
                 sql_integer(&rows, 5));
    }
}

static void take_compactions_before(struct reckoning *r, int64_t at) {
    const struct compaction_row *rows = BUF_ITEMS(&r->compactions, struct compaction_row);
    size_t count = BUF_COUNT(&r->compactions, struct compaction_row);
    for (; r->compactions_taken < count && rows[r->compactions_taken].at < at; r->compactions_taken++) {
        const struct compaction_row *row = &rows[r->compactions_taken];
        struct cuts *cuts = &followed(r, row->thread)->cuts;
        cuts->count++;
        cuts->asked |= !row->unasked;
        cuts->unasked_tokens += row->unasked ? row->tokens : 0;
    }
}

#define HINTS "SELECT at, host, session, tokens FROM hints"

static void read_hints(struct reckoning *r, struct rows rows) {
    while (sql_next(&rows)) {
        int64_t thread = ledger_thread_id(or_else(books_name(r->books, sql_bytes(&rows, 1)), ""),
                                          sql_bytes(&rows, 2), (struct str){0});
        BUF_PUSH(&r->hints, struct hint_row, sql_integer(&rows, 0), thread, sql_integer(&rows, 3));
    }
}

static void take_hints_until(struct reckoning *r, int64_t at) {
    const struct hint_row *rows = BUF_ITEMS(&r->hints, struct hint_row);
    size_t count = BUF_COUNT(&r->hints, struct hint_row);
    for (; r->hints_taken < count && rows[r->hints_taken].at <= at; r->hints_taken++)
        followed(r, rows[r->hints_taken].thread)->new_hint_tokens += rows[r->hints_taken].tokens;
}

/* A hint is written to the cache once, and read with every request until a compaction or a cold cache. */
static struct usage carry_hints(struct followed_thread *thread, const struct usage *sent) {
    int64_t old = thread->cuts.count ? 0 : thread->hint_tokens;
    struct usage usage = {.cache_read = sent->cache_read ? old : 0};
    thread->hint_tokens = old + thread->new_hint_tokens;
    thread->new_hint_tokens = 0;
    *(sent->write_1h ? &usage.write_1h : &usage.write_5m) = thread->hint_tokens - usage.cache_read;
    return usage;
}

#define LIVE_ROW \
    REQUEST_ROW ", id, thread, web_searches, us_only, effort, effort_routed, routed_from, purpose"
enum { ID = REQUEST_ROW_COLUMNS, THREAD, WEB_SEARCHES, US_ONLY, EFFORT, EFFORT_ROUTED, ROUTED_FROM, PURPOSE };

static bool counts(const struct reckoning *r, sqlite3_value **row, int64_t at) {
    return sqlite3_value_int64(row[ID]) > r->after_request &&
           (!r->books->calendar || books_select(r->books, sqlite3_value_int64(row[THREAD]), at));
}

static const struct price *price_of(struct reckoning *r, struct billed_model *model) {
    const struct price *listed = billed_model_price(model);
    if (listed)
        return listed;
    uint64_t key = str_hash(str_from(model->id));
    const struct price **kept = (const struct price **)map_get(&r->host_prices, key);
    if (!kept) {
        kept = ARENA_NEW(r->books->arena, const struct price *, 1);
        *kept = ledger_host_price(r->books->arena, r->books->ledger, model->id);
        map_put(&r->host_prices, key, (void *)kept);
    }
    return *kept;
}

static double usd_at(const struct price *price, const struct usage *usage) {
    return price ? price_apply(price, usage) : NAN;
}

void savings_merge(struct savings *sum, const struct savings *more) {
    sum->acted |= more->acted;
    sum->requests += more->requests;
    sum->unpriced_requests += more->unpriced_requests;
    sum->compactions += more->compactions;
    sum->paid_usd += more->paid_usd;
    sum->judges_usd += more->judges_usd;
    sum->rereading_usd += more->rereading_usd;
    sum->hints_usd += more->hints_usd;
    sum->without_usd += more->without_usd;
    sum->by_compaction_usd += more->by_compaction_usd;
    sum->by_effort_usd += more->by_effort_usd;
}

double savings_by_lever(const struct savings *savings, enum lever lever) {
    double overhead = 0 - savings->judges_usd - savings->hints_usd;
    double others = savings->by_compaction_usd + savings->by_effort_usd + overhead;
    double parts[LEVER_COUNT] = {savings->without_usd - savings->paid_usd - others,
                                 savings->by_compaction_usd, savings->by_effort_usd, overhead};
    return parts[lever];
}

static void add(struct reckoning *r, int64_t at, struct savings request) {
    request.requests = 1;
    request.without_usd -= request.rereading_usd + request.hints_usd;
    if (isnan(request.paid_usd + request.without_usd))
        request = (struct savings){request.acted, .unpriced_requests = 1};
    savings_merge(&r->savings, &request);
    if (r->visit)
        r->visit(r->context, at, &request);
}

/* Shares a request's saving out, by what it would have used had we only compacted. */
static void find_levers(struct savings *savings, struct baseline *compacted, struct steered_request request,
                        const struct price *own_price) {
    const char *last_model = compacted->watch.last.model;
    request.cuts.asked = request.cuts.count > 0;
    struct usage unrouted = baseline_usage(compacted, &request);
    savings->by_compaction_usd = savings->without_usd - savings->rereading_usd - usd_at(own_price, &unrouted);
    /* With no change of model, only our change of effort can have lost the cache. */
    if (!usage_equal(&unrouted, request.sent.usage) && model_same(request.sent.model, last_model))
        savings->by_effort_usd = usd_at(request.sent.price, &unrouted) - savings->paid_usd;
}

static struct savings compare(struct reckoning *r, sqlite3_value **row, const struct watched_request *sent) {
    struct str routed_from = text_in(row[ROUTED_FROM]);
    struct billed_model *own =
        books_model(r->books, routed_from.len ? routed_from : str_from(sent->model), false);
    const struct price *price = price_of(r, own);
    struct followed_thread *thread = followed(r, sqlite3_value_int64(row[THREAD]));
    struct steered_request request = {*sent, own->id, price ? price->window : 0,
                                      sqlite3_value_int64(row[EFFORT_ROUTED]), thread->cuts};
    struct usage hints = carry_hints(thread, sent->usage);
    thread->cuts = (struct cuts){0};
    struct usage without = baseline_usage(&thread->baseline, &request);
    struct usage rereading = baseline_rereading(&thread->baseline, &request.cuts);
    struct savings savings = {
        .acted = routed_from.len || thread->hint_tokens || request.cuts.count ||
                 !usage_equal(&without, sent->usage),
        .compactions = request.cuts.count,
        .paid_usd = usd_at(sent->price, sent->usage),
        .rereading_usd = request.cuts.count ? usd_at(price, &rereading) : 0,
        .hints_usd = thread->hint_tokens ? usd_at(price, &hints) : 0,
        .without_usd = usd_at(price, &without),
    };
    find_levers(&savings, &thread->compacted, request, price);
    return savings;
}

static void take_request(void *context, sqlite3_value **row) {
    struct reckoning *r = context;
    struct request_row request = request_row_read(row);
    request.usage.web_searches = sqlite3_value_int64(row[WEB_SEARCHES]);
    request.usage.us_only = sqlite3_value_int64(row[US_ONLY]);
    struct billed_model *model = books_model(r->books, request.model, false);
    struct watched_request sent = {request.at, model->id, price_of(r, model),
                                   books_name(r->books, text_in(row[EFFORT])), .usage = &request.usage};
    take_compactions_before(r, request.at);
    take_hints_until(r, request.at);
    struct savings of_request = {.acted = true};
    if (text_in(row[PURPOSE]).len)
        of_request.paid_usd = of_request.judges_usd = usd_at(sent.price, sent.usage);
    else
        of_request = compare(r, row, &sent);
    if (counts(r, row, request.at))
        add(r, request.at, of_request);
}

static struct savings claimed(const struct reckoning *r) {
    return r->savings.acted ? r->savings : (struct savings){0};
}

bool savings_are_possible(struct ledger *ledger) {
    return sql_run(ledger,
                   "SELECT EXISTS (SELECT 1 FROM compactions) OR EXISTS (SELECT 1 FROM hints)"
                   " OR EXISTS (SELECT 1 FROM requests INDEXED BY"
                   " requests_steered WHERE coalesce(routed_from, effort_routed, purpose) NOTNULL)",
                   NO_VALUES);
}

struct savings savings_in_books(struct books *books) {
    if (!savings_are_possible(books->ledger))
        return (struct savings){0};
    struct reckoning r = {.books = books};
    read_compactions(&r, sql_query(books->ledger, COMPACTIONS " ORDER BY at", NO_VALUES));
    read_hints(&r, sql_query(books->ledger, HINTS " ORDER BY at", NO_VALUES));
    /* The index of live requests gives them in time order. */
    sql_visit(books->ledger,
              "SELECT visit(" LIVE_ROW ") FROM requests INDEXED BY requests_seen_live WHERE seen = 2",
              NO_VALUES, take_request, &r);
    reckoning_free(&r);
    return claimed(&r);
}

struct reckoning *reckoning_new(struct books *books) {
    struct reckoning *r = ARENA_NEW(books->arena, struct reckoning, 1);
    r->books = books;
    return r;
}

struct savings reckoning_follow(struct reckoning *r) {
    const struct selection *of = &r->books->selection;
    read_compactions(r, sql_query(r->books->ledger,
                                  COMPACTIONS " WHERE" OF_SESSION " ORDER BY id LIMIT -1 OFFSET ?3",
                                  VALUES(TEXT(of->host), TEXT(of->session),
                                         INTEGER(BUF_COUNT(&r->compactions, struct compaction_row)))));
    read_hints(r, sql_query(r->books->ledger, HINTS " WHERE" OF_SESSION " ORDER BY id LIMIT -1 OFFSET ?3",
                            VALUES(TEXT(of->host), TEXT(of->session),
                                   INTEGER(BUF_COUNT(&r->hints, struct hint_row)))));
    sql_visit(r->books->ledger, "SELECT visit(" LIVE_ROW ")" SESSION_REQUESTS_IN_ORDER(" AND seen = 2"),
              VALUES(TEXT(of->host), TEXT(of->session), INTEGER(r->books->after_request)), take_request, r);
    return claimed(r);
}

void reckoning_free(struct reckoning *r) {
    if (!r)
        return;
    buf_free(&r->compactions);
    buf_free(&r->hints);
    map_free(&r->threads);
    map_free(&r->host_prices);
}

void savings_trace(struct books *books, savings_visitor *visit, void *context) {
    struct reckoning r = {books, .visit = visit, .context = context};
    reckoning_follow(&r);
    reckoning_free(&r);
}

struct savings savings_of_session(struct ledger *ledger, const char *host, const char *session,
                                  int64_t after_request) {
    struct arena arena = {0};
    struct books books = books_of_session(&arena, ledger, host, session);
    struct reckoning r = {&books, .after_request = after_request};
    reckoning_follow(&r);
    reckoning_free(&r);
    books_free(&books);
    arena_free(&arena);
    return r.savings;
}
