#include "cli/history.h"

#include "base/clock.h"
#include "host/host.h"
#include "session/session.h"
#include "view/audit.h"
#include "view/status.h"

#include <inttypes.h>
#include <stdlib.h>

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

static const struct command_option options[] = {
    {"--audit", NULL, "List every decision, the latest first"},
    {"--host", "HOST", "In the audit, only this host's"},
    {"--session", "ID", "Only this conversation's"},
    {"--reason", "REASON", "Only those with this reason"},
    {"--before", "ID", "Only those older than this one"},
    {"--limit", "N", "How many to list; 20 unless given"},
    {0},
};

/* Leaves `*number` alone if the option was not given. */
static int read_count(struct call *call, const char *option, int64_t most, int64_t *number) {
    const char *text = call_option(call, option);
    char *end = NULL;
    if (!text)
        return 0;
    *number = strtoll(text, &end, 10);
    return *end || *number < 1 || *number > most
               ? fail(&call->err, "%s takes a whole number from 1 to %" PRId64, option, most)
               : 0;
}

static int check_reason(struct call *call, const char *reason) {
    const char *names[REASON_COUNT];
    for (size_t i = 0; i < REASON_COUNT; i++)
        names[i] = reasons[i].name;
    if (!reason || str_index(str_from(reason), names, REASON_COUNT) >= 0)
        return 0;
    struct buf choices = {0};
    buf_add_choices(&choices, names, REASON_COUNT);
    return fail(&call->err, "unknown reason \"%.60s\"; use %s", reason, buf_finish(&choices, call->arena));
}

static int run_audit(struct call *call) {
    enum { USUAL_PAGE = 20, LONGEST_PAGE = 10000 };
    struct audit_filter filter = {call_option(call, "--host"), call_option(call, "--session"),
                                  call_option(call, "--reason"), .limit = USUAL_PAGE};
    if ((filter.host && !host_named(filter.host, &call->err)) || check_reason(call, filter.reason) < 0 ||
        read_count(call, "--before", INT64_MAX, &filter.before) < 0 ||
        read_count(call, "--limit", LONGEST_PAGE, &filter.limit) < 0)
        return COMMAND_FAILED;
    struct ledger *ledger = call_ledger(call);
    struct audit_page page;
    if (!ledger || ledger_audit(call->arena, ledger, &filter, &page, &call->err) < 0)
        return COMMAND_FAILED;
    audit_view(call->report, &page);
    return COMMAND_DONE;
}

static int run(struct call *call) {
    if (call_option(call, "--audit"))
        return run_audit(call);
    for (const struct command_option *option = options; option->name; option++) {
        if (call_option(call, option->name))
            return fail(&call->err, "%s goes with --audit", option->name);
    }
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
    "status",
    NULL,
    "Show the settings, where work went, failures and the last decisions",
    run,
    .place = ANYWHERE,
    .options = options,
};
