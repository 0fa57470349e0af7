#include "cli/history.h"

#include "base/clock.h"
#include "base/file.h"
#include "history/import.h"
#include "history/prompt_text.h"
#include "view/format.h"

#include <stdio.h>
#include <unistd.h>

struct progress {
    bool at_terminal;
    bool shown;
    int64_t next_us;
};

static void show_progress(void *context, uint64_t done_bytes, uint64_t all_bytes) {
    enum { TERMINAL_EVERY_US = 100000, LOG_EVERY_US = 2000000, MB = 1000000 };
    struct progress *progress = context;
    int64_t now = clock_ticks_us();
    if (now < progress->next_us)
        return;
    progress->next_us = now + (progress->at_terminal ? TERMINAL_EVERY_US : LOG_EVERY_US);
    progress->shown = true;
    fprintf(stderr, "Reading history: %llu of %llu MB%s", (unsigned long long)(done_bytes / MB),
            (unsigned long long)(all_bytes / MB), progress->at_terminal ? "\r" : "\n");
}

static void warn(struct call *call, const char *message) {
    if (call->event) {
        view_line(call->report, TONE_WARNING, "%s", message);
        return;
    }
    struct buf harmless = {0};
    view_add_harmless(&harmless, message);
    fprintf(stderr, "farebox: %s\n", buf_finish(&harmless, call->arena));
}

struct ledger *call_history(struct call *call, const char *host) {
    enum { QUIET_AT_TERMINAL_US = 300000, QUIET_IN_LOG_US = 2000000 };
    struct arena *arena = call->arena;
    struct ledger *ledger = call_ledger(call);
    if (!ledger)
        return NULL;
    struct progress progress = {.at_terminal = isatty(STDERR_FILENO)};
    progress.next_us = clock_ticks_us() + (progress.at_terminal ? QUIET_AT_TERMINAL_US : QUIET_IN_LOG_US);
    struct import import = {arena, ledger, call->event ? NULL : show_progress, .context = &progress};
    int status = import_history(&import, call->core->paths.home, host, &call->err);
    if (progress.shown && progress.at_terminal)
        fputs("\033[K", stderr);
    if (import.damaged_lines)
        warn(call,
             arena_printf(arena, "skipped %s, the first in %s",
                          format_count(arena, import.damaged_lines, "damaged line"), import.first_damaged));
    if (import.unreadable_files)
        warn(call, arena_printf(arena, "skipped %s: %s",
                                format_count(arena, import.unreadable_files, "unreadable file"),
                                import.first_unreadable));
    return status < 0 ? NULL : ledger;
}

int call_follow_text_setting(struct call *call, const struct settings *settings) {
    if (!file_exists(call->core->paths.ledger))
        return 0;
    struct ledger *ledger = core_ledger(call->core, &call->err);
    return ledger ? prompt_text_follow_setting(ledger, settings->keep_prompt_text, &call->err) : -1;
}
