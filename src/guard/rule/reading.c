#include "guard/rule/reading.h"

#include "guard/rule/concept.h"
#include "guard/rule/place.h"
#include "guard/rule/spelling.h"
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
        "anything in there|either|so|any of them|any of these|the former|an existing one|existing ones|"
        "old ones|one|new ones|more");
    refers |= words_have(r->found.opening, "generated") &&
              words_take(&after, "the generated files|generated files|generated code");
    if (refers && words_left(after) && after.at->kind != WORD_MARK &&
        is_among(after.at[-1].text, "this|that|these|those") &&
        !words_start(after, "by|in|directly|manually|unless|anywhere"))
        return;
    bool ends = !words_left(after) || words_start(after, ".|;|,|)|—|!|by hand|manually|directly");
    bool follows_name = r->found.opening.end - r->found.opening.at == 2 &&
                        r->found.opening.at->kind == WORD_CODE && rest->at[-1].kind == WORD_PLAIN;
    if (!refers && !(ends && (deeds & DEED_EDIT || follows_name)))
        return;
    reading_refer_back(r, deeds);
    *rest = after;
}

/* Whatever the verb, its means is forbidden too: "never silence errors with `@ts-ignore`". */
static bool take_means(struct words *rest, bool is_past_verb) {
    if (!words_left(*rest) || rest->at->kind != WORD_PLAIN ||
        words_start(*rest, "forget|hesitate|be|worry|assume|confuse|mix*|combin*|replac*|bother|"
                           "interfere|conflict|pair|need|expect|think|break|omit|match|work|come|ship|"
                           "agree|deal|know|care|seem|wrap|end|begin|prefix|fight"))
        return false;
    struct words means =
        words_until(words_until(*rest, ",|;|—|.|:|is|are"), "with|via|using|through|by|like|such as|(");
    if (means.end - means.at > 5 || words_have(means, "without|unless|instead|if|when|before|after") ||
        means.end == rest->end)
        return false;
    for (const struct word *word = means.at; word < means.end; word++)
        if (word->kind == WORD_CODE)
            return false;
    /* In "never skip the tests (`make test`)", the brackets hold what is wanted. */
    if (words_start(*rest, NARROWING) &&
        !words_start((struct words){means.end, rest->end}, "with|via|using|through|by") &&
        !str_starts_with(means.end[1].text, "-") && !str_contains(means.end[1].text, "skip") &&
        !is_directive(means.end[1].text))
        return false;
    struct words by = {means.end, rest->end};
    bool is_means = words_start(by, "with|via|using|through") &&
                    !words_have((struct words){means.at + !is_past_verb, by.at + 1}, NARROWING);
    if (is_means && (is_past_verb || !words_start(*rest, "with")))
        *rest = by;
    else if (!is_past_verb)
        rest->at += !words_start(*rest, "with");
    return is_means || !is_past_verb;
}

/* "never log `req.body`" holds where the code says "log" too. */
static void take_doing(struct reading *r, struct words *rest) {
    struct prohibition *p = &r->found;
    const struct word *verb = rest->at;
    if (!words_left(*rest) || verb[1].kind != WORD_CODE ||
        !words_take(rest, "log|return|mock|patch|stub|catch|await|export|render|emit|expose|cache|serialize|"
                          "override|implement"))
        return;
    objects_take(r->arena, rest, DEED_USE, &p->objects);
    if (!is_among(verb->text, "return|await")) {
        terms_narrow(r->arena, &p->terms, BREADTH_OCCASION, (struct words){verb, verb + 1});
        return;
    }
    for (struct object *object = p->objects.items; object < p->objects.items + p->objects.count; object++)
        if (!has_any_of(object->name, "<") || object->name.ptr[0] == '<') /* a type stands in a signature */
            object->name =
                str_from(arena_printf(r->arena, "%s %.*s", is_among(verb->text, "await") ? "await" : "return",
                                      STR_ARG(object->name)));
}

/* "touch `localStorage` directly" is about no file. */
static bool touches_code(struct words named) {
    return is_among(named.at[-1].text, "touch") && words_left(named) && named.at->kind == WORD_CODE &&
           !is_path(named.at->text) && named.at->text.ptr[0] != '.' && is_distinctive(named.at->text) &&
           is_among(named.at[1].text, "directly");
}

void reading_take_objects(struct reading *r, struct words *rest, unsigned deeds, bool needs_verb) {
    struct objects *objects = &r->found.objects;
    struct words after = *rest;
    struct ban concept;
    words_take(rest, "want to|want you to|want|like to");
    bool is_direct = rest->at > after.at || concept_take(&after, &concept);
    rest->at += words_start(*rest, "by calling|by running|by using|by invoking");
    unsigned said = concept_take(&(struct words){rest->at, rest->end}, &concept) ? 0 : deeds_take(rest);
    if (said && touches_code(*rest))
        said = DEED_USE;
    is_direct |= words_left(*rest) && (rest->at->kind == WORD_CODE || looks_like_code(rest->at->text) ||
                                       words_start(*rest, ":|the|a|an|bare|plain|raw"));
    after = *rest;
    if (said || is_direct || !needs_verb)
        objects_take(r->arena, &after, said ? said : deeds, objects);
    if (!objects->count && !said)
        take_doing(r, &after);
    if (!objects->count && said != DEED_DELETE && take_means(&after, said)) {
        objects_take(r->arena, &after, DEED_USE, objects);
        terms_worsen(&r->found.terms, said ? BREADTH_TASK : BREADTH_FULL);
    }
    if (objects->count)
        *rest = after;
    else if (said || !needs_verb)
        take_antecedent(r, rest, said ? said : deeds);
}

/* ", and" starts a clause if a whole one comes before it, and else only goes on with a list. */
static struct words last_clause(struct words words) {
    words = words_since(words, ";|—|:|→|, so|which means|which is why|that is why|, but|therefore|because");
    struct words last = words_since(words, ", and");
    struct words first = {words.at, last.at};
    bool is_whole =
        words_have(first, "is|are|was|were|has|have") ||
        (first.end - first.at > 3 && first.at->kind == WORD_PLAIN && first.end[-3].kind == WORD_PLAIN);
    return is_whole && words_left(last) && !words_start(last, "it|they") ? last : words;
}

/* If a pronoun stands for them later, the verb before them belongs to another clause. */
static void take_first_things(struct reading *r, struct words *named, unsigned deeds, bool has_pronoun) {
    struct objects *objects = &r->found.objects;
    struct words start = *named;
    for (int skipped = 0; skipped < LONGEST_PREAMBLE; skipped++, named->at = ++start.at) {
        unsigned said = deeds_take(named);
        objects_take(r->arena, named, said && !has_pronoun ? said | (deeds & DEED_USE ? 0 : deeds) : deeds,
                     objects);
        if (objects->count &&
            words_start(start, "adds|uses|calls|imports|introduces|contains|containing|with"))
            objects->items[0].is_qualified = false;
        /* What follows a preposition or another thing is not the subject. */
        if (objects->count || !words_left(start) || start.at->kind == WORD_CODE ||
            words_start(start,
                        "without|of|with|on|to|from|than|not|no|if|when|whether|" PLACE_PREPOSITIONS) ||
            (words_start(start, NARROWING) && !words_start(start, "same")))
            return;
    }
}

bool reading_take_subject(struct reading *r, struct words rest, unsigned deeds) {
    struct words clause = last_clause(reading_before(r, rest));
    struct prohibition *p = reading_begin(r, clause);
    struct words named = clause;
    /* "`old/` is exempt until it is retired" passes no verdict. */
    if (words_have(clause, "is exempt|are exempt|until it|until they|once it|once they"))
        return false;
    if (words_start(clause, PLACE_PREPOSITIONS "|for|when|" EXCEPT) && words_have(clause, ","))
        p->opening.end = named.at = words_until(clause, ",").end;
    words_skip(&named, ",|❌|everything|direct|any use of|that|any pr that|prs that|code that|" CHATTER);
    take_first_things(r, &named, deeds, is_among(rest.at[-1].text, "it|they"));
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
