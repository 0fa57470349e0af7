#include "guard/rule/terms.h"

#include "guard/rule/cue.h"
#include "guard/rule/place.h"
#include "guard/rule/thing.h"
#include "guard/rule/vocabulary.h"

static const char harmless[] =
    "directly|anywhere|everywhere|ever|at all|by hand|manually|yourself|again|anymore|any more|here|"
    "please|else|either|too|entirely|altogether|whatsoever|allowed|permitted|left|behind|around|lying|"
    "only|etc|and friends|or similar|and similar|globally|locally|casually|automatically|by default|"
    "for any reason|on this project|on your own|going forward|from now on|as a dependency|"
    "as dependencies|as a type|to the project|to the repo*|to this project|to this repo*|to the codebase|"
    "to git|to version control|to dependencies|instead|)|where possible|when possible|whenever possible|"
    "wherever possible|if possible|on its own|again|for good|ever again|in a diff|period|full stop|"
    "before committing|before merging|for new code|into the repo*|on any branch|to any branch|"
    "at any time|into git|inline|at runtime|during development|while developing|on this repo*|before "
    "commit*|before merg*|before push*|"
    "before you commit|before you push|before finishing|before submitting|before opening a pr|remain*|"
    "under any circumstances|at all costs|for now|on this machine|without exception|whatever happens|"
    "for the same reason|on this login node|on the login node|on this host|on this server|"
    "in review|in code review|blindly|as well|or equivalent*|or the like";

static const char reasons[] =
    ";|—|:|.|!|?|→|❌|✅|because|since|so|which|as it|as they|as this|as that|as we|even|"
    "no matter|regardless|not even|use|prefer|and|but|or|in favor|in favour|including|"
    "always|never|not|we|rather than|instead of|must|to silence|"
    "to suppress|to bypass|to skip|to get around|to get past|to work around|to avoid|as a workaround|"
    "as a shortcut|as a fix|as an escape*";

/* What a thing is for in the first place, so that little else is left. */
static const char usual_purposes[] =
    "log|logging|debug*|http|request*|date|dates|time|timestamp*|comparison*|equality|install*|"
    "package management|dependenc*|styling|formatting|linting|concurrency|randomness|file paths";

static const char occasions[] = "when|whenever|while|during|on|with|against|through|via|as";

static const char conditions[] =
    "before|after|if|until|once|without|that|where|whose|by|at|per|of|over|alone|twice|more|between|"
    "together|is|are|was|needed|required|necessary|defined|exist*|configured|available|support*|yet|"
    "present|found|involved|enforced|installed|setup|step";

void terms_worsen(struct terms *terms, enum breadth breadth) {
    terms->breadth = breadth > terms->breadth ? breadth : terms->breadth;
}

void terms_narrow(struct arena *arena, struct terms *terms, enum breadth breadth, struct words words) {
    words = words_until(words, ";|—|.|because|since|so|instead|rather|, use|( use|( see|( not|not|" NEVER);
    terms_worsen(terms, words_have(words, "without|unless|before|after|until") && breadth == BREADTH_OCCASION
                            ? BREADTH_UNKNOWN
                            : breadth);
    terms->cues = cues_add(arena, terms->cues, words);
}

void terms_allow(struct arena *arena, struct terms *terms, const char *things) {
    if (things)
        terms->allowed = with_line(arena, terms->allowed, str_from(things));
}

void terms_read_within(struct arena *arena, struct words *words, struct terms *terms) {
    const struct word *start = words->at;
    struct places places = places_take(arena, words);
    if (!places.globs && (places.vague || places.named)) {
        terms_narrow(arena, terms, BREADTH_OCCASION, (struct words){start, words->at});
        places.guessed = NULL;
    }
    scope_keep_to(arena, &terms->scope, &places);
}

/* For "for tests" and the like, which may also be a purpose. */
void terms_read_purpose(struct arena *arena, struct words *words, struct terms *terms) {
    struct words purpose = *words;
    struct places places = places_take(arena, words);
    purpose.end = words->at;
    bool more = places.guessed || places.vague || places.named;
    /* "for operational messages" plainly leaves other uses alone. */
    bool is_narrow = is_among(purpose.at[-1].text, "for") && has_any_of(str_from(places.guessed), "\n") &&
                     !words_have(purpose, "or|and|,");
    bool is_usual = words_have(purpose, usual_purposes) || words_start(purpose, "new");
    bool is_kind_of_test = places.tests && is_among(purpose.end[-1].text, "test*");
    more &= !is_kind_of_test;
    if (words_start(*words, "("))
        purpose.end = words_until(*words, ")").end;
    places.guessed = NULL;
    places.tests &= !more;
    scope_keep_to(arena, &terms->scope, &places);
    if (more && !places.globs && is_usual)
        terms_worsen(terms, BREADTH_TASK);
    else if (more && !places.globs)
        terms_narrow(arena, terms, is_narrow ? BREADTH_OCCASION : BREADTH_PURPOSE, purpose);
}

static bool wants_reason(struct words words) {
    return words_have(words_until(words, ";|—"),
                      "comment*|justif*|explanation|explain*|reason|documented|ticket|issue|linked|code");
}

void terms_read_except(struct arena *arena, struct words *words, struct terms *terms) {
    terms->scope.excusable |= words_start(*words, "with|when|where") && wants_reason(*words);
    words_take(words, "for|of|when in|when writing|to");
    struct places places = places_take(arena, words);
    if (places.vague && !places_are_certain(&places))
        terms_worsen(terms, BREADTH_UNKNOWN);
    scope_leave_out(arena, &terms->scope, &places);
    terms_allow(arena, terms, places.named);
}

static void read_unless(struct arena *arena, struct words words, struct terms *terms) {
    words = words_until(words, ";|—|.");
    struct words place = words_since(words, PLACE_PREPOSITIONS);
    struct places places = places_take(arena, &place);
    words_skip(&words, "the|a|an|passing|using");
    if (words_have(words, PLACE_PREPOSITIONS) && (places.globs || places.tests))
        scope_leave_out(arena, &terms->scope, &places);
    else if (words_left(words) && words.at->kind == WORD_CODE && words.at->text.ptr[0] == '-')
        terms_allow(arena, terms, arena_copy(arena, words.at->text));
    else if (wants_reason(words))
        terms->scope.excusable = true;
    else if (!words_have(
                 words, PERMISSION
                 "|necessary|absolutely|unavoidable|discuss*|sign-off|authoriz*|option|alternative|say*"))
        terms_worsen(terms, BREADTH_UNKNOWN);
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

static void read_circumstance(struct arena *arena, struct words words, struct terms *terms) {
    /* "`.Wait()` on tasks" only says what a method or annotation goes with. */
    if (words_start(words, "on") && words.end - words.at >= 2 &&
        has_any_of(str_slice(words.at[-1].text, 0, 1), ".@") && words.at[1].kind == WORD_PLAIN &&
        words.at[2].kind == WORD_MARK)
        terms_worsen(terms, BREADTH_TASK);
    else if (words_start(words, occasions))
        terms_narrow(arena, terms, BREADTH_OCCASION, words);
    else if (words_start(words, conditions) || words.at->kind == WORD_CODE)
        terms_worsen(terms, BREADTH_UNKNOWN);
    else if (words.at->line == words.at[-1].line) {
        struct words phrase = words_until(words, ",|(|" BREAKS);
        terms_narrow(arena, terms,
                     words_have(phrase, conditions)  ? BREADTH_UNKNOWN
                     : words_have(phrase, occasions) ? BREADTH_OCCASION
                                                     : BREADTH_PURPOSE,
                     phrase);
    }
}

/* "`shell=True` in `subprocess` calls" only says whose argument it is. */
static bool take_owner(struct words *words) {
    if (!words_start(*words, "with|on|to|in|for") || !has_any_of(words->at[-1].text, "=") ||
        words->at + 1 == words->end || !is_tool(words->at[1].text) || is_program(words->at[1].text))
        return false;
    words->at += 2;
    words_take(words, "call|calls|functions|methods");
    return true;
}

/* Returns false where the clause ends. */
static bool read_tail_part(struct arena *arena, struct words *words, struct terms *terms) {
    if ((!words_start(*words, "anywhere but|everywhere but|instead of") && words_take(words, harmless)) ||
        take_owner(words) || take_argument(arena, words, terms))
        return true;
    if (words_take(words, "there|in it|in them|in there|from there|in this folder|in this directory|"
                          "in these files|in that*")) {
        scope_keep_to(arena, &terms->scope, &(struct places){.globs = terms->there});
        words_take(words, "folder|directory|package");
    } else if (words_take(words, EXCEPT "|anywhere but|anywhere other than|everywhere but")) {
        terms_read_except(arena, words, terms);
    } else if (words_take(words, ",")) {
        return words_start(*words, EXCEPT "|unless|anywhere|" PLACE_PREPOSITIONS);
    } else if (words_start(*words, reasons)) {
        return false;
    } else if (words_take(words, PLACE_PREPOSITIONS
                          "|from|into|or in|and in|when writing|when editing|when working in")) {
        terms_read_within(arena, words, terms);
    } else if (words_take(words, "(")) {
        read_bracket(arena, words, terms);
    } else if (words_take(words, "unless|without")) {
        read_unless(arena, *words, terms);
        return false;
    } else if (words_take(words, "for|to|just to|as a|as an|when logging|when debugging|when installing|"
                                 "when staging|when committing")) {
        terms_read_purpose(arena, words, terms);
    } else if (words_start(*words,
                           "on shared|on protected|on any*|on a shared|on public|on published|on errors")) {
        words->at++;
        terms_read_purpose(arena, words, terms);
    } else {
        read_circumstance(arena, *words, terms);
        return false;
    }
    return true;
}

void terms_read_tail(struct arena *arena, struct words words, struct terms *terms) {
    terms->scope.direct_only |= words_start(words, "directly|on its own");
    while (words_left(words) && read_tail_part(arena, &words, terms))
        continue;
}
