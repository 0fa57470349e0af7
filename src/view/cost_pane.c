#include "view/cost_pane.h"

#include "view/cost_cells.h"
#include "view/format.h"
#include "view/savings.h"

const char *cost_tab_command(enum cost_tab tab, bool all_repositories) {
    static const char *const commands[TAB_COUNT] = {"cost last", "cost session", "cost history"};
    return all_repositories ? "cost history all" : commands[tab];
}

void cost_tabs_view(struct view *parent, enum cost_tab open) {
    static const char *const names[TAB_COUNT] = {"Last prompt", "Session", "History"};
    struct view *tabs = facts_line(parent);
    for (enum cost_tab tab = 0; tab < TAB_COUNT; tab++) {
        struct view *button = view_button(tabs, names[tab], cost_tab_command(tab, false));
        button->tone = tab == open ? TONE_ACCENT : TONE_PLAIN;
        button->control->hotkey = "lsh"[tab];
    }
}

enum tone model_tone(const char *model) {
    static const struct {
        const char *family;
        enum tone tone;
    } tones[] = {{"opus", TONE_VIOLET}, {"sonnet", TONE_BLUE}, {"haiku", TONE_TEAL}, {"fable", TONE_ACCENT}};
    for (size_t i = 0; i < COUNT(tones); i++) {
        if (str_contains(str_from(model), tones[i].family))
            return tones[i].tone;
    }
    return TONE_PLAIN;
}

void add_model_dots(struct view *strip, const struct tally *tally, bool priced) {
    struct arena *arena = strip->arena;
    for (const struct model_sum *each = tally_models(arena, tally, DEAREST_FIRST); each; each = each->next)
        view_line(strip, model_tone(each->model), "● %s%s%s", format_model(arena, each->model),
                  priced ? " " : "", priced ? format_usd(arena, sum_usd(&each->sum)) : "");
}

struct view *facts_line(struct view *parent) {
    struct view *strip = view_strip(parent);
    strip->fit = FIT_WRAP;
    return strip;
}

struct view *add_amount(struct view *strip, const char *key, const char *label, const struct sum *sum) {
    struct view *amount = cell_partial_usd(strip, key, label, sum->usd, sum->requests, sum->unpriced);
    amount->text = arena_printf(strip->arena, "%s %s", label, amount->text);
    amount->label = NULL;
    return amount;
}

void add_rebuilds_line(struct view *parent, const struct rebuild_sum *rebuilds, const char *cause) {
    struct arena *arena = parent->arena;
    if (!rebuilds->count)
        return;
    const char *extra = rebuilds->count == rebuilds->unpriced
                            ? "unpriced"
                            : arena_printf(arena, "%s extra", format_usd(arena, rebuilds->extra_usd));
    view_paragraph(parent, TONE_WARNING,
                   arena_printf(arena, "↻ %s%s: %s", format_count(arena, rebuilds->count, "cache rebuild"),
                                cause ? arena_printf(arena, " (%s)", cause) : "", extra));
}

static void add_route(struct view *table, const struct route_cost *route, double total_usd) {
    const struct sum *sum = &route->tally.sum;
    struct view *row = view_row(table);
    double share = sum_usd(sum) / total_usd;
    cell_words(row, "route", "route", route->route)->tone = TONE_STRONG;
    cell_cost(row, "totalCost", sum);
    view_number(row, "share", "share", share, format_percent(row->arena, share));
    spare(view_bar(row, sum->usd, total_usd), SPARE_LAST)->tone =
        model_tone(tally_models(row->arena, &route->tally, DEAREST_FIRST)->model);
    spare(view_count(row, "requests", "requests", sum->requests), SPARE_EARLY);
    cell_models(row, "modelsUsed", &route->tally)->expendable = SPARE_LATE;
}

static void add_tokens(struct view *table, const struct route_cost *route) {
    struct view *row = view_row(table);
    cell_words(row, "route", "tokens", route->route);
    cells_token_kinds(row, &route->tally.sum, true);
}

void session_tab_view(struct view *parent, const struct account *account) {
    struct arena *arena = parent->arena;
    struct view *head = view_group(parent, NULL, NULL);
    struct view *line = facts_line(head);
    struct view *models = facts_line(head);
    add_amount(line, NULL, "This conversation", &account->total)->tone = TONE_STRONG;
    view_line(line, TONE_DIM, "%s", format_count(arena, account->total.requests, "request"));
    add_rebuilds_line(head, &account->rebuilds, NULL);

    struct tally total = {0};
    struct view *table = view_table(parent, "routes", NULL);
    struct view *tokens = view_table(parent, "tokens", NULL);
    for (const struct route_cost *each = account_routes(arena, account); each; each = each->next) {
        add_route(table, each, account->total.usd);
        add_tokens(tokens, each);
        tally_merge(arena, &total, &each->tally);
    }
    add_model_dots(models, &total, true);
    savings_view(parent, &account->savings);
    if (total.sum.requests)
        view_paragraph(parent, TONE_DIM,
                       "Input is sent afresh. A cache write costs more than input, and makes the later cache "
                       "reads of the same tokens cost a small part of it.");
    dollars_note(parent, &total);
}
