#include "browser/pilot/binder.h"

#include "browser/pilot/target.h"

struct words binder_words_in(const struct binder *binder, struct run run) {
    return (struct words){binder->filling.words.at + run.from, run.to - run.from};
}

void use_up(struct binder *binder, struct run run) {
    for (size_t i = run.from; i < run.to; i++)
        binder->filling.words.at[i].met = true;
}

void use_up_like(struct binder *binder, struct words said) {
    for (size_t i = 0; i < binder->filling.words.count; i++) {
        struct word *word = &binder->filling.words.at[i];
        word->met |= !word->literal.len && !word_is_number(word) && word->weight > WEIGHT_MINOR &&
                     words_include(said, word);
    }
}

bool binder_is_free(const struct binder *binder, size_t word) {
    return word < binder->filling.words.count && !binder->filling.words.at[word].met &&
           binder->label_of[word] == NO_WIDGET;
}

bool binder_is_open(const struct binder *binder, size_t index) {
    const struct widget *widget = &binder->sight->page.widgets[index];
    struct words name = binder->sight->controls[index].name;
    if (widget_is_search_box(widget) && !(name.count && accounts_for(binder->part->words, name)) &&
        !says(binder->part->text, "\\b(?:search|filter|find|look|track|check|type|enter)"))
        return false;
    if (widget->kind == WIDGET_FIELD && says(binder->part->verb, "\\Asort"))
        return false;
    bool is_behind = widget->covered && binder->sight->page.dialog.len &&
                     !says(binder->sight->page.dialog, "cookie|newsletter|subscribe");
    return !widget_is_clickable(widget) && widget->form == binder->filling.form && !binder->is_bound[index] &&
           !is_behind;
}

void add_binding(struct binder *binder, struct binding binding, struct run run) {
    binder->filling.bindings[binder->filling.count++] = binding;
    binder->is_bound[binding.widget] = true;
    use_up(binder, run);
}

double row_fit(const struct binder *binder, const struct control *control) {
    return 0.01 * (double)words_shared(binder->filling.words, control->context, WEIGHT_PLAIN);
}

bool is_same_piece(const struct word *word) {
    const char *gap = word[-1].text.ptr + word[-1].text.len;
    if (word->literal.len || word[-1].literal.len)
        return word->literal.ptr == word[-1].literal.ptr;
    return !word->after_break && gap < word->text.ptr &&
           !str_contains((struct str){gap, (size_t)(word->text.ptr - gap)}, " ");
}

/* The "I" of "I accept": a minor word in the same quotation as its neighbour. */
static bool is_quoted_filler(struct words words, size_t at, size_t neighbour) {
    return at < words.count && words.at[at].weight == WEIGHT_MINOR && words.at[at].literal.len &&
           words.at[at].literal.ptr == words.at[neighbour].literal.ptr;
}

/* The free words at `from` that are all in `name`, with the fillers of the same quotation. */
static struct run run_within(const struct binder *binder, struct words name, size_t from) {
    struct words words = binder->filling.words;
    struct run run = {from, from};
    for (size_t i = from; binder_is_free(binder, i) && words.at[from].weight > WEIGHT_MINOR &&
                          (i == from || !words.at[i].after_break);
         i++) {
        if (words.at[i].weight > WEIGHT_MINOR && !words_include(name, &words.at[i]))
            break;
        run.to = words.at[i].weight > WEIGHT_MINOR ? i + 1 : run.to;
    }
    while (run.to > run.from && is_quoted_filler(words, run.from - 1, run.from))
        run.from--;
    while (run.to > run.from && is_quoted_filler(words, run.to, run.to - 1))
        run.to++;
    return run;
}

double mention_of(const struct binder *binder, struct words name, struct run *best) {
    struct words words = binder->filling.words;
    enum weight least = words_count(name, WEIGHT_PLAIN) ? WEIGHT_PLAIN : WEIGHT_SOFT;
    double most = 0;
    for (size_t from = 0; from < words.count; from++) {
        struct run run = run_within(binder, name, from);
        bool splits_literal =
            run.to > from &&
            ((run.from && words.at[run.from].literal.len && is_same_piece(&words.at[run.from])) ||
             (run.to < words.count && words.at[run.to].literal.len && is_same_piece(&words.at[run.to])));
        size_t shared = splits_literal ? 0 : words_shared(name, binder_words_in(binder, run), least);
        double said = shared ? (double)shared / (double)words_count(name, least) +
                                   0.02 * (double)words_count(binder_words_in(binder, run), WEIGHT_SOFT)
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

bool is_described(const struct widget *widget, const char *pattern) {
    return says(widget->name, pattern) || says(widget->hints, pattern);
}

bool binder_has_open(const struct binder *binder, const char *pattern, size_t *found) {
    double best = -1;
    for (size_t i = 0; i < binder->sight->count; i++) {
        const struct control *control = &binder->sight->controls[i];
        if (binder_is_open(binder, i) && control->widget->kind <= WIDGET_SELECT &&
            is_described(control->widget, pattern) && row_fit(binder, control) > best) {
            best = row_fit(binder, control);
            *found = i;
        }
    }
    return best >= 0;
}

struct str binder_text_of(const struct binder *binder, struct run run) {
    const struct word *first = &binder->filling.words.at[run.from];
    const struct word *last = &binder->filling.words.at[run.to - 1];
    if (first->literal.len && first->literal.ptr == last->literal.ptr)
        return first->literal;
    struct str text = words_span(first, last);
    /* The signs that belong to a number lie outside its words. */
    while (run.from && text.ptr > first->text.ptr - 2 && word_is_number(first) &&
           (text.ptr[-1] == '+' || (text.ptr[-1] == '(' && str_contains(text, ")"))))
        text = (struct str){text.ptr - 1, text.len + 1};
    /* So do the slashes of a path. */
    if (run.from && text.ptr[-1] == '/' && text.ptr[-2] == ' ')
        text = (struct str){text.ptr - 1, text.len + 1};
    return text;
}

size_t option_for(const struct binder *binder, const struct widget *select, struct run *run) {
    size_t found = SIZE_MAX;
    double best = 0;
    struct run within = *run;
    for (size_t i = 0; i < select->option_count; i++) {
        struct words option = words_of(binder->sight->arena, select->options[i]);
        struct run said = {0};
        double score = mention_of(binder, option, &said);
        struct words words = binder_words_in(binder, said);
        bool is_within = within.to > within.from && said.from < within.to && said.to > within.from;
        if (score < (is_within ? 0.3 : 0.5) ||
            is_near_miss(option, binder_words_in(binder, is_within ? within : said)) ||
            names_another(option, binder->filling.words) ||
            says(select->options[i], "\\A\\W*(?:select|choose|pick|please)\\b"))
            continue;
        score += is_within + 0.01 * (double)words_spelt_alike(words, option) + 0.05 * (double)words.count +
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

bool give_value(struct binder *binder, size_t index, struct run run) {
    const struct widget *widget = &binder->sight->page.widgets[index];
    if (widget->kind == WIDGET_SELECT) {
        size_t option = option_for(binder, widget, &run);
        if (option == SIZE_MAX)
            return false;
        add_binding(binder, (struct binding){index, .value = widget->options[option]}, run);
        use_up_like(binder, words_of(binder->sight->arena, widget->options[option]));
        return true;
    }
    if (run.to == run.from)
        return false;
    struct str value = binder_text_of(binder, run);
    struct phrase figure;
    if (says(widget->hints, "\\bnumber\\z|\\Anumber\\b") &&
        phrase_find(value, "\\A(\\d[\\d.]*) ?[a-z][a-z/]*\\z", &figure))
        value = figure.group; /* without its unit */
    if ((says(widget->hints, "\\b(?:date|number)\\z") &&
         !says(value, "\\d|\\A(?:one|two|three|four|five|six)\\z")))
        return false;
    if (says(widget->hints, "\\bemail\\z") && says(value, "\\A(?:should|will|must|can)\\b"))
        return false;
    size_t other = 0;
    if (is_described(widget, "\\b(?:first|given)[ _-]?name") && str_contains(value, " ") &&
        !says(binder->part->text, "(?:last|sur|family) ?name") &&
        binder_has_open(binder, "\\b(?:last|sur|family)[ _-]?name", &other))
        add_binding(binder, (struct binding){other, .value = str_cut_last(&value, ' ')}, run);
    add_binding(binder, (struct binding){index, .value = value}, run);
    if (widget->kind == WIDGET_PASSWORD &&
        !says(binder->part->text, "\\b(?:confirm|repeat)\\w* (?:new )?password") &&
        !is_described(widget, "\\b(?:current|old)\\b") &&
        binder_has_open(binder, "(?:confirm|repeat|re-?type|again).*password|password.*(?:confirm|again)",
                        &other))
        add_binding(binder, (struct binding){other, .value = value}, run);
    return true;
}

struct run value_from(const struct binder *binder, size_t from, bool is_prose) {
    const struct word *word = binder->filling.words.at;
    struct run run = {from, from};
    for (size_t i = from; binder_is_free(binder, i); i++) {
        bool glued = i > from && is_same_piece(&word[i]);
        bool is_joint =
            word[i].after_break || word[i].literal.len || word[i - (i > from)].literal.len ||
            (!is_prose && word_among(&word[i], "and with in into as for on at from to using then"));
        if (i > from && !glued && is_joint)
            break;
        run.to = glued || word[i].literal.len || word[i].weight > WEIGHT_MINOR ||
                         (is_prose && !binder_is_free(binder, i + 1) && i + 1 == binder->filling.words.count)
                     ? i + 1
                     : run.to;
    }
    return run;
}
