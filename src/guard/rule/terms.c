#include "guard/rule/terms.h"

#include "guard/rule/place.h"
#include "guard/rule/thing.h"

#define EXCEPT "except|excluding|outside|other than|apart from|aside from|besides|but not|save for"
#define BREAKS ";|—|:"

enum { MOST_EXCEPTIONS = 6, LONGEST_LABEL = 8 };

static const char harmless[] =
    "directly|anywhere|everywhere|ever|at all|by hand|manually|yourself|again|anymore|"
    "any more|here|please|else|"
    "either|too|entirely|altogether|whatsoever|allowed|permitted|left|behind|around|lying|only|etc|"
    "and friends|"
    "or similar|and similar|globally|locally|casually|automatically|by default|for any reason|"
    "on this project|"
    "on your own|going forward|from now on|as a dependency|as dependencies|as a type|to the project|"
    "to the repo*|"
    "to this project|to this repo*|to the codebase|to git|to version control|to dependencies|instead|)|"
    "where possible|when possible|whenever possible|wherever possible|if possible|on its own|"
    "again|for good|ever again|in a diff|period|full stop|before committing|before merging|for new code|"
    "into the repo*|on any branch|to any branch|at any time";

static const char reasons[] =
    ";|—|:|.|!|?|→|❌|✅|because|since|so|which|as it|as they|as this|as that|as we|even|"
    "no matter|regardless|not even|use|prefer|and|but|or|in favor|in favour|including|"
    "always|never|not|we|rather than|instead of";

/* What a thing is for in the first place, so that little else is left. */
static const char usual_purposes[] =
    "log|logging|debug*|http|request*|date|dates|time|timestamp*|comparison*|equality|install*|"
    "package management|dependenc*|styling|formatting|linting|concurrency|randomness|file paths";

static const char conditions[] =
    "before|after|when|whenever|while|if|until|once|during|on|with|without|that|where|whose|by|as|at|per|of|"
    "over|"
    "alone|twice|more|between|through|via|together|is|are|was|needed|required|necessary|defined|exist*|"
    "configured|"
    "available|support*|yet|present|found|involved|enforced|installed|setup|step";

static void worsen(struct terms *terms, enum breadth breadth) {
    terms->breadth = breadth > terms->breadth ? breadth : terms->breadth;
}

static void allow(struct arena *arena, struct terms *terms, const char *things) {
    if (things)
        terms->allowed = with_line(arena, terms->allowed, str_from(things));
}

static void read_within(struct arena *arena, struct words *words, struct terms *terms) {
    struct places places = places_take(arena, words);
    if (!places.globs && (places.vague || places.named))
        worsen(terms, BREADTH_UNKNOWN);
    scope_keep_to(arena, &terms->scope, &places);
}

/* For "for tests" and the like, which may also be a purpose. */
static void read_purpose(struct arena *arena, struct words *words, struct terms *terms) {
    struct words purpose = *words;
    struct places places = places_take(arena, words);
    purpose.end = words->at;
    bool more = places.guessed || places.vague || places.named;
    /* "for operational messages" plainly leaves other uses alone. */
    bool is_narrow = is_among(purpose.at[-1].text, "for") && has_any_of(str_from(places.guessed), "\n") &&
                     !words_have(purpose, "or|and|,");
    places.guessed = NULL;
    places.tests &= !more;
    scope_keep_to(arena, &terms->scope, &places);
    if (more && !places.globs && words_have(purpose, usual_purposes))
        worsen(terms, BREADTH_TASK);
    else if (more && !places.globs)
        worsen(terms, is_narrow ? BREADTH_UNKNOWN : BREADTH_PURPOSE);
}

static bool wants_reason(struct words words) {
    return words_have(words_until(words, ";|—"),
                      "comment*|justif*|explanation|explain*|reason|documented|ticket|issue|linked|code");
}

static void read_except(struct arena *arena, struct words *words, struct terms *terms) {
    terms->scope.excusable |= words_start(*words, "with|when|where") && wants_reason(*words);
    words_take(words, "for|of|when in|when writing|to");
    struct places places = places_take(arena, words);
    if (places.vague && !places_are_certain(&places))
        worsen(terms, BREADTH_UNKNOWN);
    scope_leave_out(arena, &terms->scope, &places);
    allow(arena, terms, places.named);
}

static void read_unless(struct arena *arena, struct words words, struct terms *terms) {
    words = words_until(words, ";|—|.");
    struct words place = words_since(words, PLACE_PREPOSITIONS);
    struct places places = places_take(arena, &place);
    words_skip(&words, "the|a|an|passing|using");
    if (words_have(words, PLACE_PREPOSITIONS) && (places.globs || places.tests))
        scope_leave_out(arena, &terms->scope, &places);
    else if (words_left(words) && words.at->kind == WORD_CODE && words.at->text.ptr[0] == '-')
        allow(arena, terms, arena_copy(arena, words.at->text));
    else if (wants_reason(words))
        terms->scope.excusable = true;
    else if (!words_have(
                 words, PERMISSION
                 "|"
                 "necessary|absolutely|unavoidable|discuss*|sign-off|authoriz*|option|alternative|say*"))
        worsen(terms, BREADTH_UNKNOWN);
}

static bool take_argument(struct arena *arena, struct words *words, struct terms *terms) {
    struct words rest = *words;
    if (!words_take(&rest, "to|on|onto|against|with|into"))
        return false;
    words_take(&rest, "the");
    if (!words_left(rest) || !(is_among(rest.at->text, "main|master|main/master|develop|-*") ||
                               (rest.at->kind == WORD_CODE && !is_path(rest.at->text) &&
                                (!has_any_of(rest.at->text, " (") || is_program(rest.at->text)))))
        return false;
    do {
        struct str text = rest.at++->text;
        terms->arguments =
            with_line(arena, terms->arguments, is_among(text, "main/master") ? STR("main\nmaster") : text);
    } while (words_take(&rest, "or|/|and") && words_left(rest) &&
             (rest.at->kind == WORD_CODE || words_start(rest, "master|main")));
    words_take(&rest, "branch*|flag|option");
    *words = rest;
    return true;
}

static void read_bracket(struct arena *arena, struct words *words, struct terms *terms) {
    struct words inside = words_until(*words, ")");
    words->at = inside.end;
    if (words_start(inside, EXCEPT "|unless|" PLACE_PREPOSITIONS))
        terms_read_tail(arena, inside, terms);
}

/* Returns false where the clause ends. */
static bool read_tail_part(struct arena *arena, struct words *words, struct terms *terms) {
    if ((!words_start(*words, "anywhere but|everywhere but|instead of") && words_take(words, harmless)) ||
        take_argument(arena, words, terms))
        return true;
    if (words_take(words, "there|in it|in them|in there|from there|in this folder|in this directory|"
                          "in these files|in that*")) {
        scope_keep_to(arena, &terms->scope, &(struct places){.globs = terms->there});
        words_take(words, "folder|directory|package");
    } else if (words_take(words, EXCEPT "|anywhere but|anywhere other than|everywhere but")) {
        read_except(arena, words, terms);
    } else if (words_take(words, ",")) {
        return words_start(*words, EXCEPT "|unless|anywhere|" PLACE_PREPOSITIONS);
    } else if (words_start(*words, reasons)) {
        return false;
    } else if (words_take(words, PLACE_PREPOSITIONS
                          "|from|into|or in|and in|when writing|when editing|when working in")) {
        read_within(arena, words, terms);
    } else if (words_take(words, "(")) {
        read_bracket(arena, words, terms);
    } else if (words_take(words, "unless|without")) {
        read_unless(arena, *words, terms);
        return false;
    } else if (words_take(words, "for|to|as a|as an|just to|when logging|when debugging|when installing|"
                                 "when staging|when committing")) {
        read_purpose(arena, words, terms);
    } else if (words_start(*words,
                           "on shared|on protected|on any*|on a shared|on public|on published|on errors")) {
        words->at++;
        read_purpose(arena, words, terms);
    } else {
        if (words_start(*words, conditions) || words->at->kind == WORD_CODE)
            worsen(terms, BREADTH_UNKNOWN);
        else if (words->at->line == words->at[-1].line)
            worsen(terms, words_have(words_until(*words, ",|" BREAKS), conditions) ? BREADTH_UNKNOWN
                                                                                   : BREADTH_PURPOSE);
        return false;
    }
    return true;
}

void terms_read_tail(struct arena *arena, struct words words, struct terms *terms) {
    terms->scope.direct_only |= words_start(words, "directly|on its own");
    while (words_left(words) && read_tail_part(arena, &words, terms))
        continue;
}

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
        read_within(arena, &words, terms);
    else if (words_take(&words, EXCEPT))
        read_except(arena, &words, terms);
    else if (words_take(&words, "for"))
        read_purpose(arena, &words, terms);
    else if (words_start(words, "if|when|whenever|while|after|before|during|once|to|on|with|until"))
        worsen(terms, BREADTH_PURPOSE);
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
    if (label.end < words.end && label.end - label.at <= LONGEST_LABEL &&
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
        worsen(terms, BREADTH_PURPOSE);
    if (words_have(clause, "to|for"))
        worsen(terms, BREADTH_TASK);
    struct words subject = words_until(words_since(words, ";|—"), "must use|should use|must call|must stay");
    if (subject.end < words.end && words_left(subject))
        terms_read_subject(arena, words_since(subject, ":"), terms);
}

void terms_read_subject(struct arena *arena, struct words words, struct terms *terms) {
    if (words_have(words, "you|we|i"))
        return;
    if (words_take(&words, "it|they|which|that") && !terms->there)
        worsen(terms, BREADTH_UNKNOWN);
    if (!words_left(words))
        scope_keep_to(arena, &terms->scope, &(struct places){.globs = terms->there});
    read_within(arena, &words, terms);
    terms_read_tail(arena, words, terms);
}

static void read_exception(struct arena *arena, struct words clause, struct terms *terms) {
    static const char cues[] =
        "except|exception*|exempt*|fine|ok|okay|allowed|permitted|acceptable|may use|may call|may import|"
        "may keep|may be used|may do|may .|can use|can call|can import|can keep|can be used|can .|freely|"
        "only place|only file|not apply|doesn't apply|free to|excluded|only in";
    if (words_take(&clause, "applies to|this applies to|this applies only to|this only applies to|"
                            "this rule applies to|only applies to")) {
        read_purpose(arena, &clause, terms);
        terms_read_tail(arena, clause, terms);
        return;
    }
    if (!words_have(clause, cues) ||
        words_have(
            clause,
            "no exception*|not allowed|not permitted|not ok*|not fine|may not|not exempt|never|not even"))
        return;
    terms->scope.excusable |= words_have(clause, "comment|justif*");
    bool lists = words_start(clause, "except*");
    while (words_left(clause)) {
        lists |= words_start(clause, PLACE_PREPOSITIONS);
        struct places places = places_take(arena, &clause);
        places.languages = 0;
        if (!lists || !places.guessed ||
            words_have(words_split(arena, str_from(places.guessed), 0), "exception*"))
            places.guessed = str_contains(str_from(places.guessed), "*script*") ? "*script*" : NULL;
        scope_leave_out(arena, &terms->scope, &places);
        allow(arena, terms, places.named);
        lists = false;
        clause.at += words_left(clause);
    }
}

void terms_read_exceptions(struct arena *arena, const struct statement *statement, struct words rest,
                           struct terms *terms) {
    for (rest.at = words_until(rest, BREAKS "|(|but|, though|although").end; words_left(rest);) {
        rest.at++;
        struct words clause = words_until(rest, ";|—");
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
            read_except(arena, &exception, terms);
        if (!above->heading_level && words_start(above->words, "if|when|while|during") &&
            !places_are_certain(&places))
            worsen(terms, BREADTH_PURPOSE);
    }
}
