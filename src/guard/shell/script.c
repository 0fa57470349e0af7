/* syntax.c cuts a line into steps; wrappers.c finds the commands inside commands, and effects.c the files. */

#include "guard/shell.h"

#include "base/file.h"
#include "guard/shell/effects.h"
#include "guard/shell/options.h"
#include "guard/shell/wrappers.h"

struct reading {
    struct arena *arena;
    struct buf commands;
    struct buf files;
    /** How much more quoted code may be read. Without this, nested evals would double at each level. */
    size_t code_allowance;
};

/** What a command inherits. */
struct setting {
    const char *folder;
    const char *previous_folder;
    const char *wrapper;
    bool elsewhere;
    int depth;
};

static void read_code(struct reading *reading, struct str code, struct setting setting);

static void enter_folder(struct reading *reading, struct setting *setting, const char *spelling) {
    const char *folder = same_text(spelling, "-") ? setting->previous_folder
                                                  : shell_path(reading->arena, setting->folder, spelling);
    setting->previous_folder = setting->folder;
    setting->folder = or_else(folder, setting->folder);
}

static void follow_cd(struct reading *reading, struct setting *setting, struct words words) {
    struct words operands = skip_options(words_skip(words, 1), NULL);
    if (word_is_in(str_from(words.items[0]), "cd pushd"))
        enter_folder(reading, setting, operands.count ? operands.items[0] : "~");
    else if (same_text(words.items[0], "popd"))
        enter_folder(reading, setting, "-");
}

static void add_command(struct reading *reading, struct step step, struct setting setting);

static void add_inner_commands(struct reading *reading, struct step step, struct setting setting) {
    struct str code = wrapped_code(reading->arena, step.words, step.input);
    if (code.len && code.len <= reading->code_allowance) {
        reading->code_allowance -= code.len;
        read_code(reading, code, setting);
    }

    struct str program = str_from(step.words.items[0]);
    setting.wrapper = str_cut_last(&program, '/').ptr;
    if (same_text(setting.wrapper, "find"))
        for (struct words rest = step.words; rest.count;)
            add_command(reading, (struct step){.words = next_find_command(&rest)}, setting);

    struct wrapped inner = wrapped_command(step.words);
    step.words = inner.words;
    if (inner.assignments.count)
        step.assignments = inner.assignments;
    if (inner.takes_input) {
        step.input = STR("");
        step.piped = false;
    }
    if (inner.folder)
        enter_folder(reading, &setting, inner.folder);
    setting.elsewhere |= inner.elsewhere;
    add_command(reading, step, setting);
}

static void add_command(struct reading *reading, struct step step, struct setting setting) {
    if (!step.words.count || ++setting.depth > SHELL_DEPTH_LIMIT ||
        BUF_COUNT(&reading->commands, struct shell_command) >= SHELL_COUNT_LIMIT)
        return;
    BUF_PUSH(&reading->commands, struct shell_command, step.words.items, step.words.count,
             step.assignments.items, step.assignments.count, setting.folder, setting.wrapper, step.piped);
    if (!setting.elsewhere)
        note_effects(&(struct effects){reading->arena, &reading->files, setting.folder}, step.words,
                     step.input);
    add_inner_commands(reading, step, setting);
}

/** Takes what the step before printed, and returns what this one prints, so far as those are known. */
static struct str read_step(struct reading *reading, struct step step, struct setting *setting,
                            struct str printed) {
    if (step.piped && !step.input.len)
        step.input = printed;
    add_command(reading, step, *setting);
    printed = step.words.count ? known_output(reading->arena, step.words, step.input) : STR("");

    struct effects effects = {reading->arena, &reading->files, setting->folder};
    for (size_t i = 0; i < step.outputs.count && !setting->elsewhere; i++) {
        note_file(&effects, CHANGE_EDIT, step.outputs.items[i], printed);
        printed = STR("");
    }
    for (size_t i = 0; i < step.other_outputs.count && !setting->elsewhere; i++)
        note_file(&effects, CHANGE_EDIT, step.other_outputs.items[i], STR(""));
    if (step.words.count && !step.piped)
        follow_cd(reading, setting, step.words);
    return printed;
}

/** Returns the step that leaves this shell, or NULL at the end. */
static const struct step *read_steps(struct reading *reading, const struct step *step,
                                     struct setting setting) {
    struct str printed = {0};
    while (step && step->kind != STEP_LEAVE_SUBSHELL) {
        if (step->kind == STEP_COMMAND) {
            printed = read_step(reading, *step, &setting, printed);
        } else {
            step = read_steps(reading, step->next, setting);
            printed = STR("");
        }
        step = step ? step->next : NULL;
    }
    return step;
}

static void read_code(struct reading *reading, struct str code, struct setting setting) {
    read_steps(reading, shell_steps(reading->arena, code), setting);
}

/** One text can go to many files. Past `allowance` bytes it is left out, so that callers stay linear too. */
static void limit_texts(struct buf *files, size_t allowance) {
    for (size_t i = 0; i < BUF_COUNT(files, struct change); i++) {
        struct change *file = &BUF_ITEMS(files, struct change)[i];
        if (file->before.len + file->after.len > allowance)
            file->before = file->after = STR("");
        allowance -= file->before.len + file->after.len;
    }
}

struct shell_script shell_read(struct arena *arena, struct str line, const char *folder) {
    struct reading reading = {.arena = arena, .code_allowance = 4 * line.len};
    read_code(&reading, str_without_bom(line), (struct setting){.folder = or_else(folder, "/")});
    limit_texts(&reading.files, MIB + 4 * line.len);
    struct shell_script script = {
        .command_count = BUF_COUNT(&reading.commands, struct shell_command),
        .file_count = BUF_COUNT(&reading.files, struct change),
    };
    script.commands = (void *)buf_finish(&reading.commands, arena);
    script.files = (void *)buf_finish(&reading.files, arena);
    return script;
}
