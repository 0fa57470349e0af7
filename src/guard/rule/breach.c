#include "guard/rules.h"

#include "base/file.h"
#include "base/path.h"
#include "guard/glob.h"
#include "guard/rule/cue.h"
#include "guard/rule/invocation.h"
#include "guard/rule/size.h"

#include <ctype.h>
#include <string.h>
#include <unistd.h>

static const char test_files[] =
    "{test,tests,__tests__,__mocks__,spec,e2e,testdata,fixtures,testing,testutil,test-utils,*.tests}/\n"
    "*{.,_,-}{test,tests,spec}.*\ntest_*\n{conftest.py,tests.rs,tests.py}\n*{test,tests}.{java,kt,cs,swift,"
    "php}";

struct examination {
    struct arena *arena;
    struct shell_script script;
    struct edit *edits;
    size_t edit_count;
};

/* A command's write makes the file if it is not there. */
static const struct change *as_it_would_be(struct arena *arena, const struct change *file, bool amends) {
    if (file->kind != CHANGE_EDIT || amends || access(file->path, F_OK) == 0)
        return file;
    struct change *made = ARENA_NEW(arena, struct change, 1);
    *made = *file;
    made->kind = CHANGE_CREATE;
    return made;
}

/* A command may spell the project's path through a link, as with /tmp on macOS. */
static const char *real_folder(struct arena *arena, const char *start, const char *folder) {
    return path_within(start, folder) ? folder : path_resolve(arena, NULL, folder);
}

static struct shell_script read_script(struct arena *arena, const struct change *change) {
    struct shell_script script = shell_read(arena, change->after, change->path);
    for (size_t i = 0; i < script.command_count; i++)
        script.commands[i].folder = real_folder(arena, change->path, script.commands[i].folder);
    for (struct change *file = script.files; file < script.files + script.file_count; file++) {
        const char *folder = real_folder(arena, change->path, file_folder(arena, file->path));
        file->path = path_join(arena, folder, strrchr(file->path, '/') + 1);
    }
    return script;
}

const struct shell_script *examination_script(const struct examination *examination) {
    return &examination->script;
}

size_t examination_steps(const struct examination *e) {
    size_t steps = e->script.command_count + e->script.file_count;
    for (size_t i = 0; i < e->edit_count; i++)
        steps += e->edits[i].before.script.command_count + e->edits[i].after.script.command_count;
    return steps;
}

struct examination *examine(struct arena *arena, const struct change *change) {
    struct examination *e = ARENA_NEW(arena, struct examination, 1);
    bool is_command = change->kind == CHANGE_COMMAND;
    bool amends = is_command && (str_contains(change->after, ">>") || str_contains(change->after, " -i"));
    e->arena = arena;
    if (is_command)
        e->script = read_script(arena, change);
    e->edit_count = is_command ? e->script.file_count : 1;
    e->edits = ARENA_NEW(arena, struct edit, e->edit_count);
    for (size_t i = 0; i < e->edit_count; i++)
        e->edits[i] =
            edit_of(arena, is_command ? as_it_would_be(arena, &e->script.files[i], amends) : change);
    return e;
}

static bool is_among_globs(struct arena *arena, const char *globs, struct str path) {
    char *lower = arena_copy(arena, path);
    for (char *c = lower; *c; c++)
        *c = (char)tolower((unsigned char)*c);
    return globs_match(str_from(globs), str_from(lower));
}

static bool is_in_scope(struct arena *arena, const struct scope *scope, struct str path, bool in_test_code) {
    if ((is_set(scope->within) && !is_among_globs(arena, scope->within, path)) ||
        (is_set(scope->except) && is_among_globs(arena, scope->except, path)))
        return false;
    if (!scope->only_tests && !scope->not_tests)
        return true;
    return in_test_code || is_among_globs(arena, test_files, path) ? !scope->not_tests : !scope->only_tests;
}

/* Rust keeps its tests at the end of the file that they test. */
static bool is_in_rust_tests(const struct edit *edit, int64_t line) {
    struct str rest = edit->after.text;
    for (; edit->language->bit == IN_RUST && line > 0 && rest.len; line--)
        if (is_among(str_trim(str_cut(&rest, '\n')), "#[cfg(test)]|#[test]|#[tokio::test*"))
            return true;
    return false;
}

static bool changes_path(struct edit *edit, const struct ban *ban, struct str path, struct breach *breach) {
    static const struct {
        uint32_t action;
        const char *verb;
    } actions[] = {[CHANGE_EDIT] = {ACTION_EDIT, "changes"},
                   [CHANGE_CREATE] = {ACTION_CREATE, "creates"},
                   [CHANGE_DELETE] = {ACTION_DELETE, "deletes"}};
    enum change_kind kind = edit->change->kind;
    /* Clearing away what a build made is not editing it. */
    if (kind == CHANGE_DELETE && ban->actions & ACTION_EDIT &&
        is_among(str_cut_last(&(struct str){path.ptr, path.len}, '/'),
                 "node_modules|dist|build|target|out|.next|coverage|.venv"))
        return false;
    if (!(ban->actions & actions[kind].action) || !is_among_globs(edit->arena, ban->pattern, path) ||
        (is_set(ban->cues) && !cues_appear(ban->cues, path)))
        return false;
    breach->what = arena_printf(edit->arena, "%s `%.*s`", actions[kind].verb, STR_ARG(path));
    return true;
}

static size_t count_runs(const struct shell_script *script, const struct ban *ban) {
    size_t count = 0;
    for (size_t i = 0; i < script->command_count; i++)
        count += invocation_is_banned(script, i, ban);
    return count;
}

/* Rules that their front matter gives to shell scripts are all about the commands in them. */
static bool scripts_command(struct edit *edit, const struct ban *ban, const struct reach *reach,
                            struct breach *breach) {
    if (!(ban->zones || is_set(reach->globs)) || is_set(ban->cues) ||
        count_runs(&edit->after.script, ban) <= count_runs(&edit->before.script, ban))
        return false;
    breach->what = arena_printf(edit->arena, "adds `%s`", ban->name);
    return true;
}

/* In a file of rules for handlers, "handlers" are all the files that it reaches. */
static bool is_all_reached(struct arena *arena, const char *guess, const struct reach *reach) {
    struct str root = str_from(reach->root);
    return is_set(reach->globs) || is_among_globs(arena, guess, str_cut_last(&root, '/'));
}

static bool changes_text(struct edit *edit, const struct ban *ban, struct breach *breach) {
    uint32_t languages = ban->scope.languages;
    bool is_manifest = ban->kind == BAN_IMPORT && edit->language->bit & (IN_DATA | IN_YAML | IN_PROSE);
    if (languages && !(languages & edit->language->bit) && !is_manifest)
        return false;
    if (ban->kind == BAN_CODE || ban->kind == BAN_IMPORT ? !edit_adds(edit, ban, &breach->line)
                                                         : !edit_exceeds(edit, ban, &breach->line))
        return false;
    bool is_phrase =
        ban->limit || is_among(str_cut(&(struct str){ban->name, strlen(ban->name)}, ' '), "a|an|the");
    breach->what = arena_printf(edit->arena, is_phrase ? "%s %s" : "%s `%s`",
                                ban->kind == BAN_IMPORT ? "brings in" : "adds", ban->name);
    return true;
}

static bool edit_breaks(struct edit *edit, const struct ban *ban, const struct reach *reach,
                        struct breach *breach) {
    const char *file = edit->change->path;
    struct str path = str_from(path_within(reach->root, file));
    if (!path.len || (ban->kind != BAN_PATH && same_text(file, reach->rule_file)))
        return false;
    if (ban->kind == BAN_PATH && !changes_path(edit, ban, path, breach))
        return false;
    if (ban->kind == BAN_COMMAND && !scripts_command(edit, ban, reach, breach))
        return false;
    if (ban->kind != BAN_PATH && ban->kind != BAN_COMMAND && !changes_text(edit, ban, breach))
        return false;
    struct scope scope = ban->scope;
    if (scope.is_guessed && is_all_reached(edit->arena, scope.within, reach))
        scope.within = NULL;
    if ((is_set(reach->globs) && !globs_match(str_from(reach->globs), path)) ||
        !is_in_scope(edit->arena, &scope, path, is_in_rust_tests(edit, breach->line)))
        return false;
    breach->path = file;
    breach->line = edit->change->partial ? 0 : breach->line;
    return true;
}

static bool names_path(struct arena *arena, const struct shell_command *command, const struct ban *ban,
                       struct str folder) {
    for (size_t i = invocation_files(command, ban->actions); i && i < command->word_count; i++) {
        struct str word = str_from(command->words[i]);
        struct str path = str_from(arena_printf(arena, "%.*s%s%s", STR_ARG(folder), folder.len ? "/" : "",
                                                word.ptr + (str_starts_with(word, "./") ? 2 : 0)));
        if (is_among_globs(arena, ban->pattern, path) &&
            !is_among(str_cut_last(&word, '.'), "example|sample|template") &&
            is_in_scope(arena, &ban->scope, path, false))
            return true;
    }
    return false;
}

static bool is_cued(const struct shell_command *command, const struct ban *ban) {
    for (size_t i = 0; i < command->word_count && is_set(ban->cues); i++)
        if (cues_appear(ban->cues, str_from(command->words[i])))
            return true;
    return !is_set(ban->cues);
}

static bool command_breaks(const struct examination *e, size_t index, const struct ban *ban,
                           const struct reach *reach) {
    const struct shell_command *command = &e->script.commands[index];
    const char *relative = path_within(reach->root, command->folder);
    if (!relative || !is_cued(command, ban))
        return false;
    struct str folder = str_from(relative);
    if (ban->kind == BAN_PATH)
        return names_path(e->arena, command, ban, folder);
    if (!(ban->kind == BAN_COMMAND && invocation_is_banned(&e->script, index, ban)) &&
        !(ban->kind == BAN_IMPORT && !is_set(reach->globs) &&
          invocation_installs(command, str_from(ban->pattern))))
        return false;
    /* A dependency that some files may use may be installed. */
    if (ban->kind == BAN_IMPORT && (is_set(ban->scope.except) || ban->scope.not_tests))
        return false;
    bool in_scope = is_in_scope(e->arena, &ban->scope,
                                str_from(arena_printf(e->arena, "%.*s/_", STR_ARG(folder))), false);
    for (size_t i = 1; i < command->word_count && (is_set(ban->scope.within) || is_set(ban->scope.except));
         i++) {
        struct str word = str_from(command->words[i]);
        if (is_set(ban->scope.except) && has_any_of(word, "/") &&
            is_among_globs(e->arena, ban->scope.except, word))
            return false;
        in_scope |= is_set(ban->scope.within) && is_among_globs(e->arena, ban->scope.within, word);
    }
    return in_scope;
}

static const char *words_of(struct arena *arena, const struct shell_command *command) {
    enum { SHOWN_WORDS = 6, SHOWN_CHARACTERS = 40 };
    struct buf text = {0};
    buf_add_text(&text, "runs `");
    for (size_t i = 0; i < command->word_count && i < SHOWN_WORDS; i++) {
        struct str word = str_head(str_from(command->words[i]), SHOWN_CHARACTERS);
        word = str_cut(&word, '\n');
        buf_printf(&text, "%s%.*s", i ? " " : "", STR_ARG(word));
    }
    buf_add_text(&text, command->word_count > SHOWN_WORDS ? " …`" : "`");
    return buf_finish(&text, arena);
}

bool rule_is_broken(struct examination *e, const struct rule *rule, const struct reach *reach,
                    struct breach *breach) {
    for (size_t b = 0; b < rule->ban_count; b++) {
        const struct ban *ban = &rule->bans[b];
        struct breach blank = {.instead = is_set(ban->instead) ? ban->instead : NULL, .rule_line = ban->line};
        for (size_t i = 0; i < e->edit_count; i++) {
            *breach = blank;
            if (edit_breaks(&e->edits[i], ban, reach, breach))
                return true;
        }
        for (size_t i = 0; i < e->script.command_count; i++)
            if (command_breaks(e, i, ban, reach)) {
                *breach = blank;
                breach->what = words_of(e->arena, &e->script.commands[i]);
                return true;
            }
    }
    return false;
}
