#include "view/routes.h"

static void add_heading(struct view *table, const char *heading) {
    struct view *row = view_row(table);
    row->hidden = IN_JSON | IN_CSV;
    view_line(row, TONE_BLUE, "%s", heading);
}

static struct view *begin_row(struct view *table, const char *key, const char *title) {
    struct view *row = view_row(table);
    view_text(row, "key", NULL, key)->text = arena_printf(table->arena, " %s", title);
    return row;
}

static void end_row(struct view *row, const char *about) {
    view_line(row, TONE_DIM, "%s", about)->expendable = 1;
}

static void add_switch(struct view *table, const char *key, const char *title, bool on, const char *about) {
    struct view *row = begin_row(table, key, title);
    view_switch(row, "value", NULL, on, arena_printf(table->arena, "config %s", key));
    end_row(row, about);
}

static void add_choice(struct view *table, const char *key, const char *title, size_t chosen,
                       const char *const *choices, size_t count, const char *about) {
    struct view *row = begin_row(table, key, title);
    view_choice(row, "value", NULL, choices[chosen], arena_printf(table->arena, "config %s", key), choices,
                count);
    end_row(row, about);
}

static void add_handoffs(struct view *table, const struct coach_settings *coach, bool has_controls) {
    add_heading(table, "Handoffs");
    add_switch(table, "handoffs.enabled", "Handoffs", coach->handoffs, "Open ones show in the band");
    if (coach->handoffs)
        add_switch(table, "handoffs.auto", " Auto-handoff", coach->auto_handoff,
                   "Before the cache goes cold");
    if (!has_controls)
        return;
    struct view *row = view_row(table);
    view_line(row, TONE_PLAIN, " Saved ones");
    view_button(row, "Open", "handoffs");
}

void settings_view(struct view *parent, const struct settings *settings, bool has_controls) {
    const struct coach_settings *coach = &settings->coach;
    struct view *box = view_group(parent, NULL, "Settings: each applies at once");
    box->boxed = true;
    struct view *table = view_table(box, "settings", NULL);

    add_heading(table, "Coaching");
    add_switch(table, "learn.enabled", "Learn mode", coach->learn, "Lessons from your numbers");
    add_switch(table, "next_move", "Next move", coach->next_move, "When to clear or compact");
    add_handoffs(table, coach, has_controls);

    add_heading(table, "Cache and display");
    add_choice(table, "cold_guard", "Cold-send guard", coach->cold_guard, cold_guard_names, COLD_GUARD_COUNT,
               "For a large, cold context");
    add_choice(table, "ttl", "Cache lifetime", coach->ttl, ttl_names, TTL_COUNT, "In minutes, or detected");
    add_switch(table, "keep_prompt_text", "Keep prompt text", settings->keep_prompt_text,
               "120 characters; off erases");
    add_switch(table, "band", "Band", coach->band, "The lines above the prompt");
    add_switch(table, "notices", "Notices", settings->notices, "A line for each decision");

    add_heading(table, "Routing");
    add_switch(table, "ceiling", "Ceiling", settings->policy.ceiling, "Auto never tops your model");
    add_choice(table, "compaction", "Compaction", settings->policy.compaction, compaction_mode_names,
               COMPACTION_MODE_COUNT, "When it is done verbatim");
    add_choice(table, "judge.second_opinion", "Second opinion", settings->judge.second_opinion,
               second_opinion_names, OPINION_COUNT, "By the host's small model");

    add_heading(table, "Guards");
    add_choice(table, "rules.mode", "Rules", settings->guards.rules, rule_mode_names, RULE_MODE_COUNT,
               "When an edit breaks one");
    add_switch(table, "briefs", "Briefs", settings->guards.briefs, "Send back incomplete ones");
    add_switch(table, "verify", "Verify", settings->guards.verify, "Send back untested claims");
}
