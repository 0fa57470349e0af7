#include "cli/command.h"

#include "console/browser.h"
#include "console/instance.h"
#include "console/server.h"

/* The address comes first, and whole, for scripts and for copying. */
static void show(struct call *call, const char *address, const char *page) {
    view_line(call->report, TONE_PLAIN, "%s%s", address, page);
    view_datum(call->report, "address", arena_printf(call->arena, "%s%s", address, page));
    struct error err;
    if (!call_option(call, "--no-open") &&
        browser_open(call->arena, &call->core->paths, address, page, &err) < 0)
        view_line(call->report, TONE_WARNING, "No browser was opened: %s", err.message);
}

static int run_detached(struct call *call, const char *page) {
    const char *address =
        call_may_change(call) < 0 ? NULL : instance_detach(call->arena, &call->core->paths, &call->err);
    if (!address)
        return COMMAND_FAILED;
    show(call, address, page);
    view_line(call->report, TONE_DIM, "The console closes by itself when it is left unused.");
    return COMMAND_DONE;
}

static int run_here(struct call *call, const char *page) {
    struct server *server = server_open(call->core, call->arena, &call->err);
    if (!server)
        return COMMAND_FAILED;
    struct instance instance;
    int status =
        instance_claim(call->arena, &call->core->paths, server_address(server), &instance, &call->err);
    if (status == 0) {
        bool is_ours = instance.lock >= 0;
        show(call, instance.address, page);
        view_line(call->report, TONE_DIM, "%s",
                  is_ours ? "Ctrl-C closes the console, as does leaving it unused."
                          : "The console was already running.");
        if (is_ours && (status = call_print(call)) == 0)
            server_run(server);
    }
    instance_release(&instance);
    server_close(server);
    return status;
}

static int run(struct call *call) {
    if (call->word_count && !same_text(call->words[0], "welcome"))
        return fail(&call->err, "unknown page \"%.60s\"; use welcome, or none", call->words[0]);
    const char *page = call->word_count ? "#/welcome" : "";
    return call->event ? run_detached(call, page) : run_here(call, page);
}

static const struct command_option options[] = {
    {"--no-open", NULL, "Only print the address"},
    {0},
};

const struct command command_console = {
    "console",       "[welcome]",        "Open costs, settings and the audit in a browser", run, ANYWHERE,
    .most_words = 1, .options = options,
};
