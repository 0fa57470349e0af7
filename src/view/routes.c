#include "view/routes.h"

#include "settings/schema.h"
#include "view/format.h"

#include <strings.h>

static const struct {
    const char *name;
    const char *title;
} usual[] = {
    {"main", "Normal work"},    {"plan", "Plan mode"},      {"sub:*", "Subagents"},
    {"sub:Explore", "Explore"}, {"sub:Plan", "Plan agent"}, {"sub:general-purpose", "General"},
    {"workflow", "Workflows"},  {"teammate", "Teammates"},
};

const char *route_title(const char *name) {
    for (size_t i = 0; i < COUNT(usual); i++) {
        if (strcasecmp(name, usual[i].name) == 0)
            return usual[i].title;
    }
    return name;
}

const char **routes_listed(struct arena *arena, const struct routes_screen *screen) {
    const struct policy *policies[] = {&screen->vitals.settings->policy, &screen->drafted};
    const char **names = ARENA_NEW(arena, const char *,
                                   COUNT(usual) + policies[0]->route_count + policies[1]->route_count + 1);
    size_t count = 0;
    for (; count < COUNT(usual); count++)
        names[count] = usual[count].name;
    for (size_t p = 0; p < COUNT(policies); p++) {
        for (size_t i = 0; i < policies[p]->route_count; i++) {
            size_t at = 0;
            while (at < count && strcasecmp(names[at], policies[p]->routes[i].name) != 0)
                at++;
            if (at == count)
                names[count++] = policies[p]->routes[i].name;
        }
    }
    return names;
}

const char *route_summary(struct arena *arena, struct route route) {
    const char *model = route.model ? format_model(arena, route.model) : "own model";
    if (route.effort == EFFORT_INHERIT || same_text(model, effort_names[route.effort]))
        return model;
    return arena_printf(arena, "%s %s", model, effort_names[route.effort]);
}

const char *preset_title(const struct policy *policy) {
    return policy->customised ? "custom" : policy->preset;
}

static void add_switch(struct view *parent, const struct routes_screen *screen) {
    bool active = screen->vitals.active;
    struct view *line = view_strip(parent);
    line->label = "Routing";
    line->fit = FIT_WRAP;
    view_flag(line, "enabled", NULL, active, active ? "● on" : "○ off")->tone =
        active ? TONE_GOOD : TONE_WARNING;
    view_button(line, active ? "Turn off" : "Turn on", active ? "off" : screen->on_command);
    if (!active)
        view_line(line, TONE_DIM, "accounts and the cold-send guard carry on")->expendable = 1;
}

static void add_preset(struct view *parent, const struct routes_screen *screen) {
    struct arena *arena = parent->arena;
    const struct settings *settings = screen->vitals.settings;
    struct json built_in = json_get(schema_defaults(), "presets");
    struct buf names = {0};
    for (struct json_cursor preset = json_walk(built_in); json_next(&preset);)
        BUF_PUSH(&names, const char *, json_string(arena, preset.key));
    for (struct json_cursor preset = json_walk(json_get(settings->file.root, "presets"));
         json_next(&preset);) {
        if (!json_get(built_in, json_string(arena, preset.key)).span.len)
            BUF_PUSH(&names, const char *, json_string(arena, preset.key));
    }
    size_t count = BUF_COUNT(&names, const char *);
    const struct policy *policy = &screen->drafted;
    view_choice(parent, "preset", "Preset", preset_title(policy), "draft preset",
                (const char *const *)(void *)buf_finish(&names, arena), count);
    const char *about =
        json_string(arena, settings_value(settings, JSON_PATH("presets", policy->preset, "about")));
    if (policy->customised)
        about = arena_printf(arena, "%s, with your changes", policy->preset);
    if (is_set(about))
        view_paragraph(parent, TONE_DIM, about)->label = "";
}

static void add_pins(struct view *parent, const struct routes_screen *screen) {
    const struct situation *s = &screen->next_turn;
    if (!s->model_pinned && !s->effort_pinned)
        return;
    const char *what = s->model_pinned ? "model" : "effort";
    if (s->model_pinned && s->effort_pinned)
        what = "model and effort";
    struct view *line = view_strip(parent);
    line->label = "Pinned";
    line->fit = FIT_WRAP;
    struct view *pinned = view_text(line, "pinned", NULL, what);
    pinned->text = arena_printf(parent->arena, "your own %s", what);
    pinned->tone = TONE_WARNING;
    view_button(line, "Resume", "resume");
}

/* What inherit comes to: the row above, and in the end the conversation's own. */
static const char *outcome_of(struct arena *arena, const struct routes_screen *screen, const char *name) {
    struct route route = policy_route(&screen->drafted, name);
    if (!route.model && route_is_main_loop(name))
        route.model = or_else(screen->next_turn.own_model, NULL);
    if (route.effort == EFFORT_INHERIT && route_is_main_loop(name))
        route.effort = screen->next_turn.own_effort;
    return route_summary(arena, route);
}

static void add_route(struct view *table, const struct routes_screen *screen, const char *name) {
    static const char *const models[] = {"inherit", "auto", "haiku", "sonnet", "opus", "fable"};
    struct arena *arena = table->arena;
    struct route own = policy_own_route(&screen->drafted, name);
    bool changed = !route_same_choice(own, policy_own_route(&screen->vitals.settings->policy, name));
    bool live = screen->vitals.active && same_text(name, screen->next_turn.route);
    bool under_subagents = !route_is_main_loop(name) && !same_text(name, "sub:*");
    struct view *row = view_row(table);
    struct view *title = view_text(row, "route", "  route", name);
    const char *mark = changed ? "●" : " ";
    title->text = arena_printf(arena, "%s%s%s", live ? "▸" : mark,
                               live              ? mark
                               : under_subagents ? "  "
                                                 : " ",
                               route_title(name));
    title->tone = changed ? TONE_WARNING : live ? TONE_STRONG : TONE_PLAIN;
    title->fit = FIT_CUT;
    view_flag(row, "live", NULL, live, NULL);
    view_flag(row, "changed", NULL, changed, NULL);
    view_choice(row, "model", "model", or_else(own.model, "inherit"),
                arena_printf(arena, "draft model %s", name), models, COUNT(models));
    view_choice(row, "effort", "effort", effort_names[own.effort],
                arena_printf(arena, "draft effort %s", name), effort_names, EFFORT_COUNT);
    const char *comes_to = outcome_of(arena, screen, name);
    struct view *outcome = view_text(row, "comes_to", "", comes_to);
    outcome->text = own.model && own.effort != EFFORT_INHERIT ? "" : arena_printf(arena, "→ %s", comes_to);
    outcome->tone = TONE_DIM;
    outcome->fit = FIT_CUT;
    outcome->expendable = 1;
}

void routes_screen_view(struct view *parent, const struct routes_screen *screen) {
    add_switch(parent, screen);
    add_preset(parent, screen);
    add_pins(parent, screen);
    struct view *table = view_table(parent, "routes", NULL);
    for (const char **name = routes_listed(parent->arena, screen); *name; name++)
        add_route(table, screen, *name);
    draft_view(parent, screen);
    settings_view(parent, screen->vitals.settings, !screen->prefix);
}
