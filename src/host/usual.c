#include "host/usual.h"

#include "base/json_write.h"
#include "base/process.h"
#include "guard/rulebook.h"
#include "host/checkup.h"

#include <inttypes.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

struct prompt usual_read_prompt(struct arena *arena, struct str text) {
    (void)arena;
    text = str_trim(text);
    return (struct prompt){.words = str_starts_with(text, "!") ? (struct str){0} : text};
}

struct launch usual_launch(struct arena *arena, const struct event *event) {
    (void)event;
    return getenv(START_VARIABLE)
               ? usual_launch_marked(start_mark_read(arena, process_arguments(arena, getppid())))
               : (struct launch){0};
}

struct launch usual_launch_marked(struct start_mark mark) {
    return (struct launch){.is_nested = getenv(START_VARIABLE) && !mark.is_ours,
                           .started = mark.chose_model ? STARTED_ON_CHOSEN_MODEL : NOT_STARTED};
}

static struct deed of_todos(struct json todos) {
    struct deed deed = {.kind = DEED_TODOS};
    for (struct json_cursor todo = json_walk(todos); json_next(&todo);)
        deed.amount += !json_is(json_get(todo.value, "status"), "completed");
    return deed;
}

struct deed usual_read_deed(struct arena *arena, const struct tool_form *forms,
                            const struct tool_call *call) {
    const struct tool_form *form = tool_form_of(forms, str_from(call->name), call->input);
    const char *file = json_string(arena, tool_member(call->input, form->subject));
    struct json text = tool_member(call->input, form->text);
    if (form->kind == TOOL_COMMAND)
        return deed_of_command(arena, json_text(arena, text), json_text(arena, call->output));
    if (form->kind == TOOL_TODOS)
        return of_todos(text);
    if ((form->kind == TOOL_WRITE || form->kind == TOOL_EDIT) && is_set(file))
        return (struct deed){form->kind == TOOL_WRITE ? DEED_WRITE : DEED_EDIT, .subject = file};
    if (form->kind == TOOL_READ || form->kind == TOOL_SEARCH)
        return (struct deed){DEED_LOOK, .amount = usage_tokens_in(call->output.span.len)};
    return (struct deed){0};
}

struct skills usual_read_listing(struct arena *arena, struct str listing) {
    struct json all;
    struct error none;
    struct buf found = {0};
    if (json_parse(listing, &all, &none) < 0)
        return (struct skills){0};
    for (struct json_cursor skill = json_walk(all); json_next(&skill);)
        BUF_PUSH(&found, struct roster_entry, json_text(arena, json_get(skill.value, "name")),
                 json_text(arena, json_get(skill.value, "description")));
    size_t count = BUF_COUNT(&found, struct roster_entry);
    return (struct skills){buf_finish_items(&found, arena), count};
}

const char *usual_write_listing(struct arena *arena, struct skills skills) {
    struct buf out = {0};
    json_open_array(&out, NULL);
    for (size_t i = 0; i < skills.count; i++) {
        json_open_object(&out, NULL);
        json_put_text(&out, "name", skills.each[i].name);
        json_put_text(&out, "description", skills.each[i].description);
        json_close_object(&out);
    }
    json_close_array(&out);
    return buf_finish(&out, arena);
}

const char *usual_originals_folder(struct arena *arena, const struct paths *paths,
                                   const struct event *event) {
    return arena_printf(arena, "%s/%s-%016" PRIx64, paths->set_aside, event->host->name,
                        str_hash(str_from(event->session)));
}

bool usual_can_defer(const struct tool_form *forms, const char *tool) {
    return !same_text(tool, USUAL_TOOL_FINDER) &&
           tool_form_of(forms, str_from(tool), (struct json){0})->kind == TOOL_OTHER;
}

bool usual_add_if_there(struct rulebook *book, const char *path, const char *root, bool counts_if_empty) {
    struct stat status;
    bool is_there =
        stat(path, &status) == 0 && S_ISREG(status.st_mode) && (counts_if_empty || status.st_size > 0);
    if (is_there)
        rulebook_add(book, path, root);
    return is_there;
}

struct str usual_version(struct checkup *checkup, const struct host *host) {
    enum { ANSWER_MS = 20000 };
    const char *program = process_find(checkup->arena, host->name);
    struct buf output = {0};
    struct error err;
    if (!program)
        checkup_add(checkup, host->title, HEALTH_NOTE, "%s is not on PATH, so its version was not checked",
                    host->name);
    else if (process_output((const char *[]){program, "--version", NULL}, ANSWER_MS, &output, &err) < 0)
        checkup_add(checkup, host->title, HEALTH_NOTE, "its version is unknown: %s", err.message);
    return str_trim(buf_finish_str(&output, checkup->arena));
}
