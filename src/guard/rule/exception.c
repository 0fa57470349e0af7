#include "guard/rule/terms.h"

#include "guard/rule/place.h"
#include "guard/rule/vocabulary.h"

enum { MOST_EXCEPTIONS = 6, LONGEST_SUBJECT = 3 };

static void read_exception(struct arena *arena, struct words clause, struct terms *terms) {
    static const char cues[] =
        "except|exception*|exempt*|fine|ok|okay|allowed|permitted|acceptable|may use|may call|may import|"
        "may keep|may be used|may do|may .|can use|can call|can import|can keep|can be used|can .|freely|"
        "may print|may log|can print|can log|may still|can still|only place|only file|not apply|"
        "doesn't apply|free to|excluded|only in";
    if (words_take(&clause, "applies to|this applies to|this applies only to|this only applies to|"
                            "this rule applies to|only applies to")) {
        terms_read_purpose(arena, &clause, terms);
        terms_read_tail(arena, clause, terms);
        return;
    }
    if (!words_have(clause, cues) || words_have(clause, "no exception*|not allowed|not permitted|not ok*|"
                                                        "not fine|may not|not exempt|never|nowhere|"
                                                        "not even"))
        return;
    terms->scope.excusable |= words_have(clause, "comment|justif*");
    struct words subject = words_until(clause, "may|can|are exempt|is exempt|are the exception|are excluded");
    bool lists = words_start(clause, "except*") ||
                 (subject.end < clause.end && subject.end - subject.at <= LONGEST_SUBJECT &&
                  !words_have(subject, "you|we|it|they"));
    while (words_left(clause)) {
        lists |= words_start(clause, PLACE_PREPOSITIONS);
        struct places places = places_take(arena, &clause);
        places.languages = 0;
        if (!lists || !places.guessed ||
            words_have(words_split(arena, str_from(places.guessed), 0), "exception*"))
            places.guessed = str_contains(str_from(places.guessed), "*script*") ? "*script*" : NULL;
        /* In "staging models may", the first word tells them from other models. */
        if (places.guessed && clause.at == subject.end &&
            !words_have(subject, "and|or|,|/|" PLACE_PREPOSITIONS))
            places.guessed =
                arena_copy(arena, str_cut(&(struct str){places.guessed, str_from(places.guessed).len}, '\n'));
        scope_leave_out(arena, &terms->scope, &places);
        terms_allow(arena, terms, places.named);
        lists = false;
        clause.at += words_left(clause);
    }
}

void terms_read_exceptions(struct arena *arena, const struct statement *statement, struct words rest,
                           struct terms *terms) {
    for (rest.at = words_until(rest, BREAKS "|(|but|, though|although").end; words_left(rest);) {
        rest.at++;
        struct words clause = words_until(rest, ";|—|, though|, although");
        read_exception(arena, clause, terms);
        rest.at = clause.end;
    }
    const struct statement *last = statement;
    const struct statement *next = statement->next;
    for (int i = 0; next && i < MOST_EXCEPTIONS; i++, next = next->next) {
        if (next->continues && last == next->previous)
            last = next;
        else if (next->parent != last &&
                 !words_start(next->words, "exception*|the only exception*|the one exception"))
            break;
        if (!next->is_quoted)
            read_exception(arena, next->words, terms);
    }
}
