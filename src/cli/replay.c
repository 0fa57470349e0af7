#include "cli/replay.h"

#include "base/clock.h"
#include "cli/progress.h"
#include "host/host.h"
#include "money/price.h"
#include "view/replay.h"

#include <stdlib.h>

struct plan_of_replay {
    const char *preset;
    const char *base;
    int64_t lifetime_ms;
    int64_t days;
    bool compares;
};

static void add_scenario(struct buf *scenarios, const struct plan_of_replay *plan, const char *name,
                         struct policy policy, const char *model) {
    BUF_PUSH(scenarios, struct scenario, name, policy, model, .lifetime_ms = plan->lifetime_ms);
}

static struct policy policy_named(struct call *call, const struct settings *settings, const char *name) {
    return same_text(name, settings->policy.preset) ? settings->policy
                                                    : settings_preset(call->arena, settings, name);
}

static void add_comparisons(struct call *call, const struct settings *settings,
                            const struct plan_of_replay *plan, const struct catalogue *catalogue,
                            struct buf *scenarios) {
    struct policy untouched = {0};
    BUF_PUSH(scenarios, struct scenario, .name = "as recorded");
    for (enum tier tier = TIER_HEAVY; tier >= TIER_STANDARD; tier--) {
        struct model model = catalogue_tier_model(catalogue, &settings->policy, tier);
        add_scenario(scenarios, plan, arena_printf(call->arena, "all on %s", model.request), untouched,
                     model.id);
    }
    struct policy blind = settings_preset(call->arena, settings, "auto");
    blind.compaction = COMPACTION_OFF;
    BUF_PUSH(scenarios, struct scenario, "switching blindly", blind, plan->base, plan->lifetime_ms, true);
    for (const char *const *name = settings_preset_names(call->arena, settings); *name; name++)
        add_scenario(scenarios, plan, *name, policy_named(call, settings, *name), plan->base);
}

static int play(struct call *call, const struct settings *settings, struct plan_of_replay plan,
                struct replay *replay) {
    struct catalogue *catalogue = ARENA_NEW(call->arena, struct catalogue, 1);
    *catalogue = claude_host.catalogue(NULL);
    plan.base = plan.base ? catalogue_model(catalogue, plan.base).id : NULL;
    if (plan.base && !price_find(plan.base, &(struct price){0}))
        return fail(&call->err, "\"%.60s\" has no price; name opus, sonnet, haiku, fable or a model's id",
                    plan.base);
    struct policy policy = policy_named(call, settings, plan.preset);
    struct buf scenarios = {0};
    add_scenario(&scenarios, &plan, "baseline", (struct policy){0}, plan.base);
    add_scenario(&scenarios, &plan, plan.preset, policy, plan.base);
    add_scenario(&scenarios, &plan, "compaction alone", (struct policy){.compaction = policy.compaction},
                 plan.base);
    if (plan.compares)
        add_comparisons(call, settings, &plan, catalogue, &scenarios);
    size_t count = BUF_COUNT(&scenarios, struct scenario);
    int64_t since = plan.days ? clock_now_ms() - plan.days * DAY_MS : 0;
    struct recording recording =
        recording_read(call->arena, claude_host.history, call->core->paths.home, since);
    struct progress progress = progress_start("Replaying", "conversations", 1);
    *replay = (struct replay){
        .arena = call->arena,
        .catalogue = catalogue,
        .model_path = call->core->paths.model,
        .ledger = recording.count ? call_ledger(call) : NULL,
        .since = since,
        .scenarios = (const struct scenario *)buf_finish(&scenarios, call->arena),
        .scenario_count = count,
        .detailed = REPLAY_ROUTED,
        .progress = progress_show,
        .context = &progress,
    };
    int status = recording.count && !replay->ledger ? -1 : replay_run(replay, recording, &call->err);
    recording_free(&recording);
    progress_end(&progress);
    replay->context = NULL;
    return status;
}

/* inherit changes nothing, so there is more to learn from auto. */
static const char *usual_preset(const struct settings *settings) {
    return same_text(settings->policy.preset, "inherit") && !settings->policy.customised
               ? "auto"
               : settings->policy.preset;
}

void replay_last_month(struct call *call, const struct settings *settings) {
    struct replay replay = {0};
    if (play(call, settings, (struct plan_of_replay){usual_preset(settings), .days = 30}, &replay) < 0 ||
        !replay.bills[REPLAY_ROUTED].turns)
        return;
    struct view *estimate = view_group(call->report, "last_30_days", NULL);
    view_number(estimate, "baseline_usd", NULL, replay.bills[REPLAY_BASELINE].usd, NULL);
    view_number(estimate, "routed_usd", NULL, replay.bills[REPLAY_ROUTED].usd, NULL);
    view_paragraph(estimate, TONE_STRONG,
                   arena_printf(call->arena,
                                "In the last 30 days, at API prices, %s `farebox replay` shows how.",
                                replay_headline(call->arena, &replay)));
}

static int read_options(struct call *call, const struct settings *settings, struct plan_of_replay *plan) {
    const char *ttl = call_option(call, "--ttl");
    const char *days = call_option(call, "--days");
    char *end = NULL;
    *plan = (struct plan_of_replay){or_else(call_option(call, "--preset"), usual_preset(settings)),
                                    call_option(call, "--base"), .days = days ? strtol(days, &end, 10) : 0,
                                    .compares = true};
    if (days && (*end || plan->days < 1 || plan->days > 36500))
        return fail(&call->err, "--days takes a number of days, not \"%.60s\"", days);
    if (ttl && !same_text(ttl, "5") && !same_text(ttl, "60"))
        return fail(&call->err, "--ttl is 5 or 60 minutes, not \"%.60s\"", ttl);
    if (ttl)
        plan->lifetime_ms = same_text(ttl, "5") ? 5 * MINUTE_MS : HOUR_MS;
    return call_check_preset(call, settings, plan->preset);
}

static int run(struct call *call) {
    struct settings settings;
    struct plan_of_replay plan;
    struct replay replay = {0};
    if (call_settings(call, &settings) < 0 || read_options(call, &settings, &plan) < 0 ||
        play(call, &settings, plan, &replay) < 0)
        return COMMAND_FAILED;
    replay_view(call->report, &replay, call_option(call, "--turns"));
    return COMMAND_DONE;
}

static const struct command_option options[] = {
    {"--preset", "NAME", "The preset to explain (default: yours, or auto)"},
    {"--base", "MODEL", "Every conversation's own model (default: as recorded)"},
    {"--ttl", "5|60", "The cache's lifetime in minutes (default: as recorded)"},
    {"--days", "N", "Only the last N days"},
    {"--turns", NULL, "List each prompt"},
    {0},
};

const struct command command_replay = {
    "replay", NULL,        "Estimate what each preset would have saved on your own history",
    run,      IN_TERMINAL, .options = options,
};
