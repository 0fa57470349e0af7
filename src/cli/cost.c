#include "cli/cost_options.h"

#include "cli/cost_pane.h"
#include "cli/history.h"
#include "history/format.h"
#include "history/prompt_text.h"
#include "ledger/history.h"
#include "view/causes.h"
#include "view/cost_cells.h"
#include "view/figures.h"

static int report_session(struct call *call, struct books *books, const struct cost_query *query,
                          struct tally *total) {
    const char *id = query->selection.session;
    struct spending spending = id ? spending_by_request(books) : spending_by_session(books);
    *total = spending.total;
    if (!id) {
        sessions_view(call->report, &spending, &query->style);
        return 0;
    }
    if (!spending.count)
        return fail(&call->err, "no session \"%.60s\" has requests here; `%s cost session` lists them", id,
                    call_prefix(call));
    for (size_t i = 1; i < spending.count; i++) {
        if (spending.groups[i].session != spending.groups[0].session)
            return fail(&call->err, "\"%.60s\" starts both %.80s and %.80s; give more of the id", id,
                        spending.groups[0].session->id, spending.groups[i].session->id);
    }
    requests_view(call->report, &spending, &query->style);
    return 0;
}

static void read_texts(struct books *books, struct prompt_cost *prompts, size_t count) {
    enum { SHOWN_CHARACTERS = 200 };
    for (size_t i = 0; i < count; i++)
        prompts[i].text = prompt_text(books->arena, books->ledger, prompts[i].moment, SHOWN_CHARACTERS);
}

static int report_figures(struct call *call, struct books *books, const struct cost_query *query,
                          struct tally *total) {
    if (query->report == COST_SUMMARY) {
        struct figures figures = figures_find(books);
        read_texts(books, figures.dearest, figures.dearest_count);
        summary_view(call->report, &figures, cost_hosts(call->arena), &query->style);
        *total = figures.days.total;
    } else if (query->report == COST_CONVERSATIONS) {
        struct spending conversations = figures_by_conversation(books);
        conversations_view(call->report, &conversations, &query->style);
        /* It does not know which models were unpriced; the rows mark them. */
        total->sum.requests = conversations.total.sum.requests;
    } else {
        struct timeline timeline;
        if (timeline_find(books, &timeline, &call->err) < 0)
            return -1;
        timeline_view(call->report, &timeline, &query->style);
        *total = timeline.total;
    }
    return 0;
}

static struct tally report_causes(struct call *call, struct books *books, const struct cost_query *query) {
    struct causes causes = causes_find(books);
    if (query->report == COST_PROMPTS) {
        read_texts(books, causes.prompts,
                   causes.prompt_count < query->style.limit ? causes.prompt_count : query->style.limit);
        prompts_view(call->report, &causes, &query->style);
    } else if (query->report == COST_COMMANDS) {
        commands_view(call->report, &causes);
    } else if (query->report == COST_REBUILDS) {
        rebuilds_view(call->report, &causes, &query->style);
    } else {
        struct savings savings = savings_in_books(books);
        overview_view(call->report, &causes, &savings, &query->style);
    }
    return causes.days.total;
}

static void explain_emptiness(struct call *call, struct ledger *ledger, const struct cost_query *query) {
    if (ledger_request_count(ledger)) {
        view_paragraph(call->report, TONE_PLAIN,
                       query->blocks.only_active ? "No block is active." : "No requests match.");
        return;
    }
    struct buf names = {0};
    for (const struct history_format *const *format = history_formats; *format; format++)
        buf_printf(&names, "%s%s", names.len ? ", " : "", (*format)->host);
    view_paragraph(call->report, TONE_PLAIN,
                   arena_printf(call->arena,
                                "No requests yet. Farebox reads the history that coding agents (%s) keep on "
                                "this machine, so use one "
                                "and look again. If its history is not in the usual place, set its variable, "
                                "such as CLAUDE_CONFIG_DIR.",
                                buf_finish(&names, call->arena)));
}

static int report(struct call *call, struct ledger *ledger, const struct cost_query *query) {
    struct books books = books_open(call->arena, ledger, query->style.calendar, &query->selection);
    struct tally total = {0};
    int status = 0;
    if (query->report <= COST_MONTHLY) {
        struct spending spending = spending_by_period(&books, query->period, query->by_project);
        periods_view(call->report, &spending, query->period.length, query->by_project, &query->style);
        total = spending.total;
    } else if (query->report == COST_SESSION) {
        status = report_session(call, &books, query, &total);
    } else if (query->report == COST_BLOCKS) {
        struct blocks blocks = blocks_find(&books, query->block_ms, query->style.now);
        total = blocks_view(call->report, &blocks, &query->blocks, &query->style);
    } else if (query->report >= COST_SUMMARY && query->report <= COST_TIMELINE) {
        status = report_figures(call, &books, query, &total);
    } else {
        total = report_causes(call, &books, query);
    }
    if (!total.sum.requests)
        explain_emptiness(call, ledger, query);
    dollars_note(call->report, &total);
    return books_close(&books, &call->err) < 0 ? -1 : status;
}

static bool has_options(const struct call *call) {
    for (size_t i = 0; cost_options[i].name; i++) {
        if (call->option_values[i])
            return true;
    }
    return false;
}

/* TAB_COUNT for a report that is not one of the pane's. */
static enum cost_tab tab_of(const struct call *call, const struct cost_query *query) {
    bool bare_in_host = call_has_panes(call) && call->word_count < 2 && !has_options(call);
    if (query->report == COST_LAST || (bare_in_host && query->report == COST_OVERVIEW))
        return TAB_LAST;
    if (query->report == COST_HISTORY)
        return TAB_HISTORY;
    return bare_in_host && query->report == COST_SESSION ? TAB_SESSION : TAB_COUNT;
}

/* NULL if that fails. */
static struct ledger *ledger_for(struct call *call, const struct cost_query *query) {
    struct settings settings;
    if (call_settings(call, &settings) < 0)
        return NULL;
    if (query->no_import)
        return core_ledger(call->core, &call->err);
    struct ledger *ledger = call_history(call, query->selection.host);
    if (!ledger || call_follow_text_setting(call, &settings) < 0)
        return NULL;
    bool reads_digests = query->report == COST_SUMMARY || query->report == COST_CONVERSATIONS;
    return reads_digests && summary_update(ledger, &call->err) < 0 ? NULL : ledger;
}

static int answer(struct call *call, const struct cost_query *query) {
    enum cost_tab tab = tab_of(call, query);
    if (tab != TAB_COUNT)
        return cost_tab_run(call, tab, query->all_repositories, query->style.calendar);
    struct ledger *ledger = ledger_for(call, query);
    return ledger && report(call, ledger, query) == 0 ? COMMAND_DONE : COMMAND_FAILED;
}

static int run(struct call *call) {
    struct calendar calendar;
    if (calendar_open(&calendar, call->arena, call_option(call, "--timezone"), &call->err) < 0)
        return COMMAND_FAILED;
    struct cost_query query;
    int status = cost_query_read(call, &calendar, &query) < 0 ? COMMAND_FAILED : answer(call, &query);
    calendar_close(&calendar);
    return status;
}

int cost_run_report(struct call *call, const char *name) {
    const char *argv[] = {command_cost.name, name};
    return call_run(call, COUNT(argv), argv);
}

static int run_last(struct call *call) {
    return cost_run_report(call, "last");
}

const struct command command_last = {"last", NULL, "Show what the last prompt cost", run_last,
                                     .place = ANYWHERE};

const struct command command_cost = {
    "cost",
    "[REPORT]",
    "Show costs: summary, last, history, daily, weekly, monthly, session, blocks, prompts, commands, "
    "rebuilds, conversations or timeline",
    run,
    ANYWHERE,
    .most_words = 2,
    .options = cost_options,
};
