#include "guard/rule/forms.h"

#include "guard/rule/lead.h"
#include "guard/rule/place.h"
#include "guard/rule/thing.h"
#include "guard/rule/vocabulary.h"

/* "never commit secrets or edit `vendor/`". A comma alone joins verbs only in a list after a colon. */
static void read_further_verbs(struct reading *r, struct words *rest, struct words opening, bool is_list) {
    struct words clause = words_until(
        *rest, ";|—|.|(|but|instead|without|unless|because|so|if|when|that|which|, use|, prefer|and");
    while (words_left(clause) && r->attempts < MOST_ATTEMPTS) {
        if (!words_take(&clause, is_list ? ",|or" : "or")) {
            clause.at++;
        } else if (deeds_take(&(struct words){clause.at, clause.end})) {
            struct words after = {clause.at, rest->end};
            reading_begin(r, after)->opening = opening;
            reading_take_objects(r, &after, DEED_USE, true);
            reading_conclude(r, rest, after);
            clause.at = after.at;
        }
    }
}

/* "Files in src/api/ never import `pg`" is put as a fact, but it is about a whole kind of file. */
static bool is_custom(struct reading *r, struct words subject, struct words verb) {
    if (!words_start(verb, "use|uses|import|imports|call|calls|contain|depend on") ||
        words_start(subject, "the|it|they|this"))
        return false;
    bool is_plural = subject.end == subject.at + 1 && subject.at->kind == WORD_PLAIN &&
                     str_ends_with(subject.at->text, "s") && words_start(verb, "use|import|call");
    bool is_one_file = subject.at->kind == WORD_CODE && !str_ends_with(subject.at->text, "/") &&
                       (has_any_of(subject.at->text, ".") || !has_any_of(subject.at->text, "/"));
    struct places places = places_take(r->arena, &subject);
    return !words_left(subject) && !is_one_file &&
           (is_plural || places.globs || places.tests || places.production);
}

/* "Avoid re-renders with `useMemo`" recommends it, unlike "avoid hiding errors with `@ts-ignore`". */
static bool offers_remedy(struct words words) {
    struct words harm = words_until(words_until(words, ",|(|" BREAKS), "by|with|via|using|through");
    for (const struct word *word = harm.at; word < harm.end; word++)
        if (word->kind == WORD_CODE)
            return false;
    return words_left(harm) && is_among(harm.end->text, "by|with|via|using|through") &&
           !str_ends_with(harm.at->text, "ing") && !looks_like_code(harm.at->text);
}

/* As "Tempted to use `eval`? Don't." */
static bool is_answer(const struct reading *r, struct words after) {
    if (words_left(after) && !words_start(after, ".|!|on this repo*|in this repo*|here"))
        return false;
    if (words_left(r->found.opening))
        return words_have(r->found.opening, "tempt*|about to|urge|want to|thinking|:|—|;|→|, which") ||
               (words_start(r->found.opening, "writing|using|calling|running") &&
                words_have(r->found.opening, ", so"));
    return r->statement->continues && str_is(r->statement->previous->words.end[-1].text, "?");
}

bool read_imperative(struct reading *r, struct words *rest) {
    struct words after = *rest;
    bool shuns = words_take(&after, SHUN);
    bool is_ticked = r->statement->is_checklist && words_take(&after, "does not|doesn't");
    if (shuns ? words_start(*rest, "avoid") && offers_remedy(after)
              : !is_ticked && !words_take(&after, NEVER))
        return false;
    struct words clause = reading_clause(r, *rest);
    struct words lead = words_since(clause, ",|and|but|so|then|)|means|why|which|that you|sure you");
    bool is_ours =
        words_have(lead, "we|we've") || (words_start(clause, "we") && words_start(*rest, "no longer"));
    words_skip(&lead, shuns ? CHATTER "|this|the|are" : CHATTER);
    /* "the parser never calls it" only describes, but "in tests never call it" does not. */
    bool has_subject = words_left(lead) && !words_start(lead, PLACE_PREPOSITIONS "|for|use|prefer") &&
                       rest->at->line == rest->at[-1].line;
    if (has_subject && (shuns || !is_custom(r, lead, after)))
        return false;
    if (!is_ours &&
        words_start(*rest,
                    "ban|forbid|banned|removed|dropped|have|moved|migrated|stopped|got|reject|no longer"))
        return false;
    struct prohibition *p = reading_begin(r, has_subject ? lead : *rest);
    if (has_subject)
        p->subject = lead;
    if (words_left(clause) && is_among(rest->at[-1].text, "and") &&
        (clause.at->kind == WORD_CODE || words_start(clause, "the|they|these")) &&
        !words_start(after, "edit|modify|touch|hand*|use it|call it|run it"))
        p->terms.is_hedged = true;
    words_skip(&after,
               ", ever ,|, ever|ever|even|, under any circumstances ,|should you|may you|"
               "do we|should we|are you to|be tempted to|think about|, for any reason ,|, i repeat ,");
    bool is_list = words_start(after, ":");
    if (is_list && deeds_take(&(struct words){after.at + 1, after.end}))
        after.at++;
    unsigned deeds =
        words_start(clause, "import") && words_take(&after, "from") ? DEED_USE | DEED_IMPORT : DEED_USE;
    /* "under no circumstances should `x` be used" */
    if (words_start(after, "should|may") && words_have(after, "be")) {
        struct words verb = words_since(after, "be");
        reading_take_objects(r, &(struct words){after.at + 1, words_until(after, "be").end},
                             deeds_take(&verb), false);
        return reading_conclude(r, rest, verb);
    }
    bool is_about_files = words_have((struct words){rest->at, after.at}, "hands|out|away") ||
                          words_start(clause, "edit|modify|change");
    if (is_answer(r, after))
        reading_refer_back(r, DEED_USE);
    else
        reading_take_objects(r, &after, is_about_files ? deeds | DEEDS_CHANGING : deeds, !shuns);

    struct words opening = p->opening;
    reading_conclude(r, rest, after);
    read_further_verbs(r, rest, opening, is_list);
    return true;
}

/* "leave `go.sum` alone", "keep `pandas` out of src/" */
bool read_keep_away(struct reading *r, struct words *rest) {
    struct words after = *rest;
    if (!words_take(&after, "leave|keep|treat|consider") ||
        words_have(words_since(reading_clause(r, *rest), ", and|, but"), NEVER))
        return false;
    struct prohibition *p = reading_begin(r, *rest);
    bool is_left = words_have(words_until(after, ";|—|."), UNTOUCHED);
    reading_take_objects(r, &after, is_left ? DEEDS_CHANGING : DEED_USE | DEED_COMMIT, false);
    if (words_take(&after, "out of|away from")) {
        struct places places = places_take(r->arena, &after);
        p->terms.breadth = places.vague ? BREADTH_UNKNOWN : BREADTH_FULL;
        scope_keep_to(r->arena, &p->terms.scope, &places);
    } else if (!words_take(&after, UNTOUCHED "|out|as banned|as forbidden|as deprecated")) {
        return false;
    }
    return reading_conclude(r, rest, after);
}

/* "remove `console.log` before committing". Of anything less well known, this is only a step in a task. */
bool read_removal(struct reading *r, struct words *rest) {
    struct words after = *rest;
    if (!words_take(&after, "remove|strip|strip out|delete|get rid of|eliminate|clean up|skip") ||
        !is_among(rest->at[-1].text, ".|,|;|:|—|always|and") ||
        words_have(reading_clause(r, *rest), NEVER "|not|to") ||
        (r->statement->parent && deeds_of_lead(r->statement->parent)))
        return false;
    struct prohibition *p = reading_begin(r, *rest);
    p->opening.at = words_since(p->opening, ",").at;
    p->terms.is_hedged = true;
    objects_take(r->arena, &after, DEED_USE, &p->objects);
    bool is_step = p->objects.count && (is_tool(p->objects.items[0].name) || words_start(*rest, "skip"));
    if (!p->objects.count || (is_step && !words_have(after, "; use|, use|— use")))
        return false;
    return reading_conclude(r, rest, after);
}

/* "nothing in core/ may import `fs`" */
bool read_nothing_may(struct reading *r, struct words *rest) {
    struct words after = *rest;
    if (!words_take(&after, "nothing|nobody|no one|no other|none of|no") ||
        (words_start(*rest, "no") && words_left(after) && after.at->kind == WORD_CODE))
        return false;
    struct words subject =
        words_until(words_until(after, ";|—|,|(|:"), "may|should|can|must|is allowed to|is to");
    after.at = subject.end;
    if (!words_take(&after, "may|should|can|must|is allowed to|is to"))
        return false;
    bool is_passive = words_take(&after, "be|ever be");
    struct words verb = after;
    if (is_passive && deeds_take(&verb) == DEEDS_CHANGING) {
        objects_take(r->arena, &subject, DEEDS_CHANGING, &reading_begin(r, *rest)->objects);
        return reading_conclude(r, rest, verb);
    }

    reading_begin(r, *rest)->subject = subject;
    reading_take_objects(r, &after, DEED_USE, true);
    return reading_conclude(r, rest, after);
}

/* "Our Dockerfiles are small. They must not run `apt-get upgrade`." */
static struct words resolved(struct reading *r, struct words subject) {
    if (!words_start(subject, "they") || !r->statement->continues)
        return subject;
    struct words earlier = r->statement->previous->words;
    struct places places = places_take(r->arena, &earlier);
    return places.languages || places.tests ? (struct words){r->statement->previous->words.at, earlier.at}
                                            : subject;
}

bool read_modal(struct reading *r, struct words *rest) {
    struct words after = *rest;
    if (!words_take(&after, MUST_NOT))
        return false;
    bool is_marked = words_take(&after, "be decorated with|be annotated with|be marked with|be marked");
    if (!is_marked && (words_take(&after, "be|ever be") || words_start(after, "appear|come back"))) {
        unsigned deeds = deeds_take(&after);
        return deeds && !words_start(*rest, "cannot|can't|may not be installed") &&
               reading_take_subject(r, *rest, deeds) && reading_conclude(r, rest, after);
    }
    struct words subject = words_since(words_since(reading_before(r, *rest), ";|—|:|→"),
                                       "and must|, and|, but|, so|which is why");
    words_skip(&subject, "so|therefore|for that reason|since then|also");
    if (words_start(subject, PLACE_PREPOSITIONS
                    "|for|when|if|while|because|since|although|as|however|instead|once|to"))
        subject = words_since(subject, ",");

    if (words_start(r->statement->words,
                    "this package|this module|this crate|this library|this code|this service|this project") &&
        words_start(subject, "it"))
        subject.at = subject.end;
    if (words_start(*rest, "cannot|can't") && !words_start(after, "import|depend"))
        return false;
    reading_begin(r, subject)->subject = resolved(r, subject);
    reading_take_objects(r, &after, DEED_USE, true);
    return reading_conclude(r, rest, after);
}
