#include "browser/pilot/target.h"

/* Which of a part's words only describe, so that a page may leave them out. */

static bool names_a_control(const struct sight *sight, const struct part *part, const struct word *word) {
    for (size_t i = 0; i < sight->count; i++) {
        struct words name = sight->controls[i].name;
        if (widget_is_clickable(sight->controls[i].widget) && !sight->controls[i].widget->chosen &&
            words_include(name, word) && words_share(name, part->words, WEIGHT_PLAIN) == 1 &&
            !str_equal(document_of(sight->controls[i].widget->address), document_of(sight->page.url)))
            return true;
    }
    return false;
}

static bool is_category(const struct sight *sight, const struct part *part, size_t at) {
    const struct word *word = &part->words.at[at];
    bool ends_phrase = at + 1 == part->words.count || word[1].weight <= WEIGHT_SOFT;
    if (!at || !ends_phrase || word->after_break || word[-1].weight < WEIGHT_PLAIN ||
        !says(part->text, "\\b(?:the|my|this) ") || says(word->text, "[^s]s\\z"))
        return false;
    if (word[-1].literal.len || (at > 1 && says(words_span(word - 2, word - 1), "\\A\\d+:\\d\\d\\z")) ||
        word_among(word, "album playlist track episode recipe ticket issue package project repo repository "
                         "pipeline thread course event book plan instance service record notice slot claim "
                         "role job position level flag survey"))
        return true;
    bool is_said = words_include(sight->headings, word);
    for (size_t i = 0; i < sight->count; i++) {
        const struct control *control = &sight->controls[i];
        is_said |= widget_is_search_box(control->widget) && words_include(control->name, word);
    }
    return is_said && word[-1].weight == WEIGHT_EXACT;
}

struct part part_loosened(const struct sight *sight, const struct part *part) {
    struct part loose = *part;
    loose.words = words_joined(sight->arena, part->words, (struct words){0});
    for (size_t i = 0; i < loose.words.count; i++) {
        struct word *word = &loose.words.at[i];
        if (word->weight == WEIGHT_PLAIN &&
            (word->is_aside || word_among(word, "version edition") ||
             (part->kind == PART_OPEN && words_count(part->words, WEIGHT_EXACT) &&
              word_among(word, "profile record")) ||
             is_category(sight, part, i)) &&
            !names_a_control(sight, part, word))
            word->weight = WEIGHT_SOFT;
    }
    return loose;
}

static bool is_in_a_row(const struct sight *sight, const struct word *word) {
    for (size_t i = 0; i < sight->count; i++) {
        const struct control *control = &sight->controls[i];
        if (control->widget->kind == WIDGET_BUTTON && control->widget->group &&
            words_include(control->context, word))
            return true;
    }
    return false;
}

void part_drop_setting(const struct sight *sight, const struct part *part, struct part *loose) {
    struct words shown = sight_words(sight);
    for (size_t i = part->kind == PART_ACT; i < loose->words.count; i++) {
        struct word *word = &loose->words.at[i];
        bool qualifies = i + 1 < loose->words.count && !word[1].after_break && word_is_wanted(word + 1) &&
                         word[1].weight == WEIGHT_PLAIN && is_in_a_row(sight, word + 1);
        if (word->weight == WEIGHT_PLAIN && !qualifies && words_include(shown, word) &&
            !is_in_a_row(sight, word) && !names_a_control(sight, part, word))
            word->weight = WEIGHT_SOFT;
    }
}
