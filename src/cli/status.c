#include "cli/history.h"

#include "base/clock.h"
#include "session/session.h"
#include "view/status.h"

static void add_switches(struct call *call, const struct settings *settings,
                         const struct session_controls *conversation) {
    const char *off_in = settings_off_in(call->arena, settings, call_folder(call));
    const char *state = "on";
    if (!settings->enabled)
        state = "off";
    else if (off_in)
        state =
            arena_printf(call->arena, "off in %s", paths_shorten(call->arena, &call->core->paths, off_in));
    else if (conversation->off)
        state = "off in this conversation";
    bool active = same_text(state, "on");
    view_flag(call->report, "enabled", "Farebox", active, state)->tone = active ? TONE_GOOD : TONE_WARNING;

    const struct policy *policy = &settings->policy;
    struct view *preset = view_text(call->report, "preset", "preset", policy->preset);
    if (policy->customised)
        preset->text = arena_printf(call->arena, "%s, with your changes", policy->preset);
    else if (same_text(policy->preset, "inherit"))
        preset->text =
            arena_printf(call->arena, "inherit: only watching (to route: %s preset auto)", call_prefix(call));
    view_flag(call->report, "ceiling", "ceiling", policy->ceiling,
              policy->ceiling ? "the conversation's own model" : "lifted");

    const struct guard_settings *guards = &settings->guards;
    view_text(call->report, "rules", "guards", rule_mode_names[guards->rules])->text =
        arena_printf(call->arena, "rules %s%s, briefs %s, verify %s", rule_mode_names[guards->rules],
                     guards->ask ? " (and a judge is asked)" : "", guards->briefs ? "on" : "off",
                     guards->verify ? "on" : "off");

    const char *pinned = conversation->model_pinned ? "model" : "effort";
    if (conversation->model_pinned || conversation->effort_pinned)
        view_text(call->report, NULL, "pinned",
                  arena_printf(call->arena, "your own %s, until /route resume",
                               conversation->model_pinned && conversation->effort_pinned ? "model and effort"
                                                                                         : pinned))
            ->tone = TONE_WARNING;
}

static void add_judge(struct call *call, const struct judge_settings *settings) {
    static const char *const opinions[OPINION_COUNT] = {"never", "when unsure, and worth its cost", "always"};
    if (settings->service) {
        view_text(call->report, "judge", "judge", settings->service->name)->text =
            arena_printf(call->arena, "%s: prompts are sent to %s", settings->service->name,
                         or_else(settings->url, "no address"));
        return;
    }
    struct error err;
    struct builtin *model = judge_model(&call->core->judge, &err);
    struct view *judge = view_text(call->report, "judge", "judge", model ? BUILT_IN_JUDGE : NULL);
    judge->text = model ? "built-in, on this machine"
                        : "none: the model file is missing or damaged; see `farebox doctor`";
    judge->tone = model ? TONE_PLAIN : TONE_BAD;
    view_text(call->report, "second_opinion", "second opinion",
              second_opinion_names[settings->second_opinion])
        ->text = opinions[settings->second_opinion];
}

static int run(struct call *call) {
    int64_t now = clock_now_ms();
    struct settings settings;
    struct session_controls conversation = {0};
    if (call_settings(call, &settings) < 0 ||
        (call->event &&
         session_control(call->core, call->arena, call->event, SESSION_LOOK, &conversation, &call->err) < 0))
        return COMMAND_FAILED;
    struct ledger *ledger = call_ledger(call);
    struct activity activity;
    struct savings savings;
    if (!ledger || call_follow_text_setting(call, &settings) < 0 ||
        ledger_activity(call->arena, ledger, now, &activity, &call->err) < 0 ||
        savings_since_reset(call->arena, ledger, &savings, &call->err) < 0)
        return COMMAND_FAILED;
    add_switches(call, &settings, &conversation);
    add_judge(call, &settings.judge);
    routes_view(call->report, &settings.policy);
    activity_view(call->report, &activity, &savings, now);
    return COMMAND_DONE;
}

const struct command command_status = {
    "status",          NULL, "Show the settings, where work went, failures and the last decisions", run,
    .place = ANYWHERE,
};
