#include "cli/cost_options.h"

#include "base/clock.h"
#include "history/format.h"

#include <limits.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

const struct command_option cost_options[] = {
    {"-s, --since", "DAY", "From this day: YYYYMMDD or YYYY-MM-DD"},
    {"-u, --until", "DAY", "Up to and including this day"},
    {"-z, --timezone", "ZONE", "Whose days they are, such as Asia/Tokyo"},
    {"-p, --project", "NAME", "One project, by name or folder"},
    {"--host", "HOST", "One coding agent"},
    {"-o, --order", "asc|desc", "The order of rows that go by time"},
    {"-m, --mode", "MODE", "auto, calculate (our prices) or display (hosts')"},
    {"-b, --breakdown", NULL, "daily to session: a row for each model"},
    {"-i, --instances", NULL, "daily to monthly: a table for each project"},
    {"--last", "N", "daily to monthly: only the last N"},
    {"-w, --start-of-week", "DAY", "weekly: sunday unless given"},
    {"--id", "ID", "session, timeline: the one to show; also -i ID"},
    {"-a, --active", NULL, "blocks: only the one that is open"},
    {"-r, --recent", NULL, "blocks: only the last three days'"},
    {"-t, --token-limit", "N|max", "blocks: compare the open one with a limit"},
    {"-n, --session-length", "HOURS", "blocks: 5 unless given"},
    {"--limit", "N|all", "Lists: 20 rows unless given"},
    {"--no-import", NULL, "summary to timeline: read only the ledger"},
    {"--csv", NULL, "Print CSV"},
    {"--compact", NULL, "Fit 60 columns"},
    {"--color", NULL, "Use colour, even in a pipe"},
    {"--no-color", NULL, "Use no colour"},
    {"-O, --offline", NULL, "For ccusage's scripts: it does nothing"},
    {"--no-offline", NULL, "Likewise"},
    {"--single-thread", NULL, "Likewise"},
    {0},
};

const char *const cost_report_names[COST_OVERVIEW] = {
    "daily",    "weekly", "monthly", "session", "blocks",        "prompts", "commands",
    "rebuilds", "last",   "history", "summary", "conversations", "timeline"};

/* Leaves `index` alone if `value` is NULL. */
static int read_choice(struct call *call, const char *what, const char *value, const char *const *names,
                       size_t count, int *index) {
    if (!value || (*index = str_index(str_from(value), names, count)) >= 0)
        return 0;
    struct buf choices = {0};
    buf_add_choices(&choices, names, count);
    return fail(&call->err, "unknown %s \"%.60s\"; use %s", what, value, buf_finish(&choices, call->arena));
}

/* Leaves `count` alone if the option is absent, or is `word`. */
static int read_count(struct call *call, const char *option, const char *word, int64_t most, int64_t *count) {
    const char *value = call_option(call, option);
    if (!value || (word && same_text(value, word)))
        return 0;
    char *end = NULL;
    *count = strtoll(value, &end, 10);
    if (*end || *count < 1 || *count > most)
        return fail(&call->err, "%s takes a whole number from 1 to %lld%s%s, not \"%.60s\"", option,
                    (long long)most, word ? ", or " : "", or_else(word, ""), value);
    return 0;
}

static int read_day(struct call *call, const char *option, int64_t *day) {
    const char *value = call_option(call, option);
    return !value || day_parse(value, day)
               ? 0
               : fail(&call->err, "%s takes a day as YYYYMMDD or YYYY-MM-DD, not \"%.60s\"", option, value);
}

static int check_options_apply(struct call *call, enum cost_report report) {
    enum {
        PERIODS = 1 << COST_DAILY | 1 << COST_WEEKLY | 1 << COST_MONTHLY,
        SESSION = 1 << COST_SESSION,
        BLOCKS = 1 << COST_BLOCKS,
        LISTS = (1 << COST_LAST) - 1,
        REPRICED = LISTS | 1 << COST_OVERVIEW,
        TIMELINE = 1 << COST_TIMELINE,
        DIGESTED = 1 << COST_SUMMARY | 1 << COST_CONVERSATIONS,
        FILTERED = REPRICED | DIGESTED
    };
    static const struct {
        const char *option;
        int reports;
    } uses[] = {
        {"--breakdown", PERIODS | SESSION | BLOCKS},
        {"--instances", PERIODS | SESSION},
        {"--last", PERIODS},
        {"--order", PERIODS | SESSION | BLOCKS},
        {"--start-of-week", 1 << COST_WEEKLY},
        {"--id", SESSION | TIMELINE},
        {"--active", BLOCKS},
        {"--recent", BLOCKS},
        {"--token-limit", BLOCKS},
        {"--session-length", BLOCKS},
        {"--limit", SESSION | 1 << COST_PROMPTS | 1 << COST_REBUILDS | 1 << COST_CONVERSATIONS},
        {"--csv", LISTS},
        {"--since", FILTERED},
        {"--until", FILTERED},
        {"--project", FILTERED},
        {"--host", FILTERED | TIMELINE},
        {"--mode", REPRICED},
        {"--no-import", DIGESTED | TIMELINE},
    };
    for (size_t i = 0; i < COUNT(uses); i++) {
        if (!call_option(call, uses[i].option) || uses[i].reports & 1 << report)
            continue;
        const char *names[COST_OVERVIEW] = {0};
        for (int each = 0; each < COST_OVERVIEW; each++)
            names[each] = uses[i].reports & 1 << each ? cost_report_names[each] : NULL;
        struct buf choices = {0};
        buf_add_choices(&choices, names, COUNT(names));
        return fail(&call->err, "%s goes with `%s cost` %s", uses[i].option, call_prefix(call),
                    buf_finish(&choices, call->arena));
    }
    return 0;
}

/* To ccusage, -i is --id in this one report, so its value arrives as a word. */
static int read_second_word(struct call *call, struct cost_query *query) {
    const char *word = call->word_count > 1 ? call->words[1] : NULL;
    if (query->report == COST_HISTORY) {
        static const char *const scopes[] = {"here", "all"};
        query->all_repositories = same_text(word, "all");
        return read_choice(call, "scope", word, scopes, COUNT(scopes), &(int){0});
    }
    if (query->report != COST_SESSION && query->report != COST_TIMELINE)
        return word ? fail(&call->err, "unexpected \"%.60s\"; see `%s cost --help`", word, call_prefix(call))
                    : 0;
    const char *id = query->selection.session = word ? word : call_option(call, "--id");
    if (query->report == COST_TIMELINE && !is_set(id))
        return fail(&call->err, "timeline needs a conversation's id; `%s cost conversations` lists them",
                    call_prefix(call));
    return (id || call_option(call, "--instances")) && !is_set(id)
               ? fail(&call->err, "--id needs a session's id")
               : 0;
}

const char *const *cost_hosts(struct arena *arena) {
    size_t count = 0;
    while (history_formats[count])
        count++;
    const char **hosts = ARENA_NEW(arena, const char *, count + 1);
    for (size_t i = 0; i < count; i++)
        hosts[i] = history_formats[i]->host;
    return hosts;
}

static int read_host(struct call *call, struct selection *selection) {
    const char *const *hosts = cost_hosts(call->arena);
    size_t count = 0;
    while (hosts[count])
        count++;
    selection->host = call_option(call, "--host");
    return read_choice(call, "host", selection->host, hosts, count, &(int){0});
}

/* A folder becomes what a host would have recorded. It need not exist any longer. */
static const char *project_named(struct call *call, const char *name) {
    struct str given = str_from(name);
    if (!str_contains(given, "/") && !str_is(given, ".") && !str_is(given, ".."))
        return name;
    while (given.len > 1 && str_ends_with(given, "/"))
        given.len--;
    const char *path = arena_copy(call->arena, given);
    if (name[0] == '~')
        path = arena_printf(call->arena, "%s%s", call->core->paths.home, path + 1);
    else if (name[0] != '/')
        path = arena_printf(call->arena, "%s/%s", call_folder(call), path);
    char real[PATH_MAX];
    return realpath(path, real) ? arena_copy(call->arena, str_from(real)) : path;
}

static int read_days(struct call *call, struct cost_query *query) {
    enum { MOST_PERIODS = 10000 };
    static const char *const weekdays[] = {"sunday",   "monday", "tuesday", "wednesday",
                                           "thursday", "friday", "saturday"};
    struct selection *selection = &query->selection;
    int64_t last = 0;
    if (read_choice(call, "weekday", call_option(call, "--start-of-week"), weekdays, COUNT(weekdays),
                    &query->period.first_weekday) < 0 ||
        read_day(call, "--since", &selection->first_day) < 0 ||
        read_day(call, "--until", &selection->last_day) < 0 ||
        read_count(call, "--last", NULL, MOST_PERIODS, &last) < 0)
        return -1;
    if (last && (call_option(call, "--since") || call_option(call, "--until")))
        return fail(&call->err, "--last cannot be used with --since or --until");
    if (last)
        selection->first_day =
            period_start(query->period, calendar_day(query->style.calendar, query->style.now), (int)last - 1);
    return selection->first_day > selection->last_day ? fail(&call->err, "--since is after --until") : 0;
}

static int read_blocks(struct call *call, struct cost_query *query) {
    enum { MOST_HOURS = 1000 };
    const char *length = call_option(call, "--session-length");
    char *end = NULL;
    double hours = strtod(length ? length : "5", &end);
    if (*end || !(hours >= 1 && hours <= MOST_HOURS))
        return fail(&call->err, "--session-length takes 1 to %d hours, not \"%.60s\"", MOST_HOURS, length);
    query->block_ms = llround(60 * hours) * MINUTE_MS;
    query->blocks =
        (struct block_choice){call_option(call, "--active"), call_option(call, "--recent"),
                              .limit_is_largest = same_text(call_option(call, "--token-limit"), "max")};
    return read_count(call, "--token-limit", "max", INT64_C(1000000000000000), &query->blocks.token_limit);
}

static int read_style(struct call *call, struct cost_style *style) {
    enum { USUAL_ROWS = 20, COMPACT_COLUMNS = 60 };
    static const char *const orders[] = {"asc", "desc"};
    int order = 0;
    int64_t limit = same_text(call_option(call, "--limit"), "all") ? INT32_MAX : USUAL_ROWS;
    if (read_choice(call, "order", call_option(call, "--order"), orders, COUNT(orders), &order) < 0 ||
        read_count(call, "--limit", "all", INT32_MAX, &limit) < 0)
        return -1;
    style->limit = (size_t)limit;
    style->newest_first = order;
    style->breakdown = call_option(call, "--breakdown");
    call->csv = call_option(call, "--csv");
    call->most_columns = call_option(call, "--compact") ? COMPACT_COLUMNS : 0;
    if (call_option(call, "--color") || call_option(call, "--no-color"))
        call->colour = call_option(call, "--no-color") ? COLOUR_NEVER : COLOUR_ALWAYS;
    return call->csv && call->json ? fail(&call->err, "choose --csv or --json, not both") : 0;
}

int cost_query_read(struct call *call, struct calendar *calendar, struct cost_query *query) {
    static const char *const modes[] = {
        [PRICING_AS_STORED] = "auto", [PRICING_BY_TABLE] = "calculate", [PRICING_BY_HOST] = "display"};
    static const enum period_length lengths[COST_OVERVIEW + 1] = {
        [COST_DAILY] = PERIOD_DAY, [COST_WEEKLY] = PERIOD_WEEK, [COST_MONTHLY] = PERIOD_MONTH};
    int report = COST_OVERVIEW;
    int mode = PRICING_AS_STORED;
    if (read_choice(call, "report", call->words[0], cost_report_names, COUNT(cost_report_names), &report) <
            0 ||
        read_choice(call, "mode", call_option(call, "--mode"), modes, COUNT(modes), &mode) < 0)
        return -1;
    *query = (struct cost_query){
        .report = (enum cost_report)report,
        .selection = {EARLIEST_DAY, LATEST_DAY,
                      .project = project_named(call, call_option(call, "--project")),
                      .pricing = (enum pricing)mode},
        .style = {calendar, call_prefix(call), call_option(call, "--project"), .now = clock_now_ms()},
        .period = {.length = lengths[report]},
        .by_project = call_option(call, "--instances"),
        .no_import = call_option(call, "--no-import"),
    };
    bool failed = check_options_apply(call, query->report) < 0 || read_second_word(call, query) < 0 ||
                  read_host(call, &query->selection) < 0 || read_days(call, query) < 0 ||
                  read_blocks(call, query) < 0 || read_style(call, &query->style) < 0;
    return failed ? -1 : 0;
}
