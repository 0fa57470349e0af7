#include "guard/rule/terms.h"

#include "guard/rule/place.h"
#include "guard/rule/thing.h"
#include "guard/rule/vocabulary.h"

enum { LONGEST_LABEL = 8 };

/* A heading, or the label before a colon. Only what is certain counts: "Frontend" is no scope. */
static struct places places_of_label(struct arena *arena, struct words words) {
    struct places all = {0};
    bool brief = words.end - words.at <= LONGEST_LABEL;
    for (bool placed = brief; words_left(words);) {
        const struct word *start = words.at;
        struct places places = places_take(arena, &words);
        bool is_file = !has_any_of(str_from(places.globs), "/*");
        if (places.globs && !is_file &&
            (placed || words_have((struct words){start, words.at}, PLACE_PREPOSITIONS)))
            all.globs = with_line(arena, all.globs, str_from(places.globs));
        all.languages |= places.languages;
        all.tests |= places.tests && !places.guessed && brief;
        all.production |= places.production && words_have((struct words){start, words.at}, "code");
        placed = brief || words_start(words, "for|to");
        if (words_start(words, EXCEPT))
            break;
        words.at += words_left(words);
    }
    return all;
}

static void read_opening_phrase(struct arena *arena, struct words words, struct terms *terms) {
    words_skip(&words, "❌|✅|anywhere|everywhere|but|and");
    if (words_take(&words,
                   PLACE_PREPOSITIONS "|when writing|when editing|when working in|when working on|when in"))
        terms_read_within(arena, &words, terms);
    else if (words_take(&words, EXCEPT))
        terms_read_except(arena, &words, terms);
    else if (words_start(words, "for example|for instance"))
        terms->is_hedged = true;
    else if (words_take(&words, "for"))
        terms_read_purpose(arena, &words, terms);
    else if (words_start(words, "if|when|whenever|while|after|before|during|once|to|on|with|until"))
        terms_narrow(arena, terms, BREADTH_PURPOSE, words_until(words, ",|:"));
}

/* In "use the logger in src/log.ts, not print", the path is where the ban does not hold. */
static void read_recommendation(struct arena *arena, struct words words, struct terms *terms) {
    for (const struct word *first = words.at; words_left(words);) {
        const struct word *at = words.at;
        if (at == first || !words_take(&words, PLACE_PREPOSITIONS "|from|for")) {
            words.at++;
            continue;
        }
        struct places places = places_take(arena, &words);
        struct str globs = str_from(places.globs);
        bool is_file =
            has_any_of(str_cut_last(&globs, '/'), ".") && !str_contains(str_from(places.globs), "*.");
        bool is_home = is_file || is_among(at->text, "from") ||
                       is_among(at[-1].text, "helper*|wrapper*|util*|client|logger|defined|live*");
        places.guessed = NULL;
        if (places.globs && is_home)
            scope_leave_out(arena, &terms->scope, &places);
        else if (!is_among(at->text, "for|from") || places.languages || places.globs)
            scope_keep_to(arena, &terms->scope, &places);
    }
}

void terms_read_opening(struct arena *arena, struct words words, struct terms *terms) {
    struct words label = words_until(words, BREAKS);
    struct words clause = words_since(words, BREAKS);
    if (!words_left(clause) && words_start(words, "use|prefer|call|import|log") && label.end + 1 == words.end)
        clause = label;
    read_opening_phrase(arena, words, terms);
    if (clause.at > words.at)
        read_opening_phrase(arena, clause, terms);
    bool is_sentence = str_is(label.end->text, ";") && label.end - label.at > 2;
    if (label.end < words.end && label.end - label.at <= LONGEST_LABEL && !is_sentence &&
        !words_have(label, "use|prefer|never|no|not|don't") && !words_start(label, EXCEPT)) {
        struct places places = places_of_label(arena, label);
        if (!places.globs && label.end == label.at + 1 && words_start(label, "scripts"))
            places.globs = "scripts/\n*.sh";
        scope_keep_to(arena, &terms->scope, &places);
    }
    if (!words_start(clause, PLACE_PREPOSITIONS "|for"))
        read_recommendation(arena, clause, terms);
    if (words_have((struct words){clause.at + words_left(clause), clause.end},
                   "when|if|while|after|before|until"))
        terms_worsen(terms, BREADTH_PURPOSE);
    if (words_have(clause, "to|for"))
        terms_worsen(terms, BREADTH_TASK);
    struct words subject = words_until(words_since(words, ";|—"), "must|should");
    if (words_start((struct words){subject.end + 1, words.end}, "use|call|stay|import|run|emit|return|go") &&
        words_left(subject) && !words_start(subject, "for"))
        terms_read_subject(arena, words_since(subject, ":"), terms);
}

void terms_read_subject(struct arena *arena, struct words words, struct terms *terms) {
    if (words_have(words, "you|we|i"))
        return;
    if (words_take(&words, "it|they|which|that") && !terms->there)
        terms_worsen(terms, BREADTH_UNKNOWN);
    if (!words_left(words))
        scope_keep_to(arena, &terms->scope, &(struct places){.globs = terms->there});
    terms_read_within(arena, &words, terms);
    terms_read_tail(arena, words_until(words, "must|should"), terms);
}

void terms_inherit(struct arena *arena, const struct statement *statement, struct terms *terms) {
    struct scope *scope = &terms->scope;
    for (const struct statement *above = statement->parent; above; above = above->parent) {
        struct places places = places_of_label(arena, above->words);
        if (above->heading_level == 1 && !above->previous)
            break;
        if (scope->within ||
            (words_have(above->words, "edit|modify|touch") && !words_have(above->words, "when")))
            places.globs = NULL;
        if (scope->languages)
            places.languages = 0;
        places.tests &= !scope->not_tests && !scope->within;
        scope_keep_to(arena, scope, &places);
        struct words exception = words_since(above->words, EXCEPT);
        if (exception.at > above->words.at)
            terms_read_except(arena, &exception, terms);
        if (!above->heading_level && words_start(above->words, "if|when|while|during") &&
            !places_are_certain(&places))
            terms_worsen(terms, BREADTH_PURPOSE);
    }
}
