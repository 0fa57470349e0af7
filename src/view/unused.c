#include "view/unused.h"

#include "base/clock.h"
#include "view/cost_cells.h"
#include "view/format.h"

#include <math.h>

static const char *const kind_names[EXTENSION_KIND_COUNT] = {"server", "connector", "plugin", "skill",
                                                             "account skill"};

static const char *last_use(struct arena *arena, const struct extension *extension, int64_t now) {
    if (extension->remedy == MOVE_HERE)
        return "only here";
    if (extension->remedy == OFF_HERE)
        return "elsewhere";
    int64_t at = extension->used_here_at > extension->used_elsewhere_at ? extension->used_here_at
                                                                        : extension->used_elsewhere_at;
    return at ? arena_printf(arena, "%s ago", format_count(arena, (now - at) / DAY_MS, "day")) : "nowhere";
}

static struct view *add_row(struct view *table, const struct extension *extension, double token_usd) {
    struct view *row = view_row(table);
    cell_words(row, "name", "name", extension->name);
    view_datum(row, "kind", kind_names[extension->kind]);
    cell_tokens(row, "tokens", "tokens", extension->tokens);
    double usd = extension->remedy == MOVE_HERE ? 0 : (double)extension->tokens * token_usd;
    const char *shown = usd > 0 ? format_usd(table->arena, usd) : "-";
    spare(cell_decimal(row, "usd_per_month", "a month", usd, shown), SPARE_LATE);
    view_datum(row, "fix", extension->fix.text);
    return row;
}

static void add_fix_button(struct view *row, const struct extension *extension) {
    bool can_be_typed = extension->fix.prompt;
    view_filler(row, can_be_typed ? extension->fix.action : "See how",
                can_be_typed ? extension->fix.prompt : "/route unused");
}

static void add_total(struct view *parent, const struct unused *unused) {
    struct arena *arena = parent->arena;
    double usd = (double)unused->tokens * unused->token_usd;
    view_count(parent, "tokens", NULL, unused->tokens);
    view_number(parent, "usd_per_month", NULL, usd, NULL);
    if (unused->tokens)
        view_paragraph(parent, TONE_WARNING,
                       arena_printf(arena, "%s tokens of every request here go to what is not used%s.",
                                    format_tokens(arena, unused->tokens),
                                    isnan(usd)
                                        ? ""
                                        : arena_printf(arena, ": about %s a month", format_usd(arena, usd))));
}

static void add_group(struct view *parent, const struct extension_group *group, double token_usd,
                      int64_t now) {
    static const char *const keys[EXTENSION_KIND_COUNT] = {"servers", "connectors", "plugins", "skills",
                                                           "account_skills"};
    struct view *section = view_group(parent, keys[group->kind], group->title);
    if (group->count)
        view_line(section, TONE_DIM, "%zu of %zu loaded", group->count, group->loaded);
    struct view *table = view_table(section, "unused", NULL);
    section->tight = true;
    if (!group->count)
        return;
    for (size_t i = 0; i < group->count; i++) {
        const struct extension *each = &group->each[i];
        struct view *row = add_row(table, each, token_usd);
        spare(view_count(row, "conversations", "conversations", each->conversations), SPARE_FIRST);
        spare(view_text(row, "used", "used", last_use(parent->arena, each, now)), SPARE_LAST)->tone =
            TONE_DIM;
        if (each->fix.prompt)
            add_fix_button(row, each);
    }
    for (size_t i = 0; i < group->count; i++) {
        if (group->each[i].fix.prompt)
            view_line(section, TONE_ACCENT, "%s", group->each[i].fix.text);
    }
    view_paragraph(section, TONE_DIM, group->advice);
    view_datum(section, "setting", or_else(group->setting, NULL));
    for (struct str rest = str_from(group->setting); rest.len;) {
        struct str line = str_cut(&rest, '\n');
        view_line(section, TONE_ACCENT, "%.*s", STR_ARG(line));
    }
}

void unused_view(struct view *parent, const struct unused *unused, int64_t now, const char *prefix) {
    struct arena *arena = parent->arena;
    add_total(parent, unused);
    if (!unused->count)
        view_paragraph(parent, TONE_GOOD, "Nothing that this repository loads is known to be unused.");
    for (size_t kind = 0; kind < EXTENSION_KIND_COUNT; kind++)
        add_group(parent, &unused->groups[kind], unused->token_usd, now);
    struct view *notes = view_group(parent, NULL, NULL);
    view_count(notes, "too_new", NULL, (int64_t)unused->on_trial);
    if (unused->on_trial)
        view_paragraph(notes, TONE_PLAIN,
                       arena_printf(arena,
                                    "Idle so far, but not yet loaded for %d days and %d conversations: %zu. "
                                    "`%s unused --now` lists those too.",
                                    TRIAL_DAYS, TRIAL_CONVERSATIONS, unused->on_trial, prefix));
    if (unused->count)
        view_paragraph(notes, TONE_DIM,
                       arena_printf(arena,
                                    "Unused means no use in %d days. Dollars are API prices, at this "
                                    "repository's pace in those days. Farebox turns nothing off itself.",
                                    IDLE_DAYS));
}

void unused_summary(struct view *parent, const struct unused *unused, const char *prefix) {
    enum { MOST = 6 };
    struct view *section = view_group(parent, "unused", "Unused here");
    section->tight = true;
    add_total(section, unused);
    struct view *table = view_table(section, "largest", NULL);
    for (size_t i = 0; i < unused->count && i < MOST; i++) {
        struct view *row = add_row(table, &unused->each[i], unused->token_usd);
        spare(view_text(row, NULL, "kind", kind_names[unused->each[i].kind]), SPARE_FIRST)->tone = TONE_DIM;
        add_fix_button(row, &unused->each[i]);
    }
    if (unused->count)
        view_paragraph(section, TONE_DIM,
                       arena_printf(parent->arena, "`%s unused` has %s, with what turns each off.", prefix,
                                    unused->count > MOST
                                        ? arena_printf(parent->arena, "all %zu", unused->count)
                                        : "the details"));
}
