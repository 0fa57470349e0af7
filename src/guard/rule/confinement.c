#include "guard/rule/forms.h"

#include "guard/rule/place.h"
#include "guard/rule/thing.h"
#include "guard/rule/vocabulary.h"

/* "`runBlocking`: tests only" */
static bool read_terse(struct reading *r, struct words *rest, struct words clause) {
    struct words named = r->statement->words;
    if (clause.at != named.at + 2 || named.at->kind != WORD_CODE || is_path(named.at->text) ||
        rest->at[1].kind != WORD_MARK)
        return false;
    struct places places = places_take(r->arena, &clause);
    if (words_left(clause) || !(places.globs || places.tests))
        return false;
    struct prohibition *p = reading_begin(r, named);
    objects_take(r->arena, &(struct words){named.at, named.at + 1}, DEED_USE, &p->objects);
    scope_leave_out(r->arena, &p->terms.scope, &places);
    return reading_conclude(r, rest, (struct words){rest->at + 1, rest->end});
}

/* "only run `pytest` with `--no-cov`", "run `terraform plan` only with `-lock=false`" */
static bool read_needed_flag(struct reading *r, struct words *rest, struct words clause) {
    struct words after = {rest->at + 1, rest->end};
    words_skip(&clause, CHATTER "|may|must");
    struct words *named = words_left(clause) ? &clause : &after;
    words_take(named, "run|use|ever run|ever use");
    if (!words_left(*named) || named->at->kind != WORD_CODE)
        return false;
    struct words command = {named->at, named->at + 1};
    named->at++;
    words_skip(&clause, "may|must|should|can|be|run|used");
    words_take(&after, "be run|be used");
    if (words_left(clause) || !words_take(&after, "with|with the") || after.at->kind != WORD_CODE ||
        !str_starts_with(after.at->text, "-") || has_any_of(after.at->text, " "))
        return false;
    struct prohibition *p = reading_begin(r, *rest);
    objects_take(r->arena, &command, DEED_USE | DEED_RUN, &p->objects);
    do
        terms_allow(r->arena, &p->terms, arena_copy(r->arena, after.at++->text));
    while (words_take(&after, "or") && after.at->kind == WORD_CODE);
    words_take(&after, "flag|option");
    /* With a condition after it, it is the flag that is confined. */
    return (!words_left(after) || words_start(after, ".|,|;|—|:|(|because|since|so")) &&
           reading_conclude(r, rest, after);
}

/* "Named exports only" forbids the other kind. Where that is named too, its own clause has the terms. */
bool read_sole_kind(struct reading *r, struct words *rest) {
    struct words after = *rest;
    if (!words_take(&after, "named exports") || words_have(r->statement->words, "default*"))
        return false;
    struct words lead = reading_clause(r, *rest);
    bool is_sole = words_take(&after, "only|exclusively") || words_have(lead, "only|always");
    words_skip(&lead, "use|only|" CHATTER);
    if (!is_sole || words_left(lead))
        return false;
    struct prohibition *p = reading_begin(r, *rest);
    struct words other = words_split(r->arena, STR("default exports"), rest->at->line);
    objects_take(r->arena, &other, DEED_USE, &p->objects);
    return reading_conclude(r, rest, after);
}

/* Bans the objects everywhere but in `places`, and ends the reading with the clause that `after` is in. */
static bool confine(struct reading *r, struct prohibition *p, struct places *places, struct words *rest,
                    struct words after) {
    if (!(places->globs || places->tests) || !p->objects.count || is_path(p->objects.items[0].name))
        return false;
    scope_leave_out(r->arena, &p->terms.scope, places);
    return reading_conclude(r, rest, (struct words){words_until(after, ";|—").end, after.end});
}

/* "`fetch` only in src/api/", "only src/db/ may import `pg`" */
bool read_only(struct reading *r, struct words *rest) {
    static const char links[] = "is|are|may|must|should|can|be|allowed|permitted|used|called|imported|read|"
                                "appear|live*|belong*|accessed|ever|ok|fine";
    struct words after = *rest;
    bool confines = words_take(&after, "restricted to|confined to|limited to|reserved for");
    if ((!confines && !words_take(&after, "only")) || words_have(reading_clause(r, *rest), NEVER "|not") ||
        words_start(after, "used|called"))
        return false;
    struct words clause = words_since(reading_clause(r, *rest), ", so|which means");
    if (read_terse(r, rest, clause) || read_needed_flag(r, rest, clause))
        return true;
    struct prohibition *p = reading_begin(r, clause);
    struct places places = {0};
    if (words_take(&after, "file|module|place|package") &&
        words_take(&after, "allowed to|that may|that can|permitted to")) {
        places = places_take(r->arena, &clause);
        clause.at = p->opening.at = clause.end;
        p->opening.end = clause.end;
    } else if (!words_left(clause) && !words_start(after, "use|call|import|read|access")) {
        places = places_take(r->arena, &after);
        if (!words_take(&after, "may|can|should|is allowed to|are allowed to|gets to") &&
            !words_start(after, "talks to|uses|calls|imports"))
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
    struct object *first = p->objects.items;
    if (p->objects.count && !places.globs && is_path(first->module)) {
        places.globs = path_globs(r->arena, first->module).ptr;
        first->module = STR("");
    }
    return !words_left(clause) && confine(r, p, &places, rest, after);
}

/* "`process.env` is read in src/config.ts and nowhere else", "all access to `x` goes through src/x.ts" */
bool read_nowhere_else(struct reading *r, struct words *rest) {
    struct words after = *rest;
    bool is_routed = words_take(&after, "must go through|should go through|goes through|go through");
    if (!is_routed &&
        !(words_take(&after, PLACE_PREPOSITIONS) && words_have(words_until(after, ";"), "nowhere else")))
        return false;
    struct words clause = reading_clause(r, *rest);
    struct prohibition *p = reading_begin(r, clause);
    struct places places =
        places_take(r->arena, &(struct words){after.at, words_until(after, "nowhere|,").end});
    words_skip(&clause, "you may|you can|all|every|any|access to|reads of|use of|uses of");
    reading_take_objects(r, &clause, DEED_USE, false);
    return confine(r, p, &places, rest, after);
}

/* "`unwrap` is fine in tests, but not in src/" */
bool read_but_not_in(struct reading *r, struct words *rest) {
    struct words after = *rest;
    if (!words_take(&after, "is|are") || !words_take(&after, "fine|ok|okay|allowed|permitted|acceptable"))
        return false;
    after.at = words_until(after, ".|;|not|never").end;
    if (!words_take(&after, "not|never") ||
        !words_start(after, PLACE_PREPOSITIONS "|outside|elsewhere|anywhere else"))
        return false;
    struct words permitted = {rest->at + 2, after.at};
    if (!reading_take_subject(r, *rest, DEED_USE))
        return false;
    if (words_take(&permitted, PLACE_PREPOSITIONS))
        terms_read_except(r->arena, &permitted, &r->found.terms);
    words_take(&after, "elsewhere");
    return reading_conclude(r, rest, after);
}
