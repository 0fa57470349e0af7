#include "ledger/account.h"

#include "ledger/history.h"
#include "ledger/sql.h"

#include <stdlib.h>

static struct route_cost *cost_of_route(struct arena *arena, struct route_cost **list, const char *route) {
    while (*list && (*list)->route != route && !same_text((*list)->route, route))
        list = &(*list)->next;
    if (!*list)
        (*list = ARENA_NEW(arena, struct route_cost, 1))->route = route;
    return *list;
}

static struct account_thread *thread_of(struct account *account, const struct charge *charge) {
    struct account_thread *thread = map_get(&account->by_index, charge->thread->index);
    if (!thread) {
        thread = ARENA_NEW(&account->arena, struct account_thread, 1);
        *thread = (struct account_thread){charge->thread, .first_at = charge->at, .next = account->threads};
        map_put(&account->by_index, charge->thread->index, account->threads = thread);
    }
    return thread;
}

/* False if it is older than one that its thread has already. */
static bool take(struct account *account, const struct charge *charge) {
    struct arena *arena = &account->arena;
    struct account_thread *thread = thread_of(account, charge);
    if (thread->latest && charge->at < thread->latest->at)
        return false;
    struct paid_request *request = ARENA_NEW(arena, struct paid_request, 1);
    *request =
        (struct paid_request){charge->at,    charge->model->name, charge->effort,           charge->route,
                              charge->usage, charge->usd,         .earlier = thread->latest};
    thread->latest = request;
    if (thread->billed->agent && charge->route)
        thread->route = charge->route;
    struct watched_request watched = {charge->at, charge->model->id, billed_model_price(charge->model),
                                      charge->effort, .usage = &request->usage};
    struct rebuild rebuild;
    if (!thread->billed->mixed && rebuild_find(&thread->watch, &watched, &rebuild)) {
        *(request->rebuild = ARENA_NEW(arena, struct rebuild, 1)) = rebuild;
        rebuild_sum_add(&account->rebuilds, &rebuild);
    }
    struct sum sum = sum_of_request(charge->at, &charge->usage, charge->usd);
    sum_add(&account->total, &sum);
    tally_add(arena, &cost_of_route(arena, &thread->routes, charge->route)->tally, request->model, &sum);
    return true;
}

static void take_charge(void *context, const struct charge *charge) {
    struct account *account = context;
    account->lags |= !take(account, charge);
}

static void read_new(struct account *account) {
    struct books *books = &account->books;
    int64_t last = ledger_request_count(books->ledger);
    if (last == books->after_request)
        return;
    books_scan(books, SCAN_THREADS | SCAN_DETAILS, take_charge, account);
    account->savings = reckoning_follow(account->reckoning);
    books->after_request = last;
}

static uint64_t edition_of(struct ledger *ledger, const char *host, const char *session) {
    int64_t facts[] = {
        sql_run(ledger, "SELECT erasures FROM summed", NO_VALUES),
        (int64_t)price_fingerprint(),
    };
    uint64_t name = (uint64_t)ledger_thread_id(host, str_from(session), STR(""));
    return str_mix(name, (struct str){(const char *)facts, sizeof(facts)});
}

static void start_again(struct account *account, struct ledger *ledger, const char *host,
                        const char *session) {
    struct arena *arena = &account->arena;
    account_free(account);
    account->books = books_of_session(arena, ledger, arena_copy(arena, str_from(host)),
                                      arena_copy(arena, str_from(session)));
    account->reckoning = reckoning_new(&account->books);
    read_new(account);
}

int account_follow(struct account *account, struct ledger *ledger, const char *host, const char *session,
                   bool may_lag, struct error *err) {
    enum { QUICKLY_READ_REQUESTS = 500 };
    ledger_begin_reading(ledger);
    uint64_t edition = edition_of(ledger, host, session);
    int64_t revision = sql_run(ledger, "SELECT sum(revision) FROM threads WHERE" OF_SESSION,
                               VALUES(TEXT(host), TEXT(session)));
    if (account->edition == edition)
        read_new(account);
    account->lags |= account->revision != revision;
    if (account->edition != edition ||
        (account->lags && (!may_lag || account->total.requests < QUICKLY_READ_REQUESTS)))
        start_again(account, ledger, host, session);
    account->edition = edition;
    account->revision = revision;
    if (ledger_end_reading(ledger, err) == 0)
        return 0;
    account_free(account);
    return -1;
}

void account_free(struct account *account) {
    reckoning_free(account->reckoning);
    books_free(&account->books);
    map_free(&account->by_index);
    arena_free(&account->arena);
    *account = (struct account){0};
}

static const char *route_of(const struct account_thread *thread, const char *seen) {
    if (thread->billed->mixed)
        return same_text(thread->billed->agent, "farebox") ? "judges" : "side calls";
    return thread->billed->agent ? or_else(thread->route, "sub:*") : or_else(seen, "main");
}

static struct route_cost *dearest_route_first(struct route_cost *routes) {
    struct route_cost *sorted = NULL;
    for (struct route_cost *each = routes, *next = NULL; each; each = next) {
        struct route_cost **place = &sorted;
        while (*place && (*place)->tally.sum.usd >= each->tally.sum.usd)
            place = &(*place)->next;
        next = each->next;
        each->next = *place;
        *place = each;
    }
    return sorted;
}

struct route_cost *account_routes(struct arena *arena, const struct account *account) {
    struct route_cost *routes = NULL;
    for (const struct account_thread *thread = account->threads; thread; thread = thread->next) {
        for (const struct route_cost *each = thread->routes; each; each = each->next)
            tally_merge(arena, &cost_of_route(arena, &routes, route_of(thread, each->route))->tally,
                        &each->tally);
    }
    return dearest_route_first(routes);
}

static int64_t id_of(const struct account_thread *thread) {
    const struct billed_session *session = thread->billed->session;
    return ledger_thread_id(session->host, str_from(session->id), str_from(thread->billed->agent));
}

/* A command that made no request, such as /route, is no prompt. */
static int64_t last_recorded_prompt_at(const struct account *account) {
    const struct account_thread *own = account->threads;
    while (own && own->billed->agent)
        own = own->next;
    return own ? sql_run(account->books.ledger,
                         "SELECT max(at) FROM moments WHERE thread = ? AND is_compaction = 0 AND at <= ?",
                         VALUES(INTEGER(id_of(own)), INTEGER(own->latest->at)))
               : 0;
}

/* Asked late, as a compaction is often imported after the request that followed it was seen. */
static bool follows_compaction(struct ledger *ledger, const struct account_thread *thread,
                               const struct paid_request *request) {
    return sql_run(ledger,
                   "SELECT EXISTS (SELECT 1 FROM moments WHERE thread = ?1 AND is_compaction = 1"
                   " AND at > ?2 AND at <= ?3) OR EXISTS (SELECT 1 FROM compactions WHERE session = ?4"
                   " AND agent IS ?5 AND at >= ?2 AND at <= ?3)",
                   VALUES(INTEGER(id_of(thread)), INTEGER(request->earlier->at), INTEGER(request->at),
                          TEXT(thread->billed->session->id), TEXT(thread->billed->agent)));
}

static struct prompt_part part_since(struct arena *arena, struct ledger *ledger,
                                     struct account_thread *thread, int64_t since,
                                     struct rebuild_totals *rebuilds) {
    struct prompt_part part = {thread, .route = route_of(thread, thread->latest->route)};
    for (const struct paid_request *each = thread->latest; each && each->at >= since; each = each->earlier) {
        struct sum sum = sum_of_request(each->at, &each->usage, each->usd);
        tally_add(arena, &part.tally, each->model, &sum);
        if (!each->rebuild)
            continue;
        if (follows_compaction(ledger, thread, each))
            each->rebuild->cause = CAUSE_COMPACTION;
        rebuild_totals_add(rebuilds, each->rebuild);
    }
    return part;
}

static int own_then_dearest(const void *left, const void *right) {
    const struct prompt_part *a = left;
    const struct prompt_part *b = right;
    int order = COMPARE(!b->thread->billed->agent, !a->thread->billed->agent);
    order = order ? order : COMPARE(b->tally.sum.usd, a->tally.sum.usd);
    return order ? order : COMPARE(a->thread->first_at, b->thread->first_at);
}

struct last_prompt account_last_prompt(struct arena *arena, struct account *account, int64_t sent_at) {
    int64_t recorded_at = last_recorded_prompt_at(account);
    int64_t since = recorded_at > sent_at ? recorded_at : sent_at;
    struct last_prompt prompt = {.parts = ARENA_NEW(arena, struct prompt_part, account->by_index.count)};
    for (struct account_thread *thread = account->threads; thread; thread = thread->next) {
        bool is_agent = billed_thread_is_agent(thread->billed);
        if ((is_agent ? thread->first_at : thread->latest->at) < since)
            continue;
        struct prompt_part *part = &prompt.parts[prompt.part_count++];
        *part = part_since(arena, account->books.ledger, thread, since, &prompt.rebuilds);
        tally_merge(arena, &prompt.tally, &part->tally);
        if (is_agent)
            tally_merge(arena, &prompt.agents, &part->tally);
        prompt.agent_count += is_agent;
    }
    qsort(prompt.parts, prompt.part_count, sizeof(*prompt.parts), own_then_dearest);
    return prompt;
}

struct tips last_prompt_tips(struct arena *arena, const struct last_prompt *prompt) {
    struct route_cost *routes = NULL;
    for (const struct prompt_part *part = prompt->parts; part < prompt->parts + prompt->part_count; part++) {
        /* A fork runs on its parent's model, whatever the routes say. */
        if (billed_thread_is_agent(part->thread->billed) && !same_text(part->route, "fork"))
            tally_merge(arena, &cost_of_route(arena, &routes, part->route)->tally, &part->tally);
    }
    routes = dearest_route_first(routes);
    struct agents_cost agents = {.usd = prompt->agents.sum.usd};
    if (routes)
        agents = (struct agents_cost){agents.usd, routes->route, routes->tally};
    return tips_for_prompt(&prompt->tally, &prompt->rebuilds, &agents);
}
