#include "cli/unused.h"

#include "base/clock.h"
#include "cli/conversation.h"
#include "history/survey.h"
#include "ledger/extensions.h"
#include "session/jobs.h"
#include "view/unused.h"

#include <stdlib.h>

enum { SURVEY_LASTS_MS = MINUTE_MS, SURVEY_POLL_MS = 250 };

/* Nothing is called unused before all of history has been searched for a use. */
static int survey_in_background(struct call *call, struct ledger *ledger, int64_t now, const char **delay) {
    /* Asked first, so that a search which ends meanwhile is not taken for one that failed. */
    bool is_running = job_is_pending(call->core, call->arena, JOB_SURVEY);
    struct survey_times times = ledger_survey_times(ledger);
    bool is_opening = !call->event->columns;
    if (is_opening && !is_running && llabs(now - times.done_at) > SURVEY_LASTS_MS) {
        times.asked_at = now;
        if (ledger_set_survey_times(ledger, (struct survey_times){.asked_at = now}, &call->err) < 0)
            return -1;
        job_want(call->core, call->arena, JOB_SURVEY, true);
        is_running = true;
    }
    if (times.done_at && times.done_at >= times.asked_at)
        return 0;
    call->redraw_ms = is_running ? SURVEY_POLL_MS : 0;
    *delay = is_running ? "Searching your history for unused extensions…"
                        : "Your history has not been searched for unused extensions. Run `farebox unused`.";
    return 0;
}

int call_unused(struct call *call, bool in_pane, bool at_once, struct findings *findings) {
    struct arena *arena = call->arena;
    const struct host *host = call->event ? call->event->host : &claude_host;
    int64_t now = clock_now_ms();
    *findings = (struct findings){0};
    if (!host->extensions)
        return fail(&call->err, "%s does not say what it loads", host->title);
    struct ledger *ledger = core_ledger(call->core, &call->err);
    if (!ledger || (in_pane ? survey_in_background(call, ledger, now, &findings->delay)
                            : survey_history(arena, ledger, host, call->core->paths.home, &call->err)) < 0)
        return -1;
    struct extension_site site = {arena, &call->core->paths, paths_repository(arena, call_folder(call)),
                                  extension_repository(arena, call_folder(call))};
    if (ledger_traces(arena, ledger, site.repository, now - (int64_t)IDLE_DAYS * DAY_MS, &findings->traces,
                      &call->err) < 0)
        return -1;
    if (!findings->delay)
        findings->unused = unused_find(host->extensions, &site, &findings->traces, now, at_once);
    return 0;
}

static int run(struct call *call) {
    bool at_once = call_option(call, "--now");
    bool in_pane = call_pane(call, "unused", "Unused", at_once ? "unused --now" : "unused");
    struct settings settings; /* for the user's prices */
    struct findings findings;
    if (call_settings(call, &settings) < 0 || call_unused(call, in_pane, at_once, &findings) < 0)
        return COMMAND_FAILED;
    if (findings.delay)
        view_paragraph(call->report, TONE_DIM, findings.delay);
    else
        unused_view(call->report, &findings.unused, clock_now_ms(), call_prefix(call));
    return COMMAND_DONE;
}

static const struct command_option options[] = {
    {"--now", NULL, "Do not wait for two weeks and ten conversations"}, {0}};

const struct command command_unused = {
    "unused", NULL,     "List the servers, plugins and skills that this repository loads and does not use",
    run,      ANYWHERE, .options = options,
};
