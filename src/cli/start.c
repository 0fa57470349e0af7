#include "cli/launching.h"
#include "cli/preview.h"

#include "base/process.h"
#include "view/text.h"

#include <fcntl.h>
#include <stdio.h>
#include <unistd.h>

/* On standard error, as the output is the host's. */
static void say(const char *text) {
    if (!text)
        return;
    struct buf line = {0};
    text_add_harmless(&line, str_from(text));
    fprintf(stderr, "farebox: %s\n", line.ptr);
    buf_free(&line);
}

static const char *announcement(struct arena *arena, const struct start *start, const char *why) {
    struct seat seat = start->order.seat;
    struct buf line = {0};
    buf_printf(&line, "starting %s", start->host->title);
    if (seat.model)
        buf_printf(&line, " on %s", seat.model);
    if (seat.effort)
        buf_printf(&line, ", %s effort", seat.effort);
    buf_printf(&line, " (%s)", why);
    return buf_finish(&line, arena);
}

static const char *reason_for(struct arena *arena, const struct verdict *verdict) {
    if (verdict->tier == TIER_UNSURE)
        return "unsure";
    return arena_printf(arena, "%s tier", tier_names[verdict->tier]);
}

/* The prompt has used up the pipe, and a host that finds one there takes itself to be unattended. */
static void read_from_terminal(void) {
    const char *terminal = ttyname(STDOUT_FILENO);
    int fd = terminal ? open(terminal, O_RDWR | O_NOCTTY | O_CLOEXEC) : -1;
    if (fd < 0)
        return;
    dup2(fd, STDIN_FILENO);
    close(fd);
}

static int run(struct call *call) {
    struct settings settings;
    struct typed_prompt prompt;
    const struct launcher *only = NULL;
    if (call->json)
        return fail(&call->err, "start has no report; `farebox pick --json` shows what it would run");
    if (call_prompt(call, &prompt) < 0 || call_settings(call, &settings) < 0 ||
        call_host(call, &settings, &only) < 0)
        return COMMAND_FAILED;
    struct preview preview = {.subject.text = prompt.words, .route = "main"};
    struct decision_entry decision;
    const struct verdict *verdict = NULL;
    const char *why = "Farebox is off";
    if (call_is_on(call, &settings)) {
        /* A judge that fails must not keep the user from their host. */
        verdict = preview_decision(call, &settings, &preview, &decision) == 0 ? &decision.verdict : NULL;
        why =
            verdict ? reason_for(call->arena, verdict) : arena_copy(call->arena, str_from(call->err.message));
    }
    struct start start;
    if (start_plan(call, &settings, prompt, verdict, only, !isatty(STDOUT_FILENO), &start) < 0)
        return COMMAND_FAILED;
    if (process_find(call->arena, start.host->name)) {
        say(announcement(call->arena, &start, why));
        say(start_lean_note(call->arena, &start));
        if (start.order.seat.model && verdict && verdict->tier != TIER_HEAVY &&
            start.host == &claude_launcher && !policy_route(&settings.policy, "main").model)
            say("Your preset keeps it on that model. To let it rise with the work: farebox preset auto");
        if (verdict && verdict->tier != TIER_UNSURE && only && !start.order.seat.model &&
            !*start.order.arguments)
            say(arena_printf(call->arena, "To give this tier a model there: farebox config hosts.%s.%s MODEL",
                             only->name, tier_names[verdict->tier]));
    }
    if (prompt.is_from_input)
        read_from_terminal();
    return invocation_execute(call->arena, &start.invocation, &call->err);
}

static const struct command_option options[] = {HOST_OPTION, {0}};

const struct command command_start = {
    "start",
    "PROMPT [-- ARGS]",
    "Start a host on the model and effort that a prompt needs",
    run,
    IN_TERMINAL,
    .least_words = 1,
    .most_words = SIZE_MAX,
    .options = options,
    .streams = true,
    .passes_on = true,
};
