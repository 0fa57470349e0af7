/* Lines of the serve protocol, answered in turn by all the features. There is no model, and no job starts. */
#include "fuzz/fuzz.h"

#include "base/file.h"
#include "base/json_write.h"
#include "host/protocol.h"
#include "session/session.h"

#define CONFIG "{\"preset\":\"auto\",\"verify\":true,\"hints\":true,\"learn\":{\"enabled\":true}}"

static struct core *ready_core(struct arena *arena) {
    static struct core core;
    struct error err;
    if (!core.paths.home) {
        core_open(&core, EVENT_LEDGER_WAIT_MS);
        core.judge.model_path = "";
        REQUIRE(file_make_folder(file_folder(arena, core.paths.config), &err) == 0);
        REQUIRE(file_replace(core.paths.config, STR(CONFIG), 0600, &err) == 0);
        REQUIRE(file_make_folder(scratch_path(arena, "project/.git"), &err) == 0);
        scratch_file(arena, "project/AGENTS.md", STR("Never use `console.log`. Never run `rm -rf`."));
        scratch_file(arena, "project/CLAUDE.md", STR("@AGENTS.md"));
    }
    REQUIRE(file_remove_tree(core.paths.sessions, &err) == 0);
    return &core;
}

/* The guards read the files that a call names, and ids can be parts of paths. */
static bool could_leave_scratch(const struct event *event) {
    const struct str texts[] = {event->call.input.span, str_from(event->session), str_from(event->agent),
                                str_from(event->spawn.type)};
    for (size_t i = 0; i < COUNT(texts); i++)
        if (str_contains(texts[i], "/") || str_contains(texts[i], "..") || str_contains(texts[i], "\\"))
            return true;
    return false;
}

void fuzz_conversations(struct arena *arena, struct str input) {
    struct core *core = ready_core(arena);
    for (int64_t at = 1800000000000; input.len; at += 100000) {
        struct event event = {.at = at};
        struct error err;
        if (protocol_read(arena, str_cut(&input, '\n'), &event, &err) < 0 || event.kind == EVENT_COMMAND ||
            could_leave_scratch(&event))
            continue;
        event.folder = event.call.folder = scratch_path(arena, "project");
        event.transcript = scratch_path(arena, "session.jsonl");
        struct journal journal = journal_for(arena, &event);
        struct answer answer = session_handle(core, &event, &journal);
        struct buf reply = {0};
        json_open_object(&reply, NULL);
        protocol_write(&reply, &answer);
        json_close_object(&reply);
        struct str line = require_json(buf_finish_str(&reply, arena)).span;
        REQUIRE(!str_contains(line, "\n") && answer.wake_ms >= 0);
        REQUIRE(!answer.messages || event.kind == EVENT_COMPACT);
    }
}
