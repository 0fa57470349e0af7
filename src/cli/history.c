#include "cli/history.h"

#include "cli/progress.h"
#include "history/import.h"
#include "view/format.h"
#include "view/text.h"

#include <stdio.h>

void call_warn(struct call *call, const char *message) {
    if (call->event) {
        view_line(call->report, TONE_WARNING, "%s", message);
        return;
    }
    struct buf harmless = {0};
    text_add_harmless(&harmless, str_from(message));
    fprintf(stderr, "farebox: %s\n", buf_finish(&harmless, call->arena));
}

struct ledger *call_history(struct call *call, const char *host) {
    struct arena *arena = call->arena;
    struct ledger *ledger = call_ledger(call);
    if (!ledger)
        return NULL;
    struct progress progress = progress_start("Reading history", "MB", 1000000);
    struct import import = {arena, ledger, call->event ? NULL : progress_show, .context = &progress};
    int status = import_history(&import, call->core->paths.home, host, &call->err);
    progress_end(&progress);
    if (import.damaged_lines)
        call_warn(call, arena_printf(arena, "skipped %s, the first in %s",
                                     format_count(arena, import.damaged_lines, "damaged line"),
                                     import.first_damaged));
    if (import.first_excess)
        call_warn(call, import.first_excess);
    if (import.unreadable_files)
        call_warn(call, arena_printf(arena, "skipped %s: %s",
                                     format_count(arena, import.unreadable_files, "unreadable file"),
                                     import.first_unreadable));
    return status < 0 ? NULL : ledger;
}

int call_follow_text_setting(struct call *call, const struct settings *settings) {
    return core_follow_text_setting(call->core, settings->keep_prompt_text, &call->err);
}
