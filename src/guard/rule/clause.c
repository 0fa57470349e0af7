#include "guard/rule/clause.h"

#include "guard/rule/lead.h"
#include "guard/rule/place.h"
#include "guard/rule/reading.h"
#include "guard/rule/thing.h"
#include "guard/rule/vocabulary.h"

/* Each looks at the whole sentence, and no real one has this many clauses. */
enum { MOST_ATTEMPTS = 12 };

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

static bool read_imperative(struct reading *r, struct words *rest) {
    struct words after = *rest;
    bool shuns = words_take(&after, SHUN);
    if (!shuns && !words_take(&after, NEVER))
        return false;
    struct words clause = reading_clause(r, *rest);
    struct words lead = words_since(clause, ",|and|but|so|then|)|means|why");
    bool is_ours = words_have(lead, "we|we've");
    words_skip(&lead, CHATTER);
    /* "the parser never calls it" only describes, but "in tests never call it" does not. */
    if (words_left(lead) && !words_start(lead, PLACE_PREPOSITIONS "|for|use|prefer") &&
        rest->at->line == rest->at[-1].line)
        return false;
    if (!is_ours &&
        words_start(*rest, "ban|forbid|banned|dropped|have|moved|migrated|stopped|got|reject|no longer"))
        return false;
    struct prohibition *p = reading_begin(r, *rest);
    if (words_left(clause) && is_among(rest->at[-1].text, "and") &&
        (clause.at->kind == WORD_CODE || words_start(clause, "the|they|these")) &&
        !words_start(after, "edit|modify|touch|hand*|use it|call it|run it"))
        p->terms.breadth = BREADTH_PURPOSE;
    words_skip(&after, ", ever ,|, ever|ever|even|, under any circumstances ,|should you|may you|"
                       "do we|should we|are you to|be tempted to|think about");
    bool is_answer =
        words_start(after, ".|!") &&
        (words_left(p->opening)
             ? words_have(p->opening, "tempt*|about to|urge|want to|thinking|:|—|;")
             : r->statement->continues && str_is(r->statement->previous->words.end[-1].text, "?"));
    bool is_about_files = words_have((struct words){rest->at, after.at}, "hands|out|away") ||
                          words_start(clause, "edit|modify|change");
    if (is_answer)
        reading_refer_back(r, DEED_USE);
    else
        reading_take_objects(r, &after, is_about_files ? DEED_USE | DEEDS_CHANGING : DEED_USE, !shuns);
    bool is_list = words_start((struct words){rest->at + 1, rest->end}, ":|not :");
    struct words opening = p->opening;
    reading_conclude(r, rest, after);
    read_further_verbs(r, rest, opening, is_list);
    return true;
}

/* "leave `go.sum` alone", "keep `pandas` out of src/" */
static bool read_keep_away(struct reading *r, struct words *rest) {
    struct words after = *rest;
    if (!words_take(&after, "leave|keep|treat|consider") || words_have(reading_clause(r, *rest), NEVER))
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

/* "nothing in core/ may import `fs`" */
static bool read_nothing_may(struct reading *r, struct words *rest) {
    struct words after = *rest;
    if (!words_take(
            &after,
            "nothing|nobody|no one|no code|no file*|no module*|no component*|no test*|no other*|none of"))
        return false;
    struct words subject = words_until(words_until(after, ";|—"), "may|should|can|must|is allowed to");
    after.at = subject.end;
    if (!words_take(&after, "may|should|can|must|is allowed to"))
        return false;
    words_take(&after, "be|ever");
    subject.at -= is_among(subject.at[-1].text, "component*|test*");
    reading_begin(r, *rest)->subject = subject;
    reading_take_objects(r, &after, DEED_USE, true);
    return reading_conclude(r, rest, after);
}

static bool read_modal(struct reading *r, struct words *rest) {
    struct words after = *rest;
    if (!words_take(&after, MUST_NOT))
        return false;
    if (words_take(&after, "be|ever be") || words_start(after, "appear|come back")) {
        unsigned deeds = deeds_take(&after);
        return deeds && !words_start(*rest, "cannot|can't|may not be installed") &&
               reading_take_subject(r, *rest, deeds) && reading_conclude(r, rest, after);
    }
    struct words subject =
        words_since(words_since(reading_before(r, *rest), ";|—|:|→"), "and must|, and|, but|, so");
    if (words_start(subject, PLACE_PREPOSITIONS "|for|when|if"))
        subject = words_since(subject, ",");
    if (words_start(r->statement->words,
                    "this package|this module|this crate|this library|this code|this service|this project") &&
        words_start(subject, "it"))
        subject.at = subject.end;
    if (words_start(*rest, "cannot|can't") && !words_start(after, "import|depend"))
        return false;
    reading_begin(r, subject)->subject = subject;
    reading_take_objects(r, &after, DEED_USE, true);
    return reading_conclude(r, rest, after);
}

static unsigned take_verdict(struct words *words, bool linked) {
    if (words_take(words, FROZEN))
        return is_among(words->at[-1].text, "limits|off-limits") ? DEED_USE | DEEDS_CHANGING : DEEDS_CHANGING;
    if (words_take(words, BANNED))
        return DEED_USE;
    if (!linked)
        return 0;
    if (words_start(*words, "out of date|out of scope|out of sync|dead code"))
        return 0;
    if (words_take(words, "generated|produced|auto-generated|autogenerated|machine-generated|generated code|"
                          "generated output|generated files|a generated file")) {
        bool is_all = !words_left(*words) || words_start(*words, ".|;|—|,|(|by|from|and");
        words->at = words_until(*words, ";|—|,|and|(").end;
        return is_all ? DEED_EDIT | DEED_CREATE : 0;
    }
    if (words_take(words, CONDEMNED))
        return DEED_USE;
    if (words_take(words, "not to be|never to be") ||
        (words_take(words, "never|not") && words_start(*words, "edited|hand-edited|touched|committed")))
        return deeds_take(words);
    return 0;
}

static bool read_predicate(struct reading *r, struct words *rest) {
    struct words after = *rest;
    unsigned deeds = words_take(&after, REJECTED) ? DEED_USE : 0;
    bool linked = deeds || words_take(&after, "is|are|remains|stays|isn't|aren't");
    words_skip(&after, "strictly|also|all|both|now|completely|absolutely|considered|entirely|fully|therefore|"
                       "simply|explicitly|always|still|permanently|strongly");
    if (words_start(*rest, "isn't|aren't"))
        deeds =
            words_take(&after, "allowed|permitted|accepted|acceptable|welcome|ok|okay|an option|tolerated")
                ? DEED_USE
                : 0;
    else if (!deeds)
        deeds = take_verdict(&after, linked);
    if (!deeds || (!linked && (words_left(reading_clause(r, *rest)) ||
                               (words_left(after) &&
                                !words_start(after, ".|;|,|)|(|—|except|outside|" PLACE_PREPOSITIONS)))))
        return false;
    words_take(&after, "of");
    return reading_take_subject(r, *rest, deeds) && reading_conclude(r, rest, after);
}

/* "No `any`", "Banned: `eval`", "❌ `var`" */
static bool read_label(struct reading *r, struct words *rest) {
    struct words after = *rest;
    if (!words_start(after, "no|zero|❌|bad :|wrong :|permitted : no|permitted : never|permitted : ❌|" BANNED
                            "|" FROZEN))
        return false;
    if (words_take(&after, "permitted : no|permitted : never|permitted : ❌")) {
        reading_begin(r, *rest);
        reading_refer_back(r, DEED_USE);
        return reading_conclude(r, rest, after);
    }
    struct words lead = words_since(reading_clause(r, *rest), ",|and|so|means");
    words_skip(&lead, CHATTER "|use|write|add|allow|want");
    if (words_left(lead) && !words_start(after, "❌") && !words_start(lead, PLACE_PREPOSITIONS))
        return false;
    struct prohibition *p = reading_begin(r, *rest);
    unsigned deeds = DEED_USE;
    if (words_start(after, BANNED "|" FROZEN)) {
        struct words label = words_until(after, ":");
        if (label.end == after.end || label.end - label.at > 6)
            return false;
        deeds = words_start(after, FROZEN) || words_have(label, "paths|files") ? DEEDS_CHANGING : DEED_USE;
        terms_read_tail(r->arena,
                        (struct words){words_until(label, PLACE_PREPOSITIONS "|outside").end, label.end},
                        &p->terms);
        after.at = label.end + 1;
    } else if (!words_take(&after, "no|zero|❌|bad :|wrong :|❌ bad :|❌ wrong :") ||
               words_start(after, NEVER "|no|need|longer|" BANNED)) {
        return false;
    }
    /* In brackets, or after other words, "no `x`" mostly says that something has none. */
    if (words_start(*rest, "no|zero") && rest->at > p->opening.at && !words_start(p->opening, "no|❌") &&
        !words_have(p->opening, "only|use|always|prefer") &&
        !words_start((struct words){rest->at - 1, rest->end},
                     ":|;|❌|so|pls|please|means|absolutely|also|use|write|add|allow|want"))
        p->terms.breadth = BREADTH_PURPOSE;
    reading_take_objects(r, &after, deeds, false);
    return reading_conclude(r, rest, after);
}

static bool is_choice(struct words clause) {
    words_skip(&clause, "please|you|and|but|only");
    return words_have(clause, ", use|, run|, call|so use|and use") || words_start(clause, CHOOSE) ||
           words_have(clause, "must use|should use|must go|should go|must call|always|prefer*|"
                              "project uses|repo uses|we|goes through|go through|comes from|come from");
}

static bool read_contrast(struct reading *r, struct words *rest) {
    struct words after = *rest;
    if (!words_start(after, "instead|rather|in place|,|(|—|;|and|over|to|replace|migrate|not"))
        return false;
    struct words clause = words_since(reading_before(r, *rest), ";|:|✅");
    bool is_motto = clause.end == clause.at + 1 && clause.at->kind == WORD_CODE;
    bool prefers = words_have(clause, "prefer*|favor|favour");
    bool swaps = !words_left(clause) && words_start(after, "instead of|rather than|replace|migrate from");
    if (!words_take(&after, "instead of|rather than|in place of|, not|( not|— not|; not|and not|, and not") &&
        !(prefers && words_take(&after, "over|to")) &&
        !((is_motto || words_have(clause, "use|choose|pick")) && words_take(&after, "over")) &&
        !(swaps && words_take(&after, "replace|migrate from")) &&
        !(words_start(clause, "use|run") && words_take(&after, "not")))
        return false;
    if (words_start(*rest, "to") &&
        (rest->at[-1].kind != WORD_CODE || !words_left(after) || after.at->kind != WORD_CODE))
        return false;
    /* "never X instead of Y" recommends Y. */
    if (words_have(words_since(clause, "—|, use|, prefer"), NEVER "|" MUST_NOT) ||
        words_start(after, "just|only|even"))
        return false;
    struct prohibition *p = reading_begin(r, *rest);
    if (words_start(*rest, "replace")
            ? words_left(p->opening)
            : !swaps && !is_motto && !is_choice(clause) && !is_choice(words_since(clause, "—")))
        p->terms.breadth = BREADTH_PURPOSE;
    words_take(&after, "with|via|through|by");
    unsigned deeds = words_start(clause, "import") ? DEED_USE | DEED_IMPORT : DEED_USE;
    if (words_take(&after, "in|under|into|inside") || words_start(clause, "edit|modify|change"))
        deeds = words_start(clause, "edit|modify|change") ? DEEDS_CHANGING : 0;
    if (deeds == DEEDS_CHANGING)
        p->terms.breadth = BREADTH_FULL;
    if (deeds)
        reading_take_objects(r, &after, deeds, false);
    if (swaps && words_start(after, "with|to"))
        after.at = words_until(after, PLACE_PREPOSITIONS "|except|;|—|.").end;
    return reading_conclude(r, rest, after);
}

/* "`moment` → `date-fns`" is a rule only where both are alone, and the first is known. */
static bool read_arrow(struct reading *r, struct words *rest) {
    if (rest->at != r->statement->words.at)
        return false;
    struct words after = *rest;
    struct prohibition *p = reading_begin(r, *rest);
    objects_take(r->arena, &after, DEED_USE, &p->objects);
    if (!p->objects.count || !words_start(after, "→"))
        return false;
    const struct statement *parent = r->statement->parent;
    bool replaces =
        words_start(after, "→ use|→ prefer") ||
        (parent && words_have(parent->words, "replace*|instead|substitut*|prefer*|swap*|" BANNED));
    if (!replaces && is_program(p->objects.items[0].name) && !rivals_of(p->objects.items[0].name))
        return false;
    p->terms.breadth = replaces ? BREADTH_FULL : BREADTH_PURPOSE;
    return reading_conclude(r, rest, after);
}

/* "`fetch` only in src/api/", "only src/db/ may import `pg`" */
static bool read_only(struct reading *r, struct words *rest) {
    static const char links[] = "is|are|may|must|should|can|be|allowed|permitted|used|called|imported|read|"
                                "appear|live*|belong*|accessed|ever|ok|fine";
    struct words after = *rest;
    bool confines = words_take(&after, "restricted to|confined to|limited to|reserved for");
    if ((!confines && !words_take(&after, "only")) || words_have(reading_clause(r, *rest), NEVER "|not") ||
        words_start(after, "used|called"))
        return false;
    struct words clause = reading_clause(r, *rest);
    struct prohibition *p = reading_begin(r, clause);
    struct places places = {0};
    if (words_take(&after, "file|module|place|package") &&
        words_take(&after, "allowed to|that may|that can|permitted to")) {
        places = places_take(r->arena, &clause);
        clause.at = p->opening.at = clause.end;
        p->opening.end = clause.end;
    } else if (!words_left(clause) && !words_start(after, "use|call|import|read|access")) {
        places = places_take(r->arena, &after);
        if (!words_take(&after, "may|can|should|is allowed to|are allowed to"))
            return false;
    }
    words_skip(&clause, "keep|" CHATTER);
    struct words *named = words_left(clause) ? &clause : &after;
    reading_take_objects(r, named, DEED_USE, false);
    words_skip(&clause, links);
    words_skip(&after, links);
    words_take(&after, "directly");
    struct words *placed = words_left(clause) ? &clause : &after;
    if (confines || words_take(placed, PLACE_PREPOSITIONS "|from|for"))
        places = places_take(r->arena, placed);
    if (words_left(clause) || !(places.globs || places.tests) || !p->objects.count ||
        is_path(p->objects.items[0].name))
        return false;
    scope_leave_out(r->arena, &p->terms.scope, &places);
    return reading_conclude(r, rest, (struct words){words_until(after, ";|—").end, after.end});
}

static bool names_rival_too(struct words words) {
    for (words = words_until(words, "not|no|instead|rather|over|" NEVER); words_left(words); words.at++)
        if (is_among(words.at[-1].text, "and|but") &&
            (rivals_of(words.at->text) || is_among(words.at->text, "pip")))
            return true;
    return false;
}

/* "`npm install` corrupts the workspace. Use `pnpm install` instead." */
static bool read_instead(struct reading *r, struct words *rest) {
    if (!words_start(*rest, "instead") || rest->at[1].kind != WORD_MARK)
        return false;
    struct words advice = words_since(reading_before(r, *rest), ";|—|, so");
    struct words harm = reading_before(r, advice);
    if (!words_left(harm) && r->statement->continues)
        harm = r->statement->previous->words;
    if (!words_start(advice, "use|run|call") || !words_have(harm, HARMFUL) ||
        words_have(harm, "if|when|on|with|for|not|no|" PLACE_PREPOSITIONS "|" NEVER "|" BANNED))
        return false;
    struct prohibition *p = reading_begin(r, *rest);
    p->opening = advice;
    objects_take(r->arena, &harm, DEED_USE, &p->objects);
    return reading_conclude(r, rest, (struct words){rest->at + 1, rest->end});
}

/* Choosing one package manager rules out the others. */
static bool read_manager(struct reading *r, struct words *rest) {
    const char *rivals = rivals_of(rest->at->text);
    if (!rivals)
        return false;
    struct words after = {rest->at + 1, rest->end};
    struct words lead = words_since(reading_before(r, *rest), ";|—|,");
    bool is_chosen = words_have(lead, "package manager") && is_among(rest->at[-1].text, ":|is");
    lead = words_since(lead, ":");
    words_skip(&lead, "✅|we|you|must|please|this project|this repo");
    is_chosen |= words_take(&lead, "use|always use|only use|use only|only|always|uses only");
    is_chosen |= words_take(&after, "only|exclusively|is the only");
    if (!is_chosen || (words_left(lead) && !words_have(lead, "is|uses")) || words_start(after, "or|/") ||
        names_rival_too(after))
        return false;
    struct prohibition *p = reading_begin(r, *rest);
    struct ban ban = {
        .kind = BAN_COMMAND, .name = "another package manager", .pattern = rivals, .implied = true};
    p->objects.items[p->objects.count++] =
        (struct object){.word = rest->at, .concept = ban, .deeds = DEED_RUN};
    p->terms.allowed = "--global";
    p->tail = (struct words){words_until(after, "in|under|except|outside|;|—|(|,").end, after.end};
    prohibition_ban(r->arena, p, r->bans);
    return false;
}

static bool read_item(struct reading *r, struct words *rest) {
    const struct statement *lead = r->statement->parent;
    if (rest->at != r->statement->words.at || !r->statement->opens_item || !lead)
        return false;
    unsigned deeds = deeds_of_lead(lead);
    struct words after = *rest;
    if (r->statement->is_quoted &&
        !(is_program(after.at->text) &&
          words_have(lead->words, "these|following|commands|operations|never run :")))
        return false;
    if (!deeds || words_start(after, NEVER "|no|✅|❌|prefer|always|exception*") ||
        (words_start(after, "use") && words_have(words_until(after, ";|—|("), "instead|not|rather")))
        return false;
    reading_begin(r, *rest);
    reading_take_objects(r, &after, deeds, false);
    return r->found.objects.count && !r->found.objects.items[0].is_qualified &&
           !words_start(after, "is|are") && reading_conclude(r, rest, after);
}

void clauses_ban(struct arena *arena, const struct statement *statement, struct buf *bans) {
    static bool (*const forms[])(struct reading *, struct words *) = {
        read_item,      read_arrow, read_nothing_may, read_modal, read_keep_away, read_imperative,
        read_predicate, read_label, read_contrast,    read_only,  read_instead,   read_manager,
    };
    struct reading r = {.arena = arena, .statement = statement, .bans = bans};
    if (statement->is_quoted)
        read_item(&r, &(struct words){statement->words.at, statement->words.end});
    if (statement->is_quoted || str_is(statement->words.end[-1].text, "?"))
        return;
    for (struct words rest = statement->words; words_left(rest) && r.attempts < MOST_ATTEMPTS;) {
        size_t form = 0;
        while (form < COUNT(forms) && !forms[form](&r, &rest))
            form++;
        rest.at += form == COUNT(forms);
    }
}

bool is_instruction(const struct statement *statement) {
    struct words words = statement->words;
    if (statement->heading_level || statement->is_quoted || words.end - words.at < 3 ||
        str_is(words.end[-1].text, ":"))
        return false;
    return words_have(words,
                      "never|don't|do not|must|mustn't|should|shouldn't|always|avoid|prefer|" BANNED) ||
           words_start(words_since(words_until(words, ";|—"), ":"), "use|no|keep|only|❌|ensure|make sure") ||
           (statement->opens_item && statement->parent && deeds_of_lead(statement->parent));
}
