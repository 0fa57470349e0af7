#include "history/format.h"

#include "base/clock.h"
#include "history/text.h"
#include "host/host.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* A `progress` line wraps a subagent's whole line, and a side call's usage lies in an attachment. No
 * line has two of these, so they share their slots. */
// clang-format off
enum {
    TYPE = USAGE_SLOTS, SUBTYPE, UUID, PARENT, TIME, SESSION, AGENT, SIDECHAIN, CWD, EFFORT, REQUEST, COST,
    IS_META, IS_SUMMARY, IS_ERROR, ERROR, ASKED_MODEL, MESSAGE, MESSAGE_ID, MODEL, USAGE, CONTENT, RESULT_OF,
    DATA, INNER_LINE, INNER_TYPE, INNER_TIME, INNER_AGENT, ATTACHMENT, SENT, CAME, MODE, RESULT_FAILED, SLOTS
};
// clang-format on
_Static_assert((int)SLOTS <= MOST_SLOTS, "too many slots");

static const struct json_want block[] = {
    WANT("tool_use_id", RESULT_OF), WANT("is_error", RESULT_FAILED), {0}};
static const struct json_want message[] = {
    WANT("id", MESSAGE_ID),
    WANT("model", MODEL),
    WANT_WITH("usage", USAGE, usage_wants),
    WANT_WITH("content", CONTENT, block),
    {0},
};
static const struct json_want inner_line[] = {
    WANT("type", INNER_TYPE),
    WANT("timestamp", INNER_TIME),
    WANT("requestId", REQUEST),
    WANT_WITH("message", MESSAGE, message),
    {0},
};
static const struct json_want data[] = {
    WANT_WITH("message", INNER_LINE, inner_line), WANT("agentId", INNER_AGENT), {0}};
static const struct json_want side_call[] = {
    WANT("model", MODEL),
    WANT("requestId", REQUEST),
    WANT_WITH("usage", USAGE, usage_wants),
    {0},
};
static const struct json_want attachment[] = {
    WANT_WITH("sent", SENT, side_call), WANT_WITH("came", CAME, side_call), {0}};
static const struct json_want line[] = {
    WANT("type", TYPE),
    WANT("uuid", UUID),
    WANT("parentUuid", PARENT),
    WANT("timestamp", TIME),
    WANT("sessionId", SESSION),
    WANT("isSidechain", SIDECHAIN),
    WANT("cwd", CWD),
    WANT_WITH("message", MESSAGE, message),
    WANT("requestId", REQUEST),
    WANT("agentId", AGENT),
    WANT_WITH("data", DATA, data),
    WANT_WITH("attachment", ATTACHMENT, attachment),
    WANT("effort", EFFORT),
    WANT("subtype", SUBTYPE),
    WANT("costUSD", COST),
    WANT("permissionMode", MODE),
    WANT("isMeta", IS_META),
    WANT("isCompactSummary", IS_SUMMARY),
    WANT("isApiErrorMessage", IS_ERROR),
    WANT("error", ERROR),
    WANT("requestedModel", ASKED_MODEL),
    {0},
};

static const char side_call_suffix[] = ".jsonl.record";

static struct str text_of(struct arena *arena, const struct record *record) {
    struct str text = content_text(arena, record->content);
    if (record->kind != RECORD_PROMPT)
        return text;
    if (record->command.len)
        return command_line(arena, record);
    return claude_host.read_prompt(arena, text).words;
}

static void read_prompt(struct arena *arena, const struct json *found, struct record *record) {
    if (found[RESULT_OF].span.len)
        record->outcome = json_bool(found[RESULT_FAILED], false) ? TOOLS_FAILED : TOOLS_WORKED;
    if (found[RESULT_OF].span.len || json_bool(found[IS_META], false) || json_bool(found[IS_SUMMARY], false))
        return;
    if (json_bool(found[SIDECHAIN], false) || found[INNER_LINE].span.len) {
        record->kind = RECORD_WAKING;
        return;
    }
    struct str text = content_text(arena, found[CONTENT]);
    if (str_starts_with(text, "<command-")) {
        record->command = inside_tag(text, STR("<command-name>"), STR("</command-name>"));
        record->detail = inside_tag(text, STR("<command-args>"), STR("</command-args>"));
    }
    if (record->command.len && record->command.ptr[0] != '/')
        record->command = str_from(arena_printf(arena, "/%.*s", STR_ARG(record->command)));
    if (str_starts_with(text, "[Request interrupted"))
        return;
    record->kind =
        text.len && !claude_host.read_prompt(arena, text).words.len ? RECORD_WAKING : RECORD_PROMPT;
    record->plan_mode = json_is(found[MODE], "plan");
}

static void read_response(struct arena *arena, const struct json *found, struct record *record) {
    if (json_bool(found[IS_ERROR], false)) {
        record->kind = RECORD_REFUSAL;
        record->model = json_text(arena, found[ASKED_MODEL]);
        record->detail = json_text(arena, found[ERROR]);
    } else if (!usage_is_sound(found)) {
        record->kind = RECORD_DAMAGED;
    } else if (!json_is(found[MODEL], "<synthetic>")) {
        record->kind = RECORD_RESPONSE;
        record->model = json_text(arena, found[MODEL]);
        record->usage = usage_from_picked(found);
        record->host_usd = json_number(found[COST], 0);
    }
}

/* A side call names its model in one line and its usage in a later one, and calls can overlap. Each line
 * names the one before it in its call. */
struct side_calls {
    size_t next;
    struct {
        uint64_t last_line;
        char model[120];
    } open[8];
};
_Static_assert(sizeof(struct side_calls) <= sizeof(struct file_memory), "it must fit");

static void read_side_call(struct file_reading *file, const struct json *found, struct record *record) {
    struct side_calls calls;
    memcpy(&calls, file->memory.bytes, sizeof(calls));
    uint64_t parent = str_mix(0, json_text(&file->arena, found[PARENT]));
    size_t at = 0;
    while (at < COUNT(calls.open) && calls.open[at].last_line != parent)
        at++;
    if (found[SENT].span.len) {
        at = calls.next++ % COUNT(calls.open);
        snprintf(calls.open[at].model, sizeof(calls.open[at].model), "%s",
                 json_string(&file->arena, found[MODEL]));
    } else if (at == COUNT(calls.open)) {
        at = (calls.next - 1) % COUNT(calls.open);
    }
    calls.open[at].last_line = str_mix(0, json_text(&file->arena, found[UUID]));
    memcpy(file->memory.bytes, &calls, sizeof(calls));
    if (found[CAME].span.len) {
        read_response(&file->arena, found, record);
        record->model = str_from(or_else(arena_copy(&file->arena, record->model),
                                         arena_copy(&file->arena, str_from(calls.open[at].model))));
    }
}

/* The folder under projects/, which is what ccusage calls the project. */
static struct str project_of(struct str path) {
    struct str project = STR("");
    for (size_t at; (at = str_find(path, STR("/projects/"))) < path.len;) {
        path = str_skip(path, at + strlen("/projects"));
        struct str rest = str_skip(path, 1);
        struct str name = str_cut(&rest, '/');
        project = rest.len ? name : project;
    }
    return project;
}

static struct str file_stem(const char *path) {
    struct str name = str_from(strrchr(path, '/') ? strrchr(path, '/') + 1 : path);
    return str_cut(&name, '.');
}

static void name_thread(struct file_reading *file, const struct json *found, bool side_call_file,
                        struct thread_name *thread) {
    struct arena *arena = &file->arena;
    thread->session = json_text(arena, found[SESSION]);
    if (!thread->session.len)
        thread->session = file_stem(file->path);
    thread->folder = json_text(arena, found[CWD]);
    if (!file->project.ptr)
        file->project = project_of(str_from(file->path));
    thread->project = file->project;
    bool in_agent = json_bool(found[SIDECHAIN], false) || found[INNER_LINE].span.len;
    thread->agent = json_text(arena, found[found[INNER_AGENT].span.len ? INNER_AGENT : AGENT]);
    /* Early versions kept all subagents' lines in the conversation's file, unnamed. */
    thread->mixed = side_call_file || (in_agent && !thread->agent.len);
    if (thread->mixed && !thread->agent.len)
        thread->agent = STR("sidechain");
}

static uint64_t key_of(struct arena *arena, const struct json *found, const struct record *record) {
    struct str id = json_text(arena, found[MESSAGE_ID]);
    struct str request = json_text(arena, found[REQUEST]);
    if (record->kind == RECORD_RESPONSE && (id.len || request.len))
        return str_mix(str_mix(0, id), request);
    struct str uuid = json_text(arena, found[UUID]);
    return uuid.len ? str_mix(record->kind, uuid)
                    : str_mix(str_mix((uint64_t)record->at, record->thread.session), record->model) +
                          (uint64_t)(usage_prompt_tokens(&record->usage) + record->usage.output);
}

/* The API runs an advisor's requests inside a response, and leaves them out of that response's counts. */
static void add_advice(struct arena *arena, struct json usage, struct record *response) {
    if (!str_contains(usage.span, "advisor_message"))
        return;
    struct record *last = response;
    for (struct json_cursor each = json_walk(json_get(usage, "iterations")); json_next(&each);) {
        struct json found[USAGE_SLOTS] = {0};
        struct json iteration;
        struct error checked_already;
        json_parse_picking(each.value.span, usage_wants, found, &iteration, &checked_already);
        if (!json_is(json_get(iteration, "type"), "advisor_message"))
            continue;
        if (!usage_is_sound(found))
            response->kind = RECORD_DAMAGED;
        struct record *advice = ARENA_NEW(arena, struct record, 1);
        *advice = (struct record){RECORD_RESPONSE,
                                  str_mix(last->key, STR("advisor")),
                                  response->at,
                                  .thread = side_calls_of(response->thread),
                                  .model = json_text(arena, json_get(iteration, "model")),
                                  .usage = usage_from_picked(found)};
        last->next = advice;
        last = advice;
    }
}

static void read_line(struct file_reading *file, const struct json *found, struct record *record) {
    struct arena *arena = &file->arena;
    bool side_call_file = str_ends_with(str_from(file->path), side_call_suffix);
    bool nested = found[INNER_LINE].span.len;
    struct json type = found[nested ? INNER_TYPE : TYPE];
    if (side_call_file)
        read_side_call(file, found, record);
    else if (json_is(type, "assistant") || (!type.span.len && found[USAGE].span.len))
        read_response(arena, found, record);
    else if (json_is(type, "user"))
        read_prompt(arena, found, record);
    else if (json_is(found[SUBTYPE], "compact_boundary"))
        record->kind = RECORD_COMPACTION;
    if (record->kind == RECORD_OTHER)
        return;
    record->at = clock_parse(json_text(arena, found[found[INNER_TIME].span.len ? INNER_TIME : TIME]));
    record->effort = json_text(arena, found[EFFORT]);
    record->content = found[CONTENT];
    record->id = json_text(arena, found[UUID]);
    name_thread(file, found, side_call_file, &record->thread);
    record->key = key_of(arena, found, record);
    if (record->kind == RECORD_RESPONSE)
        add_advice(arena, found[USAGE], record);
}

static bool is_transcript(struct str path) {
    return str_ends_with(path, ".jsonl") || str_ends_with(path, side_call_suffix);
}

static bool lines_stand_alone(struct str path) {
    return !str_ends_with(path, side_call_suffix);
}

enum { DEPTH = 6 }; /* a workflow's agents lie in PROJECT/SESSION/subagents/workflows/RUN/ */

static void find(struct history_search *search, struct arena *arena, const char *home) {
    /* ccusage takes a list in this variable, and so do we. Some versions used the XDG folder. */
    const char *xdg = or_else(getenv("XDG_CONFIG_HOME"), arena_printf(arena, "%s/.config", home));
    const char *named = getenv("CLAUDE_CONFIG_DIR");
    const char *usual[] = {arena_printf(arena, "%s/.claude", home), arena_printf(arena, "%s/claude", xdg)};
    for (size_t i = 0; i < COUNT(usual) && !is_set(named); i++)
        history_search_folder(search, arena_printf(arena, "%s/projects", usual[i]), DEPTH, is_transcript);
    if (is_set(named) && strchr(named, ','))
        history_search_folder(search, arena_printf(arena, "%s/projects", named), DEPTH, is_transcript);
    for (struct str rest = str_from(named); rest.len;) {
        struct str folder = str_trim(str_cut(&rest, ','));
        history_search_folder(search, arena_printf(arena, "%.*s/projects", STR_ARG(folder)), DEPTH,
                              is_transcript);
    }
}

static void find_conversation(struct history_search *search, struct arena *arena, const char *transcript) {
    struct str stem = str_from(transcript);
    if (str_ends_with(stem, ".jsonl"))
        stem.len -= strlen(".jsonl");
    history_search_file(search, transcript);
    history_search_folder(search, arena_printf(arena, "%.*s/subagents", STR_ARG(stem)), DEPTH, is_transcript);
}

const struct history_format claude_history = {
    .host = "claude",
    .version = 1,
    .find = find,
    .wants = line,
    .read_line = read_line,
    .lines_stand_alone = lines_stand_alone,
    .text = text_of,
    .find_conversation = find_conversation,
};
