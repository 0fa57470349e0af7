#include "cli/launching.h"
#include "cli/preview.h"

#include "base/json_write.h"
#include "launch/tiers.h"
#include "view/decision.h"

#include <unistd.h>

static void add_start(struct view *report, const struct start *start) {
    struct arena *arena = report->arena;
    struct buf argv = {0};
    json_open_array(&argv, NULL);
    for (const char *const *word = start->invocation.argv; *word; word++)
        json_put_string(&argv, NULL, *word);
    json_close_array(&argv);
    const char *line = invocation_text(arena, &start->invocation);
    view_json(report, "command", "command", buf_finish(&argv, arena), line);
    view_datum(report, "shell", line);
    view_datum(report, "host", start->host->name);
    view_flag(report, "lean", NULL, start->order.lean, NULL);
    struct view *environment = view_group(report, "environment", NULL);
    for (const char *const *variable = start->invocation.variables; *variable; variable++) {
        struct str value = str_from(*variable);
        const char *name = arena_copy(arena, str_cut(&value, '='));
        view_datum(environment, name, value.ptr);
    }
    if (start->order.lean)
        view_paragraph(view_group(report, NULL, NULL), TONE_DIM, start_lean_note(arena, start));
}

/* The options describe a conversation that `start` would not begin. */
static bool could_start(const struct call *call, const struct preview *preview) {
    return !call->event && !preview->own_model && !preview->subject.previous_reply.len &&
           same_text(preview->route, "main");
}

static int run(struct call *call) {
    struct preview preview = {
        .subject.previous_reply = str_from(call_option(call, "--after")),
        .route = or_else(call_option(call, "--route"), "main"),
        .own_model = call_option(call, "--model"),
    };
    if (!route_name_is_valid(str_from(preview.route)))
        return fail(&call->err, "unknown route \"%.60s\"; use " ROUTE_NAMES, preview.route);
    struct settings settings;
    struct decision_entry decision;
    struct typed_prompt prompt;
    const struct launcher *only = NULL;
    if (call_prompt(call, &prompt) < 0 || call_settings(call, &settings) < 0 ||
        call_host(call, &settings, &only) < 0)
        return COMMAND_FAILED;
    preview.subject.text = prompt.words;
    struct catalogue catalogue;
    if (only && (!call->event || call_option(call, "--host"))) {
        catalogue = launch_catalogue(call->arena, &call->core->paths, &settings, only);
        preview.catalogue = &catalogue;
    }
    if (preview_decision(call, &settings, &preview, &decision) < 0)
        return COMMAND_FAILED;
    decision_view(call->report, &decision);
    if (could_start(call, &preview)) {
        struct start start;
        if (start_plan(call, &settings, prompt, call_is_on(call, &settings) ? &decision.verdict : NULL, only,
                       !isatty(STDOUT_FILENO) && !isatty(STDERR_FILENO), &start) == 0)
            add_start(call->report, &start);
        else
            view_paragraph(view_group(call->report, NULL, NULL), TONE_DIM,
                           arena_printf(call->arena, "It cannot be started: %s.", call->err.message));
    }
    preview_footnote(call, &settings, &decision);
    return COMMAND_DONE;
}

static const struct command_option options[] = {
    {"--after", "REPLY", "The agent's previous reply"},
    {"--model", "MODEL", "The conversation's own model (default: opus)"},
    {"--route", "ROUTE", "The route, such as plan or sub:Explore (default: main)"},
    HOST_OPTION,
    {0},
};

const struct command command_pick = {
    "pick",
    "PROMPT",
    "Show where a prompt would go, and what start would run (- reads standard input)",
    run,
    ANYWHERE,
    .least_words = 1,
    .most_words = SIZE_MAX,
    .options = options,
    .passes_on = true,
};
