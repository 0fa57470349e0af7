#include "console/reports.h"

#include "base/calendar.h"
#include "base/clock.h"
#include "console/connections.h"
#include "console/settings.h"

#include <event2/keyvalq_struct.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

enum { QUICK_SECONDS = 30, SLOW_SECONDS = 600 };

struct report {
    const char *name;
    const char *words[4];
    const char *options[7]; /* that a query may give */
    const char *input;      /* the member of the body that the command reads */
    bool is_post;
    bool is_slow; /* so requests that are alike share one run */
    bool is_kept; /* until "refresh", or a change of settings */
};

#define FILTERS "since", "until", "host", "project", "timezone"

static const struct report table[] = {
    {"import", {"cost", "history"}, .is_post = true, .is_slow = true},
    {"overview", {"cost", "summary", "--no-import"}, .options = {FILTERS}},
    {"conversations", {"cost", "conversations", "--no-import"}, .options = {FILTERS, "limit"}},
    {"conversation", {"cost", "timeline", "--no-import"}, .options = {"host", "id"}},
    {"replay", {"replay"}, {"ttl", "base", "preset", "days"}, .is_slow = true, .is_kept = true},
    {"audit", {"status", "--audit"}, .options = {"host", "session", "reason", "before", "limit"}},
    {"try", {"pick", "-"}, .input = "prompt", .is_post = true},
};

struct run {
    struct arena arena;
    struct reports *all;
    struct run *next;
    const struct report *report;
    struct buf argv;
    uint64_t key; /* of the command and the settings */
    bool refreshes;
    struct buf waiting; /* requests */
};

const struct report *report_named(struct str name, bool is_post) {
    for (const struct report *report = table; report < table + COUNT(table); report++) {
        if (str_is(name, report->name) && report->is_post == is_post)
            return report;
    }
    return NULL;
}

static void add_word(struct run *run, const char *word) {
    BUF_PUSH(&run->argv, const char *, word);
    run->key = str_mix(run->key, str_from(word));
}

static bool takes(const struct report *report, const char *option) {
    return str_index(str_from(option), report->options, COUNT(report->options)) >= 0;
}

static int add_days_since(struct run *run, const char *since, struct error *err) {
    int64_t day = 0;
    if (!day_parse(since, &day))
        return fail(err, "since takes a day as YYYY-MM-DD, not \"%.60s\"", since);
    int64_t days = clock_now_ms() / DAY_MS - day + 1;
    add_word(run, arena_printf(&run->arena, "--days=%" PRId64, days > 1 ? days : 1));
    return 0;
}

static int add_option(struct run *run, const char *name, const char *value, struct error *err) {
    const struct report *report = run->report;
    if (report->is_kept && same_text(name, "refresh"))
        run->refreshes = same_text(value, "1");
    else if (takes(report, "days") && same_text(name, "since"))
        return *value ? add_days_since(run, value, err) : 0;
    else if (!takes(report, name))
        return fail(err, "%s has no option \"%.60s\"", report->name, name);
    else if (*value) /* in one word with its name, so that it can never be taken for another option */
        add_word(run, arena_printf(&run->arena, "--%s=%s", name, value));
    return 0;
}

static int read_command(struct run *run, const char *query, struct error *err) {
    add_word(run, run->all->paths->program);
    for (const char *const *word = run->report->words; *word; word++)
        add_word(run, *word);
    add_word(run, "--json");
    struct evkeyvalq pairs;
    if (strstr(query, "%00") || evhttp_parse_query_str(query, &pairs) < 0)
        return fail(err, "the query is not valid");
    int status = 0;
    for (const struct evkeyval *pair = pairs.tqh_first; pair && status == 0; pair = pair->next.tqe_next)
        status = add_option(run, pair->key, pair->value, err);
    evhttp_clear_headers(&pairs);
    add_word(run, NULL);
    return status;
}

static void run_free(struct run *run) {
    buf_free(&run->argv);
    buf_free(&run->waiting);
    arena_free(&run->arena);
    free(run);
}

static struct buf *kept_result(struct reports *reports, uint64_t key) {
    for (size_t i = 0; i < KEPT_RESULTS && i < reports->kept_count; i++) {
        if (reports->kept[i].key == key)
            return &reports->kept[i].json;
    }
    return NULL;
}

static void keep(struct reports *reports, uint64_t key, struct str json) {
    struct buf *kept = kept_result(reports, key);
    if (!kept) {
        size_t oldest = reports->kept_count++ % KEPT_RESULTS;
        reports->kept[oldest].key = key;
        kept = &reports->kept[oldest].json;
    }
    buf_truncate(kept, 0);
    buf_add(kept, json);
}

static void on_done(void *context, int status, struct str text) {
    struct run *run = context;
    for (struct run **link = &run->all->shared; *link; link = &(*link)->next) {
        if (*link == run) {
            *link = run->next;
            break;
        }
    }
    if (status == HTTP_OK && run->report->is_kept)
        keep(run->all, run->key, text);
    for (size_t i = 0; i < BUF_COUNT(&run->waiting, struct evhttp_request *); i++) {
        struct evhttp_request *request = BUF_ITEMS(&run->waiting, struct evhttp_request *)[i];
        if (status == HTTP_OK)
            reply_json(request, status, text.len ? text : STR("{}"));
        else
            reply_error(request, status, or_else(arena_copy(&run->arena, text), "the report failed"));
    }
    run_free(run);
}

static void wait_for(struct run *run, struct evhttp_request *request) {
    /* Its silence is now ours, and must not close the connection. */
    evhttp_connection_set_timeout(evhttp_request_get_connection(request), 2 * SLOW_SECONDS);
    BUF_PUSH(&run->waiting, struct evhttp_request *, request);
}

/* Returns whether `request` is taken care of without `run`. */
static bool reuse(const struct run *run, struct evhttp_request *request) {
    const struct buf *kept = run->refreshes ? NULL : kept_result(run->all, run->key);
    if (kept) {
        reply_json(request, HTTP_OK, buf_str(kept));
        return true;
    }
    for (struct run *other = run->all->shared; other; other = other->next) {
        if (other->key == run->key) {
            wait_for(other, request);
            return true;
        }
    }
    return false;
}

static void start(struct run *run, struct evhttp_request *request, struct json body) {
    const struct report *report = run->report;
    if (report->is_slow) {
        run->next = run->all->shared;
        run->all->shared = run;
    }
    wait_for(run, request);
    const char *input = report->input ? json_string(&run->arena, json_get(body, report->input)) : NULL;
    children_run(&run->all->children,
                 (struct child_order){BUF_ITEMS(&run->argv, const char *), str_from(input),
                                      report->is_slow ? SLOW_SECONDS : QUICK_SECONDS, on_done, run});
}

void reports_answer(struct reports *reports, const struct report *report, struct evhttp_request *request,
                    struct json body) {
    struct run *run = memory_resize(NULL, 1, sizeof(*run));
    *run = (struct run){.all = reports, .report = report};
    if (report->is_kept)
        run->key = str_hash(str_from(console_revision(&run->arena, reports->paths)));
    struct error err;
    if (read_command(run, or_else(evhttp_uri_get_query(evhttp_request_get_evhttp_uri(request)), ""), &err) <
        0) {
        reply_error(request, HTTP_BADREQUEST, err.message);
        run_free(run);
    } else if (reuse(run, request)) {
        run_free(run);
    } else {
        start(run, request, body);
    }
}

static bool is_abandoned(const struct run *run) {
    for (size_t i = 0; i < BUF_COUNT(&run->waiting, struct evhttp_request *); i++) {
        if (!connection_has_left(BUF_ITEMS(&run->waiting, struct evhttp_request *)[i]))
            return false;
    }
    return !run->report->is_post; /* an import is of use to the next visit */
}

void reports_drop_abandoned(struct reports *reports) {
    /* Ending one starts others, which may fail and leave the list, so it is read from its head again. */
    for (struct run *run = reports->shared; run;) {
        if (is_abandoned(run)) {
            children_cancel(&reports->children, run);
            run = reports->shared;
        } else {
            run = run->next;
        }
    }
}

void reports_close(struct reports *reports) {
    children_stop(&reports->children);
    for (size_t i = 0; i < KEPT_RESULTS; i++)
        buf_free(&reports->kept[i].json);
}
