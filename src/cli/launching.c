#include "cli/launching.h"

#include "base/file.h"
#include "base/path.h"
#include "host/host.h"
#include "launch/light.h"
#include "launch/needs.h"
#include "route/planner.h"

#include <string.h>
#include <unistd.h>

int call_prompt(struct call *call, struct typed_prompt *prompt) {
    struct buf text = {0};
    int status = 0;
    prompt->is_from_input = call->word_count == 1 && same_text(call->words[0], "-") && !call->event;
    if (prompt->is_from_input) {
        status = file_read_fd(STDIN_FILENO, "the prompt", EVENT_LIMIT, &text, &call->err);
    } else {
        for (size_t i = 0; i < call->word_count; i++)
            buf_printf(&text, "%s%s", i ? " " : "", call->words[i]);
    }
    prompt->text = str_trim(str_without_bom(buf_finish_str(&text, call->arena)));
    if (status < 0)
        return -1;
    prompt->words = claude_host.read_prompt(call->arena, prompt->text).words;
    if (prompt->words.len)
        return 0;
    return fail(&call->err, "%s",
                prompt->text.len ? "that is a shell command or the host's own message, which is never judged"
                                 : "the prompt is empty");
}

int call_host(struct call *call, const struct settings *settings, const struct launcher **host) {
    const char *named = call_option(call, "--host");
    if (named)
        return (*host = launcher_named(named, &call->err))
                   ? 0
                   : fail_within(&call->err, "unknown host \"%.60s\"", named);
    bool is_placed = false;
    for (enum tier tier = TIER_LIGHT; tier <= TIER_HEAVY; tier++)
        is_placed |= is_set(settings->policy.tiers[tier].host);
    *host = is_placed ? NULL : launcher_alone(call->arena);
    return 0;
}

static bool needs_service(struct call *call, const struct settings *settings, struct str words) {
    const struct question *question = &question_needs_outside;
    struct finding outside;
    struct panel panel = call_panel(call, call->arena, &settings->judge);
    panel_ask(&panel, JUDGE_BUILT_IN, &(struct inquiry){{.text = words}, &question, 1, &outside});
    const char *folder = call_folder(call);
    struct extension_site site = {call->arena, &call->core->paths, paths_repository(call->arena, folder),
                                  extension_repository(call->arena, folder)};
    return may_need_service(call->arena, words, &outside, claude_host.extensions->server_names(&site));
}

static bool needs_skill(struct call *call, const struct settings *settings, struct str words) {
    enum { BUDGET_MS = 500 };
    if (is_slash_command(words))
        return true;
    struct core *core = call->core;
    struct skills skills =
        claude_host.find_skills(call->arena, &core->paths, path_resolve(call->arena, ".", call_folder(call)));
    const struct roster *roster =
        roster_open(call->arena, &core->paths, &core->judge, skills.each, skills.count, BUDGET_MS);
    return pick_skill(call->arena, roster, words, &settings->picking.thresholds).skill != NO_SKILL;
}

/* `name` is the route's, for work that has no tier. */
static const char *model_elsewhere(struct call *call, const struct settings *settings,
                                   const struct launcher *host, enum tier tier, const char *name) {
    struct catalogue catalogue = launch_catalogue(call->arena, &call->core->paths, settings, host);
    return tier == TIER_NONE ? catalogue_route_model(&catalogue, name).id : catalogue.tier_models[tier];
}

/* Returns the tier that the work starts on: TIER_NONE for a model that the preset names. */
static enum tier choose_seat(struct call *call, const struct settings *settings,
                             const struct verdict *verdict, const struct launcher *only,
                             struct start *start) {
    struct policy policy = settings->policy;
    if (!policy_route(&policy, "main").model)
        policy = settings_preset(call->arena, settings, "auto");
    struct catalogue catalogue = claude_host.catalogue(NULL);
    struct plan plan = plan_work(&(struct situation){
        .policy = &policy,
        .catalogue = &catalogue,
        .route = "main",
        .verdict = *verdict,
        .own_model = catalogue_tier_model(&catalogue, &policy, TIER_HEAVY).id,
    });
    const char *route = policy_route(&policy, "main").model;
    enum tier tier = same_text(route, "auto") ? verdict->tier : tier_named(route);
    if (tier == TIER_UNSURE)
        return tier;
    start->host = only ? only : launcher_of_tier(&policy, tier);
    start->order.seat = (struct seat){
        .model = start->host == &claude_launcher ? catalogue_model_again(&catalogue, plan.model.id).request
                                                 : model_elsewhere(call, settings, start->host, tier, route),
        .effort = effort_level_name(plan.effort),
    };
    return tier;
}

static void add_worker(struct call *call, const struct settings *settings, bool one_host,
                       struct start *start) {
    if (!one_host && light_elsewhere(call->arena, &settings->policy, start->host)) {
        start->order.server = call->core->paths.program;
        return;
    }
    struct seat *seat = ARENA_NEW(call->arena, struct seat, 1);
    *seat = light_seat(call->arena, &call->core->paths, settings, start->host);
    start->order.subagent = seat->model ? seat : NULL;
}

int start_plan(struct call *call, const struct settings *settings, struct typed_prompt prompt,
               const struct verdict *verdict, const struct launcher *only, bool unattended,
               struct start *start) {
    if (prompt.text.len > (size_t)PROMPT_LIMIT_KIB * 1024)
        return fail(&call->err, "the prompt is over %d KiB; put it in a file, and name that",
                    PROMPT_LIMIT_KIB);
    if (memchr(prompt.text.ptr, '\0', prompt.text.len))
        return fail(&call->err, "the prompt has a NUL byte, which no command line can hold");
    *start = (struct start){
        .host = only ? only : launcher_of_tier(&settings->policy, TIER_HEAVY),
        .order = {arena_copy(call->arena, prompt.text), .arguments = call->passed, .unattended = unattended},
    };
    if (verdict) {
        enum tier tier = choose_seat(call, settings, verdict, only, start);
        start->order.may_rise = true;
        start->order.lean = verdict->tier == TIER_LIGHT && start->host->unlean_flags &&
                            !needs_service(call, settings, prompt.words) &&
                            !needs_skill(call, settings, prompt.words);
        if (tier != TIER_UNSURE && verdict->tier != TIER_LIGHT)
            add_worker(call, settings, only != NULL, start);
    }
    start->invocation = launcher_invocation(call->arena, start->host, &start->order);
    return 0;
}

const char *start_lean_note(struct arena *arena, const struct start *start) {
    if (!start->order.lean)
        return NULL;
    return arena_printf(arena, "A lean start leaves out %s. Getting them back takes a restart: %s",
                        start->host->left_out, start->host->restart);
}
