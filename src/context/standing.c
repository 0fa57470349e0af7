#include "context/standing.h"

#include "base/map.h"
#include "guard/patch.h"

/* The blocks are passed over from the newest, so these are the things that happened later. */
enum fact { OUTPUT_SEEN, CALL_MADE, FILE_SEEN_WHOLE, PLAN_MADE, TODOS_WRITTEN, TASK_CLOSED, TASK_MOVED };

static bool known(const struct map *later, enum fact fact, struct str subject) {
    return map_get(later, str_mix(fact + 1, subject));
}

/* Returns whether it was known already. */
static bool learn(struct map *later, enum fact fact, struct str subject) {
    bool was_known = known(later, fact, subject);
    map_put(later, str_mix(fact + 1, subject), later);
    return was_known;
}

static bool changes_file(const struct block *call) {
    return tool_changes_files(call->form);
}

/* Empty for a patch, which may have several. */
static struct str call_file(struct arena *arena, const struct block *call) {
    bool has_one = changes_file(call) || call->form->kind == TOOL_READ;
    return has_one ? json_text(arena, tool_member(call->input, call->form->subject)) : (struct str){0};
}

static struct str call_command(struct arena *arena, const struct block *call) {
    return call->form->kind == TOOL_COMMAND ? json_text(arena, tool_member(call->input, call->form->text))
                                            : (struct str){0};
}

/* Two calls with one aim are tries at the same thing. */
static struct str aim_of(struct arena *arena, const struct block *call) {
    if (changes_file(call) && call->form->kind != TOOL_PATCH)
        return call_file(arena, call);
    struct str command = call_command(arena, call);
    if (!command.len)
        return str_from(arena_printf(arena, "%.*s %.*s", STR_ARG(call->tool), STR_ARG(call->text)));
    static const char *const trimmings[] = {" 2>&1", " | tail", " | head"};
    for (size_t i = 0; i < COUNT(trimmings); i++)
        command.len = str_find(command, str_from(trimmings[i]));
    return command;
}

static bool answered_by_user(const struct block *call) {
    struct str result = call->partner->text;
    if (str_is(call->tool, "AskUserQuestion"))
        return true;
    bool gives_reason =
        str_contains(result, "the user said:") || str_contains(result, "reason for the rejection:");
    return call->partner->failed && gives_reason;
}

/* A command that is piped into another succeeds whatever became of it, so its output has to tell. */
static bool went_wrong(const struct block *call) {
    static const char *const signs[] = {"FAILED ", "--- FAIL", "Traceback (most recent", ": error",
                                        "error[E"};
    bool piped = call->form->kind == TOOL_COMMAND && str_contains(call->text, "2>&1");
    for (size_t i = 0; piped && i < COUNT(signs); i++) {
        if (str_contains(call->partner->text, signs[i]))
            return true;
    }
    return call->partner->failed;
}

static bool has_open_todo(struct json todos) {
    for (struct json_cursor each = json_walk(todos); json_next(&each);) {
        if (!json_is(json_get(each.value, "status"), "completed"))
            return true;
    }
    return false;
}

static enum standing standing_of_task(struct arena *arena, struct map *later, const struct block *call) {
    if (str_is(call->tool, "TaskCreate")) {
        struct str rest = call->partner->text; /* "Task #7 created ..." */
        str_cut(&rest, '#');
        return known(later, TASK_CLOSED, str_cut(&rest, ' ')) ? STANDING_STALE : STANDING_ESSENTIAL;
    }
    struct json id = json_get(call->input, "taskId");
    struct str task = json_type(id) == JSON_STRING ? json_text(arena, id) : id.span;
    struct json status = json_get(call->input, "status");
    bool moved_later = status.span.len && learn(later, TASK_MOVED, task);
    if (!moved_later && (json_is(status, "completed") || json_is(status, "deleted")))
        learn(later, TASK_CLOSED, task);
    return moved_later || known(later, TASK_CLOSED, task) ? STANDING_STALE : STANDING_ESSENTIAL;
}

static bool states_plan(struct arena *arena, const struct block *call) {
    if (str_is(call->tool, "ExitPlanMode"))
        return true;
    return call->form->kind == TOOL_WRITE && str_contains(call_file(arena, call), "/.claude/plans/");
}

static enum standing standing_of_success(struct arena *arena, struct map *later, const struct block *call,
                                         bool made_again) {
    enum { SHORT_OUTPUT_BYTES = 200 };
    if (states_plan(arena, call))
        return learn(later, PLAN_MADE, STR("")) ? STANDING_ORDINARY : STANDING_ESSENTIAL;
    if (call->form->kind == TOOL_TODOS)
        return !learn(later, TODOS_WRITTEN, STR("")) &&
                       has_open_todo(tool_member(call->input, call->form->text))
                   ? STANDING_ESSENTIAL
                   : STANDING_STALE;
    if (str_is(call->tool, "TaskCreate") || str_is(call->tool, "TaskUpdate"))
        return standing_of_task(arena, later, call);
    struct str file = call_file(arena, call);
    struct str output = call->partner->text;
    bool superseded = file.len && known(later, FILE_SEEN_WHOLE, file);
    bool reads_whole = call->form->kind == TOOL_READ && !json_get(call->input, "offset").span.len &&
                       !json_get(call->input, "limit").span.len;
    if (reads_whole || call->form->kind == TOOL_WRITE)
        learn(later, FILE_SEEN_WHOLE, file);
    bool repeated = output.len > SHORT_OUTPUT_BYTES && learn(later, OUTPUT_SEEN, output);
    return superseded || ((repeated || made_again) && !changes_file(call)) ? STANDING_STALE
                                                                           : STANDING_ORDINARY;
}

static enum standing standing_of_call(struct arena *arena, struct map *later, const struct block *call) {
    /* The host answers a second read of a file with a reference to the first. */
    if (call->form->kind == TOOL_READ && str_contains(str_head(call->partner->text, 80), "unchanged since"))
        return STANDING_STALE;
    bool made_again = learn(later, CALL_MADE, aim_of(arena, call));
    enum standing standing = made_again ? STANDING_STALE : STANDING_UNRESOLVED;
    if (!went_wrong(call))
        standing = standing_of_success(arena, later, call, made_again);
    if (standing == STANDING_ESSENTIAL || answered_by_user(call))
        return STANDING_ESSENTIAL;
    return relayed_from_user(call->partner->text).len ? STANDING_RELAYING : standing;
}

void standing_assign(struct arena *arena, struct dialogue *dialogue) {
    struct map later = {0};
    for (size_t i = dialogue->block_count; i-- > 0;) {
        struct block *block = &dialogue->blocks[i];
        bool repeated = block->kind == BLOCK_NOTICE && learn(&later, OUTPUT_SEEN, block->text);
        if (repeated || block_is_unsound(block) || block->kind == BLOCK_THINKING ||
            block->kind == BLOCK_DIGEST)
            block->standing = STANDING_STALE;
        else if (block->kind == BLOCK_TYPED)
            block->standing = STANDING_ESSENTIAL;
        else if (block->kind == BLOCK_CALL)
            block->standing = block->partner->standing = standing_of_call(arena, &later, block);
    }
    map_free(&later);
}

static void add_file(struct buf *list, struct map *listed, struct str file) {
    if (!file.len || learn(listed, FILE_SEEN_WHOLE, file))
        return;
    buf_add_text(list, list->len ? "\n" : "");
    buf_add(list, file);
}

static void add_patched_files(struct arena *arena, struct buf *list, struct map *listed,
                              const struct block *call) {
    struct patch patch = patch_read(arena, json_text(arena, tool_member(call->input, call->form->text)));
    for (size_t i = 0; i < patch.count; i++)
        add_file(list, listed, str_from(or_else(patch.files[i].moved_to, patch.files[i].path)));
}

struct str changed_files(struct arena *arena, const struct dialogue *dialogue) {
    struct buf list = {0};
    struct map listed = {0};
    for (size_t i = 0; i < dialogue->block_count; i++) {
        const struct block *block = &dialogue->blocks[i];
        struct digest earlier;
        if (block->kind == BLOCK_DIGEST && digest_read(block->text, &earlier)) {
            while (earlier.changed_files.len)
                add_file(&list, &listed, str_cut(&earlier.changed_files, '\n'));
        } else if (changes_file(block) && block->partner && !block->partner->failed) {
            add_file(&list, &listed, call_file(arena, block));
            if (block->form->kind == TOOL_PATCH)
                add_patched_files(arena, &list, &listed, block);
        }
    }
    map_free(&listed);
    return buf_finish_str(&list, arena);
}
