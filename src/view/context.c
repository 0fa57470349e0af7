#include "view/context.h"

#include "view/coach.h"
#include "view/cost_cells.h"
#include "view/format.h"
#include "view/gauge.h"
#include "view/text.h"

#include <math.h>

static const struct {
    const char *key;
    enum tone tone;
    const char *largest; /* the heading of its items */
    const char *remedy;
} categories[CATEGORY_COUNT] = {
    [CATEGORY_SYSTEM] = {"system", TONE_DIM, NULL, NULL},
    [CATEGORY_TOOLS] = {"tools", TONE_BLUE, NULL, NULL},
    [CATEGORY_SERVERS] = {"servers", TONE_TEAL, "MCP servers",
                          "Turn it off in /mcp where you do not need it, or have its tools load on demand."},
    [CATEGORY_AGENTS] = {"agents", TONE_GOOD, "agents",
                         "Shorten their descriptions, and remove the agents that you never call."},
    [CATEGORY_MEMORY] =
        {"memory", TONE_ACCENT, "memory files",
         "Keep what every task needs, and move the rest to skills or to rules for some paths."},
    [CATEGORY_SKILLS] = {"skills", TONE_WARNING, "skills",
                         "Shorten their descriptions, or turn off the ones that you do not use in /skills."},
    [CATEGORY_MESSAGES] = {"messages", TONE_VIOLET, "tool calls", NULL},
    [CATEGORY_DEFERRED] = {"deferred", TONE_DIM, NULL, NULL},
    [CATEGORY_FREE] = {"free", TONE_DIM, NULL, NULL},
    [CATEGORY_RESERVE] = {"reserve", TONE_DIM, NULL, NULL},
};

static bool is_sent(const struct share *part) {
    return part->category < CATEGORY_DEFERRED;
}

static void add_headline(struct view *parent, const struct breakdown *b, const struct vitals *v) {
    struct arena *arena = parent->arena;
    struct view *line = view_strip(parent);
    struct view *used = view_count(line, "tokens", NULL, b->tokens);
    used->text = arena_printf(arena, "%s of %s tokens", format_tokens(arena, b->tokens),
                              format_tokens(arena, b->window));
    used->tone = tone_by((double)b->tokens / (double)v->compacts_at, FILLING, NEARLY_FULL);
    view_count(line, "window", NULL, b->window);
    view_line(line, TONE_DIM, "%s", format_percent(arena, (double)b->tokens / (double)b->window));
    view_line(line, TONE_DIM, "%s", format_model(arena, v->model))->expendable = 1;

    struct view *meter = view_meter(parent);
    for (size_t i = 0; i < b->parts.count; i++) {
        const struct share *part = &b->parts.each[i];
        if (is_sent(part))
            view_bar(meter, (double)part->tokens, (double)b->window)->tone = categories[part->category].tone;
    }
}

static void add_room(struct view *parent, const struct breakdown *b, const struct vitals *v) {
    struct arena *arena = parent->arena;
    int64_t limit = b->never_compacts ? b->window : v->compacts_at;
    int64_t room = limit > b->tokens ? limit - b->tokens : 0;
    /* Only the adapter is told the point. */
    bool is_known = !b->never_compacts && (v->host.compacts_at || v->conversation->compacts_at);
    struct view *line = view_strip(parent);
    line->fit = FIT_WRAP;
    const char *point = is_known ? arena_printf(arena, "compacts at %s", format_tokens(arena, limit))
                        : b->never_compacts ? "auto-compaction is off"
                                            : NULL;
    view_number(line, "compacts_at", NULL, is_known ? (double)limit : NAN, point)->tone = TONE_DIM;
    view_count(line, "room", NULL, room)->text = arena_printf(arena, "%s left", format_tokens(arena, room));
}

static struct view *add_share(struct view *table, const char *heading, const char *name,
                              const struct share *share) {
    struct view *row = view_row(table);
    cell_words(row, "name", heading, name);
    view_datum(row, "category", categories[share->category].key);
    cell_tokens(row, "tokens", "tokens", share->tokens);
    return row;
}

/* So that the figures of all the tables stand in one column. */
static const char *lined_up(struct arena *arena, const char *name) {
    enum { COLUMNS = 25 };
    size_t width = text_width(name);
    return arena_printf(arena, "%s%*s", name, width < COLUMNS ? (int)(COLUMNS - width) : 0, "");
}

static void add_parts(struct view *parent, const struct breakdown *b, bool sent) {
    struct arena *arena = parent->arena;
    struct view *table = view_table(parent, sent ? "in_use" : "not_sent", NULL);
    for (size_t i = 0; i < b->parts.count; i++) {
        const struct share *part = &b->parts.each[i];
        if (is_sent(part) != sent)
            continue;
        struct view *row = add_share(table, sent ? "In use" : "Not sent", part->name, part);
        row->first->text = lined_up(arena, arena_printf(arena, "%s %s", sent ? "■" : "□", part->name));
        row->first->tone = categories[part->category].tone;
        double share = part->category == CATEGORY_DEFERRED ? NAN : (double)part->tokens / (double)b->window;
        spare(view_number(row, "share", "share", share, format_percent(arena, share)), SPARE_LAST)->tone =
            TONE_DIM;
    }
}

/* A long path is told apart by its end. */
static const char *short_name(struct arena *arena, const struct share *item) {
    struct str path = str_from(item->name);
    struct str file = str_cut_last(&path, '/');
    struct str folder = str_cut_last(&path, '/');
    return item->category == CATEGORY_MEMORY && path.len
               ? arena_printf(arena, "…/%.*s/%.*s", STR_ARG(folder), STR_ARG(file))
               : item->name;
}

static void add_largest(struct view *parent, const struct breakdown *b) {
    enum { MOST = 5 };
    struct view *section = view_group(parent, "largest", NULL);
    for (enum category category = 0; category < CATEGORY_COUNT; category++) {
        if (!categories[category].largest)
            continue;
        struct view *table = view_table(section, categories[category].key, NULL);
        const char *heading = arena_printf(parent->arena, "Largest %s", categories[category].largest);
        for (size_t i = 0, shown = 0; i < b->items.count && shown < MOST; i++) {
            const struct share *item = &b->items.each[i];
            if (item->category != category)
                continue;
            add_share(table, heading, item->name, item)->first->text =
                lined_up(parent->arena, short_name(parent->arena, item));
            shown++;
        }
    }
}

void breakdown_view(struct view *parent, const struct breakdown *breakdown, const struct vitals *vitals) {
    struct view *head = view_group(parent, NULL, NULL);
    add_headline(head, breakdown, vitals);
    add_room(head, breakdown, vitals);
    view_flag(head, "from_host", NULL, breakdown->by_host, NULL);
    add_parts(parent, breakdown, true);
    add_parts(parent, breakdown, false);
    add_largest(parent, breakdown);
}

static void add_trim(struct view *box, struct view *list, const struct share *trim, const struct vitals *v) {
    enum { REQUESTS = 100 };
    struct arena *arena = box->arena;
    double usd = vitals_warm_usd(v, v->model, trim->tokens);
    const char *price = isnan(usd) ? "unpriced"
                                   : arena_printf(arena, "%s for each %d requests at API prices",
                                                  format_usd(arena, usd * REQUESTS), REQUESTS);
    struct view *tip = view_group(box, NULL, NULL);
    view_paragraph(tip, TONE_STRONG,
                   arena_printf(arena, "%s: %s tokens, %s", short_name(arena, trim),
                                format_tokens(arena, trim->tokens), price));
    view_paragraph(tip, TONE_PLAIN, categories[trim->category].remedy);
    cell_decimal(add_share(list, NULL, trim->name, trim), "usd_per_request", NULL, usd, NULL);
}

void context_tips_view(struct view *parent, const struct breakdown *breakdown, const struct vitals *vitals) {
    struct view *box = view_group(parent, NULL, "Tips");
    box->boxed = true;
    struct share trims[MOST_TIPS];
    size_t count = breakdown_trims(breakdown, trims, MOST_TIPS - (size_t)advice_view(box, vitals));
    struct view *list = view_table(box, "tips", NULL);
    list->hidden = ON_SCREEN;
    for (size_t i = 0; i < count; i++)
        add_trim(box, list, &trims[i], vitals);
}
