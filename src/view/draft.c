#include "view/routes.h"

#include "route/quote.h"
#include "view/format.h"

#include <math.h>

static struct situation under(const struct routes_screen *screen, const struct policy *policy,
                              const char *route) {
    struct situation situation = screen->next_turn;
    situation.policy = policy;
    situation.route = route;
    return situation;
}

static bool is_moved(const struct routes_screen *screen, const char *route) {
    return !route_same_choice(policy_route(screen->next_turn.policy, route),
                              policy_route(&screen->drafted, route));
}

/* A row that only follows the subagents' would repeat its figures. */
static bool is_worth_a_row(const struct routes_screen *screen, const char *route) {
    bool follows = !route_is_main_loop(route) && !same_text(route, "sub:*") &&
                   route_inherits(policy_own_route(screen->next_turn.policy, route)) &&
                   route_inherits(policy_own_route(&screen->drafted, route));
    return !follows && is_moved(screen, route);
}

static void add_difference(struct view *row, double usd, const char *unit) {
    const double least_shown_usd = 0.0005;
    const char *text =
        arena_printf(row->arena, "%s%s/%s", usd < 0 ? "−" : "+", format_usd(row->arena, fabs(usd)), unit);
    enum tone tone = usd < 0 ? TONE_GOOD : TONE_BAD;
    if (!(fabs(usd) >= least_shown_usd)) {
        text = isnan(usd) ? "unpriced" : "about the same";
        tone = TONE_DIM;
    }
    view_number(row, "difference_usd", NULL, usd, text)->tone = tone;
    view_datum(row, "per", unit);
}

/* Returns whether a judge picks the route's model, on either side. */
static bool add_change(struct view *table, const struct routes_screen *screen, const char *name) {
    struct arena *arena = table->arena;
    struct situation before = under(screen, screen->next_turn.policy, name);
    struct situation after = under(screen, &screen->drafted, name);
    struct route from = policy_route(before.policy, name);
    struct route to = policy_route(after.policy, name);
    struct view *row = view_row(table);
    struct view *title = view_text(row, "route", NULL, name);
    title->text = route_title(name);
    title->fit = FIT_CUT;
    struct view *old = view_text(row, "from", NULL, route_summary(arena, from));
    old->tone = TONE_DIM;
    old->expendable = 2;
    struct view *coming = view_text(row, "to", NULL, route_summary(arena, to));
    coming->text = arena_printf(arena, "→ %s", coming->text);
    coming->expendable = 1;
    add_difference(row, quote_work(&after) - quote_work(&before), route_is_main_loop(name) ? "turn" : "run");
    return same_text(from.model, "auto") != same_text(to.model, "auto") && route_is_main_loop(name);
}

static void add_rewrite(struct view *box, const struct routes_screen *screen) {
    struct arena *arena = box->arena;
    const char *live = screen->next_turn.route;
    struct situation after = under(screen, &screen->drafted, live);
    struct rewrite rewrite =
        screen->vitals.active && is_moved(screen, live) ? quote_rewrite(&after) : (struct rewrite){0};
    view_number(box, "rewrite_usd", NULL, rewrite.usd, NULL);
    if (rewrite.kind == REWRITE_SPARED)
        view_paragraph(box, TONE_GOOD, "Only the effort changes here, so the warm cache is kept.");
    else if (rewrite.kind != REWRITE_NONE)
        view_paragraph(
            box, TONE_WARNING,
            arena_printf(arena, "Once: %s to cache these %s tokens again, %s %s.",
                         format_usd(arena, rewrite.usd), format_tokens(arena, after.context_tokens),
                         rewrite.kind == REWRITE_FOR_MODEL ? "on" : "as a change of effort loses them on",
                         format_model(arena, rewrite.model)));
    if (is_moved(screen, live) && plan_least(&after).reason == REASON_TOO_LARGE)
        view_paragraph(box, TONE_WARNING,
                       "This context is too large for that model, so your own stays for now.");
    if (is_moved(screen, live) && (after.model_pinned || after.effort_pinned))
        view_paragraph(box, TONE_DIM, "What you have pinned stays until you resume.");
}

static void add_prices(struct view *box, const struct routes_screen *screen) {
    struct arena *arena = box->arena;
    const struct policy *in_force = screen->next_turn.policy;
    view_datum(box, "preset", screen->drafted.preset);
    if (screen->vitals.conversation->draft.preset)
        view_line(box, TONE_PLAIN, "Preset %s → %s", preset_title(in_force), screen->drafted.preset);
    struct view *table = view_table(box, "changes", NULL);
    bool judged = false;
    for (const char **name = routes_listed(arena, screen); *name; name++) {
        if (is_worth_a_row(screen, *name))
            judged |= add_change(table, screen, *name);
    }
    add_rewrite(box, screen);
    if (!table->first) {
        view_paragraph(box, TONE_DIM, "Every route comes to what it does now.");
        return;
    }
    bool subscribed = vitals_on_subscription(&screen->vitals);
    view_paragraph(
        box, TONE_DIM,
        arena_printf(arena, "Estimates of price%s, not of quality.%s", subscribed ? " at API rates" : "",
                     judged ? " Auto is shown at its best: it stays on a warm cache unless moving pays."
                            : ""));
}

void draft_view(struct view *parent, const struct routes_screen *screen) {
    const char *prefix = screen->prefix;
    if (!draft_is_pending(&screen->vitals.conversation->draft)) {
        view_datum(parent, "draft", NULL);
        view_paragraph(parent, TONE_DIM,
                       prefix ? arena_printf(parent->arena,
                                             "No draft. `%s draft set ROUTE MODEL` prices a change.", prefix)
                              : "A change above is priced before it applies.");
        return;
    }
    struct view *box = view_group(parent, "draft", "Draft");
    box->boxed = !prefix; /* a host puts its own words before the first line of a text */
    box->tight = true;
    box->tone = TONE_WARNING;
    if (screen->draft_fault)
        view_text(box, "fault", NULL, screen->draft_fault)->tone = TONE_BAD;
    else
        add_prices(box, screen);
    if (prefix)
        view_line(box, TONE_PLAIN, "Then `%s draft apply`, or `%s draft discard`.", prefix, prefix);
    struct view *buttons = view_strip(box);
    buttons->fit = FIT_WRAP;
    struct view *apply = view_button(buttons, "Apply", "draft apply");
    apply->tone = TONE_ACCENT;
    apply->control->hotkey = 'a';
    view_button(buttons, "Discard", "draft discard")->control->hotkey = 'd';
}
