#include "cli/history.h"

#include "base/calendar.h"
#include "base/file.h"
#include "cli/cost_pane.h"
#include "history/prompt_text.h"
#include "host/host.h"
#include "ledger/files.h"
#include "ledger/kept.h"
#include "session/jobs.h"
#include "session/state.h"
#include "view/format.h"

#include <unistd.h>

static void name_damaged(struct call *call) {
    const struct paths *paths = &call->core->paths;
    const struct damaged_file *file =
        ledger_damaged_files(call->arena, ledger_real_path(call->arena, paths->ledger));
    if (!file)
        return;
    view_paragraph(view_group(call->report, NULL, NULL), TONE_WARNING,
                   "Farebox never edits or deletes a damaged ledger. These files keep their history and any "
                   "prompt text until you remove them:");
    for (struct view *table = view_table(call->report, "damaged_files", NULL); file; file = file->next)
        view_text(view_row(table), "path", NULL, file->path)->text =
            paths_shorten(call->arena, paths, file->path);
}

static int show_kept(struct call *call, bool import_first) {
    struct settings settings;
    if (call_settings(call, &settings) < 0)
        return COMMAND_FAILED;
    struct ledger *ledger = import_first ? call_history(call, NULL) : call_ledger(call);
    struct kept kept;
    if (!ledger || call_follow_text_setting(call, &settings) < 0 ||
        ledger_kept(ledger, &kept, &call->err) < 0)
        return COMMAND_FAILED;
    struct arena *arena = call->arena;
    struct view *report = call->report;
    const struct paths *paths = &call->core->paths;
    view_text(report, "ledger", "ledger", paths->ledger)->text = paths_shorten(arena, paths, paths->ledger);
    view_text(report, "since", "since", kept.requests ? time_name(arena, kept.first_at, ISO_DAY) : NULL);
    view_count(report, "requests", "requests", kept.requests);
    view_count(report, "sessions", "sessions", kept.sessions);
    view_count(report, "prompts", "prompts", kept.prompts);
    view_count(report, "decisions", "decisions", kept.decisions);
    view_count(report, "prompt_texts", NULL, kept.prompt_texts);
    view_flag(report, "keep_prompt_text", "prompt text", settings.keep_prompt_text,
              settings.keep_prompt_text
                  ? arena_printf(arena, "the first %d characters of %s", KEPT_PROMPT_CHARACTERS,
                                 format_count(arena, kept.prompt_texts, "prompt"))
                  : "none is kept");
    view_paragraph(view_group(report, NULL, NULL), TONE_DIM,
                   arena_printf(arena,
                                "It holds times, folders, command names, models, token counts and costs, and "
                                "stays on this machine. "
                                "`%s stats text %s; `%s stats clear` erases the history.",
                                call_prefix(call),
                                settings.keep_prompt_text ? "off` erases the text"
                                                          : "on` keeps the start of each prompt too",
                                call_prefix(call)));
    name_damaged(call);
    return COMMAND_DONE;
}

static int keep_text(struct call *call, bool keep) {
    struct settings_edit edit = call_edit(call);
    settings_set(&edit, "keep_prompt_text", keep ? "true" : "false");
    return settings_commit(&edit) < 0 ? COMMAND_FAILED : show_kept(call, keep);
}

/* A job that went on afterwards would mark as read what is no longer in the ledger. */
static int erase_ledger(struct call *call) {
    struct ledger *ledger = call_ledger(call);
    int locks[JOB_COUNT];
    enum job held = 0;
    while (ledger && held < JOB_COUNT &&
           (locks[held] = job_exclude(call->core, call->arena, held, &call->err)) >= 0)
        held++;
    int status = held == JOB_COUNT ? ledger_erase_history(ledger, &call->err) : -1;
    while (held > 0)
        close(locks[--held]);
    return status;
}

static int clear(struct call *call) {
    if (call_may_change(call) < 0)
        return COMMAND_FAILED;
    if (!call_option(call, "--yes")) {
        static const char warning[] =
            "This erases all costs, kept prompt text, routing decisions, conversations' state and what "
            "compactions set aside. Costs whose transcripts are gone cannot be brought back.";
        if (call->event)
            return fail(&call->err, "%s To go ahead, type `/route stats clear --yes`.", warning);
        view_paragraph(call->report, TONE_WARNING, warning);
        int answer = call_confirm(call, "Erase the history?", false);
        if (answer <= 0)
            return answer < 0 ? COMMAND_FAILED : fail(&call->err, "nothing was erased");
    }
    if (erase_ledger(call) < 0 || state_erase_all(call->arena, call->core->paths.sessions, &call->err) < 0 ||
        file_remove_tree(call->core->paths.usage_log, &call->err) < 0 ||
        file_remove_tree(call->core->paths.set_aside, &call->err) < 0)
        return COMMAND_FAILED;
    for (const struct host *const *host = hosts; *host; host++) {
        if ((*host)->erase_originals &&
            (*host)->erase_originals(call->arena, &call->core->paths, &call->err) < 0)
            return COMMAND_FAILED;
    }
    view_flag(call->report, "cleared", NULL, true,
              "The history is erased. Your coding agents' own transcripts are untouched, and those that "
              "still exist will be read again by the next report.")
        ->fit = FIT_WRAP;
    name_damaged(call);
    return COMMAND_DONE;
}

static int run(struct call *call) {
    if (!call->word_count)
        return call_has_panes(call) ? cost_run_report(call, "history") : show_kept(call, false);
    if (same_text(call->words[0], "clear") && call->word_count == 1)
        return clear(call);
    if (same_text(call->words[0], "text") &&
        (same_text(call->words[1], "on") || same_text(call->words[1], "off")))
        return keep_text(call, same_text(call->words[1], "on"));
    return fail(&call->err, "stats takes `text on`, `text off` or `clear`");
}

static const struct command_option options[] = {{"--yes", NULL, "Clear without asking"}, {0}};

const struct command command_stats = {
    "stats",
    "[text on|off | clear]",
    "Show what history is kept, keep prompts' text, or erase it all",
    run,
    ANYWHERE,
    .most_words = 2,
    .options = options,
};
