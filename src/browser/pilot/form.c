#include "browser/pilot/form.h"

#include "browser/pilot/binder.h"
#include "browser/pilot/target.h"

#define EMAIL "\\A[^@\\s]+@[^@\\s]+\\z"
#define DATE "\\A\\d{4}-\\d\\d-\\d\\d\\z"
#define LINKING                                                                                          \
    "field box input textbox dropdown menu select list address number code is to of as with be for set " \
    "saying reading called named titled"

/* In "send a message as Ann, saying ...", what follows "message" is not the message. */
static bool is_quoted_later(const struct binder *binder, size_t label) {
    struct words words = binder->filling.words;
    for (size_t i = label + 2; label && word_among(&words.at[label - 1], "a an this") && i + 1 < words.count;
         i++) {
        if (word_among(&words.at[i], "saying says reading") && words.at[i + 1].literal.len)
            return word_among(&words.at[label], "message note comment");
    }
    return false;
}

static void mark_labels(struct binder *binder) {
    bool *is_labelled = ARENA_NEW(binder->sight->arena, bool, binder->sight->count);
    for (;;) {
        double best = 0;
        size_t widget = NO_WIDGET;
        struct run label = {0};
        for (size_t i = 0; i < binder->sight->count; i++) {
            const struct control *control = &binder->sight->controls[i];
            if (!binder_is_open(binder, i) || is_labelled[i] || control->widget->kind > WIDGET_SELECT)
                continue;
            struct run run = {0};
            double said = mention_of(binder, control->name, &run);
            if (said == 0 && (said = mention_of(binder, control->hints, &run) / 4) > 0 &&
                binder_words_in(binder, run).at->weight == WEIGHT_EXACT)
                continue;
            bool is_verb = run.to == 1 && binder->part->kind == PART_ACT;
            /* "Family Portal" is the page's name, though a field is called "Family ID". */
            const struct word *after = &binder->filling.words.at[run.to];
            bool is_subject = said > 0 && said < 1 && run.to < binder->filling.words.count &&
                              words_have_pair(binder->sight->subject, after - 1, after);
            if (said > 0 && !is_verb && !is_subject && !is_quoted_later(binder, run.from) &&
                said + row_fit(binder, control) > best) {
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

static struct run value_before(const struct binder *binder, size_t label) {
    const struct word *word = binder->filling.words.at;
    size_t to = label;
    while (to && binder_is_free(binder, to - 1) && !word[to - 1].literal.len &&
           word_among(&word[to - 1], "the my your a"))
        to--;
    if (to && to == label && binder_is_free(binder, to - 1) && !word[to].after_break &&
        (word_is_number(&word[to - 1]) || word_among(&word[to - 1], "one two three four five six")))
        return (struct run){to - 1, to};
    if (to < 2 || !binder_is_free(binder, to - 1) || word[to - 1].literal.len || word[to - 1].after_break ||
        !word_among(&word[to - 1], "in into as for from under"))
        return (struct run){0};
    size_t from = --to;
    while (from && binder_is_free(binder, from - 1) &&
           (from == to || is_same_piece(&word[from]) ||
            !(word[from].after_break || word[from].literal.len || word[from - 1].literal.len ||
              word_among(&word[from - 1], "and with enter type"))))
        from--;
    return (struct run){from, to};
}

/* In "set the quantity of the red mug to 3", what comes before "to" only says whose quantity it is. */
static bool bind_past_owner(struct binder *binder, struct run label) {
    const struct word *word = binder->filling.words.at;
    if (binder->part->kind != PART_SET || !binder_is_free(binder, label.to) || word[label.to].literal.len ||
        !word_among(&word[label.to], "of for on"))
        return false;
    for (size_t i = label.to + 1; binder_is_free(binder, i) && !word[i].after_break; i++) {
        if (i == label.to + 1 || word[i].literal.len || !word_among(&word[i], "to"))
            continue;
        if (!give_value(binder, binder->label_of[label.from], value_from(binder, i + 1, false)))
            return false;
        use_up(binder, label);
        return true;
    }
    return false;
}

static void bind_label(struct binder *binder, struct run label) {
    const struct word *word = binder->filling.words.at;
    size_t index = binder->label_of[label.from];
    const struct widget *widget = &binder->sight->page.widgets[index];
    if (!binder->is_bound[index] && bind_past_owner(binder, label))
        return;
    size_t from = label.to;
    while (binder_is_free(binder, from) && !word[from].literal.len && word[from].weight != WEIGHT_EXACT &&
           word_among(&word[from], LINKING " enter type"))
        from++;
    bool ends = !binder_is_free(binder, from) || (word[from].after_break && from == label.to) ||
                (!word[from].literal.len && word[from].weight == WEIGHT_MINOR &&
                 word_among(&word[from], "and on in at from"));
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
    /* "A visitor permit" gives no "Visitor name". */
    if (says(widget->name, "\\w name\\W*\\z") && label.to == label.from + 1 &&
        !word_among(&word[label.from], "name") && value.from == label.to &&
        !words_count(binder_words_in(binder, value), WEIGHT_EXACT) && label.from &&
        word_among(&word[label.from - 1], "a an"))
        return;
    if (binder->is_bound[index] || give_value(binder, index, value)) {
        use_up(binder, (struct run){label.from, takes_before ? label.to : from});
    } else if (widget->kind == WIDGET_SELECT && words_count(binder_words_in(binder, value), WEIGHT_EXACT)) {
        binder->filling.problem = arena_printf(binder->sight->arena, "\"%.*s\" has no option \"%.*s\"",
                                               STR_ARG(widget->name), STR_ARG(binder_text_of(binder, value)));
    }
}

/* Labels that are only joints, as in "from Holm to Varn". */
static void bind_joints(struct binder *binder) {
    for (size_t i = 0; i < binder->sight->count; i++) {
        struct words name = binder->sight->controls[i].name;
        for (size_t k = 0; name.count == 1 && name.at->weight == WEIGHT_MINOR &&
                           k < binder->filling.words.count && binder_is_open(binder, i);
             k++) {
            if (!binder_is_free(binder, k) || binder->filling.words.at[k].sense != name.at->sense ||
                binder->filling.words.at[k].literal.len)
                continue;
            struct run value = value_from(binder,
                                          k + 1 +
                                              (binder_is_free(binder, k + 1) &&
                                               word_among(&binder->filling.words.at[k + 1], "to is as")),
                                          false);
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
    /* In "untick Digest, check Reminders", the nearest verb counts. */
    for (size_t i = 0; i < run.from; i++) {
        if (!words.at[i].literal.len && words.at[i].weight == WEIGHT_PLAIN && !words.at[i].met &&
            word_among(&words.at[i], "check tick enable untick uncheck disable"))
            is_off = word_among(&words.at[i], off);
    }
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

/* A switch that is called only "Enabled" goes by the whole of its row's first cell. */
static double mention_of_box(const struct binder *binder, const struct control *box, struct run *run) {
    if (!box->widget->group || binder->part->kind != PART_SET ||
        !says(box->widget->name, "\\A(?:enabled?|active|on|off|toggle|status)\\z"))
        return mention_of(binder, box->name, run);
    double said = mention_of(binder, sight_row_name(binder->sight, box->widget), run);
    return said >= 1 ? said : 0;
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
            double score = binder_is_open(binder, i) && control->widget->kind > WIDGET_SELECT
                               ? mention_of_box(binder, control, &run)
                               : 0;
            bool is_choosing = binder->part->kind == PART_SET || run.from > 0;
            if (score < (binder->part->kind == PART_SET ? 0.15 : 0.3) || !is_choosing)
                continue;
            score += 0.001 * (double)words_spelt_alike(binder_words_in(binder, run), control->name);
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
        bool is_dropped = says(binder->part->verb, "\\A(?:drop|exclude)\\z");
        add_binding(binder, (struct binding){widget, .on = !is_dropped && !is_turned_off(binder, said)},
                    said);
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
    {"for", "\\A(?!(?:mon|tues|wednes|thurs|fri|satur|sun)day)(?-i)[A-Z][a-z]+(?: [A-Z][\\w'-]+){0,2}\\z",
     "\\A(?:\\w+['’]+s|visitor|guest|recipient|child|patient|attendee|contact) name"},
    {"from", "\\A(?-i)[A-Z]\\D*\\z", "\\A(?:company|organi[sz]ation|affiliation|employer)"},
    {"register add put enrol enroll invite", "\\A(?-i)[A-Z][a-z]+ [A-Z][\\w'-]+\\z",
     "(?:full|first|given)[ _-]?name|\\Aname"},
    {NULL, "\\A[a-z][\\w-]*(?:\\.[a-z]{2,})+\\z", "\\b(?:domain|host ?name|website)\\b"},
    {"as user", "\\A\\S+\\z", "e-?mail"},
};

static bool is_only_field(const struct binder *binder, size_t *found) {
    size_t count = 0;
    for (size_t i = 0; i < binder->sight->count; i++) {
        const struct widget *widget = &binder->sight->page.widgets[i];
        if (binder_is_open(binder, i) && widget->kind == WIDGET_FIELD &&
            !is_described(widget, "e-?mail|\\b(?:number|date|tel)\\b")) {
            count++;
            *found = i;
        }
    }
    return count == 1;
}

/* The one field that the form still cannot go without. */
static size_t last_required(const struct binder *binder, struct str value) {
    size_t found = NO_WIDGET;
    for (size_t i = 0; i < binder->sight->count; i++) {
        const struct widget *widget = &binder->sight->page.widgets[i];
        if (!binder_is_open(binder, i) || widget->kind != WIDGET_FIELD || !widget->required ||
            (widget->value.len && !str_equal(widget->value, value)))
            continue;
        if (found != NO_WIDGET || is_described(widget, "e-?mail|textarea|\\b(?:number|date|tel)\\b") ||
            (is_described(widget, "name") &&
             !says(widget->name, "\\A(?:school|company|team|group|business|organi[sz]ation) name")))
            return NO_WIDGET;
        found = i;
    }
    return found;
}

/* "Track parcel QM-5521": the only field of a form whose button is the verb. */
static size_t field_of_verb(const struct binder *binder) {
    const struct sight *sight = binder->sight;
    size_t button = target_submitting(sight, binder->filling.form, binder->part->words);
    if (binder->part->kind != PART_ACT || binder->filling.count || !binder->filling.form ||
        button == NO_WIDGET || !words_include(sight->controls[button].name, binder->part->words.at))
        return NO_WIDGET;
    size_t found = NO_WIDGET;
    for (size_t i = 0; i < sight->count; i++) {
        if (!binder_is_open(binder, i))
            continue;
        if (found != NO_WIDGET || sight->page.widgets[i].kind != WIDGET_FIELD)
            return NO_WIDGET;
        found = i;
    }
    return found;
}

static size_t field_for(const struct binder *binder, struct run run) {
    const struct word *word = binder->filling.words.at;
    size_t i = run.from;
    size_t field = NO_WIDGET;
    for (size_t k = 0; k < COUNT(shapes) && field == NO_WIDGET && run.to > i; k++) {
        if ((!shapes[k].lead ||
             (i && word_among(&word[i - 1], shapes[k].lead) && !is_quoted_later(binder, i - 1))) &&
            says(binder_text_of(binder, run), shapes[k].value))
            binder_has_open(binder, shapes[k].field, &field);
    }
    bool is_given =
        word[i].literal.len || (i && word_among(&word[i - 1], "called named titled")) ||
        (binder->sight->page.dialog.len && i && word_among(&word[i - 1], "to as with")) ||
        (i && word_among(&word[i - 1], "as") && says(binder->part->verb, "(?:sign|log).?(?:in|on)")) ||
        (!i && says(binder->part->verb, "type|enter|input"));
    size_t only = NO_WIDGET;
    bool only_chooses =
        says(binder->part->verb, "tick|check|choose|select|pick|able|turn|mark|delete|remove");
    if (field == NO_WIDGET && is_given && !only_chooses &&
        !(i && word_among(&word[i - 1], "message saying")) && is_only_field(binder, &only))
        field = only;
    if (field == NO_WIDGET && run.to > i &&
        says(binder_text_of(binder, run), "\\A(?=\\S*\\d)(?-i)[A-Z\\d-]{4,}\\z"))
        field = field_of_verb(binder);
    if (field == NO_WIDGET && word[i].literal.len && binder->filling.count)
        binder_has_open(binder, "textarea", &field);
    if (field == NO_WIDGET && run.to > i && word[i].weight == WEIGHT_EXACT && binder->filling.count && i &&
        word_among(&word[i - 1], "on at in for to from"))
        field = last_required(binder, binder_text_of(binder, run));
    return field;
}

static void bind_unlabelled(struct binder *binder) {
    const struct word *word = binder->filling.words.at;
    for (size_t i = binder->part->kind == PART_ACT; i < binder->filling.words.count; i++) {
        if (!binder_is_free(binder, i) || (word[i].weight == WEIGHT_MINOR && !word[i].literal.len) ||
            (i && is_same_piece(&word[i])) || (word[i].passed && says(binder->part->verb, "rename")))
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
        if (binder_is_open(&binder, i) && sight->page.widgets[i].kind == WIDGET_SELECT)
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
        /* Of a form to register and one to sign in, the verb tells which. */
        if (button != NO_WIDGET && part->kind == PART_ACT &&
            words_include(sight->controls[button].name, part->words.at))
            score += 4;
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
