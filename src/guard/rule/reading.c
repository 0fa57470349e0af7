#include "guard/rule/reading.h"

#include "guard/rule/concept.h"
#include "guard/rule/place.h"
#include "guard/rule/thing.h"
#include "guard/rule/vocabulary.h"

enum { LONGEST_PREAMBLE = 10 };

struct words reading_before(const struct reading *r, struct words rest) {
    return (struct words){r->statement->words.at, rest.at};
}

struct words reading_clause(const struct reading *r, struct words rest) {
    return words_since(reading_before(r, rest), CLAUSE_BREAKS);
}

struct prohibition *reading_begin(struct reading *r, struct words rest) {
    r->attempts++;
    r->found.statement = r->statement;
    r->found.opening = reading_before(r, rest);
    r->found.subject = (struct words){0};
    r->found.objects.count = 0;
    r->found.terms = (struct terms){0};
    return &r->found;
}

bool reading_conclude(struct reading *r, struct words *rest, struct words tail) {
    r->found.tail = *rest = tail;
    prohibition_ban(r->arena, &r->found, r->bans);
    return true;
}

void reading_refer_back(struct reading *r, unsigned deeds) {
    antecedent_find(r->arena, r->statement, r->found.opening, deeds, &r->found.objects);
    r->found.opening.at = r->found.opening.end;
}

static void take_antecedent(struct reading *r, struct words *rest, unsigned deeds) {
    struct words after = *rest;
    bool refers = words_take(
        &after,
        "it|them|these|those|this|that|this file|that file|these files|those files|its contents|"
        "this directory|this folder|that directory|anything in it|anything there|files there|the output|"
        "anything in there|either|so|any of them|any of these|the former|one|new ones|more");
    refers |= words_have(r->found.opening, "generated") &&
              words_take(&after, "the generated files|generated files|generated code");
    if (refers && words_left(after) && after.at->kind != WORD_MARK &&
        is_among(after.at[-1].text, "this|that|these|those") &&
        !words_start(after, "by|in|directly|manually|unless|anywhere"))
        return;
    if (!refers && !(deeds & DEED_EDIT &&
                     (!words_left(after) || words_start(after, ".|;|,|)|—|!|by hand|manually|directly"))))
        return;
    reading_refer_back(r, deeds);
    *rest = after;
}

/* Whatever the verb, its means is forbidden too: "never silence errors with `@ts-ignore`". */
static bool take_means(struct words *rest, bool is_past_verb) {
    if (!words_left(*rest) || rest->at->kind != WORD_PLAIN ||
        words_start(*rest, "forget|hesitate|be|worry|assume|confuse|mix*|combin*|replac*|bother|interfere|"
                           "conflict|pair|need|"
                           "expect|think|break|omit|match|work|come|ship|agree|deal|know|care|seem|wrap|end|"
                           "begin|prefix|fight"))
        return false;
    struct words means =
        words_until(words_until(*rest, ",|;|—|."), "with|via|using|through|by|like|such as|(");
    if (means.end - means.at > 5 || words_have(means, "without|unless|instead|if|when|before|after") ||
        means.end == rest->end)
        return false;
    for (const struct word *word = means.at; word < means.end; word++)
        if (word->kind == WORD_CODE)
            return false;
    /* In "never skip the tests (`make test`)", the brackets hold what is wanted. */
    if (words_start(*rest, NARROWING) &&
        !words_start((struct words){means.end, rest->end}, "with|via|using|through|by") &&
        !str_starts_with(means.end[1].text, "-"))
        return false;
    if (!is_past_verb) {
        rest->at += !words_start(*rest, "with");
        return true;
    }
    struct words by = {means.end, rest->end};
    if (words_have(means, NARROWING) || !words_start(by, "with|via|using|through"))
        return false;
    *rest = by;
    return true;
}

/* "never log `req.body`" holds where the code says "log" too. */
static bool take_doing(struct reading *r, struct words *rest) {
    if (!words_take(rest, "log|return|mock|patch|stub|catch|await|export|render|emit|expose|cache|serialize|"
                          "sort|spread|override|implement"))
        return false;
    r->found.terms.breadth = BREADTH_OCCASION;
    r->found.terms.cues = arena_copy(r->arena, rest->at[-1].text);
    return true;
}

void reading_take_objects(struct reading *r, struct words *rest, unsigned deeds, bool needs_verb) {
    struct objects *objects = &r->found.objects;
    struct words after = *rest;
    struct ban concept;
    words_take(rest, "want to|want you to|want|like to");
    bool is_direct = rest->at > after.at || concept_take(&after, &concept);
    unsigned said = concept_take(&(struct words){rest->at, rest->end}, &concept) ? 0 : deeds_take(rest);
    is_direct |= words_left(*rest) && (rest->at->kind == WORD_CODE || looks_like_code(rest->at->text) ||
                                       words_start(*rest, ":|the|a|an|bare|plain|raw"));
    after = *rest;
    if (said || is_direct || !needs_verb)
        objects_take(r->arena, &after, said ? said : deeds, objects);
    if (!objects->count && !said && words_left(after) && after.at[1].kind == WORD_CODE &&
        take_doing(r, &after))
        objects_take(r->arena, &after, DEED_USE, objects);
    if (!objects->count && !(said & (DEED_EDIT | DEED_DELETE)) && take_means(&after, said))
        objects_take(r->arena, &after, DEED_USE, objects);
    if (objects->count)
        *rest = after;
    else if (said || !needs_verb)
        take_antecedent(r, rest, said ? said : deeds);
}

bool reading_take_subject(struct reading *r, struct words rest, unsigned deeds) {
    struct words clause =
        words_since(reading_before(r, rest), ";|—|:|→|, so|which means|, but|therefore|because");
    struct prohibition *p = reading_begin(r, clause);
    struct words named = clause;
    if (words_start(clause, PLACE_PREPOSITIONS "|for") && words_have(clause, ","))
        p->opening.end = named.at = words_until(clause, ",").end;
    words_skip(&named, ",|❌|everything|direct|any use of|that|any pr that|prs that|code that|" CHATTER);
    struct words start = named;
    for (int skipped = 0; skipped < LONGEST_PREAMBLE; skipped++, named.at = ++start.at) {
        unsigned said = deeds_take(&named);
        objects_take(r->arena, &named, said ? said | (deeds & DEED_USE ? 0 : deeds) : deeds, &p->objects);
        /* What follows a preposition or another thing is not the subject. */
        if (p->objects.count && p->objects.items[0].is_qualified &&
            words_start(start, "adds|uses|calls|imports|introduces|contains|containing|with"))
            p->objects.items[0].is_qualified = false;
        if (p->objects.count || !words_left(start) || start.at->kind == WORD_CODE ||
            words_start(start,
                        "without|of|with|on|to|from|than|not|no|if|when|whether|" PLACE_PREPOSITIONS) ||
            (words_start(start, NARROWING) && !words_start(start, "same")))
            break;
    }
    bool has_aside = words_start(named, ", which|, being");
    named.end = has_aside ? named.at : words_until(named, "is|are").end;
    if (!p->objects.count) {
        struct words pronoun = words_since(clause, ",|and");
        words_take(&pronoun,
                   "it|they|these|these files|this file|both|which|those|❌|manual changes|manual edits|"
                   "hand edits|edits|changes|direct edits|editing it|editing them|using it|running it");
        if (words_left(pronoun))
            return false;
        if (words_have(clause, "changes|edits|editing"))
            deeds = DEEDS_CHANGING;
        p->opening = reading_before(r, rest);
        reading_refer_back(r, deeds);
    } else if (words_have(named, ", and|and the|, while") && !is_among(rest.at[-1].text, "and|it|they")) {
        /* "`a` is the standard, and `b` is banned" */
        named = words_since(clause, ", and|and the|, while");
        objects_take(r->arena, &named, deeds, &p->objects);
        terms_read_tail(r->arena, named, &p->terms);
    } else if (!has_aside && !is_among(rest.at[-1].text, "and|it|they")) {
        p->terms.breadth = named.end < rest.at ? BREADTH_UNKNOWN : BREADTH_FULL;
        terms_read_tail(r->arena, named, &p->terms);
    }
    return p->objects.count > 0;
}
