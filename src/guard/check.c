#include "guard/check.h"

#include "base/file.h"
#include "guard/shell.h"

#include <inttypes.h>

const char *const rule_mode_names[RULE_MODE_COUNT] = {"off", "warn", "block"};

/* For all patterns together: about a fifth of a second. */
enum { PATTERN_STEPS = 8000000 };

struct checking {
    struct arena *arena;
    struct rulebook *book;
    struct json muted;
    int64_t steps;
    struct violation *first;
    struct violation **end;
};

bool rule_is_muted(struct arena *arena, struct json muted, const char *words) {
    return muted.span.len && json_get(muted, rule_id(arena, words)).span.len;
}

static void add(struct checking *c, struct violation violation) {
    if (rule_is_muted(c->arena, c->muted, violation.words))
        return;
    *c->end = ARENA_NEW(c->arena, struct violation, 1);
    **c->end = violation;
    c->end = &(*c->end)->next;
}

static void visit_folders(struct arena *arena, struct rulebook *book, const struct change *change,
                          const struct shell_script *script) {
    rulebook_visit(book, change->kind == CHANGE_COMMAND ? change->path : file_folder(arena, change->path));
    for (size_t i = 0; i < script->command_count; i++)
        rulebook_visit(book, script->commands[i].folder);
    for (size_t i = 0; i < script->file_count; i++)
        rulebook_visit(book, file_folder(arena, script->files[i].path));
}

static void check_pattern(struct checking *c, const struct rule_file *file, const struct pattern *pattern,
                          const struct change *change, const struct shell_script *script) {
    struct breach breach;
    struct error err;
    int broken = pattern_is_broken(c->arena, pattern, change, &file->reach, &c->steps, &breach, &err);
    for (size_t i = 0; i < script->file_count && broken == 0; i++)
        broken =
            pattern_is_broken(c->arena, pattern, &script->files[i], &file->reach, &c->steps, &breach, &err);
    if (broken > 0)
        add(c, (struct violation){file, pattern->line, pattern->words, breach, .blocks = pattern->blocks});
    if (broken < 0 && !c->book->fault)
        c->book->fault =
            arena_printf(c->book->arena, "%s:%" PRId64 ": %s", file->shown, pattern->line, err.message);
}

/* Each rule looks through the whole change. This many take about a second. */
static size_t affordable_rules(const struct change *change, size_t steps) {
    enum { SEARCHED_BYTES = 1024 * MIB, BYTES_A_COMMAND = 256 };
    return SEARCHED_BYTES / (change_lines(change).added.len + BYTES_A_COMMAND * (steps + 1));
}

struct violation *check_change(struct arena *arena, struct rulebook *book, struct json muted,
                               const struct change *change) {
    struct checking c = {arena, book, muted, PATTERN_STEPS, .end = &c.first};
    struct examination *examination = examine(arena, change);
    const struct shell_script *script = examination_script(examination);
    visit_folders(arena, book, change, script);
    size_t affordable = affordable_rules(change, examination_steps(examination));
    for (const struct rule_file *file = book->first; file; file = file->next) {
        for (size_t i = 0; i < file->pattern_count; i++)
            check_pattern(&c, file, &file->patterns[i], change, script);
        for (const struct rule *rule = file->list.rules; rule < file->list.rules + file->list.count; rule++) {
            if (rule->ban_count && !affordable--) {
                book->fault = or_else(book->fault, "a change was too large to check against so many rules");
                return c.first;
            }
            struct breach breach;
            if (rule->ban_count && rule_is_broken(examination, rule, &file->reach, &breach))
                add(&c, (struct violation){file, breach.rule_line, rule->words, breach, .blocks = true});
        }
    }
    return c.first;
}

const char *violation_citation(struct arena *arena, const struct violation *violation) {
    return arena_printf(arena, "%s:%" PRId64, violation->file->shown, violation->line);
}

const char *violation_deed(struct arena *arena, const struct rulebook *book,
                           const struct violation *violation) {
    const struct breach *breach = &violation->breach;
    const char *path = breach->path ? rulebook_shorten(book, breach->path) : NULL;
    if (!path || str_contains(str_from(breach->what), path))
        return breach->what;
    return breach->line ? arena_printf(arena, "%s (%s, line %" PRId64 ")", breach->what, path, breach->line)
                        : arena_printf(arena, "%s (%s)", breach->what, path);
}
