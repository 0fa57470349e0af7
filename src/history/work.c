#include "history/work.h"

#include "base/file.h"
#include "guard/verify.h"
#include "history/calls.h"
#include "history/text.h"
#include "history/transcript.h"

struct work {
    struct arena scratch;
    const char *project;
    bool unverified;
};

static void follow_call(void *context, const struct past_call *call) {
    struct work *work = context;
    struct arena *arena = &work->scratch;
    struct change change;
    arena_reset(arena);
    if (json_is(call->tool, "Agent") || json_is(call->tool, "Task")) {
        /* Its calls are in another file, so it is taken at its word. */
        work->unverified = work->unverified && !reply_claims_done(arena, content_text(arena, call->output));
    } else if (past_change(arena, call, work->project, &change)) {
        work->unverified = unverified_after(arena, work->project, work->unverified, &change,
                                            content_text(arena, call->output), call->failed);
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
