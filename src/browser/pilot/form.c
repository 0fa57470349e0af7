#include "browser/pilot/form.h"

#include "browser/pilot/target.h"

#include <stdlib.h>
#include <strings.h>

#define EMAIL "\\A[^@\\s]+@[^@\\s]+\\z"
#define DATE "\\A\\d{4}-\\d\\d-\\d\\d\\z"
#define LINKING                                                                                          \
    "field box input textbox dropdown menu select list address number code is to of as with be for set " \
    "saying reading"

struct binder {
    const struct sight *sight;
    const struct part *part;
    struct filling filling;
    size_t *label_of; /* for each word, the widget that it names, or NO_WIDGET */
    bool *is_bound;   /* for each widget */
};

/* Words [from, to) of the part. */
struct run {
    size_t from;
    size_t to;
};

static struct words words_in(const struct binder *binder, struct run run) {
    return (struct words){binder->filling.words.at + run.from, run.to - run.from};
}

static void use_up(struct binder *binder, struct run run) {
    for (size_t i = run.from; i < run.to; i++)
        binder->filling.words.at[i].met = true;
}

static void use_up_like(struct binder *binder, struct words said) {
    for (size_t i = 0; i < binder->filling.words.count; i++) {
        struct word *word = &binder->filling.words.at[i];
        word->met |= !word->literal.len && !word_is_number(word) && word->weight > WEIGHT_MINOR &&
                     words_include(said, word);
    }
}

static bool is_free(const struct binder *binder, size_t word) {
    return word < binder->filling.words.count && !binder->filling.words.at[word].met &&
           binder->label_of[word] == NO_WIDGET;
}

static bool is_open(const struct binder *binder, size_t index) {
    const struct widget *widget = &binder->sight->page.widgets[index];
    if (widget_is_search_box(widget) &&
        !says(binder->part->text, "\\b(?:search|filter|find|look|track|check|type|enter)"))
        return false;
    bool is_behind = widget->covered && binder->sight->page.dialog.len &&
                     !says(binder->sight->page.dialog, "cookie|newsletter|subscribe");
    return !widget_is_clickable(widget) && widget->form == binder->filling.form && !binder->is_bound[index] &&
           !is_behind;
}

static void bind(struct binder *binder, struct binding binding, struct run run) {
    binder->filling.bindings[binder->filling.count++] = binding;
    binder->is_bound[binding.widget] = true;
    use_up(binder, run);
}

/* Like controls in rows are told apart by their row, which must have the names that the part gives. */
static double row_fit(const struct binder *binder, const struct control *control) {
    return 0.01 * (double)words_shared(binder->filling.words, control->context, WEIGHT_PLAIN);
}

static bool is_same_piece(const struct word *word) {
    const char *gap = word[-1].text.ptr + word[-1].text.len;
    if (word->literal.len || word[-1].literal.len)
        return word->literal.ptr == word[-1].literal.ptr;
    return !word->after_break && gap < word->text.ptr &&
           !str_contains((struct str){gap, (size_t)(word->text.ptr - gap)}, " ");
}

/* The run of free words that says the most of `name`, and how much that is, from 0 to 1. */
static double mention_of(const struct binder *binder, struct words name, struct run *best) {
    struct words words = binder->filling.words;
    enum weight least = words_count(name, WEIGHT_PLAIN) ? WEIGHT_PLAIN : WEIGHT_SOFT;
    double most = 0;
    for (size_t from = 0; from < words.count; from++) {
        struct run run = {from, from};
        for (size_t i = from; is_free(binder, i) && words.at[from].weight > WEIGHT_MINOR &&
                              (i == from || !words.at[i].after_break);
             i++) {
            if (words.at[i].weight > WEIGHT_MINOR && !words_include(name, &words.at[i]))
                break;
            run.to = words.at[i].weight > WEIGHT_MINOR ? i + 1 : run.to;
        }
        bool splits_literal =
            run.to > from &&
            ((from && words.at[from].literal.len && is_same_piece(&words.at[from])) ||
             (run.to < words.count && words.at[run.to].literal.len && is_same_piece(&words.at[run.to])));
        size_t shared = splits_literal ? 0 : words_shared(name, words_in(binder, run), least);
        double said = shared ? (double)shared / (double)words_count(name, least) +
                                   0.02 * (double)words_count(words_in(binder, run), WEIGHT_SOFT)
                             : 0;
        /* In "send a message with message ...", the first is no label. */
        said -= said > 0 && from && word_among(&words.at[from - 1], "a an") ? 0.01 : 0;
        if (said > most) {
            most = said;
            *best = run;
        }
    }
    return most;
}

static bool is_described(const struct widget *widget, const char *pattern) {
    return says(widget->name, pattern) || says(widget->hints, pattern);
}

static bool has_open(const struct binder *binder, const char *pattern, size_t *found) {
    double best = -1;
    for (size_t i = 0; i < binder->sight->count; i++) {
        const struct control *control = &binder->sight->controls[i];
        if (is_open(binder, i) && control->widget->kind <= WIDGET_SELECT &&
            is_described(control->widget, pattern) && row_fit(binder, control) > best) {
            best = row_fit(binder, control);
            *found = i;
        }
    }
    return best >= 0;
}

static void mark_labels(struct binder *binder) {
    bool *is_labelled = ARENA_NEW(binder->sight->arena, bool, binder->sight->count);
    for (;;) {
        double best = 0;
        size_t widget = NO_WIDGET;
        struct run label = {0};
        for (size_t i = 0; i < binder->sight->count; i++) {
            const struct control *control = &binder->sight->controls[i];
            if (!is_open(binder, i) || is_labelled[i] || control->widget->kind > WIDGET_SELECT)
                continue;
            struct run run = {0};
            double said = mention_of(binder, control->name, &run);
            if (said == 0 && (said = mention_of(binder, control->hints, &run) / 4) > 0 &&
                words_in(binder, run).at->weight == WEIGHT_EXACT)
                continue;
            bool is_verb = run.to == 1 && binder->part->kind == PART_ACT;
            if (said > 0 && !is_verb && said + row_fit(binder, control) > best) {
                best = said + row_fit(binder, control);
                widget = i;
                label = run;
            }
        }
        if (widget == NO_WIDGET)
            return;
        is_labelled[widget] = true;
        for (size_t i = label.from; i < label.to; i++)
            binder->label_of[i] = widget;
    }
}

static struct str text_of(const struct binder *binder, struct run run) {
    const struct word *first = &binder->filling.words.at[run.from];
    const struct word *last = &binder->filling.words.at[run.to - 1];
    if (first->literal.len && first->literal.ptr == last->literal.ptr)
        return first->literal;
    struct str text = words_span(first, last);
    /* The signs that belong to a number lie outside its words. */
    while (run.from && text.ptr > first->text.ptr - 2 && word_is_number(first) &&
           (text.ptr[-1] == '+' || (text.ptr[-1] == '(' && str_contains(text, ")"))))
        text = (struct str){text.ptr - 1, text.len + 1};
    return text;
}

static size_t option_for(const struct binder *binder, const struct widget *select, struct run *run) {
    size_t found = SIZE_MAX;
    double best = 0;
    struct run within = *run;
    for (size_t i = 0; i < select->option_count; i++) {
        struct words option = words_of(binder->sight->arena, select->options[i]);
        struct run said = {0};
        double score = mention_of(binder, option, &said);
        struct words words = words_in(binder, said);
        bool is_within = within.to > within.from && said.from < within.to && said.to > within.from;
        if (score < (is_within ? 0.3 : 0.5) ||
            is_near_miss(option, words_in(binder, is_within ? within : said)) ||
            says(select->options[i], "\\A\\W*(?:select|choose|pick|please)\\b"))
            continue;
        score += is_within + 0.05 * (double)words.count +
                 0.2 * (double)words_shared(option, binder->filling.words, WEIGHT_PLAIN);
        /* "High to low" and "low to high" differ only in order. */
        for (size_t k = 1; k < words.count; k++)
            score += 0.1 * words_have_pair(option, &words.at[k - 1], &words.at[k]);
        if (score > best) {
            best = score;
            found = i;
            *run = said;
        }
    }
    return found;
}

static bool give_value(struct binder *binder, size_t index, struct run run) {
    const struct widget *widget = &binder->sight->page.widgets[index];
    if (widget->kind == WIDGET_SELECT) {
        size_t option = option_for(binder, widget, &run);
        if (option == SIZE_MAX)
            return false;
        bind(binder, (struct binding){index, .value = widget->options[option]}, run);
        use_up_like(binder, words_of(binder->sight->arena, widget->options[option]));
        return true;
    }
    if (run.to == run.from)
        return false;
    struct str value = text_of(binder, run);
    size_t other = 0;
    if (is_described(widget, "\\b(?:first|given)[ _-]?name") && str_contains(value, " ") &&
        !says(binder->part->text, "(?:last|sur|family) ?name") &&
        has_open(binder, "\\b(?:last|sur|family)[ _-]?name", &other))
        bind(binder, (struct binding){other, .value = str_cut_last(&value, ' ')}, run);
    bind(binder, (struct binding){index, .value = value}, run);
    if (widget->kind == WIDGET_PASSWORD &&
        !says(binder->part->text, "\\b(?:confirm|repeat)\\w* (?:new )?password") &&
        !is_described(widget, "\\b(?:current|old)\\b") &&
        has_open(binder, "(?:confirm|repeat|re-?type|again).*password|password.*(?:confirm|again)", &other))
        bind(binder, (struct binding){other, .value = value}, run);
    return true;
}

/* A quotation, or else words up to the next label or joint. Prose runs on over its joints. */
static struct run value_from(const struct binder *binder, size_t from, bool is_prose) {
    const struct word *word = binder->filling.words.at;
    struct run run = {from, from};
    for (size_t i = from; is_free(binder, i); i++) {
        bool glued = i > from && is_same_piece(&word[i]);
        bool is_joint =
            word[i].after_break || word[i].literal.len || word[i - (i > from)].literal.len ||
            (!is_prose && word_among(&word[i], "and with in into as for on at from to using then"));
        if (i > from && !glued && is_joint)
            break;
        run.to = glued || word[i].literal.len || word[i].weight > WEIGHT_MINOR ||
                         (is_prose && !is_free(binder, i + 1) && i + 1 == binder->filling.words.count)
                     ? i + 1
                     : run.to;
    }
    return run;
}

static struct run value_before(const struct binder *binder, size_t label) {
    const struct word *word = binder->filling.words.at;
    size_t to = label;
    while (to && is_free(binder, to - 1) && !word[to - 1].literal.len &&
           word_among(&word[to - 1], "the my your a"))
        to--;
    if (to && to == label && is_free(binder, to - 1) && !word[to].after_break &&
        (word_is_number(&word[to - 1]) || word_among(&word[to - 1], "one two three four five six")))
        return (struct run){to - 1, to};
    if (to < 2 || !is_free(binder, to - 1) || word[to - 1].literal.len || word[to - 1].after_break ||
        !word_among(&word[to - 1], "in into as for from under"))
        return (struct run){0};
    size_t from = --to;
    while (from && is_free(binder, from - 1) &&
           (from == to || is_same_piece(&word[from]) ||
            !(word[from].after_break || word[from].literal.len || word[from - 1].literal.len ||
              word_among(&word[from - 1], "and with enter type"))))
        from--;
    return (struct run){from, to};
}

static void bind_label(struct binder *binder, struct run label) {
    const struct word *word = binder->filling.words.at;
    size_t index = binder->label_of[label.from];
    const struct widget *widget = &binder->sight->page.widgets[index];
    size_t from = label.to;
    while (is_free(binder, from) && !word[from].literal.len && word[from].weight != WEIGHT_EXACT &&
           word_among(&word[from], LINKING " enter type"))
        from++;
    bool ends = !is_free(binder, from) || (word[from].after_break && from == label.to) ||
                (!word[from].literal.len && word_among(&word[from], "and on in at from"));
    struct run after =
        ends ? (struct run){0}
             : value_from(binder, from,
                          is_described(widget, "textarea|message|comment|note|subject|title|descri"));
    struct run before = value_before(binder, label.from);
    bool takes_before =
        before.to > before.from &&
        (after.to == after.from || (word[before.from].literal.len && !word[after.from].literal.len) ||
         before.to == label.from);
    struct run value = takes_before ? before : after;
    if (binder->is_bound[index] || give_value(binder, index, value)) {
        use_up(binder, (struct run){label.from, takes_before ? label.to : from});
    } else if (widget->kind == WIDGET_SELECT && words_count(words_in(binder, value), WEIGHT_EXACT)) {
        binder->filling.problem = arena_printf(binder->sight->arena, "\"%.*s\" has no option \"%.*s\"",
                                               STR_ARG(widget->name), STR_ARG(text_of(binder, value)));
    }
}

/* Labels that are only joints, as in "from Holm to Varn". */
static void bind_joints(struct binder *binder) {
    for (size_t i = 0; i < binder->sight->count; i++) {
        struct words name = binder->sight->controls[i].name;
        for (size_t k = 0; name.count == 1 && name.at->weight == WEIGHT_MINOR &&
                           k < binder->filling.words.count && is_open(binder, i);
             k++) {
            if (!is_free(binder, k) || binder->filling.words.at[k].sense != name.at->sense ||
                binder->filling.words.at[k].literal.len)
                continue;
            struct run value = value_from(binder, k + 1, false);
            struct run option = value;
            const struct widget *widget = binder->sight->controls[i].widget;
            if (widget->kind != WIDGET_SELECT ||
                (option_for(binder, widget, &option) != SIZE_MAX && option.from == value.from))
                give_value(binder, i, value);
            binder->is_bound[i] = true;
        }
    }
}

static bool is_turned_off(const struct binder *binder, struct run run) {
    static const char off[] = "untick uncheck deselect disable off clear out without no not unsubscribe stop";
    struct words words = binder->filling.words;
    bool is_off =
        says(binder->part->verb, "\\b(?:un(?:tick|check|subscribe)|deselect|disable|off|clear|out)\\b");
    for (size_t i = run.from > 2 ? run.from - 2 : 0; i < words.count && i < run.to + 2; i++) {
        bool is_beside = i < run.from || (i >= run.to && !words.at[run.to].after_break &&
                                          !word_among(&words.at[run.to], "and with"));
        if (is_beside && !words.at[i].met &&
            (word_among(&words.at[i], off) || word_among(&words.at[i], "unchecked unticked disabled"))) {
            words.at[i].met = true;
            is_off = true;
        }
    }
    return is_off;
}

static void bind_boxes(struct binder *binder) {
    for (;;) {
        double best = 0;
        bool is_tied = false;
        size_t widget = NO_WIDGET;
        struct run said = {0};
        for (size_t i = 0; i < binder->sight->count; i++) {
            const struct control *control = &binder->sight->controls[i];
            struct run run = {0};
            double score = is_open(binder, i) && control->widget->kind > WIDGET_SELECT
                               ? mention_of(binder, control->name, &run)
                               : 0;
            bool is_choosing = binder->part->kind == PART_SET || run.from > 0;
            if (score < (binder->part->kind == PART_SET ? 0.15 : 0.3) || !is_choosing)
                continue;
            score += row_fit(binder, control) + 0.1 * (double)(run.to - run.from);
            is_tied = score == best ? run.from == said.from : is_tied && score < best;
            if (score > best) {
                best = score;
                widget = i;
                said = run;
            }
        }
        if (widget == NO_WIDGET || is_tied)
            return;
        bind(binder, (struct binding){widget, .on = !is_turned_off(binder, said)}, said);
        use_up_like(binder, binder->sight->controls[widget].name);
    }
}

/* What a value looks like, or the word before it, says which field it is for. */
static const struct {
    const char *lead; /* NULL for any */
    const char *value;
    const char *field;
} shapes[] = {
    {NULL, "\\Ahidden#", "password"},
    {NULL, EMAIL, "e-?mail"},
    {NULL, EMAIL, "user|login|\\bto\\b|recipient|from"},
    {NULL, DATE, "date"},
    {NULL, "\\A\\d\\d?:\\d\\d", "time"},
    {NULL, "\\A\\+?[\\d ()-]{7,}\\z", "phone|\\btel\\b|mobile"},
    {NULL, "\\A\\d{1,3}\\z", "quantity|qty|guests|people|party|amount|seats|tickets|\\bnumber\\b"},
    {"saying says asking that message", ".", "textarea|message|comment"},
    {"as user with using credentials login", "\\A\\S+\\z", "user|login|account"},
    {"as for from under name named am", "\\A(?-i)[^a-z\\d]\\D*\\z",
     "(?:full|your|first|given)[ _-]?name|\\Aname"},
    {"as user", "\\A\\S+\\z", "e-?mail"},
};

static bool is_only_field(const struct binder *binder, size_t *found) {
    size_t count = 0;
    for (size_t i = 0; i < binder->sight->count; i++) {
        const struct widget *widget = &binder->sight->page.widgets[i];
        if (is_open(binder, i) && widget->kind == WIDGET_FIELD &&
            !is_described(widget, "e-?mail|\\b(?:number|date|tel)\\b")) {
            count++;
            *found = i;
        }
    }
    return count == 1;
}

static size_t field_for(const struct binder *binder, struct run run) {
    const struct word *word = binder->filling.words.at;
    size_t i = run.from;
    size_t field = NO_WIDGET;
    for (size_t k = 0; k < COUNT(shapes) && field == NO_WIDGET && run.to > i; k++) {
        if ((!shapes[k].lead || (i && word_among(&word[i - 1], shapes[k].lead))) &&
            says(text_of(binder, run), shapes[k].value))
            has_open(binder, shapes[k].field, &field);
    }
    bool is_given = word[i].literal.len || (i && word_among(&word[i - 1], "called named titled")) ||
                    (binder->sight->page.dialog.len && i && word_among(&word[i - 1], "to as with")) ||
                    (!i && says(binder->part->verb, "type|enter|input"));
    size_t only = NO_WIDGET;
    bool only_chooses =
        says(binder->part->verb, "tick|check|choose|select|pick|able|turn|mark|delete|remove");
    if (field == NO_WIDGET && is_given && !only_chooses &&
        !(i && word_among(&word[i - 1], "message saying")) && is_only_field(binder, &only))
        field = only;
    if (field == NO_WIDGET && word[i].literal.len && binder->filling.count)
        has_open(binder, "textarea", &field);
    return field;
}

static void bind_unlabelled(struct binder *binder) {
    const struct word *word = binder->filling.words.at;
    for (size_t i = binder->part->kind == PART_ACT; i < binder->filling.words.count; i++) {
        if (!is_free(binder, i) || (word[i].weight == WEIGHT_MINOR && !word[i].literal.len) ||
            (i && is_same_piece(&word[i])))
            continue;
        struct run run = value_from(binder, i, i && word_among(&word[i - 1], "saying"));
        if (word_is_number(&word[i]) && !word[i].literal.len && run.to > i + 1 &&
            !is_same_piece(&word[i + 1]) && !word_is_number(&word[i + 1]))
            run.to = i + 1;
        size_t field = field_for(binder, run);
        if (field != NO_WIDGET && give_value(binder, field, run) && i &&
            word_among(&word[i - 1], "saying asking user credentials"))
            use_up(binder, (struct run){i - 1, i});
    }
}

static struct filling filling_in(const struct sight *sight, const struct part *part, int form) {
    struct arena *arena = sight->arena;
    struct binder binder = {sight,
                            part,
                            {ARENA_NEW(arena, struct binding, sight->count), .form = form,
                             .words = words_joined(arena, part->words, (struct words){0})},
                            ARENA_NEW(arena, size_t, part->words.count + 1),
                            ARENA_NEW(arena, bool, sight->count)};
    for (size_t i = 0; i <= part->words.count; i++)
        binder.label_of[i] = NO_WIDGET;
    mark_labels(&binder);
    for (struct run label = {0}; label.from < part->words.count; label.from = label.to) {
        for (label.to = label.from + 1;
             label.to < part->words.count && binder.label_of[label.to] == binder.label_of[label.from];)
            label.to++;
        if (binder.label_of[label.from] != NO_WIDGET)
            bind_label(&binder, label);
    }
    for (size_t i = 0; i < part->words.count; i++)
        binder.label_of[i] = NO_WIDGET;
    bind_joints(&binder);
    for (size_t i = 0; i < sight->count; i++) {
        if (is_open(&binder, i) && sight->page.widgets[i].kind == WIDGET_SELECT)
            give_value(&binder, i, (struct run){0});
    }
    bind_boxes(&binder);
    bind_unlabelled(&binder);
    return binder.filling;
}

struct filling filling_for(const struct sight *sight, const struct part *part) {
    struct filling best = {.words = part->words};
    size_t most = 0;
    int last_form = -1;
    for (size_t i = 0; i < sight->count; i++) {
        const struct control *control = &sight->controls[i];
        if (widget_is_clickable(control->widget) || control->widget->form == last_form)
            continue;
        last_form = control->widget->form;
        struct filling filling = filling_in(sight, part, last_form);
        size_t button = target_submitting(sight, last_form, part->words);
        size_t score = 1 + words_shared(part->words, control->context, WEIGHT_PLAIN);
        score += button == NO_WIDGET
                     ? 0
                     : 2 * words_shared(part->words, sight->controls[button].name, WEIGHT_PLAIN);
        for (size_t k = 0; k < part->words.count; k++)
            score += filling.words.at[k].met ? 2 : 0;
        if ((filling.count || filling.problem) && score > most) {
            most = score;
            best = filling;
        }
    }
    return best;
}

bool binding_holds(const struct sight *sight, const struct binding *binding) {
    const struct widget *widget = &sight->page.widgets[binding->widget];
    if (widget->kind == WIDGET_PASSWORD)
        return widget->chosen;
    return widget->kind > WIDGET_SELECT ? widget->chosen == binding->on
                                        : str_equal(str_trim(widget->value), str_trim(binding->value));
}

struct action binding_action(const struct sight *sight, const struct binding *binding) {
    enum widget_kind kind = sight->page.widgets[binding->widget].kind;
    return (struct action){kind > WIDGET_SELECT    ? OP_CLICK
                           : kind == WIDGET_SELECT ? OP_SELECT
                                                   : OP_TYPE,
                           binding->widget, binding->value};
}
