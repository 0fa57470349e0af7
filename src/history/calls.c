#include "history/calls.h"

#include "base/clock.h"
#include "base/file.h"
#include "base/map.h"
#include "base/path.h"
#include "history/sources.h"
#include "host/host.h"

#include <string.h>

enum { CONTENT, CWD, TIME, DETAILS, WRAPPER, SLOTS };

static const struct json_want message_wants[] = {WANT("content", CONTENT), {0}};
/* A `progress` line wraps a subagent's whole line. */
static const struct json_want inner_line_wants[] = {
    WANT_WITH("message", WRAPPER, message_wants), WANT("toolUseResult", DETAILS), {0}};
static const struct json_want data_wants[] = {WANT_WITH("message", WRAPPER, inner_line_wants), {0}};
static const struct json_want line_wants[] = {
    WANT_WITH("message", WRAPPER, message_wants),
    WANT_WITH("data", WRAPPER, data_wants),
    WANT("cwd", CWD),
    WANT("timestamp", TIME),
    WANT("toolUseResult", DETAILS),
    {0},
};

bool past_change(struct arena *arena, const struct past_call *call, const char *folder,
                 struct change *change) {
    struct json original = json_get(call->details, "originalFile");
    struct tool_call made = {
        .name = json_string(arena, call->tool),
        .input = call->input,
        .folder = or_else(json_string(arena, call->folder), folder),
        .is_past = true,
        .original = original.span.len ? original : json_get(call->details, "originalFileContents"),
        .overwrote = json_is(json_get(call->details, "type"), "update"),
    };
    struct changes changes = tool_changes(arena, claude_host.tools, &made);
    if (changes.count)
        *change = changes.each[0];
    return changes.count;
}

/** `found` is left empty for a damaged line. */
static void pick(struct str line, struct json found[SLOTS]) {
    struct json root;
    struct error damage;
    memset(found, 0, SLOTS * sizeof(*found));
    if (json_parse_picking(str_without_bom(line), line_wants, found, &root, &damage) < 0)
        memset(found, 0, SLOTS * sizeof(*found));
}

struct pairing {
    struct arena arena;
    struct map awaited; /* calls, by the hash of their id */
    call_taker *take;
    void *context;
};

static void read_block(struct pairing *pairing, const struct json *found, struct json block) {
    enum { TYPE, ID, NAME, INPUT, RESULT_OF, OUTPUT, IS_ERROR, FIELDS };
    static const char *const keys[FIELDS] = {"type",        "id",      "name",    "input",
                                             "tool_use_id", "content", "is_error"};
    struct json fields[FIELDS] = {0};
    json_get_all(block, keys, fields, FIELDS);
    if (json_is(fields[TYPE], "tool_use")) {
        struct past_call *call = ARENA_NEW(&pairing->arena, struct past_call, 1);
        *call = (struct past_call){fields[ID], fields[NAME], fields[INPUT], found[CWD], .time = found[TIME]};
        map_put(&pairing->awaited, str_hash(call->id.span), call);
    } else if (json_is(fields[TYPE], "tool_result")) {
        struct past_call *call = map_get(&pairing->awaited, str_hash(fields[RESULT_OF].span));
        if (!call)
            return;
        call->output = fields[OUTPUT];
        call->details = found[DETAILS];
        call->failed = json_bool(fields[IS_ERROR], false);
        pairing->take(pairing->context, call);
    }
}

void calls_read(struct str lines, call_taker *take, void *context) {
    struct pairing pairing = {.take = take, .context = context};
    while (lines.len) {
        struct str line = str_cut(&lines, '\n');
        if (!str_contains(line, "\"tool_use"))
            continue;
        struct json found[SLOTS];
        pick(line, found);
        for (struct json_cursor blocks = json_walk(found[CONTENT]); json_next(&blocks);)
            read_block(&pairing, found, blocks.value);
    }
    map_free(&pairing.awaited);
    arena_free(&pairing.arena);
}

/** Looks no further than the first line that names a folder, so that other projects cost little. */
static bool began_under(struct arena *arena, struct str lines, const char *root) {
    struct json found[SLOTS] = {0};
    while (lines.len && !found[CWD].span.len)
        pick(str_cut(&lines, '\n'), found);
    const char *folder = json_string(arena, found[CWD]);
    return is_set(folder) && path_within(root, path_resolve(arena, "/", folder));
}

struct sifting {
    struct arena scratch;
    struct map seen; /* a resumed or forked conversation repeats calls */
    int64_t since;
    call_taker *take;
    void *context;
};

static void take_if_new(void *context, const struct past_call *call) {
    struct sifting *sifting = context;
    uint64_t key = str_hash(call->id.span);
    arena_reset(&sifting->scratch);
    if (map_get(&sifting->seen, key) ||
        clock_parse(json_text(&sifting->scratch, call->time)) < sifting->since)
        return;
    map_put(&sifting->seen, key, sifting);
    sifting->take(sifting->context, call);
}

void calls_in_project(struct arena *arena, const char *home, const char *root, int64_t since,
                      call_taker *take, void *context) {
    struct history_search search = {arena, .format = &claude_history};
    struct sifting sifting = {.since = since, .take = take, .context = context};
    claude_history.find(&search, arena, home);
    sources_sort(&search);
    for (size_t i = 0; i < BUF_COUNT(&search.sources, struct source); i++) {
        const struct source *source = &BUF_ITEMS(&search.sources, struct source)[i];
        struct str lines = {0};
        struct error gone;
        if (source->modified_ns / 1000000 < since || file_map(source->path, &lines, &gone) < 0)
            continue;
        if (began_under(arena, lines, root))
            calls_read(lines, take_if_new, &sifting);
        file_unmap(lines);
    }
    buf_free(&search.sources);
    map_free(&sifting.seen);
    arena_free(&sifting.scratch);
}
