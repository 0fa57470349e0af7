#include "browser/pilot/parts.h"

#include "browser/pilot/evidence.h"
#include "browser/pilot/guards.h"
#include "browser/pilot/meaning.h"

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
    return word_among(verb, "add rename change update edit post email move assign") ||
           (word_among(verb, "contact message ask tell write") && button != NO_WIDGET &&
            says(sight->page.widgets[button].name, "\\Asend\\b")) ||
           (says(verb->text, "(?:sign|log).?(?:in|on)") && sight_count(sight, WIDGET_PASSWORD));
}

/* "Push", where the box that was found is under "Email". */
static bool heads_other_boxes(const struct sight *sight, int form, const struct word *word) {
    for (size_t i = 0; i < sight->count; i++) {
        const struct control *box = &sight->controls[i];
        if (box->widget->kind == WIDGET_CHECKBOX && box->widget->form == form && box->context.count &&
            box->context.at->sense == word->sense && !words_include(box->name, word))
            return true;
    }
    return false;
}

/* What no control took must be said by the page, and a name by the row or form that was filled in. */
const struct word *unaccounted_word(const struct pilot *pilot, const struct part *part,
                                    const struct filling *filling) {
    static const char harmless[] =
        "send submit make create request leave write put give new form fill enter type select choose pick "
        "tick check set "
        "following name named address user account credentials guest people person order sure agree accept "
        "todo to-do done complete completed off mark only both checked ticked selected enabled turned "
        "switched";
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
    /* What is signed in to is the site, whatever the goal calls it. */
    spare += spare && says(part->verb, "(?:sign|log).?(?:in|on)") ? 2 : 0;
    for (size_t i = 0; i < filling->words.count; i++) {
        const struct word *word = &filling->words.at[i];
        bool is_exact = word->weight == WEIGHT_EXACT;
        if (!word_is_wanted(word) || word->passed || (!word->literal.len && word_among(word, harmless)))
            continue;
        if (!words_include(near, word) && heads_other_boxes(sight, filling->form, word))
            return word;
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
    size_t widget = next->kind == PART_CLICK || next->kind == PART_ACT
                        ? target_named(pilot->sight, next, NULL).widget
                        : NO_WIDGET;
    return widget != NO_WIDGET && pilot->sight->page.widgets[widget].kind == WIDGET_BUTTON &&
           pilot->sight->page.widgets[widget].form == form;
}

/* "Enter 18 and calculate". */
static bool ends_with_button(const struct sight *sight, const struct filling *filling, size_t button) {
    for (size_t i = 1; i < filling->words.count && button != NO_WIDGET; i++) {
        const struct word *word = &filling->words.at[i];
        if (word_is_wanted(word) && (word->after_break || word_among(word - 1, "and")) &&
            words_include(sight->controls[button].name, word))
            return true;
    }
    return false;
}

/* A form that holds nothing but the values given is there to put them into force. */
static bool is_for_these_values(const struct sight *sight, const struct filling *filling, size_t button) {
    size_t inputs = 0;
    for (size_t i = 0; i < sight->count; i++)
        inputs +=
            sight->page.widgets[i].form == filling->form && !widget_is_clickable(&sight->page.widgets[i]);
    return (sight->page.widgets[button].submits || target_follows_field(sight, button)) &&
           inputs == filling->count && !widget_is_risky(&sight->page.widgets[button]);
}

/* With no button to send it, a typed value reaches the site only when its field is left. OP_COUNT once it
 * has. */
static struct next_move leave_field(struct pilot *pilot, const struct binding *last) {
    const struct widget *field = &pilot->sight->page.widgets[last->widget];
    if (field->kind != WIDGET_FIELD || widget_is_search_box(field) || !pilot->progress.has_filled ||
        pilot_next_part(pilot))
        return move_of(OP_COUNT, NO_WIDGET, STR(""));
    if (pilot_first_try(pilot, str_mix(OP_PRESS, STR("Tab"))))
        return move_expecting(pilot, EXPECT_NOTHING, (struct action){OP_PRESS, last->widget, STR("Tab")});
    struct str refusal = evidence_of_refusal(pilot->progress.before, pilot->sight);
    return refusal.len ? move_stop(pilot, false, "the page says: %.*s", STR_ARG(refusal))
                       : move_of(OP_COUNT, NO_WIDGET, STR(""));
}

static struct next_move finish_filling(struct pilot *pilot, struct part *part,
                                       const struct filling *filling) {
    const struct sight *sight = pilot->sight;
    size_t button = target_submitting(sight, filling->form, part->words);
    pilot->filled = sight;
    pilot->form = filling->form;
    pilot->filled_by = part->words;
    if (unaccounted_word(pilot, part, filling)) {
        part->words = filling->words;
        return pilot_first_try(pilot, sight->print + 1) ? move_expecting(pilot, EXPECT_LEAD, click(button))
                                                        : move_stop(pilot, true, "the form does not go on");
    }
    if (part->kind == PART_ACT && !pilot->progress.has_filled && filling->count == 1 &&
        sight->page.widgets[filling->bindings[0].widget].kind == WIDGET_CHECKBOX &&
        says(part->verb, "remove|cancel|stop|end|skip|delete"))
        return move_stop(pilot, true, "it is not clear whether \"%.*s\" should stay ticked",
                         STR_ARG(sight->page.widgets[filling->bindings[0].widget].name));
    bool only_ticks = !filling->form && sight->page.widgets[filling->bindings[0].widget].kind > WIDGET_SELECT;
    bool looks_up =
        says(part->verb, "\\Acheck") && sight->page.widgets[filling->bindings[0].widget].kind == WIDGET_FIELD;
    bool sends = (part->kind != PART_SET || says(part->verb, "complete") || looks_up) && !only_ticks;
    /* Values that come with no verb at all are given to be used. */
    sends |= !part->verb.len || ends_with_button(sight, filling, button);
    if (!sends && button == NO_WIDGET) {
        struct next_move move = leave_field(pilot, &filling->bindings[filling->count - 1]);
        if (move.action.operation != OP_COUNT)
            return move;
    }
    if (!sends || next_goes_on_with(pilot, filling->form) || says(pilot->goal.forbidden, "submit|send")) {
        bool changes = button != NO_WIDGET && says(part->verb, "change|update|switch|set|use");
        /* A form that was opened for this value is lost with it, unless it is sent. */
        pilot->owes_submit |= button != NO_WIDGET && !pilot_next_part(pilot) &&
                              sight->page.widgets[button].submits && pilot->progress.has_opened_form;
        pilot->owes_submit |=
            sends || (changes && (is_for_these_values(sight, filling, button) ||
                                  (!says(part->verb, "set|use") && says(sight->page.widgets[button].name,
                                                                        "\\A(?:submit|confirm|rename)\\b"))));
        return move_done(pilot, "\"%.*s\" is set",
                         STR_ARG(sight->page.widgets[filling->bindings[0].widget].name));
    }
    if (button == NO_WIDGET && says(part->verb, "search"))
        button = sight_named(sight, "\\A(?:find|show|look)\\b");
    if (button != NO_WIDGET)
        return part_send_form(pilot, button);
    pilot->filled = NULL;
    return move_expecting(pilot, EXPECT_EFFECT,
                          (struct action){OP_PRESS, filling->bindings[0].widget, STR("Enter")});
}

static bool has_next_stage(const struct sight *sight, const struct part *part, int form) {
    size_t button = target_submitting(sight, form, part->words);
    return button != NO_WIDGET && says(sight->page.widgets[button].name, "\\A(?:next|continue)\\b");
}

/* What is typed into some fields counts only once a suggestion is picked or Enter is pressed. OP_DONE if that
 * has happened, and OP_COUNT for any other field. */
static struct next_move commit_value(struct pilot *pilot, const struct binding *binding) {
    const struct sight *sight = pilot->sight;
    const struct widget *field = &sight->page.widgets[binding->widget];
    bool takes_enter = says(field->hints, "(?:press|hit) (?:enter|return) to add");
    if (!takes_enter && (!says(field->hints, "\\bcombobox\\b") || widget_is_search_box(field)))
        return move_of(OP_COUNT, NO_WIDGET, STR(""));
    if (!pilot_first_try(pilot, str_mix(OP_PRESS, binding->value)))
        return move_of(OP_DONE, NO_WIDGET, STR(""));
    if (takes_enter)
        return move_expecting(pilot, EXPECT_NOTHING,
                              (struct action){OP_PRESS, binding->widget, STR("Enter")});
    struct words value = words_of(pilot->arena, binding->value);
    for (size_t i = binding->widget; i < sight->count; i++) {
        const struct control *option = &sight->controls[i];
        if (says(option->widget->hints, "\\boption\\b") && accounts_for(option->name, value) &&
            !names_another(option->name, value))
            return move_expecting(pilot, EXPECT_NOTHING, click(i));
    }
    return move_stop(pilot, true, "\"%.*s\" does not offer \"%.*s\"", STR_ARG(field->name),
                     STR_ARG(binding->value));
}

/* Gives the next control its value. A password field hides what it holds, so it is typed into once whatever
 * it shows. */
struct next_move part_fill(struct pilot *pilot, struct part *part, const struct filling *filling) {
    const struct sight *sight = pilot->sight;
    for (size_t i = 0; i < filling->count; i++) {
        const struct binding *binding = &filling->bindings[i];
        const struct widget *widget = &sight->page.widgets[binding->widget];
        bool is_new = pilot_first_try(pilot, str_mix(str_mix(binding->widget, widget->name), binding->value));
        if (!is_new && widget->kind == WIDGET_FIELD) {
            struct next_move move = commit_value(pilot, binding);
            if (move.action.operation == OP_DONE)
                continue;
            if (move.action.operation != OP_COUNT)
                return move;
        }
        if (binding_holds(sight, binding) && !(is_new && widget->kind == WIDGET_PASSWORD))
            continue;
        if (!is_new && widget->kind == WIDGET_FIELD && widget->value.len &&
            says(widget->value, "\\A[\\d ()+./-]+\\z") && says(widget->hints, "\\btel\\b"))
            continue;
        if (!is_new && widget->value.len && secrets_behind(&pilot->goal.secrets, binding->value).len)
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

/* In "save the Pastry Chef job", the last word only says what the name is, and the row need not repeat it. */
static void pass_category(const struct sight *sight, struct part *part) {
    struct word *word = part->words.at;
    for (size_t i = 2; i < part->words.count && part->kind == PART_ACT; i++) {
        word[i].passed |= word_among(&word[i - 1], "s") &&
                          (word_among(&word[i], "account application record request membership") ||
                           word_among(word, "approve reject decline"));
        bool ends_phrase = i + 1 == part->words.count || word[i + 1].weight == WEIGHT_MINOR;
        if (word[i].weight == WEIGHT_PLAIN && word[i - 1].weight == WEIGHT_EXACT &&
            !word_is_number(&word[i - 1]) && !word[i].after_break && ends_phrase &&
            says(part->text, "\\A\\w+ (?:\\w+ )?(?:the|my) "))
            word[i].passed |= words_include(sight_words(sight), &word[i]);
    }
}

static const struct word *label_like(const struct pilot *pilot, const struct part *part,
                                     const struct word *word) {
    enum { MOST_FIELDS = 24 };
    static const double least_likeness = 0.52;
    const struct sight *sight = pilot->sight;
    double best = least_likeness;
    const struct word *label = NULL;
    for (size_t k = 0, left = MOST_FIELDS; k < sight->count && left; k++) {
        const struct control *field = &sight->controls[k];
        if (widget_is_clickable(field->widget) || field->widget->kind > WIDGET_SELECT || !field->name.count)
            continue;
        if (words_include(field->name, word) || words_include(field->hints, word))
            return NULL;
        left--;
        double likeness = words_shared(field->name, part->words, WEIGHT_PLAIN)
                              ? 0
                              : meaning_likeness(pilot->panel, word->text, field->widget->name);
        label = likeness > best ? field->name.at : label;
        best = likeness > best ? likeness : best;
    }
    return label;
}

/* A word before a value that is no label on the page is taken for the unnamed field closest to it in meaning.
 */
static void adopt_labels(const struct pilot *pilot, struct part *part) {
    const struct sight *sight = pilot->sight;
    for (size_t i = part->kind == PART_ACT; i + 1 < part->words.count; i++) {
        struct word *word = &part->words.at[i];
        size_t value = i + 1 + (i + 2 < part->words.count && word_among(word + 1, "to is as of"));
        if (word->weight != WEIGHT_PLAIN || part->words.at[value].weight != WEIGHT_EXACT ||
            words_include(sight_words(sight), word))
            continue;
        const struct word *label = label_like(pilot, part, word);
        word->sense = label ? label->sense : word->sense;
    }
}

/* "Update extras", once they have been ticked. */
static size_t button_named_in_full(const struct pilot *pilot, const struct part *part) {
    if (!has_unsent_form(pilot) || pilot->progress.has_filled)
        return NO_WIDGET;
    struct words words = words_of(pilot->arena, part->text);
    size_t button = target_submitting(pilot->sight, pilot->form, words);
    return button != NO_WIDGET && words_count(words, WEIGHT_PLAIN) &&
                   accounts_for(pilot->sight->controls[button].name, words)
               ? button
               : NO_WIDGET;
}

/* The link "Password" is only the way to "change my password", the link "Dark mode" does not turn it on, and
 * opening a list does not choose from it. */
static bool only_leads(const struct part *part, const struct widget *widget) {
    bool lacks_value = says(part->verb, "change|update|set|complete") &&
                       !words_count(part->words, WEIGHT_EXACT) && !says(part->text, " to ");
    bool is_no_switch = says(part->verb, "enable|turn|toggle|tick") && widget->kind == WIDGET_LINK &&
                        !says(widget->name, "\\b(?:enable|turn|toggle|switch|on)\\b");
    return part->kind == PART_SET && (lacks_value || is_no_switch || says(widget->hints, "\\bcombobox\\b"));
}

struct next_move part_act(struct pilot *pilot, struct part *part) {
    const struct sight *sight = pilot->sight;
    size_t sender = button_named_in_full(pilot, part);
    if (sender != NO_WIDGET)
        return part_send_form(pilot, sender);
    adopt_labels(pilot, part);
    if (target_named(sight, part, pilot->before_search).widget == NO_WIDGET)
        pass_category(sight, part);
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
    /* One select may fill the next, as a country does its cities. */
    for (size_t i = 0; filling.problem && i < filling.count; i++) {
        const struct binding *binding = &filling.bindings[i];
        if (sight->page.widgets[binding->widget].kind == WIDGET_SELECT && !binding_holds(sight, binding) &&
            pilot_first_try(pilot, str_mix(OP_SELECT, binding->value)))
            return move_expecting(pilot, EXPECT_NOTHING, binding_action(sight, binding));
    }
    if (filling.problem && target.widget == NO_WIDGET)
        return move_stop(pilot, true, "%s", filling.problem);
    if (fills && !is_elsewhere)
        return part_fill(pilot, part, &filling);
    if (target.widget != NO_WIDGET && part->kind == PART_SET &&
        says(sight->page.widgets[target.widget].hints, "switch") &&
        sight->page.widgets[target.widget].chosen != says(part->text, "\\b(?:off|disable)\\b"))
        return move_done(pilot, "\"%.*s\" is already so", STR_ARG(sight->page.widgets[target.widget].name));
    if (target.widget != NO_WIDGET && !only_leads(part, &sight->page.widgets[target.widget]) &&
        (part->kind == PART_ACT || !says(part->verb, "type|enter|fill|input|un|dis|off")))
        return part_follow(pilot, part, target);
    size_t button = stray ? target_submitting(sight, filling.form, part->words) : NO_WIDGET;
    if (button != NO_WIDGET && filling.count > 1 &&
        words_shared(part->words, sight->controls[button].name, WEIGHT_PLAIN))
        return move_stop(pilot, true, "the form has no place for \"%.*s\"",
                         STR_ARG(stray->literal.len ? stray->literal : stray->text));
    return explore(pilot, part);
}
