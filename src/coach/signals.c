#include "coach/signals.h"

#include "guard/shell.h"
#include "guard/shell/options.h"
#include "money/usage.h"

#include <string.h>

enum { MID_PLAN_STEPS = 2, MOST_TASK_BYTES = 1024 };

/* Lower than for an escalation: it takes two in a row, and only advice follows. */
static const double likely_correction = 0.5;

static bool is_plan(const char *path) {
    struct str folder = str_from(path);
    struct str name = str_cut_last(&folder, '/');
    return word_is_in(name, "SPEC.md PLAN.md") ||
           (str_ends_with(name, ".md") && (str_contains(str_from(path), "/specs/") ||
                                           word_is_in(str_cut_last(&folder, '/'), "specs plans")));
}

static void note_task(struct arena *arena, struct signals *signals, const struct deed *deed) {
    struct str tasks = str_from(signals->tasks);
    struct str mark = str_from(arena_printf(arena, "<%s>", deed->subject));
    size_t at = str_find(tasks, mark);
    bool open = deed->kind == DEED_TASK_OPENED && tasks.len + mark.len <= MOST_TASK_BYTES;
    signals->tasks = arena_printf(arena, "%.*s%.*s%s", STR_ARG(str_slice(tasks, 0, at)),
                                  STR_ARG(str_skip(tasks, at + mark.len)), open ? mark.ptr : "");
}

void signals_note_deed(struct arena *arena, struct signals *signals, const struct deed *deed, bool by_agent) {
    enum deed_kind kind = deed->kind;
    bool changes_file = kind == DEED_WRITE || kind == DEED_EDIT;
    if (kind == DEED_TASK_OPENED || kind == DEED_TASK_CLOSED)
        note_task(arena, signals, deed);
    if (changes_file && !is_plan(deed->subject))
        signals->plan = NULL;
    if (by_agent)
        return;
    /* An edit to a plan is usually a step being ticked off. */
    if (kind == DEED_PLAN || (kind == DEED_WRITE && is_plan(deed->subject)))
        signals->plan = deed->subject;
    else if (kind == DEED_COMMIT || kind == DEED_PULL_REQUEST)
        signals->delivery = kind;
    else if (kind == DEED_LOOK)
        signals->explored_tokens += deed->amount;
    else if (kind == DEED_TODOS)
        signals->todos = deed->amount;
}

void signals_note_prompt(struct signals *signals, double correction) {
    signals->delivery = DEED_NONE;
    signals->handoff = NULL;
    signals->corrections = correction >= likely_correction ? signals->corrections + 1 : 0;
}

void signals_note_compaction(struct signals *signals) {
    *signals = (struct signals){.todos = signals->todos, .tasks = signals->tasks};
}

int64_t signals_open_steps(const struct signals *signals) {
    int64_t steps = signals->todos;
    for (const char *at = signals->tasks; at && (at = strchr(at, '<')); at++)
        steps++;
    return steps;
}

bool signals_mid_plan(const struct signals *signals) {
    return signals_open_steps(signals) >= MID_PLAN_STEPS;
}

static bool word_at_is(struct words words, size_t at, const char *list) {
    return at < words.count && word_is_in(str_from(words.items[at]), list);
}

static bool only_pretends(struct words arguments) {
    for (size_t i = 0; i < arguments.count; i++) {
        if (word_at_is(arguments, i, "--dry-run --help -h"))
            return true;
    }
    return false;
}

/* A pipe or an "|| true" hides a failure from the host, so the output must agree. */
static enum deed_kind delivery_of(const struct shell_command *command, struct str output) {
    struct str program = program_name(command->words[0]);
    struct words arguments =
        skip_options(words_skip((struct words){command->words, command->word_count}, 1), "-C -c -R --repo");
    if (only_pretends(arguments))
        return DEED_NONE;
    if (str_is(program, "git") && word_at_is(arguments, 0, "commit") &&
        !str_contains(output, "nothing to commit") && !str_contains(output, "added to commit") &&
        !str_contains(output, "fatal: "))
        return DEED_COMMIT;
    if (word_is_in(program, "gh glab") && word_at_is(arguments, 0, "pr mr") &&
        word_at_is(arguments, 1, "create new") && str_contains(output, "://"))
        return DEED_PULL_REQUEST;
    return DEED_NONE;
}

struct deed deed_of_command(struct arena *arena, struct str line, struct str output) {
    struct shell_script script = shell_read(arena, line, "/");
    struct deed deed = {.amount = usage_tokens_in(output.len)};
    bool looks = false;
    for (const struct shell_command *command = script.commands;
         command && command < script.commands + script.command_count; command++) {
        if (!command->word_count)
            continue;
        enum deed_kind delivery = delivery_of(command, output);
        deed.kind = delivery > deed.kind ? delivery : deed.kind;
        looks |= !command->piped_from_last &&
                 word_is_in(program_name(command->words[0]), "cat head tail sed grep rg ag find fd ls tree");
    }
    if (deed.kind == DEED_NONE && looks)
        deed.kind = DEED_LOOK;
    return deed;
}
