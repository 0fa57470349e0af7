/*
 * A host's event comes in through cli/hook.c or cli/serve.c, and host/ turns it into a struct event.
 * session/ loads the conversation's state, asks judge/ how hard the work is and route/ where it should
 * go, and answers. Afterwards its journal goes to ledger/, priced by money/; history/ supplies what was
 * not seen live. The other commands of cli/ build a tree in view/, which is drawn as text or JSON.
 */
#include "cli/command.h"
#include "view/text.h"

#include <stdio.h>
#include <stdlib.h>

enum { LEDGER_WAIT_MS = 5000 };

static int run(struct call *call, int argc, char **argv) {
    return argc > 1 ? call_run(call, (size_t)argc - 1, (const char *const *)argv + 1)
                    : call_run(call, 1, (const char *[]){"help"});
}

/* A command that met damage starts again on the mended ledger, unless some of its output has gone. */
static int mend_and_run(struct call *call, int argc, char **argv) {
    if (core_mend_ledger(call->core, &call->err) < 0)
        return COMMAND_FAILED;
    if (call->command->streams || call->command->runs_once)
        return fail(&call->err, "the ledger was damaged, and is now mended; run this again");
    *call = (struct call){.core = call->core, .arena = call->arena};
    return run(call, argc, argv);
}

int main(int argc, char **argv) {
    struct core core;
    core_open(&core, LEDGER_WAIT_MS);
    struct arena arena = {0};
    struct call call = {.core = &core, .arena = &arena};
    int status = run(&call, argc, argv);
    if (status != COMMAND_DONE && core.trouble.damaged)
        status = mend_and_run(&call, argc, argv);
    if (status == COMMAND_FAILED || call_print(&call) < 0) {
        struct buf message = {0};
        text_add_harmless(&message, str_from(call.err.message));
        fprintf(stderr, "farebox: %s\n", buf_finish(&message, &arena));
        status = COMMAND_FAILED;
    }
    arena_free(&arena);
    core_close(&core);
    /* Never 2, which a host reads as "block this". */
    return status == COMMAND_DONE ? EXIT_SUCCESS : EXIT_FAILURE;
}
