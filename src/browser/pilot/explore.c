#include "browser/pilot/pilot.h"

#include "browser/pilot/evidence.h"
#include "browser/pilot/leads.h"
#include "browser/pilot/target.h"
#include "judge/embedding.h"

enum { MOST_WAITS = 6, MOST_STRAYS = 6, MOST_EMBEDDED = 40, LONG_PAGE = 20000, MANY_LINKS = 30 };

static double nearness(const struct control *control, const struct word *word) {
    if (words_include(control->name, word))
        return 1;
    if (word->weight == WEIGHT_SOFT)
        return 0;
    return words_include(control->hints, word) ? 0.6 : words_include(control->context, word) ? 0.4 : 0;
}

static double promise_of(const struct pilot *pilot, const struct part *part, const struct control *control) {
    double promise = 0;
    for (size_t i = 0; i < part->words.count; i++) {
        const struct word *word = &part->words.at[i];
        if (word->met || word->weight == WEIGHT_MINOR || word->passed)
            continue;
        double worth = word->weight == WEIGHT_SOFT ? 0.3 : word->weight == WEIGHT_EXACT ? 1.3 : 1;
        /* What the whole site is about leads nowhere in particular. */
        worth *= words_include(pilot->sight->subject, word) ? 0.2 : 1;
        promise += worth * nearness(control, word);
    }
    if (promise > 0 && part->kind == PART_ACT &&
        says(control->widget->name, "\\A\\W*(?:create|new|add)\\b") &&
        says(part->text, "\\A\\w+ (?:up )?(?:an?|new) "))
        promise += 1;
    size_t length = words_count(control->name, WEIGHT_SOFT);
    return promise *
           (1 +
            (length ? (double)words_shared(control->name, part->words, WEIGHT_SOFT) / (double)length : 0));
}

static size_t lead_by_words(const struct pilot *pilot, const struct part *part, double *best) {
    size_t found = NO_WIDGET;
    *best = 0.25;
    for (size_t i = 0; i < pilot->sight->count; i++) {
        double promise = promise_of(pilot, part, &pilot->sight->controls[i]);
        if (promise > *best && is_lead(pilot, part, &pilot->sight->controls[i])) {
            *best = promise;
            found = i;
        }
    }
    return found;
}

static size_t lead_by_meaning(struct pilot *pilot, const struct part *part, double *best, double *second) {
    struct judge *judge = pilot->panel ? &pilot->panel->core->judge : NULL;
    struct embedding wanted;
    struct embedding offered;
    size_t found = NO_WIDGET;
    *best = *second = -1;
    if (!judge || !embedding_of(judge, part->text, &wanted))
        return found;
    for (size_t i = 0, left = MOST_EMBEDDED; i < pilot->sight->count && left; i++) {
        const struct control *control = &pilot->sight->controls[i];
        if (!control->name.count || !is_lead(pilot, part, control) ||
            !embedding_of(judge, control->widget->name, &offered))
            continue;
        left--;
        double likeness = embedding_likeness(&wanted, &offered) -
                          (says(control->widget->name, "\\A\\W*(?:home|back|skip|prev)") ? 0.2 : 0);
        double lesser = likeness < *best ? likeness : *best;
        *second = lesser > *second ? lesser : *second;
        if (likeness > *best) {
            *best = likeness;
            found = i;
        }
    }
    return found;
}

/* What a control on the way was named counts only further along the same way. */
static void leave_trail(struct part *part) {
    for (size_t i = 0; i < part->words.count; i++)
        part->words.at[i].passed = false;
}

static struct next_move follow(struct pilot *pilot, struct part *part, size_t lead, double confidence) {
    const struct control *control = &pilot->sight->controls[lead];
    if (control->widget->kind == WIDGET_LINK && control->widget->region != REGION_MAIN)
        leave_trail(part);
    pilot_first_try(pilot, lead_key(control->widget));
    bool is_named =
        words_shared(control->name, part->words, WEIGHT_PLAIN) == words_count(control->name, WEIGHT_PLAIN);
    bool in_row = control->widget->kind == WIDGET_BUTTON && control->widget->group;
    for (size_t i = 0; i < part->words.count && is_named + in_row; i++) {
        struct word *word = &part->words.at[i];
        word->passed |=
            words_include(control->name, word) || (in_row && words_include(control->context, word));
    }
    pilot->progress.has_opened_form =
        control->widget->kind == WIDGET_BUTTON && !says(control->widget->hints, "\\b(?:tab|summary)\\b");
    pilot->progress.depth += control->widget->kind == WIDGET_LINK;
    struct next_move move = move_expecting(pilot, EXPECT_LEAD, (struct action){OP_CLICK, .widget = lead});
    move.confidence = confidence;
    return move;
}

static struct next_move go_back(struct pilot *pilot, struct part *part) {
    pilot->progress.depth -= pilot->progress.depth > 0;
    leave_trail(part);
    return move_expecting(pilot, EXPECT_LEAD, (struct action){OP_BACK, .widget = NO_WIDGET});
}

struct next_move explore_search(struct pilot *pilot, struct str query) {
    const struct sight *sight = pilot->sight;
    size_t box = NO_WIDGET;
    for (size_t i = sight->count; i-- > 0;) {
        const struct widget *widget = &sight->page.widgets[i];
        if (widget_is_search_box(widget) && !widget->disabled &&
            (box == NO_WIDGET || widget->region == REGION_MAIN ||
             sight->page.widgets[box].region != REGION_MAIN))
            box = i;
    }
    for (size_t i = 0;
         i < sight->count && box == NO_WIDGET && pilot->goal.parts[pilot->part].kind == PART_SEARCH; i++) {
        const struct widget *widget = &sight->page.widgets[i];
        if (widget->kind == WIDGET_FIELD && !widget->posts &&
            !says(widget->hints, "e-?mail|textarea|name|number|date|\\btel\\b"))
            box = i;
    }
    if (box == NO_WIDGET)
        return move_stop(pilot, true, "the page has no search box");
    if (pilot_first_try(pilot, str_mix(OP_TYPE, query))) {
        pilot->before_search = sight;
        return move_of(OP_TYPE, box, query);
    }
    pilot->progress.has_searched = true;
    struct next_move move = move_expecting(pilot, EXPECT_LEAD, (struct action){OP_PRESS, box, STR("Enter")});
    pilot->progress.before = pilot->before_search;
    return move;
}

/* The part's names, or else all that it wants. */
static struct str query_for(struct pilot *pilot, const struct part *part) {
    enum weight least = words_count(part->words, WEIGHT_EXACT) ? WEIGHT_EXACT : WEIGHT_PLAIN;
    struct buf query = {0};
    for (size_t i = part->kind == PART_ACT; i < part->words.count; i++) {
        if (part->words.at[i].weight >= least)
            buf_printf(&query, "%s%.*s", query.len ? " " : "", STR_ARG(part->words.at[i].text));
    }
    return buf_finish_str(&query, pilot->arena);
}

static bool has_grown(const struct pilot *pilot) {
    return !pilot->progress.before || pilot->progress.before->print != pilot->sight->print;
}

/* A page with next to nothing on it may have its form still to come. */
static bool awaits_form(struct pilot *pilot, const struct part *part, size_t lead) {
    enum { BARE_PAGE = 120 };
    const struct sight *sight = pilot->sight;
    for (size_t i = 0; i < sight->count; i++) {
        if (sight->page.widgets[i].kind != WIDGET_LINK)
            return false;
    }
    return (part->kind == PART_SET || part->kind == PART_ACT) && sight->page.text.len < BARE_PAGE &&
           lead == NO_WIDGET && !pilot->progress.strays && !pilot->progress.waits++;
}

static bool may_grow(const struct pilot *pilot, const struct part *part) {
    return part->pages_on || says(pilot->goal.text, "\\bscroll") ||
           says(pilot->sight->page.text, "scroll (?:down )?(?:for|to (?:load|see))");
}

static bool is_paged(const struct sight *sight, const struct part *part, size_t next) {
    return next != NO_WIDGET && sight->page.text.len < LONG_PAGE &&
           (part->pages_on || sight_named(sight, "\\Anext\\z") != next || sight->count < MANY_LINKS);
}

static bool is_worth_searching(const struct pilot *pilot, const struct part *part, struct str query) {
    const struct progress *progress = &pilot->progress;
    return !progress->has_searched && query.len && !pilot->before_search &&
           (part->kind == PART_OPEN || part->kind == PART_FIND) &&
           (words_count(part->words, WEIGHT_EXACT) || pilot->sight->count > MANY_LINKS ||
            progress->strays > 1);
}

static struct next_move guess(struct pilot *pilot, struct part *part) {
    struct progress *progress = &pilot->progress;
    const struct sight *sight = pilot->sight;
    /* With an outside judge to ask, guessing would only spend the steps. */
    bool may_guess = !(pilot->panel && pilot->panel->settings.service) && progress->strays < MOST_STRAYS &&
                     part->kind != PART_CLICK;
    double second = 0;
    double promise = 0;
    size_t lead = may_guess || (part->kind == PART_CLICK && !progress->strays)
                      ? lead_by_meaning(pilot, part, &promise, &second)
                      : NO_WIDGET;
    bool had_better =
        progress->strays && progress->depth && sight->page.can_go_back && promise < progress->passed_over;
    progress->passed_over = had_better ? -1 : second;
    if (lead != NO_WIDGET && !had_better &&
        (part->kind != PART_CLICK || sight->page.widgets[lead].kind == WIDGET_BUTTON)) {
        progress->strays++;
        return follow(pilot, part, lead, promise > 0 ? promise : 0);
    }
    bool is_on_results = progress->has_searched &&
                         !str_equal(sight->page.url, pilot->before_search->page.url) &&
                         pilot_first_try(pilot, OP_BACK);
    if (may_guess && (progress->depth || is_on_results) && sight->page.can_go_back)
        return go_back(pilot, part);
    if (!progress->waits++ && !progress->depth)
        return move_of(OP_WAIT, NO_WIDGET, STR(""));
    return move_stop(pilot, true, "found nothing that fits \"%.*s\"", STR_ARG(part->text));
}

/* A row's button was pressed for its form, and may have acted instead. No other is tried. */
static bool has_misfired(const struct pilot *pilot, const struct part *part) {
    const struct progress *progress = &pilot->progress;
    const struct widget *pressed = progress->pressed;
    return part->kind == PART_ACT && part->words.count && pressed && pressed->kind == WIDGET_BUTTON &&
           pressed->group && !evidence_of_waiting(pilot->sight) &&
           sight_count(pilot->sight, WIDGET_FIELD) <= sight_count(progress->before, WIDGET_FIELD) &&
           words_include(words_of(pilot->arena, pressed->name), part->words.at);
}

struct next_move explore(struct pilot *pilot, struct part *part) {
    struct progress *progress = &pilot->progress;
    const struct sight *sight = pilot->sight;
    pilot_first_try(pilot, str_hash(document_of(sight->page.url)));
    if (progress->referred)
        return move_stop(pilot, true, "found nothing that fits \"%.*s\"", STR_ARG(part->text));
    if (has_misfired(pilot, part))
        return move_stop(pilot, true, "\"%.*s\" brought up no form", STR_ARG(progress->pressed->name));
    if (evidence_of_waiting(sight) && progress->waits++ < MOST_WAITS)
        return move_of(OP_WAIT, NO_WIDGET, STR(""));
    if (part->ordinal && part->kind != PART_PAGE && (pilot->before_search || progress->depth))
        return move_stop(pilot, true, "the page lists nothing that fits \"%.*s\"", STR_ARG(part->text));
    if (progress->depth && evidence_of_broken_page(sight).len && sight->page.can_go_back)
        return go_back(pilot, part);
    struct str query = query_for(pilot, part);
    if (!progress->has_searched && map_get(&progress->tried, str_mix(OP_TYPE, query)))
        return explore_search(pilot, query);

    double promise = 0;
    size_t lead = lead_by_words(pilot, part, &promise);
    if (awaits_form(pilot, part, lead))
        return move_of(OP_WAIT, NO_WIDGET, STR(""));
    size_t next = sight_named(sight, NEXT_PAGE);
    bool is_strong = lead != NO_WIDGET && !part->pages_on &&
                     words_shared(sight->controls[lead].name, part->words, WEIGHT_PLAIN) ==
                         words_count(sight->controls[lead].name, WEIGHT_PLAIN) &&
                     promise >= 2;
    if (is_paged(sight, part, next) && !is_strong && pilot_first_try(pilot, sight->print + OP_CLICK + 2))
        return move_expecting(pilot, EXPECT_LEAD, (struct action){OP_CLICK, .widget = next});
    if (may_grow(pilot, part) && !is_strong && sight->page.can_scroll &&
        (has_grown(pilot) || progress->pages++ < 3))
        return move_expecting(pilot, EXPECT_LEAD, (struct action){OP_SCROLL, .widget = NO_WIDGET});
    if (lead != NO_WIDGET && (promise >= 0.5 || !progress->depth))
        return follow(pilot, part, lead, promise / (promise + 1));

    /* With no link left to say more, a page that itself speaks of the whole topic is the one. */
    if (part->kind == PART_OPEN && progress->depth && !progress->has_searched &&
        !words_count(part->words, WEIGHT_EXACT) && words_shared(part->words, sight->headings, WEIGHT_PLAIN) &&
        evidence_of_fact(sight, part).len)
        return move_done(pilot, "\"%.*s\" speaks of it", STR_ARG(sight->page.title));

    if (is_worth_searching(pilot, part, query)) {
        struct next_move move = explore_search(pilot, query);
        if (move.action.operation != OP_BLOCKED) {
            leave_trail(part);
            return move;
        }
    }
    return guess(pilot, part);
}
