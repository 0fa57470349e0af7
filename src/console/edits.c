#include "console/edits.h"

#include "base/file.h"
#include "console/reply.h"
#include "console/settings.h"
#include "settings/schema.h"
#include "settings/settings.h"

#include <ctype.h>

static uint64_t mark_of(struct json body, const char *revision) {
    return str_mix(str_hash(json_get(body, "page").span), str_from(revision));
}

/* A closing page cannot wait to hear of the revision that its own last save left, so its turns decide. */
static bool is_up_to_date(const struct editor *editor, struct json body, const char *revision) {
    if (json_type(json_get(body, "page")) == JSON_STRING && mark_of(body, revision) == editor->last_mark)
        return json_integer(json_get(body, "turn"), 0) > editor->last_turn;
    return json_is(json_get(body, "revision"), revision);
}

/* Commits `edit`, once `change` has had it, if nobody else has changed the file since the page saw it. */
static int revise(struct editor *editor, struct arena *arena, struct json body,
                  void (*change)(struct settings_edit *edit, struct json body), struct error *err) {
    struct core *core = editor->core;
    struct settings_edit edit = settings_begin(arena, core->paths.config, err);
    int failure = HTTP_BADREQUEST;
    if (!edit.is_locked) {
        failure = HTTP_SERVUNAVAIL;
    } else if (!is_up_to_date(editor, body, console_revision(arena, &core->paths))) {
        failure = HTTP_STALE;
        edit.failed = fail(err, "the settings were changed elsewhere; reload them");
    } else {
        change(&edit, body);
    }
    if (settings_commit(&edit) < 0)
        return failure;
    editor->last_mark = mark_of(body, console_revision_of(arena, edit.file.text));
    editor->last_turn = json_integer(json_get(body, "turn"), 0);
    struct settings settings;
    core_follow_ledger(core);
    return settings_load(arena, core->paths.config, &settings, err) < 0 ||
                   core_follow_text_setting(core, settings.keep_prompt_text, err) < 0
               ? HTTP_INTERNAL
               : HTTP_OK;
}

static void apply_changes(struct settings_edit *edit, struct json body) {
    struct json changes = json_get(body, "changes");
    if (json_type(changes) != JSON_OBJECT)
        edit->failed = fail(edit->err, "changes must be an object of keys and values");
    bool skips_refused = json_bool(json_get(body, "skip_refused"), false);
    for (struct json_cursor change = json_walk(changes); json_next(&change);) {
        struct settings_edit tried = *edit;
        settings_put(&tried, json_string(edit->arena, change.key), change.value);
        if (!tried.failed || !skips_refused)
            *edit = tried;
    }
}

int edit_settings(struct editor *editor, struct arena *arena, struct json body, struct error *err) {
    return revise(editor, arena, body, apply_changes, err);
}

/* Removes each member of the group at `path`, but for those named. */
static void keep_only(struct settings_edit *edit, struct json_path path, const char *const *kept,
                      size_t count) {
    struct json_cursor member = json_walk(json_at(edit->file.root, path));
    path.count++;
    while (json_next(&member)) {
        path.keys[path.count - 1] = json_string(edit->arena, member.key);
        if (json_index(member.key, kept, count) < 0)
            settings_remove(edit, path);
    }
}

static void restore_defaults(struct settings_edit *edit, struct json body) {
    static const char *const kept[] = {"console", "prices", "off_in"};
    static const char *const kept_of_console[] = {"language"};
    (void)body;
    const char *path = edit->path;
    struct buf text = {0};
    edit->failed = file_exists(path) && file_read(path, SETTINGS_LIMIT, &text, edit->err) < 0;
    struct str before = buf_finish_str(&text, edit->arena);
    if (edit->failed) /* what cannot be backed up is not replaced */
        return;
    edit->failed = json_file_parse(edit->arena, path, before, &edit->file, edit->err) < 0;
    keep_only(edit, (struct json_path){0}, kept, COUNT(kept));
    keep_only(edit, JSON_PATH("console"), kept_of_console, COUNT(kept_of_console));
    if (edit->failed || schema_check(edit->arena, &edit->file, edit->err) < 0)
        edit->failed = json_file_parse(edit->arena, path, STR("{}\n"), &edit->file, edit->err) < 0;
    /* A second restore must not replace the backup with the defaults. */
    if (!edit->failed && !str_equal(before, edit->file.text))
        edit->failed = file_replace(arena_printf(edit->arena, "%s.bak", path), before, 0600, edit->err) < 0;
}

int edit_restore(struct editor *editor, struct arena *arena, struct json body, struct error *err) {
    return revise(editor, arena, body, restore_defaults, err);
}

/* It goes into a header as it is. */
static bool could_be_key(struct str key) {
    enum { LONGEST_KEY = 4096 };
    for (size_t i = 0; i < key.len; i++) {
        if (!isgraph((unsigned char)key.ptr[i]))
            return false;
    }
    return key.len <= LONGEST_KEY;
}

static int save_key(struct arena *arena, const struct paths *paths, struct json body, struct error *err) {
    const char *name = json_string(arena, json_get(body, "judge"));
    struct json given = json_get(body, "key");
    struct str key = str_trim(json_text(arena, given));
    struct settings settings;
    struct judge_settings judge;
    if (settings_load(arena, paths->config, &settings, err) < 0 ||
        settings_judge(arena, &settings, name, &judge, err) < 0)
        return -1;
    if (!judge.service)
        return fail(err, "the built-in judge needs no key");
    if (!judge.url)
        return fail(err, "give %s an address first, as a key is kept for one address", name);
    if (json_type(given) != JSON_STRING || !could_be_key(key))
        return fail(err, "a key is one word of letters, digits and punctuation");
    return service_save_key(arena, paths, judge.url, arena_copy(arena, key), err);
}

int edit_key(struct editor *editor, struct arena *arena, struct json body, struct error *err) {
    return save_key(arena, &editor->core->paths, body, err) < 0 ? HTTP_BADREQUEST : HTTP_OK;
}
