#include "view/coach.h"

#include "base/clock.h"
#include "coach/advice.h"
#include "coach/away.h"
#include "money/model_id.h"
#include "view/format.h"

bool advice_view(struct view *parent, const struct vitals *vitals) {
    struct arena *arena = parent->arena;
    struct advice advice = advice_for(arena, vitals);
    if (advice.move == NEXT_CARRY_ON)
        return false;
    struct view *group = view_group(parent, "advice", NULL);
    group->tight = true;
    const char *command =
        host_wording(arena, vitals->runs_in, arena_printf(arena, "/%s", next_move_names[advice.move]));
    struct view *head = view_strip(group);
    view_line(head, TONE_WARNING, "Next: %s", command);
    view_filler(head, "Type it", command);
    view_datum(group, "move", next_move_names[advice.move]);
    view_datum(group, "occasion", occasion_names[advice.occasion]);
    view_text(group, "reason", NULL, advice.reason)->fit = FIT_WRAP;
    return true;
}

void advice_button(struct view *strip, const struct vitals *vitals) {
    const char *move = next_move_names[advice_for(strip->arena, vitals).move];
    view_datum(strip, "next", move);
    if (!move)
        return;
    struct view *button = view_button(strip, arena_printf(strip->arena, "next /%s", move), "context");
    button->tone = TONE_ACCENT;
    button->control->hotkey = 'n';
}

static const char *price_text(struct arena *arena, double usd, bool hourly) {
    return usd == 0 ? "free" : arena_printf(arena, "%s%s", format_usd(arena, usd), hourly ? "/h" : "");
}

static void add_standing(struct view *parent, const struct vitals *v, const char *model) {
    struct arena *arena = parent->arena;
    view_count(parent, "context_tokens", NULL, v->context_tokens);
    view_datum(parent, "model", model);
    view_count(parent, "cache_seconds_left", NULL, v->warm_for_ms / SECOND_MS);
    const char *cache = v->warm_for_ms
                            ? arena_printf(arena, "warm for %s more", format_wait(arena, v->warm_for_ms))
                            : host_wording(arena, v->runs_in, "cold already; /clear costs nothing");
    view_paragraph(parent, v->warm_for_ms ? TONE_PLAIN : TONE_WARNING,
                   arena_printf(arena, "%s tokens on %s, %s.", format_tokens(arena, v->context_tokens),
                                format_model(arena, v->model), cache));
    if (!model_same(model, v->model))
        view_paragraph(parent, TONE_DIM,
                       arena_printf(arena, "The next prompt is priced on %s, by its route.",
                                    format_model(arena, model)));
}

static void add_prices(struct view *parent, const struct ways *ways) {
    struct arena *arena = parent->arena;
    struct view *table = view_table(parent, "ways", NULL);
    for (const struct way *way = ways->items; way < ways->items + ways->count; way++) {
        struct view *row = view_row(table);
        struct view *name = view_text(row, "way", "Way", way->name);
        name->text = way->title;
        name->fit = FIT_CUT;
        view_number(row, "now_usd", "Now", way->now_usd, price_text(arena, way->now_usd, way->hourly));
        view_number(row, "return_usd", "On return", way->return_usd, format_usd(arena, way->return_usd));
        view_flag(row, "hourly", NULL, way->hourly, NULL);
        view_datum(row, "how", way->how);
    }
}

void away_view(struct view *parent, const struct vitals *vitals) {
    struct arena *arena = parent->arena;
    struct ways ways = ways_to_leave(vitals);
    if (!ways.count) {
        view_table(parent, "ways", NULL)->hidden = ON_SCREEN;
        view_paragraph(parent, TONE_PLAIN, "Nothing is cached, so a break costs nothing.");
        return;
    }
    add_standing(parent, vitals, ways.model);
    add_prices(parent, &ways);
    struct view *notes = view_group(parent, NULL, NULL);
    for (const struct way *way = ways.items; way < ways.items + ways.count; way++)
        view_paragraph(
            notes, TONE_DIM,
            arena_printf(arena, "%s: %s", way->title, host_wording(arena, vitals->runs_in, way->how)));
    struct view *buttons = view_strip(notes);
    for (const struct way *way = ways.items; way < ways.items + ways.count; way++) {
        const char *command = host_wording(arena, vitals->runs_in, way->command);
        if (command)
            view_filler(buttons, command, command);
    }
    view_paragraph(notes, TONE_DIM,
                   vitals_on_subscription(vitals) ? "Estimates, as API equivalents."
                                                  : "Prices are estimates.");
}

void away_box(struct view *parent, const struct vitals *vitals) {
    if (!vitals->cache.tokens || vitals->context_tokens < LARGE_CONTEXT_TOKENS)
        return;
    struct view *box = view_group(parent, "away", "Before a break");
    box->boxed = true;
    box->tone = TONE_DIM;
    away_view(box, vitals);
}
