#include "cli/preview.h"

#include "base/clock.h"
#include "cli/conversation.h"
#include "host/host.h"

int preview_decision(struct call *call, const struct settings *settings, const struct preview *preview,
                     struct decision_entry *decision) {
    int64_t started = clock_ticks_us();
    struct catalogue catalogue = preview->catalogue
                                     ? *preview->catalogue
                                     : host_catalogue(call->arena,
                                                      call->event ? call_event_with_lineup(call)
                                                                  : &(struct event){.host = &claude_host},
                                                      !route_is_main_loop(preview->route));
    const char *own_model = or_else(preview->own_model, call->event ? call->event->own_model : NULL);
    struct policy policy = settings->policy;
    struct situation situation = {
        .policy = &policy,
        .catalogue = &catalogue,
        .route = preview->route,
        .own_model = catalogue_model(&catalogue, or_else(own_model, catalogue.tier_models[TIER_HEAVY])).id,
    };
    const struct question *question = &question_bucket;
    struct finding finding;
    struct judge_settings judge = call_judge(call, settings);
    struct panel panel = call_panel(call, call->arena, &judge);
    panel.ignores_pauses = true;
    struct ruling ruling =
        panel_ask_named(&panel, &(struct inquiry){preview->subject, &question, 1, &finding});
    journal_write(panel.journal, call->core);
    if (ruling.result != PANEL_ANSWERED)
        return fail(&call->err, "%s", ruling.why.message);
    situation.verdict = ruling_verdict(&ruling, &finding);
    bool delegates = same_text(preview->route, "main") && policy_delegates(&policy);
    bool watches = !delegates && route_inherits(policy_route(&policy, preview->route));
    if (watches)
        policy = settings_preset(call->arena, settings, "auto");
    *decision = (struct decision_entry){
        .route = preview->route,
        .preset = policy.preset,
        .verdict = situation.verdict,
        .own_model = situation.own_model,
        .plan = delegates ? plan_delegation(&situation) : plan_work(&situation),
        .applied = !watches && settings->enabled,
        .delay_us = clock_ticks_us() - started,
    };
    return 0;
}

void preview_footnote(struct call *call, const struct settings *settings,
                      const struct decision_entry *decision) {
    struct view *note = view_group(call->report, NULL, NULL);
    if (!same_text(decision->preset, settings->policy.preset))
        view_line(note, TONE_DIM,
                  "That is what auto would do; your preset, %s, leaves it alone. To route: %s preset auto",
                  settings->policy.preset, call_prefix(call));
    if (!settings->enabled)
        view_line(note, TONE_DIM, "Farebox is off. To route: %s on", call_prefix(call));
}
