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

int main(int argc, char **argv) {
    struct core core;
    core_open(&core, LEDGER_WAIT_MS);
    struct arena arena = {0};
    struct call call = {.core = &core, .arena = &arena};
    int status = argc > 1 ? call_run(&call, (size_t)argc - 1, (const char *const *)argv + 1)
                          : call_run(&call, 1, (const char *[]){"help"});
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
