#include "cli/rules.h"

#include "host/host.h"
#include "view/format.h"

#include <inttypes.h>

/* A rule of either kind, as it is listed. */
struct listed {
    const char *citation;
    const struct rule_file *file;
    int64_t line;
    const char *words;
    const char *check; /* NULL if there is none on this machine */
    const char *fault;
};

static void add_listed(struct buf *all, struct arena *arena, const struct rule_file *file, int64_t line,
                       const char *words, const char *check, const char *fault) {
    BUF_PUSH(all, struct listed, arena_printf(arena, "%s:%" PRId64, file->shown, line), file, line, words,
             check, fault);
}

static size_t all_rules(struct rulebook *book, const struct listed **rules) {
    struct arena *arena = book->arena;
    struct buf all = {0};
    rulebook_visit_all(book);
    for (const struct rule_file *file = book->first; file; file = file->next) {
        for (const struct pattern *each = file->patterns; each < file->patterns + file->pattern_count;
             each++) {
            const char *fault = pattern_fault(arena, each);
            add_listed(&all, arena, file, each->line, each->words,
                       fault ? NULL : pattern_describe(arena, each), fault);
        }
        for (const struct rule *each = file->list.rules; each < file->list.rules + file->list.count; each++)
            add_listed(&all, arena, file, each->line, each->words, rule_describe(arena, each), NULL);
    }
    size_t count = BUF_COUNT(&all, struct listed);
    *rules = (const struct listed *)buf_finish(&all, arena);
    return count;
}

static void add_rule(struct view *screen, struct view *table, const struct guard_settings *guards,
                     const struct listed *rule) {
    struct arena *arena = table->arena;
    bool muted = rule_is_muted(arena, guards->muted, rule->words);
    struct view *row = view_row(table);
    view_datum(row, "file", rule->file->shown);
    view_count(row, "line", NULL, rule->line);
    view_datum(row, "text", rule->words);
    view_datum(row, "check", rule->check);
    view_datum(row, "fault", rule->fault);
    view_flag(row, "muted", NULL, muted, NULL);

    view_paragraph(screen, rule->check && !muted ? TONE_PLAIN : TONE_DIM,
                   arena_printf(arena, "%s  %s", rule->citation, rule->words));
    if (muted)
        view_line(screen, TONE_WARNING, "  muted");
    else if (rule->fault)
        view_line(screen, TONE_BAD, "  not checked: %s", rule->fault);
    else if (rule->check)
        view_line(screen, TONE_GOOD, "  checked: %s", rule->check);
    else
        view_line(screen, TONE_DIM, "  %s",
                  guards->ask ? "asked of a judge, where it bears on a change" : "not checked");
}

static int list(struct call *call, const struct settings *settings, struct rulebook *book) {
    const struct guard_settings *guards = &settings->guards;
    const struct listed *rules = NULL;
    size_t count = all_rules(book, &rules);
    struct view *table = view_table(call->report, "rules", NULL);
    table->hidden = ON_SCREEN;
    struct view *screen = NULL;
    int64_t checked = 0;
    for (size_t i = 0; i < count; i++) {
        if (!i || rules[i].file != rules[i - 1].file)
            screen = view_group(call->report, NULL, rules[i].file->shown);
        add_rule(screen, table, guards, &rules[i]);
        checked += rules[i].check && !rule_is_muted(call->arena, guards->muted, rules[i].words);
    }
    struct view *summary = view_group(call->report, NULL, NULL);
    view_text(summary, "mode", NULL, rule_mode_names[guards->rules])->text =
        book->first ? arena_printf(call->arena, "%s, %" PRId64 " checked on this machine. The mode is %s.",
                                   format_count(call->arena, (int64_t)count, "rule"), checked,
                                   rule_mode_names[guards->rules])
                    : "No CLAUDE.md, AGENTS.md or .claude/rules holds here.";
    if (book->fault)
        view_text(summary, "fault", NULL, book->fault)->tone = TONE_BAD;
    return book->fault ? COMMAND_FOUND_PROBLEMS : COMMAND_DONE;
}

static int mode(struct call *call, const struct settings *settings, struct rulebook *book) {
    (void)book;
    const char *name = call->word_count > 1 ? call->words[1] : rule_mode_names[settings->guards.rules];
    if (call->word_count > 1) {
        struct settings_edit edit = call_edit(call);
        settings_set(&edit, "rules.mode", name);
        if (settings_commit(&edit) < 0)
            return COMMAND_FAILED;
    }
    view_text(call->report, "mode", "rules", name);
    return COMMAND_DONE;
}

static int mute(struct call *call, const struct settings *settings, struct rulebook *book) {
    (void)settings;
    bool muting = same_text(call->words[0], "mute");
    if (call->word_count < 2)
        return fail(&call->err, "name the rule as FILE:LINE, as `%s rules` lists it", call_prefix(call));
    const struct listed *rules = NULL;
    size_t count = all_rules(book, &rules);
    struct settings_edit edit = call_edit(call);
    struct view *table =
        view_table(call->report, muting ? "muted" : "unmuted", muting ? "Muted" : "No longer muted");
    for (const struct listed *rule = rules; rule < rules + count; rule++) {
        if (!same_text(rule->citation, call->words[1]))
            continue;
        const char *id = rule_id(call->arena, rule->words);
        if (muting)
            settings_set(&edit, arena_printf(call->arena, "rules.muted.%s", id), rule->words);
        else
            settings_remove(&edit, JSON_PATH("rules", "muted", id));
        view_text(view_row(table), "text", NULL, rule->words)->fit = FIT_CUT;
    }
    if (!table->first && !edit.failed)
        edit.failed = fail(&call->err, "no rule starts at %.200s; `%s rules` lists them", call->words[1],
                           call_prefix(call));
    return settings_commit(&edit);
}

static int run(struct call *call) {
    static const char *const names[] = {"list", "mode", "mute", "unmute", "check", "audit"};
    static int (*const actions[])(struct call *, const struct settings *,
                                  struct rulebook *) = {list, mode, mute, mute, rules_check, rules_audit};
    int action = call->word_count ? str_index(str_from(call->words[0]), names, COUNT(names)) : 0;
    if (action < 0) {
        struct buf choices = {0};
        buf_add_choices(&choices, names, COUNT(names));
        return fail(&call->err, "rules has no \"%.60s\"; use %s", call->words[0],
                    buf_finish(&choices, call->arena));
    }
    struct settings settings;
    if (call_settings(call, &settings) < 0)
        return COMMAND_FAILED;
    struct rulebook book =
        rulebook_open(call->arena, &call->core->paths, call->event ? call->event->host : &claude_host,
                      &call->core->judge, call_folder(call));
    int status = actions[action](call, &settings, &book);
    rulebook_close(&book);
    return status;
}

static const struct command_option options[] = {
    {"--staged", NULL, "check: what is staged for the next commit"},
    {"--days", "N", "audit: only the last N days"},
    {0},
};

const struct command command_rules = {
    "rules",
    "[check [RANGE] | audit | mode [block|warn|off] | mute FILE:LINE | unmute FILE:LINE]",
    "List the project's rules and how each is checked",
    run,
    ANYWHERE,
    .most_words = 2,
    .options = options,
};
