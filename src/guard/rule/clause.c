#include "guard/rule/clause.h"

#include "guard/rule/concept.h"
#include "guard/rule/place.h"
#include "guard/rule/prohibition.h"
#include "guard/rule/thing.h"

#define BREAKS ";|—|:|(|→|❌|✅"
#define NEVER "never|don't|dont|do not|avoid|stop|refrain from|under no circumstances|on no account|at no point|nowhere|in no case"
/* These take a thing with no verb between. */
#define SHUN "avoid|stay away from|steer clear of|keep away from|stay out of|keep out of|hands off|keep your hands off|resist the urge to|resist the temptation to|resist|forget about|ditch|ban|forbid|prohibit|disallow|reject|have banned|banned|no longer use|no longer allow|have dropped|dropped|have removed|moved away from|migrated away from|moved off|migrated off|stopped using|got rid of|it is forbidden to|it's forbidden to|it is never ok* to|it is never acceptable to|it is not ok* to|it is an error to|there is no reason to|there should be no|there must be no|there is no place for|there's no place for|say no to"
#define CHATTER "please|pls|plz|you|we|i|also|just|absolutely|important|critical|strictly|always|agents|claude|ever|generally|really|oh|likewise|similarly|again|finally|note that|remember|definitely|simply|seriously|therefore|deliberately|try to|make sure to|make sure you|be sure to|be careful to|now|do|we've"
#define MUST_NOT                                                                                            \
    "must not|mustn't|must never|should not|shouldn't|should never|shall not|may not|may never|must avoid|" \
    "should avoid|are not allowed to|is not allowed to|are forbidden to|are forbidden from|are not to|cannot|can't|are never to|is never to|must no longer|should no longer|must also not"
#define BANNED "banned|forbidden|prohibited|disallowed|not allowed|not permitted|never allowed|deprecated|outlawed|blacklisted|verboten|discouraged"
/* What else is said of a thing, after "is", to condemn it. */
#define CONDEMNED "out|gone|a bug|a mistake|an error|a no-go|a no-no|a code smell|a review blocker|a blocker|a lint error|a hard no|unacceptable|unwelcome|illegal|retired|obsolete|dead|evil|taboo|rejected|barred|ruled out|out of bounds|out of the question|off the table|on the way out|being phased out|phased out|being removed|to be avoided|best avoided|not accepted|not acceptable|not ok*|not welcome|not tolerated|not an option|not wanted|not used here|not to be used|not for use|never the answer|never ok*|never acceptable|never appropriate|never right|never to be used|never used here|no longer allowed|no longer used|no longer permitted|no longer accepted|not something we*"
#define REJECTED "don't belong|doesn't belong|do not belong|does not belong|never belong*|has no place|have no place|must go|has to go|should be avoided|must be avoided|will be rejected|gets rejected|get rejected|fails review|fail review|will fail review|won't pass review|will not pass review|won't be merged|will not be merged|won't be accepted|will not be accepted|has been banned|have been banned|has been deprecated|was banned|has been retired|must not come back|must never come back|must stay out|stays out|stay out"
#define FROZEN "off limits|off-limits|read-only|readonly|read only|frozen|immutable|hands-off|protected"
#define UNTOUCHED "alone|untouched|unchanged|as is|as it is|as read-only|as immutable|as frozen|as generated|as off*|read-only|off limits|off-limits"
#define CHOOSE "use|prefer|favor|favour|always|run|import|call|write|choose|stick|install|log|return|throw|raise|go|stage|pick|reach|take|build|test|read|get|fetch|parse|format|store|make|create|declare|define|handle|manage|add|pass|access"

enum { CHANGES = DEED_EDIT | DEED_CREATE | DEED_DELETE };

struct reading {
    struct arena *arena;
    const struct statement *statement;
    struct buf *bans;
    struct prohibition found;
};

static struct words before(const struct reading *r, struct words rest) {
    return (struct words){r->statement->words.at, rest.at};
}

static struct words clause_before(const struct reading *r, struct words rest) {
    return words_since(before(r, rest), BREAKS);
}

static struct prohibition *begin(struct reading *r, struct words rest) {
    r->found.statement = r->statement;
    r->found.opening = before(r, rest);
    r->found.subject = (struct words){0};
    r->found.objects.count = 0;
    r->found.terms = (struct terms){0};
    return &r->found;
}

/* Bans what was found, and goes on reading from `tail`. */
static bool conclude(struct reading *r, struct words *rest, struct words tail) {
    r->found.tail = *rest = tail;
    prohibition_ban(r->arena, &r->found, r->bans);
    return true;
}

/* The words that held the things are then no opening of this clause. */
static void refer_back(struct reading *r, unsigned deeds) {
    antecedent_find(r->arena, r->statement, r->found.opening, deeds, &r->found.objects);
    r->found.opening.at = r->found.opening.end;
}

static void take_antecedent(struct reading *r, struct words *rest, unsigned deeds) {
    struct words after = *rest;
    bool refers = words_take(&after, "it|them|these|those|this|that|this file|that file|these files|those files|its contents|"
                                     "this directory|this folder|that directory|anything in it|anything there|files there|the output|"
                                     "anything in there|either|so|any of them|any of these");
    refers |= words_have(r->found.opening, "generated") && words_take(&after, "the generated files|generated files|generated code");
    if (refers && words_left(after) && after.at->kind != WORD_MARK && is_among(after.at[-1].text, "this|that|these|those") &&
        !words_start(after, "by|in|directly|manually|unless|anywhere"))
        return;
    if (!refers && !(deeds & DEED_EDIT && (!words_left(after) || words_start(after, ".|;|,|)|—|!|by hand|manually|directly"))))
        return;
    refer_back(r, deeds);
    *rest = after;
}

/* Whatever the verb, its means is forbidden too: "never silence errors with `@ts-ignore`". */
static bool take_other_verb(struct words *rest) {
    if (!words_left(*rest) || rest->at->kind != WORD_PLAIN ||
        words_start(*rest, "forget|hesitate|be|worry|assume|confuse|mix*|combin*|replac*|bother|interfere|conflict|pair|need|"
                           "expect|think|break|omit|match|work|come|ship|agree|deal|know|care|seem|wrap|end|begin|prefix|fight"))
        return false;
    struct words means = words_until(words_until(*rest, ",|;|—|."), "with|via|using|through|by|like|such as|(");
    if (means.end - means.at > 5 || words_have(means, "without|unless|instead|if|when|before|after") || means.end == rest->end)
        return false;
    for (const struct word *word = means.at; word < means.end; word++)
        if (word->kind == WORD_CODE)
            return false;
    /* In "never skip the tests (`make test`)", the brackets hold what is wanted. */
    if (words_start(*rest, NARROWING) && !words_start((struct words){means.end, rest->end}, "with|via|using|through|by") &&
        !str_starts_with(means.end[1].text, "-"))
        return false;
    rest->at += !words_start(*rest, "with");
    return true;
}

/* Reads "[verb] things" into the prohibition. `deeds` is what is meant if there is no verb. */
static void take_verb_and_objects(struct reading *r, struct words *rest, unsigned deeds, bool needs_verb) {
    struct objects *objects = &r->found.objects;
    struct words after = *rest;
    struct ban concept;
    words_take(rest, "want to|want you to|want|like to");
    bool is_direct = rest->at > after.at || concept_take(&after, &concept);
    unsigned said = concept_take(&(struct words){rest->at, rest->end}, &concept) ? 0 : deeds_take(rest);
    is_direct |= words_left(*rest) && (rest->at->kind == WORD_CODE || looks_like_code(rest->at->text) || words_start(*rest, ":|the|a|an|bare|plain|raw"));
    after = *rest;
    if (said || is_direct || !needs_verb)
        objects_take(r->arena, &after, said ? said : deeds, objects);
    if (!objects->count && !said && take_other_verb(&after))
        objects_take(r->arena, &after, DEED_USE, objects);
    if (objects->count)
        *rest = after;
    else if (said || !needs_verb)
        take_antecedent(r, rest, said ? said : deeds);
}

static bool read_imperative(struct reading *r, struct words *rest) {
    struct words after = *rest;
    bool shuns = words_take(&after, SHUN);
    if (!shuns && !words_take(&after, NEVER))
        return false;
    struct words clause = clause_before(r, *rest);
    struct words lead = words_since(clause, ",|and|but|so|then|)|means|why");
    bool is_ours = words_have(lead, "we|we've");
    words_skip(&lead, CHATTER);
    /* "the parser never calls it" only describes, but "in tests never call it" does not. */
    if (words_left(lead) && !words_start(lead, PLACE_PREPOSITIONS "|for|use|prefer") && rest->at->line == rest->at[-1].line)
        return false;
    if (!is_ours && words_start(*rest, "banned|dropped|have|moved|migrated|stopped|got|reject|no longer"))
        return false;
    struct prohibition *p = begin(r, *rest);
    if (words_left(clause) && is_among(rest->at[-1].text, "and") && (clause.at->kind == WORD_CODE || words_start(clause, "the|they|these")) &&
        !words_start(after, "edit|modify|touch|hand*|use it|call it|run it"))
        p->terms.breadth = BREADTH_PURPOSE;
    words_skip(&after, ", ever ,|, ever|ever|even|, under any circumstances ,|should you|may you|do we|should we|are you to|be tempted to|think about");
    bool is_answer = words_start(after, ".|!") &&
                     (words_left(p->opening) ? words_have(p->opening, "tempt*|about to|urge|want to|thinking")
                                             : r->statement->continues && str_is(r->statement->previous->words.end[-1].text, "?"));
    if (is_answer)
        refer_back(r, DEED_USE);
    else
        take_verb_and_objects(r, &after, words_have((struct words){rest->at, after.at}, "hands|out|away") ? DEED_USE | CHANGES : DEED_USE, !shuns);
    return conclude(r, rest, after);
}

/* "leave `go.sum` alone", "keep `pandas` out of src/" */
static bool read_keep_away(struct reading *r, struct words *rest) {
    struct words after = *rest;
    if (!words_take(&after, "leave|keep|treat|consider") || words_have(clause_before(r, *rest), NEVER))
        return false;
    struct prohibition *p = begin(r, *rest);
    bool is_left = words_have(words_until(after, ";|—|."), UNTOUCHED);
    take_verb_and_objects(r, &after, is_left ? CHANGES : DEED_USE | DEED_COMMIT, false);
    if (words_take(&after, "out of|away from")) {
        struct places places = places_take(r->arena, &after);
        p->terms.breadth = places.vague ? BREADTH_UNKNOWN : BREADTH_FULL;
        scope_keep_to(r->arena, &p->terms.scope, &places);
    } else if (!words_take(&after, UNTOUCHED "|out|as banned|as forbidden|as deprecated")) {
        return false;
    }
    return conclude(r, rest, after);
}

/* The things that the clause is about, if they fill it up to `rest` or a place follows them. */
static bool take_subject(struct reading *r, struct words rest, unsigned deeds) {
    struct words clause = words_since(before(r, rest), ";|—|:|→|, so|which means|, but|therefore|because");
    struct prohibition *p = begin(r, clause);
    struct words named = clause;
    if (words_start(clause, PLACE_PREPOSITIONS "|for") && words_have(clause, ","))
        p->opening.end = named.at = words_until(clause, ",").end;
    words_skip(&named, ",|❌|everything|direct|any use of|that|" CHATTER);
    struct words start = named;
    for (;; named.at = ++start.at) {
        unsigned said = deeds_take(&named);
        objects_take(r->arena, &named, said ? said | (deeds & DEED_USE ? 0 : deeds) : deeds, &p->objects);
        /* What follows a preposition or another thing is not the subject. */
        if (p->objects.count && p->objects.items[0].is_qualified && words_start(start, "adds|uses|calls|imports|introduces|contains|containing|with"))
            p->objects.items[0].is_qualified = false;
        if (p->objects.count || !words_left(start) || start.at->kind == WORD_CODE ||
            words_start(start, "without|of|with|on|to|from|than|not|no|if|when|whether|" NARROWING "|" PLACE_PREPOSITIONS))
            break;
    }
    named.end = words_until(named, "is|are").end;
    if (!p->objects.count) {
        struct words pronoun = words_since(clause, ",|and");
        words_take(&pronoun, "it|they|these|these files|this file|both|which|those|❌");
        if (words_left(pronoun))
            return false;
        p->opening = before(r, rest);
        refer_back(r, deeds);
    } else if (words_have(named, ", and|and the|, while") && !is_among(rest.at[-1].text, "and|it|they")) {
        /* "`a` is the standard, and `b` is banned" */
        named = words_since(clause, ", and|and the|, while");
        objects_take(r->arena, &named, deeds, &p->objects);
        terms_read_tail(r->arena, named, &p->terms);
    } else if (!is_among(rest.at[-1].text, "and|it|they")) {
        p->terms.breadth = named.end < rest.at ? BREADTH_UNKNOWN : BREADTH_FULL;
        terms_read_tail(r->arena, named, &p->terms);
    }
    return p->objects.count > 0;
}

/* "nothing in core/ may import `fs`" */
static bool read_nothing_may(struct reading *r, struct words *rest) {
    struct words after = *rest;
    if (!words_take(&after, "nothing|nobody|no one|no code|no file*|no module*|no component*|no test*|no other*|none of"))
        return false;
    struct words subject = words_until(words_until(after, ";|—"), "may|should|can|must|is allowed to");
    after.at = subject.end;
    if (!words_take(&after, "may|should|can|must|is allowed to"))
        return false;
    subject.at -= is_among(subject.at[-1].text, "component*|test*");
    begin(r, *rest)->subject = subject;
    take_verb_and_objects(r, &after, DEED_USE, true);
    return conclude(r, rest, after);
}

static bool read_modal(struct reading *r, struct words *rest) {
    struct words after = *rest;
    if (!words_take(&after, MUST_NOT))
        return false;
    if (words_take(&after, "be|ever be") || words_start(after, "appear|come back")) {
        unsigned deeds = deeds_take(&after);
        return deeds && !words_start(*rest, "cannot|can't|may not be installed") && take_subject(r, *rest, deeds) && conclude(r, rest, after);
    }
    struct words subject = words_since(words_since(before(r, *rest), ";|—|:|→"), "and must|, and|, but|, so");
    if (words_start(subject, PLACE_PREPOSITIONS "|for|when|if"))
        subject = words_since(subject, ",");
    if (words_start(r->statement->words, "this package|this module|this crate|this library|this code|this service|this project") && words_start(subject, "it"))
        subject.at = subject.end;
    if (words_start(*rest, "cannot|can't") && !words_start(after, "import|depend"))
        return false;
    begin(r, subject)->subject = subject;
    take_verb_and_objects(r, &after, DEED_USE, true);
    return conclude(r, rest, after);
}

static unsigned take_verdict(struct words *words, bool linked) {
    if (words_take(words, FROZEN))
        return is_among(words->at[-1].text, "limits|off-limits") ? DEED_USE | CHANGES : CHANGES;
    if (words_take(words, BANNED))
        return DEED_USE;
    if (!linked)
        return 0;
    if (words_start(*words, "out of date|out of scope|out of sync|dead code"))
        return 0;
    if (words_take(words, "generated|auto-generated|autogenerated|machine-generated|generated code|generated output|generated files|a generated file")) {
        bool is_all = !words_left(*words) || words_start(*words, ".|;|—|,|(|by|from|and");
        words->at = words_until(*words, ";|—|,|and|(").end;
        return is_all ? DEED_EDIT : 0;
    }
    if (words_take(words, CONDEMNED))
        return DEED_USE;
    if (words_take(words, "not to be|never to be") || (words_take(words, "never|not") && words_start(*words, "edited|hand-edited|touched|committed")))
        return deeds_take(words);
    return 0;
}

static bool read_predicate(struct reading *r, struct words *rest) {
    struct words after = *rest;
    unsigned deeds = words_take(&after, REJECTED) ? DEED_USE : 0;
    bool linked = deeds || words_take(&after, "is|are|remains|stays|isn't|aren't");
    words_skip(&after, "strictly|also|all|both|now|completely|absolutely|considered|entirely|fully|therefore|simply|explicitly|always|still|permanently|strongly");
    if (words_start(*rest, "isn't|aren't"))
        deeds = words_take(&after, "allowed|permitted|accepted|acceptable|welcome|ok|okay|an option|tolerated") ? DEED_USE : 0;
    else if (!deeds)
        deeds = take_verdict(&after, linked);
    if (!deeds || (!linked && (words_left(clause_before(r, *rest)) ||
                               (words_left(after) && !words_start(after, ".|;|,|)|(|—|except|outside|" PLACE_PREPOSITIONS)))))
        return false;
    words_take(&after, "of");
    return take_subject(r, *rest, deeds) && conclude(r, rest, after);
}

/* "No `any`", "Banned: `eval`", "❌ `var`" */
static bool read_label(struct reading *r, struct words *rest) {
    struct words after = *rest;
    if (!words_start(after, "no|zero|❌|bad :|wrong :|permitted : no|permitted : never|permitted : ❌|" BANNED "|" FROZEN))
        return false;
    if (words_take(&after, "permitted : no|permitted : never|permitted : ❌") ||
        (words_start(after, "❌") && (after.at + 1 == after.end || is_among(after.at[1].text, ";")) && words_take(&after, "❌"))) {
        begin(r, *rest);
        refer_back(r, DEED_USE);
        return conclude(r, rest, after);
    }
    struct words lead = words_since(clause_before(r, *rest), ",|and|so|means");
    words_skip(&lead, CHATTER "|use|write|add|allow|want");
    if (words_left(lead) && !words_start(after, "❌") && !words_start(lead, PLACE_PREPOSITIONS))
        return false;
    struct prohibition *p = begin(r, *rest);
    unsigned deeds = DEED_USE;
    if (words_start(after, BANNED "|" FROZEN)) {
        struct words label = words_until(after, ":");
        if (label.end == after.end || label.end - label.at > 6)
            return false;
        deeds = words_start(after, FROZEN) || words_have(label, "paths|files") ? CHANGES : DEED_USE;
        terms_read_tail(r->arena, (struct words){words_until(label, PLACE_PREPOSITIONS "|outside").end, label.end}, &p->terms);
        after.at = label.end + 1;
    } else if (!words_take(&after, "no|zero|❌|bad :|wrong :|❌ bad :|❌ wrong :") || words_start(after, NEVER "|no|need|longer|" BANNED)) {
        return false;
    }
    /* In brackets, or after other words, "no `x`" mostly says that something has none. */
    if (words_start(*rest, "no|zero") && rest->at > p->opening.at && !words_start(p->opening, "no|❌") &&
        !words_start((struct words){rest->at - 1, rest->end}, ":|;|❌|so|pls|please|means|absolutely|also|use|write|add|allow|want"))
        p->terms.breadth = BREADTH_PURPOSE;
    take_verb_and_objects(r, &after, deeds, false);
    return conclude(r, rest, after);
}

static bool is_choice(struct words clause) {
    words_skip(&clause, "please|you|and|but|only");
    return words_have(clause, ", use|, run|, call|so use|and use") || words_start(clause, CHOOSE) ||
           words_have(clause, "must use|should use|must go|should go|must call|always|prefer*|project uses|repo uses|we|goes through|go through|comes from|come from");
}

static bool read_contrast(struct reading *r, struct words *rest) {
    struct words after = *rest;
    if (!words_start(after, "instead|rather|in place|,|(|—|;|and|over|to|replace|migrate|not"))
        return false;
    struct words clause = words_since(before(r, *rest), ";|:|✅");
    bool is_motto = clause.end == clause.at + 1 && clause.at->kind == WORD_CODE;
    bool prefers = words_have(clause, "prefer*|favor|favour");
    bool swaps = !words_left(clause) && words_start(after, "instead of|rather than|replace|migrate from");
    if (!words_take(&after, "instead of|rather than|in place of|, not|( not|— not|; not|and not|, and not") &&
        !(prefers && words_take(&after, "over|to")) && !((is_motto || words_have(clause, "use|choose|pick")) && words_take(&after, "over")) &&
        !(swaps && words_take(&after, "replace|migrate from")) && !(words_start(clause, "use|run") && words_take(&after, "not")))
        return false;
    if (words_start(*rest, "to") && (rest->at[-1].kind != WORD_CODE || !words_left(after) || after.at->kind != WORD_CODE))
        return false;
    /* "never X instead of Y" recommends Y. */
    if (words_have(words_since(clause, "—|, use|, prefer"), NEVER "|" MUST_NOT) || words_start(after, "just|only|even"))
        return false;
    struct prohibition *p = begin(r, *rest);
    if (words_start(*rest, "replace") ? words_left(p->opening) : !swaps && !is_motto && !is_choice(clause) && !is_choice(words_since(clause, "—")))
        p->terms.breadth = BREADTH_PURPOSE;
    words_take(&after, "with|via|through|by");
    unsigned deeds = words_start(clause, "import") ? DEED_USE | DEED_IMPORT : DEED_USE;
    if (words_take(&after, "in|under|into|inside") || words_start(clause, "edit|modify|change"))
        deeds = words_start(clause, "edit|modify|change") ? CHANGES : 0;
    if (deeds == CHANGES)
        p->terms.breadth = BREADTH_FULL;
    if (deeds)
        take_verb_and_objects(r, &after, deeds, false);
    if (swaps && words_start(after, "with|to"))
        after.at = words_until(after, PLACE_PREPOSITIONS "|except|;|—|.").end;
    return conclude(r, rest, after);
}

/* "`moment` → `date-fns`" is a rule only where both are alone, and the first is known. */
static bool read_arrow(struct reading *r, struct words *rest) {
    if (rest->at != r->statement->words.at)
        return false;
    struct words after = *rest;
    struct prohibition *p = begin(r, *rest);
    objects_take(r->arena, &after, DEED_USE, &p->objects);
    if (!p->objects.count || !words_start(after, "→"))
        return false;
    const struct statement *parent = r->statement->parent;
    bool replaces = words_start(after, "→ use|→ prefer") || (parent && words_have(parent->words, "replace*|instead|substitut*|prefer*|swap*|" BANNED));
    if (!replaces && is_program(p->objects.items[0].name) && !rivals_of(p->objects.items[0].name))
        return false;
    p->terms.breadth = replaces ? BREADTH_FULL : BREADTH_PURPOSE;
    return conclude(r, rest, after);
}

/* "`fetch` only in src/api/", "only src/db/ may import `pg`" */
static bool read_only(struct reading *r, struct words *rest) {
    static const char links[] = "is|are|may|must|should|can|be|allowed|permitted|used|called|imported|read|appear|live*|belong*|accessed|ever|ok|fine";
    struct words after = *rest;
    if (!words_take(&after, "only") || words_have(clause_before(r, *rest), NEVER "|not") || words_start(after, "used|called"))
        return false;
    struct words clause = clause_before(r, *rest);
    struct prohibition *p = begin(r, clause);
    struct places places = {0};
    if (!words_left(clause) && !words_start(after, "use|call|import|read|access")) {
        places = places_take(r->arena, &after);
        if (!words_take(&after, "may|can|should|is allowed to|are allowed to"))
            return false;
    }
    words_skip(&clause, "keep|" CHATTER);
    struct words *named = words_left(clause) ? &clause : &after;
    take_verb_and_objects(r, named, DEED_USE, false);
    words_skip(&clause, links);
    words_skip(&after, links);
    words_take(&after, "directly");
    struct words *placed = words_left(clause) ? &clause : &after;
    if (words_take(placed, PLACE_PREPOSITIONS "|from|for"))
        places = places_take(r->arena, placed);
    if (words_left(clause) || !(places.globs || places.tests) || !p->objects.count || is_path(p->objects.items[0].name))
        return false;
    scope_leave_out(r->arena, &p->terms.scope, &places);
    return conclude(r, rest, (struct words){words_until(after, ";|—").end, after.end});
}

/* Choosing one package manager rules out the others. */
static bool read_manager(struct reading *r, struct words *rest) {
    const char *rivals = rivals_of(rest->at->text);
    if (!rivals)
        return false;
    struct words after = {rest->at + 1, rest->end};
    struct words lead = words_since(before(r, *rest), ";|—|,");
    bool is_chosen = words_have(lead, "package manager") && is_among(rest->at[-1].text, ":|is");
    lead = words_since(lead, ":");
    words_skip(&lead, "✅|we|you|must|please|this project|this repo");
    is_chosen |= words_take(&lead, "use|always use|only use|use only|only|always|uses only");
    is_chosen |= words_take(&after, "only|exclusively|is the only");
    if (!is_chosen || (words_left(lead) && !words_have(lead, "is|uses")) || words_start(after, "or|/"))
        return false;
    struct prohibition *p = begin(r, *rest);
    struct ban ban = {.kind = BAN_COMMAND, .name = "another package manager", .pattern = rivals, .implied = true};
    p->objects.items[p->objects.count++] = (struct object){.word = rest->at, .concept = ban, .deeds = DEED_RUN};
    p->terms.allowed = "--global";
    p->tail = (struct words){words_until(after, "in|under|except|outside|;|—|(|,").end, after.end};
    prohibition_ban(r->arena, p, r->bans);
    return false;
}

/* What a lead-in such as "Never edit:" or "Banned APIs" forbids of the items under it; 0 if nothing. */
static unsigned deeds_of_lead(const struct statement *lead) {
    struct words words = words_since(lead->words, ";|—");
    struct words verb = words_since(words, NEVER "|" MUST_NOT "|don'ts|do-not|not to");
    for (const struct word *word = words.at; word < words.end; word++)
        if (word->kind == WORD_CODE && !is_path(word->text))
            return 0;
    if (words_have(words, "and don't*|/ don't*|& don't*|always|allowed and|✅|forget|without|instead|skip|unless|mistake*|pitfall*|gotcha*|how to|do this :") &&
        !words_have(words, "never do this|not do this|don't do this"))
        return 0;
    if (verb.at == words.at) {
        if (words_have(words, FROZEN) || (words_have(words, BANNED) && words_have(words, "paths|files|directories")))
            return words_have(words, "off*") ? DEED_USE | CHANGES : CHANGES;
        return words_have(words, BANNED "|❌|anti-pattern*|antipattern*") ? DEED_USE : 0;
    }
    words_take(&verb, "be");
    unsigned deeds = deeds_take(&verb);
    words_skip(&verb, "any|of|the|these|this|those|following|by hand|manually|directly|:|.|list|rules|things|patterns");
    if (deeds && (!words_left(verb) || !lead->heading_level || words_have(words, "these|following") || verb.end - verb.at <= 2))
        return deeds;
    return !words_left(verb) || words_start(verb, PLACE_PREPOSITIONS "|(|,") ? DEED_USE : 0;
}

static bool read_item(struct reading *r, struct words *rest) {
    const struct statement *lead = r->statement->parent;
    if (rest->at != r->statement->words.at || !r->statement->opens_item || !lead)
        return false;
    unsigned deeds = deeds_of_lead(lead);
    struct words after = *rest;
    if (r->statement->is_quoted && !(is_program(after.at->text) && words_have(lead->words, "these|following|commands|operations|never run :")))
        return false;
    if (!deeds || words_start(after, NEVER "|no|✅|❌|prefer|always|exception*") ||
        (words_start(after, "use") && words_have(words_until(after, ";|—|("), "instead|not|rather")))
        return false;
    begin(r, *rest);
    take_verb_and_objects(r, &after, deeds, false);
    return r->found.objects.count && !r->found.objects.items[0].is_qualified && !words_start(after, "is|are") && conclude(r, rest, after);
}

void clauses_ban(struct arena *arena, const struct statement *statement, struct buf *bans) {
    static bool (*const forms[])(struct reading *, struct words *) = {
        read_item, read_arrow, read_nothing_may, read_modal, read_keep_away, read_imperative, read_predicate, read_label, read_contrast, read_only, read_manager,
    };
    struct reading r;
    r.arena = arena;
    r.statement = statement;
    r.bans = bans;
    if (statement->is_quoted)
        read_item(&r, &(struct words){statement->words.at, statement->words.end});
    if (statement->is_quoted || str_is(statement->words.end[-1].text, "?"))
        return;
    for (struct words rest = statement->words; words_left(rest);) {
        size_t form = 0;
        while (form < COUNT(forms) && !forms[form](&r, &rest))
            form++;
        rest.at += form == COUNT(forms);
    }
}

bool is_instruction(const struct statement *statement) {
    struct words words = statement->words;
    if (statement->heading_level || statement->is_quoted || words.end - words.at < 3 || str_is(words.end[-1].text, ":"))
        return false;
    return words_have(words, "never|don't|do not|must|mustn't|should|shouldn't|always|avoid|prefer|" BANNED) ||
           words_start(words_since(words_until(words, ";|—"), ":"), "use|no|keep|only|❌|ensure|make sure") ||
           (statement->opens_item && statement->parent && deeds_of_lead(statement->parent));
}
