#include "guard/shell/effects.h"

#include "base/path.h"
#include "guard/shell/options.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

enum { PATH_LIMIT = 4096 };

const char *shell_path(struct arena *arena, const char *folder, const char *spelling) {
    struct str rest = str_from(spelling);
    struct str after_first = rest;
    struct str first = str_cut(&after_first, '/');
    const char *home = word_is_in(first, "~ $HOME ${HOME}") ? getenv("HOME") : NULL;
    if (is_set(home) || word_is_in(first, "$PWD ${PWD} $(pwd) `pwd`")) {
        folder = or_else(home, folder);
        rest = after_first;
    } else if (rest.len && strchr("/~$`", rest.ptr[0])) {
        folder = "/";
    }
    if (strlen(folder) + rest.len >= PATH_LIMIT)
        return NULL;
    return path_join(arena, folder, rest.len ? rest.ptr : ".");
}

static void note_change(const struct effects *effects, const char *spelling, struct change change) {
    struct str spelled = str_from(spelling);
    if (!spelled.len || str_is(spelled, "-") || str_starts_with(spelled, "{}") ||
        str_starts_with(spelled, ">(") || str_starts_with(spelled, "/dev/") ||
        BUF_COUNT(effects->files, struct change) >= SHELL_COUNT_LIMIT)
        return;
    change.path = shell_path(effects->arena, effects->folder, spelling);
    change.partial = true;
    if (change.path)
        buf_add(effects->files, (struct str){(const char *)&change, sizeof change});
}

void note_file(const struct effects *effects, enum change_kind kind, const char *spelling, struct str added) {
    note_change(effects, spelling, (struct change){.kind = kind, .after = added});
}

static void note_each(const struct effects *effects, struct words files, struct change change) {
    for (size_t i = 0; i < files.count; i++)
        note_change(effects, files.items[i], change);
}

static bool has_option(struct words arguments, char letter, const char *long_name) {
    for (size_t i = 0; i < arguments.count; i++)
        if (has_short_option(arguments.items[i], letter) ||
            str_starts_with(str_from(arguments.items[i]), long_name))
            return true;
    return false;
}

/** Adds `text` with \n and \t made real, and without the backslash before any of `escapable`. */
static void add_unescaped(struct buf *out, struct str text, const char *escapable) {
    for (size_t i = 0; i < text.len; i++) {
        char c = text.ptr[i];
        if (c == '\\' && i + 1 < text.len &&
            (strchr("nt", text.ptr[i + 1]) || strchr(escapable, text.ptr[i + 1]))) {
            c = text.ptr[++i];
            if (c == 'n' || c == 't')
                c = c == 'n' ? '\n' : '\t';
        }
        buf_add_char(out, c);
    }
}

static struct str cut_delimited(struct str *rest, char delimiter) {
    size_t end = 0;
    while (end < rest->len && rest->ptr[end] != delimiter)
        end += rest->ptr[end] == '\\' ? 2 : 1;
    struct str before = str_slice(*rest, 0, end);
    *rest = str_skip(*rest, end + 1);
    return before;
}

/** Gathers what a sed or perl script replaces, and what it puts in by s///, a, i or c. */
static void read_edit_script(struct str script, struct buf *before, struct buf *after) {
    static const char escapable[] = "\\/.()[]{}*+?$^|&\n";
    while (script.len) {
        char command = script.ptr[0];
        script = str_skip(script, 1);
        if (command == '/') {
            cut_delimited(&script, '/');
        } else if (command == 's' && script.len && ispunct((unsigned char)script.ptr[0])) {
            char delimiter = script.ptr[0];
            script = str_skip(script, 1);
            add_unescaped(before, cut_delimited(&script, delimiter), escapable);
            add_unescaped(after, cut_delimited(&script, delimiter), escapable);
            buf_add_char(before, '\n');
            buf_add_char(after, '\n');
            while (script.len && isalpha((unsigned char)script.ptr[0]))
                script = str_skip(script, 1);
        } else if (command == 'a' || command == 'i' || command == 'c') {
            script = str_skip(script, str_starts_with(script, "\\"));
            add_unescaped(after, script, escapable);
            buf_add_char(after, '\n');
            return;
        } else if (isalpha((unsigned char)command) && command != 'd' && command != 'p') {
            return;
        }
    }
}

static void note_edit_in_place(const struct effects *effects, struct words arguments) {
    static const char script_options[] = "-e --expression -pe -ne -pie -Ee";
    struct buf before = {0};
    struct buf after = {0};
    struct words files = operands_of(effects->arena, arguments, "-f -e --expression -pe -ne -pie -Ee");
    if (files.count && !files.items[0][0]) /* the BSD sed's -i '' */
        files = words_skip(files, 1);
    for (size_t i = 1; i < arguments.count; i++)
        if (word_is_in(str_from(arguments.items[i - 1]), script_options))
            read_edit_script(str_from(arguments.items[i]), &before, &after);
    if (files.count && !option_value(arguments, script_options) && !option_value(arguments, "-f")) {
        read_edit_script(str_from(files.items[0]), &before, &after);
        files = words_skip(files, 1);
    }
    note_each(effects, files,
              (struct change){.before = buf_finish_str(&before, effects->arena),
                              .after = buf_finish_str(&after, effects->arena)});
}

static void note_copy(const struct effects *effects, struct words arguments, bool moves) {
    struct words sources = operands_of(effects->arena, arguments, "-t --target-directory -m -o -g -S");
    const char *target = option_value(arguments, "-t --target-directory");
    bool into_folder = target || sources.count > 2;
    if (!target && sources.count < 2)
        return;
    if (!target)
        target = sources.items[--sources.count];
    if (strlen(target) >= PATH_LIMIT)
        return;
    into_folder |= str_ends_with(str_from(target), "/") || word_is_in(str_from(target), ". .. ~");
    for (size_t i = 0; i < sources.count && i < SHELL_COUNT_LIMIT; i++) {
        struct str source = str_from(sources.items[i]);
        source.len -= str_ends_with(source, "/");
        struct str name = str_cut_last(&source, '/');
        if (moves)
            note_file(effects, CHANGE_DELETE, sources.items[i], STR(""));
        struct buf path = {0};
        buf_printf(&path, "%s/%.*s", target, STR_ARG(into_folder ? name : STR("")));
        note_file(effects, CHANGE_EDIT, path.ptr, STR(""));
        buf_free(&path);
    }
}

/** Programs that do the same to each operand. */
static const struct {
    const char *programs;
    const char *valued;
    enum change_kind kind;
} plain_effects[] = {
    {"rm unlink rmdir trash rimraf", NULL, CHANGE_DELETE},
    {"touch", "-d -r -t", CHANGE_CREATE},
    {"truncate", "-s -r", CHANGE_EDIT},
};

static void note_git(const struct effects *effects, struct words arguments) {
    struct words command = skip_options(arguments, "-C -c");
    if (!command.count || !word_is_in(str_from(command.items[0]), "rm mv") ||
        has_option(command, 'n', "--cached"))
        return;
    const char *folder = option_value((struct words){arguments.items, arguments.count - command.count}, "-C");
    struct effects there = *effects;
    there.folder = or_else(shell_path(effects->arena, effects->folder, folder), effects->folder);
    note_effects(&there, command, STR(""));
}

void note_effects(const struct effects *effects, struct words words, struct str input) {
    struct str name = program_name(words.items[0]);
    struct words arguments = words_skip(words, 1);
    for (size_t i = 0; i < COUNT(plain_effects); i++)
        if (word_is_in(name, plain_effects[i].programs))
            note_each(effects, operands_of(effects->arena, arguments, plain_effects[i].valued),
                      (struct change){.kind = plain_effects[i].kind});
    if (word_is_in(name, "tee sponge"))
        note_each(effects, operands_of(effects->arena, arguments, NULL), (struct change){.after = input});
    else if (word_is_in(name, "cp mv ln install"))
        note_copy(effects, arguments, str_is(name, "mv"));
    else if (word_is_in(name, "sed gsed perl") && has_option(arguments, 'i', "--in-place"))
        note_edit_in_place(effects, arguments);
    else if (str_is(name, "git"))
        note_git(effects, arguments);
    else if (str_is(name, "dd"))
        note_file(effects, CHANGE_EDIT, option_value(arguments, "of"), input);
    else if (str_is(name, "curl"))
        note_file(effects, CHANGE_EDIT, option_value(arguments, "-o --output"), STR(""));
    else if (str_is(name, "wget"))
        note_file(effects, CHANGE_EDIT, option_value(arguments, "-O --output-document"), STR(""));
}

static void add_echoed(struct buf *out, struct words arguments) {
    struct words texts = skip_options(arguments, NULL);
    bool escapes = has_option((struct words){arguments.items, arguments.count - texts.count}, 'e', "-e");
    for (size_t i = 0; i < texts.count; i++) {
        if (escapes)
            add_unescaped(out, str_from(texts.items[i]), "\\");
        else
            buf_add_text(out, texts.items[i]);
        buf_add_char(out, i + 1 < texts.count ? ' ' : '\n');
    }
}

/** Values that outlast the format get a line each: repeating it could square the size. */
static void add_formatted(struct buf *out, struct words arguments) {
    struct str format = str_from(arguments.items[0]);
    size_t next = 1;
    while (format.len) {
        add_unescaped(out, str_cut(&format, '%'), "\\\"");
        if (str_starts_with(format, "%"))
            buf_add_char(out, '%');
        else if (format.len && next < arguments.count)
            buf_add_text(out, arguments.items[next++]);
        format = str_skip(format, 1);
    }
    while (next < arguments.count)
        buf_printf(out, "%s\n", arguments.items[next++]);
}

struct str known_output(struct arena *arena, struct words words, struct str input) {
    struct str name = program_name(words.items[0]);
    if (word_is_in(name, "cat tee"))
        return input;
    struct buf out = {0};
    if (str_is(name, "echo"))
        add_echoed(&out, words_skip(words, 1));
    else if (str_is(name, "printf") && words.count > 1)
        add_formatted(&out, words_skip(words, 1));
    return buf_finish_str(&out, arena);
}
