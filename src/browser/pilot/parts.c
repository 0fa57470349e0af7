#include "browser/pilot/pilot.h"

#include "browser/pilot/evidence.h"
#include "browser/pilot/form.h"
#include "browser/pilot/guards.h"
#include "browser/pilot/target.h"

#include <stdlib.h>

#define SETTLES "\\A(?:save|apply|update|go|filter|sort|set|change|ok|done|show|search)\\b"

static struct action click(size_t widget) {
    return (struct action){OP_CLICK, widget, .value = {0}};
}

static struct next_move send_form(struct pilot *pilot, size_t button) {
    const struct sight *sight = pilot->sight;
    const struct widget *pressed = &sight->page.widgets[button];
    for (size_t i = 0; i < sight->count && pressed->form && pressed->submits; i++) {
        const struct widget *widget = &sight->page.widgets[i];
        if (widget->form == pressed->form && widget->required && widget->kind == WIDGET_FIELD &&
            !widget->value.len && !widget->disabled)
            return move_stop(pilot, true, "the goal gives no value for \"%.*s\"", STR_ARG(widget->name));
    }
    pilot->filled = NULL;
    pilot->owes_submit = false;
    return move_expecting(pilot, EXPECT_EFFECT, click(button));
}

static bool has_unsent_form(const struct pilot *pilot) {
    return pilot->filled && str_equal(pilot->filled->page.url, pilot->sight->page.url);
}

struct next_move part_settle(struct pilot *pilot) {
    size_t button =
        has_unsent_form(pilot) ? target_submitting(pilot->sight, pilot->form, (struct words){0}) : NO_WIDGET;
    bool is_held_back = says(pilot->goal.forbidden, "submit|send|sav|appl");
    if (button != NO_WIDGET && !is_held_back &&
        (pilot->owes_submit || says(pilot->sight->page.widgets[button].name, SETTLES)))
        return send_form(pilot, button);
    if (pilot->owes_submit && !is_held_back)
        return move_stop(pilot, true, "the form has no button to send it");
    return move_of(OP_DONE, NO_WIDGET, STR(""));
}

static struct next_move follow_target(struct pilot *pilot, const struct part *part, struct target target) {
    const struct widget *widget = &pilot->sight->page.widgets[target.widget];
    if (target.is_ambiguous)
        return move_stop(pilot, true, "more than one \"%.*s\" fits \"%.*s\"", STR_ARG(widget->name),
                         STR_ARG(part->text));
    if (widget->kind == WIDGET_BUTTON &&
        (widget->submits || (has_unsent_form(pilot) && says(widget->name, SETTLES))))
        return send_form(pilot, target.widget);
    bool acts = part->kind == PART_ACT || widget_is_risky(widget);
    if (widget->kind == WIDGET_BUTTON && widget->form == pilot->form)
        pilot->filled = NULL;
    bool arrives = part->kind == PART_OPEN || widget->kind == WIDGET_LINK || widget->chosen;
    return move_expecting(pilot,
                          acts      ? EXPECT_EFFECT
                          : arrives ? EXPECT_ARRIVAL
                                    : EXPECT_CHANGE,
                          click(target.widget));
}

/* The page is the one meant if its subject says all of it. */
static bool has_arrived(struct pilot *pilot, const struct part *part) {
    const struct sight *sight = pilot->sight;
    struct words wanted = part->words;
    if (part->ordinal || !words_shared(wanted, sight->subject, WEIGHT_PLAIN) ||
        evidence_of_broken_page(sight).len || says(sight->page.url, "[?&](?:q|s|query|search)=") ||
        says(sight->page.title, "\\bsearch\\b"))
        return false;
    struct words fresh = words_joined(pilot->arena, wanted, (struct words){0});
    for (size_t i = 0; i < fresh.count; i++)
        fresh.at[i].passed = false;
    return accounts_for(sight->subject, fresh);
}

static struct next_move open_target(struct pilot *pilot, struct part *part) {
    const struct sight *sight = pilot->sight;
    struct target target = target_named(sight, part, pilot->before_search);
    bool is_here = part->kind == PART_OPEN && has_arrived(pilot, part);
    if (is_here && (target.widget == NO_WIDGET || pilot->progress.depth))
        return move_done(pilot, "the page is \"%.*s\"", STR_ARG(sight->page.title));
    if (target.widget != NO_WIDGET)
        return follow_target(pilot, part, target);
    if (part->kind == PART_OPEN && pilot->before_search && !words_count(part->words, WEIGHT_EXACT) &&
        says(part->text, "\\bthe (?:\\w+ing )?(?:article|result|page|product|item|match|entry)$")) {
        part->ordinal = 1;
        return part_advance(pilot, part);
    }
    return explore(pilot, part);
}

/* The form's button says the verb; or else the verb undoes nothing, and the form says it or what it is done
 * to. */
static bool suits_verb(const struct sight *sight, const struct filling *filling, size_t button,
                       struct words near) {
    const struct word *verb = &filling->words.at[0];
    if (button != NO_WIDGET && words_include(sight->controls[button].name, verb))
        return true;
    if (says(verb->text, "\\A(?:delete|remove|cancel|un\\w+|archive|close|reset|buy|pay)\\z"))
        return false;
    for (size_t i = 0; i < filling->words.count; i++) {
        if (word_is_wanted(&filling->words.at[i]) && words_include(near, &filling->words.at[i]))
            return true;
    }
    return word_among(verb, "add rename change update edit post email") ||
           (says(verb->text, "(?:sign|log).?(?:in|on)") && says(sight->page.text, "password"));
}

/* What no control took must be said by the page, and a name by the row or form that was filled in. */
static const struct word *unaccounted_word(const struct pilot *pilot, const struct part *part,
                                           const struct filling *filling) {
    static const char harmless[] =
        "send submit make create request leave write put give new form fill enter type select choose pick "
        "tick check set "
        "following name named address user account credentials guest people person order sure agree accept "
        "done complete completed off mark only both";
    const struct sight *sight = pilot->sight;
    struct words near = sight->subject;
    for (size_t i = 0; i < filling->count; i++) {
        const struct control *control = &sight->controls[filling->bindings[i].widget];
        near = words_joined(pilot->arena, near, words_joined(pilot->arena, control->name, control->context));
    }
    size_t button = target_submitting(sight, filling->form, part->words);
    if (button != NO_WIDGET)
        near = words_joined(
            pilot->arena, near,
            words_joined(pilot->arena, sight->controls[button].name, sight->controls[button].context));
    struct words shown = words_joined(pilot->arena, near, sight_words(sight));
    size_t spare = part->kind == PART_ACT && filling->count > 1;
    for (size_t i = 0; i < filling->words.count; i++) {
        const struct word *word = &filling->words.at[i];
        bool is_exact = word->weight == WEIGHT_EXACT;
        if (!word_is_wanted(word) || word->passed || (!word->literal.len && word_among(word, harmless)))
            continue;
        if (!i && part->kind == PART_ACT
                ? !suits_verb(sight, filling, button, near)
                : !words_include(is_exact ? near : shown, word) && (is_exact || !spare--))
            return word;
    }
    return NULL;
}

static bool next_goes_on_with(const struct pilot *pilot, int form) {
    const struct part *next = pilot_next_part(pilot);
    if (!next || next->kind == PART_SUBMIT || next->kind == PART_PRESS)
        return next;
    if (next->kind == PART_SET) {
        struct filling filling = filling_for(pilot->sight, next);
        return filling.count && filling.form == form;
    }
    size_t widget = next->kind == PART_CLICK ? target_named(pilot->sight, next, NULL).widget : NO_WIDGET;
    return widget != NO_WIDGET && pilot->sight->page.widgets[widget].kind == WIDGET_BUTTON &&
           pilot->sight->page.widgets[widget].form == form;
}

static struct next_move finish_filling(struct pilot *pilot, struct part *part,
                                       const struct filling *filling) {
    const struct sight *sight = pilot->sight;
    size_t button = target_submitting(sight, filling->form, part->words);
    pilot->filled = sight;
    pilot->form = filling->form;
    if (unaccounted_word(pilot, part, filling)) {
        part->words = filling->words;
        return pilot_first_try(pilot, sight->print + 1) ? move_expecting(pilot, EXPECT_LEAD, click(button))
                                                        : move_stop(pilot, true, "the form does not go on");
    }
    bool only_ticks = !filling->form && sight->page.widgets[filling->bindings[0].widget].kind > WIDGET_SELECT;
    bool sends = part->kind != PART_SET && !only_ticks;
    if (!sends || next_goes_on_with(pilot, filling->form) || says(pilot->goal.forbidden, "submit|send")) {
        pilot->owes_submit |= sends;
        return move_done(pilot, "\"%.*s\" is set",
                         STR_ARG(sight->page.widgets[filling->bindings[0].widget].name));
    }
    if (button != NO_WIDGET)
        return send_form(pilot, button);
    pilot->filled = NULL;
    return move_expecting(pilot, EXPECT_EFFECT,
                          (struct action){OP_PRESS, filling->bindings[0].widget, STR("Enter")});
}

static bool has_next_stage(const struct sight *sight, const struct part *part, int form) {
    size_t button = target_submitting(sight, form, part->words);
    return button != NO_WIDGET && says(sight->page.widgets[button].name, "\\A(?:next|continue)\\b");
}

/* Gives the next control its value. A password field hides what it holds, so it is typed into once whatever
 * it shows. */
static struct next_move fill(struct pilot *pilot, struct part *part, const struct filling *filling) {
    const struct sight *sight = pilot->sight;
    for (size_t i = 0; i < filling->count; i++) {
        const struct binding *binding = &filling->bindings[i];
        const struct widget *widget = &sight->page.widgets[binding->widget];
        bool is_new = pilot_first_try(pilot, str_mix(str_mix(binding->widget, widget->name), binding->value));
        if (binding_holds(sight, binding) && !(is_new && widget->kind == WIDGET_PASSWORD))
            continue;
        if (!is_new && widget->kind == WIDGET_FIELD && widget->value.len &&
            says(widget->value, "\\A[\\d ()+./-]+\\z") && says(widget->hints, "\\btel\\b"))
            continue;
        if (!is_new)
            return move_stop(pilot, false, "\"%.*s\" did not take its value", STR_ARG(widget->name));
        if (widget->kind == WIDGET_PASSWORD && !secrets_behind(&pilot->goal.secrets, binding->value).len)
            secrets_add(&pilot->goal.secrets, binding->value);
        pilot->progress.has_filled = true;
        return move_expecting(pilot, EXPECT_NOTHING, binding_action(sight, binding));
    }
    return finish_filling(pilot, part, filling);
}

/* Giving a value may itself be answered: with an error, a question, or a page without the control. */
static struct next_move answer_to_value(struct pilot *pilot, struct part *part,
                                        const struct filling *filling) {
    struct progress *progress = &pilot->progress;
    const struct sight *sight = pilot->sight;
    if (!progress->has_filled || progress->expects != EXPECT_NOTHING || !progress->pressed ||
        progress->pressed->kind < WIDGET_SELECT)
        return move_of(OP_COUNT, NO_WIDGET, STR(""));
    bool asks = sight->page.dialog.len && !str_equal(sight->page.dialog, progress->before->page.dialog);
    bool is_refused = !progress->pressed->form && evidence_of_refusal(progress->before, sight).len;
    bool was_last = !filling->count && filling_for(progress->before, part).count == 1;
    if (!asks && !is_refused && !was_last)
        return move_of(OP_COUNT, NO_WIDGET, STR(""));
    progress->expects = EXPECT_EFFECT;
    return outcome_of(pilot, part);
}

static struct next_move act(struct pilot *pilot, struct part *part) {
    const struct sight *sight = pilot->sight;
    struct filling filling = filling_for(sight, part);
    struct next_move answer = answer_to_value(pilot, part, &filling);
    if (answer.action.operation != OP_COUNT)
        return answer;
    struct target target = target_named(sight, part, pilot->before_search);
    const struct word *stray = filling.count ? unaccounted_word(pilot, part, &filling) : NULL;
    bool fills = filling.count && !part->ordinal && (!stray || has_next_stage(sight, part, filling.form));
    bool is_elsewhere = target.widget != NO_WIDGET && part->kind == PART_ACT && !pilot->progress.has_filled &&
                        (sight->page.widgets[target.widget].form != filling.form || !filling.form) &&
                        sight->page.widgets[target.widget].kind == WIDGET_BUTTON &&
                        !(fills && words_shared(part->words, sight->controls[target.widget].context,
                                                WEIGHT_EXACT) < words_count(part->words, WEIGHT_EXACT));
    if (filling.problem && target.widget == NO_WIDGET)
        return move_stop(pilot, true, "%s", filling.problem);
    if (fills && !is_elsewhere)
        return fill(pilot, part, &filling);
    if (target.widget != NO_WIDGET && part->kind == PART_SET &&
        says(sight->page.widgets[target.widget].hints, "switch") &&
        sight->page.widgets[target.widget].chosen != says(part->text, "\\b(?:off|disable)\\b"))
        return move_done(pilot, "\"%.*s\" is already so", STR_ARG(sight->page.widgets[target.widget].name));
    if (target.widget != NO_WIDGET &&
        (part->kind == PART_ACT || !says(part->verb, "type|enter|fill|input|un|dis|off")))
        return follow_target(pilot, part, target);
    size_t button = stray ? target_submitting(sight, filling.form, part->words) : NO_WIDGET;
    if (button != NO_WIDGET && filling.count > 1 &&
        words_shared(part->words, sight->controls[button].name, WEIGHT_PLAIN))
        return move_stop(pilot, true, "the form has no place for \"%.*s\"",
                         STR_ARG(stray->literal.len ? stray->literal : stray->text));
    return explore(pilot, part);
}

static struct next_move submit(struct pilot *pilot, struct part *part) {
    struct words words = words_of(pilot->arena, part->text);
    size_t button = target_submitting(pilot->sight, pilot->form, words);
    if (button == NO_WIDGET || !pilot->filled)
        button = sight_named(pilot->sight, "\\A(?:submit|save|apply|send)\\b");
    return button == NO_WIDGET ? move_stop(pilot, true, "no button fits \"%.*s\"", STR_ARG(part->text))
                               : send_form(pilot, button);
}

static struct next_move search(struct pilot *pilot, struct part *part) {
    struct next_move move = explore_search(pilot, part->value);
    if (move.action.operation == OP_PRESS)
        pilot->progress.expects = EXPECT_RESULTS;
    if (move.action.operation != OP_BLOCKED)
        return move;
    part->words = words_of(pilot->arena, STR("search"));
    return explore(pilot, part);
}

static struct next_move find(struct pilot *pilot, struct part *part) {
    const struct sight *sight = pilot->sight;
    if (!words_count(part->words, WEIGHT_PLAIN) && pilot->part)
        return move_done(pilot, "%s", or_else(pilot->evidence, "the page is shown"));
    if (says(part->text, "\\A(?:find|look \\w+|locate) (?:the|an?) (?:\\w+ "
                         ")?(?:article|page|post|documentation|docs|guide|section|link)\\b")) {
        part->kind = PART_OPEN;
        return part_advance(pilot, part);
    }
    struct filling filling = filling_for(sight, part);
    bool is_query = filling.count && !unaccounted_word(pilot, part, &filling) &&
                    !sight->page.widgets[filling.bindings[0].widget].posts;
    if (is_query && words_count(part->words, WEIGHT_EXACT) &&
        (filling.count > 1 || pilot->progress.has_filled))
        return fill(pilot, part, &filling);
    bool is_empty = evidence_of_broken_page(sight).len ||
                    (pilot->progress.has_searched && evidence_of_no_results(sight->page.text).len);
    struct str fact = is_empty ? STR("") : evidence_of_fact(sight, part);
    size_t listed = part->pages_on ? target_named(sight, part, NULL).widget : NO_WIDGET;
    if (!fact.len && listed != NO_WIDGET)
        fact = sight->page.widgets[listed].name;
    if (!fact.len)
        return is_query && words_count(part->words, WEIGHT_EXACT) ? fill(pilot, part, &filling)
                                                                  : explore(pilot, part);
    buf_add(&pilot->findings, fact);
    return move_done(pilot, "\"%.*s\" has the answer", STR_ARG(sight->page.title));
}

static int page_number(const struct sight *sight) {
    struct phrase found;
    for (size_t i = 0; i < sight->count; i++) {
        if (sight->page.widgets[i].chosen && widget_is_clickable(&sight->page.widgets[i]) &&
            phrase_find(sight->page.widgets[i].name, "\\A(?:page )?(\\d{1,6})\\z", &found))
            return (int)strtol(arena_copy(sight->arena, found.group), NULL, 10);
    }
    bool is_shown = phrase_find(sight->page.text, "\\bpage (\\d{1,6}) ?(?:of|/) ?\\d", &found) ||
                    phrase_find(sight->page.title, "\\bpage (\\d{1,6})", &found) ||
                    phrase_find(sight->page.url, "(?:page[=/_-]?|[?&]p=)(\\d{1,6})", &found);
    return is_shown ? (int)strtol(arena_copy(sight->arena, found.group), NULL, 10) : 0;
}

static struct next_move turn_page(struct pilot *pilot, struct part *part) {
    const struct sight *sight = pilot->sight;
    struct progress *progress = &pilot->progress;
    size_t next = sight_named(sight, NEXT_PAGE);
    int number = page_number(sight);
    number = number ? number : progress->pages + 1;
    if (progress->pages && (evidence_of_broken_page(sight).len || sight->print == progress->before->print))
        return part->ordinal == ORDINAL_LAST && !evidence_of_broken_page(sight).len
                   ? move_done(pilot, "this is the last page")
                   : move_stop(pilot, false, "the next page did not open");
    if (number == part->ordinal || (part->ordinal == ORDINAL_LAST && next == NO_WIDGET && progress->pages))
        return move_done(pilot, "this is page %d", number);
    for (size_t i = 0; i < sight->count && part->ordinal > 0; i++) {
        struct phrase found;
        if (widget_is_clickable(&sight->page.widgets[i]) &&
            phrase_find(sight->page.widgets[i].name, "\\A(?:(?:go to )?page )?(\\d+)\\z", &found) &&
            str_is(found.group, arena_printf(pilot->arena, "%d", part->ordinal)))
            return move_expecting(pilot, EXPECT_ARRIVAL, click(i));
    }
    if (next == NO_WIDGET || (part->ordinal > 0 && number > part->ordinal))
        return !progress->pages && words_count(part->words, WEIGHT_PLAIN) && !progress->depth
                   ? explore(pilot, part)
                   : move_stop(pilot, true, "there is no such page: this is page %d", number);
    progress->pages++;
    return move_expecting(pilot, part->ordinal ? EXPECT_LEAD : EXPECT_ARRIVAL, click(next));
}

static struct next_move answer_dialog(struct pilot *pilot, struct part *part) {
    size_t button = target_in_dialog(pilot->sight, part->text);
    bool agrees = says(part->verb, "confirm|ok|yes");
    if (button != NO_WIDGET)
        return move_expecting(pilot, agrees ? EXPECT_EFFECT : EXPECT_CHANGE, click(button));
    bool is_optional = says(pilot->goal.text, "\\b(?:if|any)\\b") ||
                       (pilot->has_cleared && says(part->verb, "dismiss|close|rid"));
    if (is_optional && !pilot->sight->page.dialog.len)
        return move_done(pilot, "no dialog is open");
    part->words = words_of(pilot->arena, part->text);
    struct target target = target_named(pilot->sight, part, NULL);
    button = target.widget == NO_WIDGET && agrees ? sight_named(pilot->sight, "\\A(?:yes|confirm)\\b")
                                                  : target.widget;
    if (button != NO_WIDGET)
        return move_expecting(pilot, EXPECT_EFFECT, click(button));
    return pilot->progress.waits++ < 2
               ? move_of(OP_WAIT, NO_WIDGET, STR(""))
               : move_stop(pilot, true, "no dialog has a button for \"%.*s\"", STR_ARG(part->text));
}

static struct next_move await(struct pilot *pilot, struct part *part) {
    enum { MOST_WAITS = 6 };
    const struct sight *sight = pilot->sight;
    struct words shown = sight_words(sight);
    bool has_names =
        words_shared(part->words, shown, WEIGHT_EXACT) == words_count(part->words, WEIGHT_EXACT) ||
        says(part->text, "\\d ?s(?:ec\\w*)?\\b");
    bool has_come = has_names && (accounts_for(shown, part->words) || pilot_next_part(pilot) ||
                                  (pilot->progress.before && pilot->progress.before->print != sight->print) ||
                                  pilot->part);
    struct str trouble = evidence_of_broken_page(sight);
    if (trouble.len)
        return move_stop(pilot, false, "the page says: %.*s", STR_ARG(trouble));
    if (has_come && !evidence_of_waiting(sight))
        return move_done(pilot, "the page has loaded");
    if (pilot->progress.waits++ == MOST_WAITS)
        return move_stop(pilot, false, "it did not come: %.*s", STR_ARG(part->text));
    return move_expecting(pilot, EXPECT_NOTHING, (struct action){OP_WAIT, .widget = NO_WIDGET});
}

static struct next_move go_back(struct pilot *pilot, struct part *part) {
    if (words_count(part->words, WEIGHT_PLAIN) && !says(part->text, "\\b(?:results|list|previous)\\b")) {
        part->kind = PART_OPEN;
        return part_advance(pilot, part);
    }
    if (!pilot->sight->page.can_go_back)
        return move_stop(pilot, false, "there is no page to go back to");
    return move_expecting(pilot, EXPECT_ARRIVAL, (struct action){OP_BACK, .widget = NO_WIDGET});
}

static struct next_move press(struct pilot *pilot, struct part *part) {
    static const char *const keys[][2] = {{"\\A(?:enter|return)", "Enter"},
                                          {"\\Aesc", "Escape"},
                                          {"\\Atab", "Tab"},
                                          {"\\Aspace", "Space"},
                                          {"\\Aback", "Backspace"},
                                          {"page ?up", "PageUp"},
                                          {"page ?down", "PageDown"},
                                          {"up", "ArrowUp"},
                                          {"down", "ArrowDown"},
                                          {"left", "ArrowLeft"},
                                          {"right", "ArrowRight"}};
    struct action action = {OP_PRESS, NO_WIDGET, part->value};
    for (size_t i = COUNT(keys); i-- > 0;)
        action.value = says(part->value, keys[i][0]) ? str_from(keys[i][1]) : action.value;
    bool sends = str_is(action.value, "Enter") && has_unsent_form(pilot);
    for (size_t i = 0; i < pilot->sight->count && sends; i++) {
        const struct widget *widget = &pilot->sight->page.widgets[i];
        if (widget->form == pilot->form &&
            (widget->kind == WIDGET_FIELD ? widget->value.len : widget->kind == WIDGET_PASSWORD))
            action.widget = i;
    }
    if (action.widget == NO_WIDGET)
        return move_expecting(pilot, EXPECT_CHANGE, action);
    bool searches = widget_is_search_box(&pilot->sight->page.widgets[action.widget]);
    pilot->before_search = searches ? pilot->sight : pilot->before_search;
    pilot->filled = NULL;
    pilot->owes_submit = false;
    return move_expecting(pilot, searches ? EXPECT_RESULTS : EXPECT_EFFECT, action);
}

static struct next_move scroll(struct pilot *pilot, struct part *part) {
    bool is_enough = pilot->progress.pages++ && (pilot_next_part(pilot) || !says(part->text, "bottom|end"));
    return pilot->sight->page.can_scroll && !is_enough ? move_of(OP_SCROLL, NO_WIDGET, STR(""))
                                                       : move_done(pilot, "the page is scrolled");
}

struct next_move part_advance(struct pilot *pilot, struct part *part) {
    static struct next_move (*const advances[PART_KIND_COUNT])(struct pilot *, struct part *) = {
        [PART_OPEN] = open_target, [PART_CLICK] = open_target, [PART_ACT] = act,
        [PART_SET] = act,          [PART_SUBMIT] = submit,     [PART_SEARCH] = search,
        [PART_FIND] = find,        [PART_PAGE] = turn_page,    [PART_DIALOG] = answer_dialog,
        [PART_WAIT] = await,       [PART_BACK] = go_back,      [PART_PRESS] = press,
        [PART_SCROLL] = scroll,
    };
    /* A form left behind would be lost, so it is sent first, as a part of its own. */
    bool leaves = part->kind == PART_OPEN || part->kind == PART_FIND || part->kind == PART_PAGE ||
                  part->kind == PART_BACK;
    if (leaves && has_unsent_form(pilot)) {
        struct next_move move = part_settle(pilot);
        pilot->progress.is_settling = move.action.operation == OP_CLICK;
        if (move.action.operation != OP_DONE)
            return move;
    }
    return advances[part->kind](pilot, part);
}
