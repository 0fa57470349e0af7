#include "cli/preview.h"

#include "base/file.h"
#include "host/host.h"
#include "view/decision.h"

#include <unistd.h>

static int read_prompt(struct call *call, struct str *prompt) {
    struct buf text = {0};
    int status = 0;
    if (call->word_count == 1 && same_text(call->words[0], "-") && !call->event) {
        status = file_read_fd(STDIN_FILENO, "the prompt", EVENT_LIMIT, &text, &call->err);
    } else {
        for (size_t i = 0; i < call->word_count; i++)
            buf_printf(&text, "%s%s", i ? " " : "", call->words[i]);
    }
    size_t len = text.len;
    struct str typed = str_trim(str_without_bom((struct str){buf_finish(&text, call->arena), len}));
    if (status < 0)
        return -1;
    *prompt = claude_host.read_prompt(call->arena, typed).words;
    if (prompt->len)
        return 0;
    return fail(&call->err, "%s",
                typed.len ? "that is a shell command or the host's own message, which is never judged"
                          : "the prompt is empty");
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
    if (read_prompt(call, &preview.subject.text) < 0 || call_settings(call, &settings) < 0 ||
        preview_decision(call, &settings, &preview, &decision) < 0)
        return COMMAND_FAILED;
    decision_view(call->report, &decision);
    preview_footnote(call, &settings, &decision);
    return COMMAND_DONE;
}

static const struct command_option options[] = {
    {"--after", "REPLY", "The agent's previous reply"},
    {"--model", "MODEL", "The conversation's own model (default: opus)"},
    {"--route", "ROUTE", "The route, such as plan or sub:Explore (default: main)"},
    {0},
};

const struct command command_pick = {
    "pick",
    "PROMPT",
    "Show where a prompt would go (- reads it from standard input)",
    run,
    ANYWHERE,
    .least_words = 1,
    .most_words = SIZE_MAX,
    .options = options,
};
