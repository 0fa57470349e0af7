#include "ledger/books.h"

#include "base/clock.h"
#include "ledger/quarters.h"
#include "ledger/request_row.h"
#include "ledger/sql.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

struct books books_open(struct arena *arena, struct ledger *ledger, struct calendar *calendar,
                        const struct selection *selection) {
    ledger_begin_reading(ledger);
    return (struct books){arena, ledger, calendar, .selection = *selection};
}

struct books books_of_session(struct arena *arena, struct ledger *ledger, const char *host,
                              const char *session) {
    return (struct books){arena, ledger, .selection = {EARLIEST_DAY, LATEST_DAY, host, .session = session},
                          .of_one_session = true};
}

void books_free(struct books *books) {
    map_free(&books->names);
    map_free(&books->models);
    map_free(&books->threads);
}

int books_close(struct books *books, struct error *err) {
    books_free(books);
    return ledger_end_reading(books->ledger, err);
}

const char *books_name(struct books *books, struct str text) {
    if (!text.len)
        return NULL;
    uint64_t key = str_mix(0, text);
    char *copy = map_get(&books->names, key);
    if (!copy)
        map_put(&books->names, key, copy = arena_copy(books->arena, text));
    return copy;
}

const char *books_named(const struct books *books, uint64_t key) {
    return map_get(&books->names, key);
}

const struct price *billed_model_price(struct billed_model *model) {
    if (!model->looked_up)
        model->priced = price_find(model->id, &model->price);
    model->looked_up = true;
    return model->priced ? &model->price : NULL;
}

static bool is_dashed(const char *project, const char *folder) {
    while (*folder && *project == (isalnum((unsigned char)*folder) ? *folder : '-'))
        project++, folder++;
    return !*folder && !*project;
}

static bool in_project(const struct billed_session *session, const char *wanted) {
    const char *last_slash = strrchr(or_else(session->folder, ""), '/');
    return same_text(session->project, wanted) || is_dashed(session->project, wanted) ||
           same_text(session->folder, wanted) || (last_slash && same_text(last_slash + 1, wanted));
}

void books_place_session(struct books *books, struct billed_session *session,
                         const struct session_place *place) {
    const struct selection *selection = &books->selection;
    session->host = books_name(books, place->host);
    session->id = place->id.len ? arena_copy(books->arena, place->id) : "";
    session->folder = books_name(books, place->folder);
    session->project = books_name(books, place->project.len ? place->project : STR("unknown"));
    session->on_host = !selection->host || same_text(selection->host, session->host);
    session->selected = session->on_host &&
                        (!selection->project || in_project(session, selection->project)) &&
                        (!selection->session || same_text(session->id, selection->session) ||
                         (books->id_is_a_start && str_starts_with(place->id, selection->session)));
}

#define THREADS "SELECT id, host, session, agent, mixed, folder, project FROM threads"

size_t books_read_threads(struct books *books) {
    if (books->threads.count && !books->of_one_session)
        return books->threads.count;
    /* One session's whole id may be the start of another's. */
    const char *id = books->selection.session;
    books->id_is_a_start =
        id && !sql_run(books->ledger, "SELECT 1 FROM threads WHERE session = ? LIMIT 1", VALUES(TEXT(id)));
    struct map sessions = {0};
    struct rows rows = books->of_one_session ? sql_query(books->ledger, THREADS " WHERE" OF_SESSION,
                                                         VALUES(TEXT(books->selection.host), TEXT(id)))
                                             : sql_query(books->ledger, THREADS, NO_VALUES);
    while (sql_next(&rows)) {
        if (map_get(&books->threads, (uint64_t)sql_integer(&rows, 0)))
            continue;
        uint64_t key = str_mix(str_mix(0, sql_bytes(&rows, 1)), sql_bytes(&rows, 2));
        struct billed_session *session = books->only_session ? books->only_session : map_get(&sessions, key);
        if (!session) {
            map_put(&sessions, key, session = ARENA_NEW(books->arena, struct billed_session, 1));
            session->index = books->session_count++;
            books->only_session = books->of_one_session ? session : NULL;
        }
        struct billed_thread *thread = ARENA_NEW(books->arena, struct billed_thread, 1);
        *thread = (struct billed_thread){books->threads.count, session, sql_text(books->arena, &rows, 3),
                                         sql_integer(&rows, 4)};
        /* A session is placed by its own thread, wherever its agents worked. */
        if (!session->id || !thread->agent)
            books_place_session(books, session,
                                &(struct session_place){sql_bytes(&rows, 1), sql_bytes(&rows, 2),
                                                        sql_bytes(&rows, 5), sql_bytes(&rows, 6)});
        map_put(&books->threads, (uint64_t)sql_integer(&rows, 0), thread);
    }
    map_free(&sessions);
    return books->threads.count;
}

#define DETAIL_COLUMNS "web_searches, us_only, is_sum, host_usd, effort"
enum { THREAD = REQUEST_ROW_COLUMNS, WEB_SEARCHES, US_ONLY, IS_SUM, HOST_USD, EFFORT, ROUTE };

struct scan {
    struct books *books;
    unsigned wants;
    charge_visitor *visit;
    void *context;
};

struct billed_model *books_model(struct books *books, struct str id, bool fast) {
    id = id.len ? id : STR("unknown");
    uint64_t key = str_mix(0, id) + fast;
    struct billed_model *model = map_get(&books->models, key);
    if (!model) {
        map_put(&books->models, key, model = ARENA_NEW(books->arena, struct billed_model, 1));
        model->id = books_name(books, id);
        model->name = fast ? arena_printf(books->arena, "%s-fast", model->id) : model->id;
    }
    return model;
}

static void add_details(struct books *books, sqlite3_value **row, struct charge *charge) {
    charge->usage.web_searches = sqlite3_value_int64(row[WEB_SEARCHES]);
    charge->usage.us_only = sqlite3_value_int64(row[US_ONLY]);
    charge->usage.is_sum = sqlite3_value_int64(row[IS_SUM]);
    charge->effort = books_name(books, text_in(row[EFFORT]));
    charge->route = books->of_one_session ? books_name(books, text_in(row[ROUTE])) : NULL;
    if (books->selection.pricing == PRICING_BY_HOST) {
        charge->usd = real_in(row[HOST_USD]);
    } else if (books->selection.pricing == PRICING_BY_TABLE) {
        const struct price *price = billed_model_price(charge->model);
        charge->usd = price ? price_apply(price, &charge->usage) : NAN;
    }
}

static bool is_selected_day(const struct books *books, int64_t day) {
    return day >= books->selection.first_day && day <= books->selection.last_day;
}

bool books_select_time(struct books *books, int64_t at) {
    /* No zone is a day away from UTC, so only the days at the edges need the calendar. */
    int64_t day = at / DAY_MS;
    bool near_edge =
        llabs(day - books->selection.first_day) <= 1 || llabs(day - books->selection.last_day) <= 1;
    return is_selected_day(books, near_edge ? calendar_day(books->calendar, at) : day);
}

bool books_select(struct books *books, int64_t thread, int64_t at) {
    books_read_threads(books);
    const struct billed_thread *found = map_get(&books->threads, (uint64_t)thread);
    return found && found->session->selected && books_select_time(books, at);
}

static void take_quarter(void *context, struct str model, bool fast, const struct sum *sum) {
    const struct scan *scan = context;
    int64_t day = calendar_day(scan->books->calendar, sum->first_at);
    if (is_selected_day(scan->books, day))
        scan->visit(scan->context,
                    &(struct charge){sum->first_at, .model = books_model(scan->books, model, fast),
                                     .sum = sum, .day = (int32_t)day, .selected = true});
}

static void take_row(void *context, sqlite3_value **row) {
    const struct scan *scan = context;
    struct books *books = scan->books;
    struct request_row request = request_row_read(row);
    int64_t day = books->calendar ? calendar_day(books->calendar, request.at) : 0;
    bool selected = is_selected_day(books, day);
    const struct billed_thread *thread = NULL;
    if (scan->wants & SCAN_THREADS) {
        thread = map_get(&books->threads, (uint64_t)sqlite3_value_int64(row[THREAD]));
        if (!thread)
            return;
        selected &= thread->session->selected;
    }
    if (!selected && !(scan->wants & SCAN_UNSELECTED))
        return;
    struct charge charge = {
        .at = request.at,
        .thread = thread,
        .model = books_model(books, request.model, request.usage.fast),
        .usd = request.usd,
        .usage = request.usage,
        .day = (int32_t)day,
        .selected = selected,
    };
    if (scan->wants & SCAN_DETAILS)
        add_details(books, row, &charge);
    scan->visit(scan->context, &charge);
}

#define IN_RANGE " FROM requests WHERE id > ? AND at BETWEEN ? AND ?"

void books_scan(struct books *books, unsigned wants, charge_visitor *visit, void *context) {
    const struct selection *selection = &books->selection;
    if (selection->host || selection->project || selection->session)
        wants |= SCAN_THREADS;
    if (selection->pricing != PRICING_AS_STORED)
        wants |= SCAN_DETAILS;
    if (wants & SCAN_THREADS)
        books_read_threads(books);
    struct scan scan = {books, wants, visit, context};
    if (books->of_one_session) {
        sql_visit(books->ledger,
                  "SELECT visit(" REQUEST_ROW ", thread, " DETAIL_COLUMNS
                  ", route)" SESSION_REQUESTS_IN_ORDER(""),
                  VALUES(TEXT(selection->host), TEXT(selection->session), INTEGER(books->after_request)),
                  take_row, &scan);
        return;
    }
    /* No zone is a day away from UTC, so these bounds only spare work. */
    int64_t from = (wants & SCAN_UNSELECTED ? EARLIEST_DAY : selection->first_day - 1) * DAY_MS;
    int64_t to = (wants & SCAN_UNSELECTED ? LATEST_DAY : selection->last_day + 2) * DAY_MS;
    int64_t summed = wants == SCAN_SUMS ? quarters_read(books->ledger, take_quarter, &scan) : 0;
    ledger_read_once(books->ledger, true);
    sql_visit(books->ledger,
              wants & SCAN_DETAILS ? "SELECT visit(" REQUEST_ROW ", thread, " DETAIL_COLUMNS ")" IN_RANGE
                                   : "SELECT visit(" REQUEST_ROW ", thread)" IN_RANGE,
              VALUES(INTEGER(summed), INTEGER(from), INTEGER(to)), take_row, &scan);
    ledger_read_once(books->ledger, false);
}
