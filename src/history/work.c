#include "history/work.h"

#include "base/file.h"
#include "base/path.h"
#include "guard/glob.h"
#include "guard/verify.h"
#include "history/calls.h"
#include "history/text.h"
#include "history/transcript.h"

struct work {
    struct arena scratch;
    const char *project;
    bool unverified;
};

static bool is_code(const struct work *work, const char *path) {
    static const char prose[] = "*.{md,mdx,mdc,markdown,txt,rst,adoc,org,log,svg}\n"
                                "{README,LICENSE,NOTICE,AUTHORS,CHANGELOG,CODEOWNERS,.gitignore}\n"
                                "!CMakeLists.txt\n!requirements*.txt";
    static const char scratch[] = "/tmp\n/private/{tmp,var}\n/var/{tmp,folders}\n.claude\n/$*";
    struct str rest = str_from(path + 1);
    if (!path_within(work->project, path) && globs_match(str_from(scratch), rest))
        return false;
    return !globs_match(str_from(prose), str_cut_last(&rest, '/'));
}

static void follow_command(struct work *work, const struct change *command, struct str output, bool failed) {
    struct shell_script script = shell_read(&work->scratch, command->after, command->path);
    /* Where the line shows no text, it is as likely to be tidying up or saving a log. */
    for (size_t i = 0; i < script.file_count && !failed; i++)
        work->unverified |= script.files[i].after.len && is_code(work, script.files[i].path);
    work->unverified = work->unverified && !command_verifies(&script, output, failed);
}

static void follow_call(void *context, const struct past_call *call) {
    struct work *work = context;
    struct arena *arena = &work->scratch;
    struct change change;
    arena_reset(arena);
    if (json_is(call->tool, "Agent") || json_is(call->tool, "Task")) {
        /* Its calls are in another file, so it is taken at its word. */
        work->unverified = work->unverified && !reply_claims_done(arena, content_text(arena, call->output));
    } else if (!past_change(arena, call, work->project, &change)) {
        return;
    } else if (change.kind == CHANGE_COMMAND) {
        follow_command(work, &change, content_text(arena, call->output), call->failed);
    } else {
        work->unverified |= !call->failed && is_code(work, change.path);
    }
}

bool history_work_is_unverified(const char *transcript, const char *project) {
    struct work work = {.project = project};
    struct str lines = {0};
    struct error absent;
    if (!is_set(transcript) || file_map(transcript, &lines, &absent) < 0)
        return false;
    calls_read(str_skip(lines, transcript_turn_offset(&claude_history, transcript)), follow_call, &work);
    file_unmap(lines);
    arena_free(&work.scratch);
    return work.unverified;
}
