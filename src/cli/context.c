#include "cli/conversation.h"

#include "cli/unused.h"
#include "view/band.h"
#include "view/coach.h"
#include "view/context.h"
#include "view/unused.h"

static int run(struct call *call) {
    struct vitals vitals;
    if (call_vitals(call, &vitals) < 0)
        return COMMAND_FAILED;
    struct findings findings;
    bool in_pane = call_pane(call, "context", "Context", "context");
    /* The rest of the screen needs no ledger. */
    if (call_unused(call, in_pane, false, &findings) < 0)
        findings.delay = arena_printf(call->arena, "Unused extensions are not shown: %s", call->err.message);
    struct breakdown breakdown = {0};
    if (call->event && call->event->host->read_breakdown)
        breakdown = call->event->host->read_breakdown(call->arena, call->event->facts);
    if (!breakdown.by_host)
        breakdown =
            breakdown_estimate(call->arena, &findings.traces, vitals.context_tokens, vitals.compacts_at);

    breakdown_view(call->report, &breakdown, &vitals);
    context_tips_view(call->report, &breakdown, &vitals);
    if (findings.delay)
        view_paragraph(view_group(call->report, NULL, NULL), TONE_DIM, findings.delay);
    else
        unused_summary(call->report, &findings.unused, call_prefix(call));
    away_box(call->report, &vitals);
    if (!call->event)
        view_paragraph(
            view_group(call->report, NULL, NULL), TONE_DIM,
            "This is an estimate from the latest conversation's transcript. `/route context`, in the "
            "conversation, has the whole breakdown.");
    if (!call->redraw_ms)
        call->redraw_ms = band_changes_in_ms(&(struct band){.vitals = vitals}); /* it has the same timer */
    return COMMAND_DONE;
}

const struct command command_context = {
    "context", NULL, "Show what fills the context, and what could be trimmed", run, .place = ANYWHERE,
};
