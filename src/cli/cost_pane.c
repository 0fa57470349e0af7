#include "cli/cost_pane.h"

#include "base/clock.h"
#include "cli/history.h"
#include "history/prompt_text.h"
#include "session/jobs.h"

static struct agent_note note_on(struct call *call, const struct event *event, const char *agent) {
    if (!event->host->agent_note)
        return (struct agent_note){0};
    return event->host->agent_note(call->arena, event->transcript, agent);
}

enum { LOOK_AGAIN_MS = 500 };

static bool is_redraw(const struct call *call) {
    return call->event && call->event->columns;
}

bool call_has_panes(const struct call *call) {
    return call->event && (call->event->can_draw || is_redraw(call)) && !call->json;
}

static struct account *follow_account(struct call *call, const struct event *event) {
    struct account *account = core_account(call->core, event, call_has_panes(call), &call->err);
    if (account && (account->lags || job_is_pending(call->core, call->arena, JOB_IMPORT)))
        call->redraw_ms = LOOK_AGAIN_MS;
    return account;
}

struct running_cost call_running_cost(struct call *call, const struct vitals *vitals) {
    const struct event *event = call_conversation(call);
    struct account *account = event ? follow_account(call, event) : NULL;
    if (!account)
        return (struct running_cost){0};
    return (struct running_cost){account,
                                 account_last_prompt(call->arena, account, vitals->conversation->prompt_at)};
}

/* The ledger knows an agent's route only if Farebox routed it. */
static void find_agents_routes(struct call *call, const struct event *event, struct account *account) {
    for (struct account_thread *thread = account->threads; thread; thread = thread->next) {
        if (thread->route || !billed_thread_is_agent(thread->billed))
            continue;
        const char *type = note_on(call, event, thread->billed->agent).type;
        thread->route = arena_printf(&account->arena, "sub:%s", or_else(type, "*"));
    }
}

static int conversation_tab(struct call *call, enum cost_tab tab) {
    const struct event *event = call_conversation(call);
    struct vitals vitals;
    struct account *account = event && call_vitals(call, &vitals) == 0 ? follow_account(call, event) : NULL;
    if (!account)
        return -1;
    find_agents_routes(call, event, account);
    if (tab == TAB_SESSION) {
        session_tab_view(call->report, account);
        return 0;
    }
    struct last_prompt prompt = account_last_prompt(call->arena, account, vitals.conversation->prompt_at);
    for (size_t i = 0; i < prompt.part_count && i < SHOWN_PARTS; i++) {
        const struct billed_thread *thread = prompt.parts[i].thread->billed;
        if (billed_thread_is_agent(thread))
            prompt.parts[i].task = note_on(call, event, thread->agent).task;
    }
    last_tab_view(call->report, &prompt, call_prefix(call));
    return 0;
}

static int history_tab(struct call *call, const char *repository, struct calendar *calendar) {
    struct ledger *ledger = core_ledger(call->core, &call->err);
    if (!ledger)
        return -1;
    struct books books = books_open(call->arena, ledger, calendar, &(struct selection){0});
    struct summary summary = summary_read(&books, repository, clock_now_ms());
    for (struct dear_prompt *each = summary.dearest; each < summary.dearest + summary.dearest_count; each++)
        each->cost.text = prompt_text(call->arena, ledger, each->cost.moment, KEPT_PROMPT_CHARACTERS);
    if (is_redraw(call) && summary.behind)
        job_want(call->core, call->arena, JOB_IMPORT, false);
    summary.behind |= call_has_panes(call) && job_is_pending(call->core, call->arena, JOB_IMPORT);
    call->redraw_ms = summary.behind && call_has_panes(call) ? LOOK_AGAIN_MS : 0;
    history_tab_view(call->report, &summary, repository, calendar);
    return books_close(&books, &call->err);
}

static int import_first(struct call *call, const struct settings *settings, enum cost_tab tab) {
    struct ledger *ledger = call_history(call, NULL);
    if (!ledger || call_follow_text_setting(call, settings) < 0)
        return -1;
    return tab == TAB_HISTORY ? summary_update(ledger, &call->err) : 0;
}

int cost_tab_run(struct call *call, enum cost_tab tab, bool all_repositories, struct calendar *calendar) {
    struct settings settings;
    if (call_settings(call, &settings) < 0 ||
        (!call_has_panes(call) && import_first(call, &settings, tab) < 0))
        return COMMAND_FAILED;
    if (call_has_panes(call) && !is_redraw(call))
        job_want(call->core, call->arena, JOB_IMPORT, true);
    call_pane(call, "cost", "Cost", cost_tab_command(tab, all_repositories));
    cost_tabs_view(call->report, tab);
    int status =
        tab == TAB_HISTORY
            ? history_tab(call, all_repositories ? NULL : paths_repository(call->arena, call_folder(call)),
                          calendar)
            : conversation_tab(call, tab);
    return status < 0 ? COMMAND_FAILED : COMMAND_DONE;
}
