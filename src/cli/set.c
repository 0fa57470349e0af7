#include "cli/command.h"

#include "view/status.h"

static int run(struct call *call) {
    const char *route = call->words[0];
    if (!route_name_is_valid(str_from(route)))
        return fail(&call->err, "unknown route \"%.60s\"; use " ROUTE_NAMES, route);
    struct settings_edit edit = call_edit(call);
    settings_set(&edit, arena_printf(call->arena, "routes.%s.model", route), call->words[1]);
    if (call->word_count > 2)
        settings_set(&edit, arena_printf(call->arena, "routes.%s.effort", route), call->words[2]);
    struct settings settings;
    if (settings_commit(&edit) < 0 || call_settings(call, &settings) < 0)
        return COMMAND_FAILED;
    routes_view(call->report, &settings.policy);
    if (!settings.enabled)
        view_line(call->report, TONE_WARNING, "Farebox is off until `%s on`.", call_prefix(call));
    return COMMAND_DONE;
}

const struct command command_set = {
    "set",
    "ROUTE MODEL [EFFORT]",
    "Change one route of the preset",
    run,
    ANYWHERE,
    .least_words = 2,
    .most_words = 3,
};
