#include "guard/rule/forms.h"

#include "guard/rule/lead.h"
#include "guard/rule/place.h"
#include "guard/rule/thing.h"
#include "guard/rule/vocabulary.h"

#include <ctype.h>

enum { SHORTEST_STEM = 4, LONGEST_MOTTO = 5 };

static bool is_choice(struct words clause) {
    words_skip(&clause, "please|you|and|but|only");
    return words_have(clause, "take the|, use|, run|, call|so use|and use") || words_start(clause, CHOOSE) ||
           words_have(clause, "must use|should use|must go|should go|must call|always|prefer*|"
                              "project uses|repo uses|we|goes through|go through|comes from|come from");
}

/* "Built-in generics (`list[str]`), not `typing.List`" has no verb with which to describe. */
static bool is_verbless(const struct reading *r, struct words clause) {
    if (!r->statement->opens_item || clause.at != r->statement->words.at || !words_left(clause) ||
        clause.end - clause.at > LONGEST_MOTTO || clause.at->kind == WORD_CODE ||
        words_have(clause, "is|are|was|were|has|have|the|it|—|for|in|by|with|via|from|to|on"))
        return false;
    const struct word *named = clause.end - 1 - str_is(clause.end[-1].text, ")");
    return named->kind == WORD_CODE && !str_ends_with(named[-1].text, "s") &&
           !str_ends_with(named[-1].text, "ed");
}

/* As `retryCount` for `retries`: a name that is easily mistaken for the right one. */
static bool is_variant(struct str wrong, struct str right) {
    size_t shared = 0;
    while (shared < wrong.len && shared < right.len && wrong.ptr[shared] == right.ptr[shared])
        shared++;
    return shared >= SHORTEST_STEM && wrong.len > shared && !has_any_of(wrong, " [({") &&
           !is_program(wrong) && !is_path(wrong);
}

/* "X uses `a`, not `b`" is a convention if X is a kind of thing, and holds for X alone if it is one piece of
 * code. */
static void weigh_description(struct reading *r, struct words clause) {
    struct prohibition *p = &r->found;
    struct str name = p->objects.items[0].name;
    struct words subject =
        words_until(clause, words_have(clause, "with|via|using|through") ? "uses|use|is|are" : "uses|use");
    bool is_about_code = false;
    for (const struct word *word = clause.at; word < clause.end; word++) {
        p->terms.is_hedged &= !(word->kind == WORD_CODE && is_variant(name, word->text));
        is_about_code |= word < subject.end && word->kind == WORD_CODE;
    }
    if (!words_left(subject) || subject.end == clause.end || has_any_of(name, "{<") ||
        str_starts_with(name, "-"))
        return;
    if (is_about_code)
        terms_narrow(r->arena, &p->terms, BREADTH_OCCASION, subject);
    else if (words_have(subject, "file|files|frontmatter|front matter"))
        p->subject = subject;
    p->terms.is_hedged &= !is_about_code && !is_distinctive(name) && !has_any_of(name, "/(");
}

/* As `GlobalScope`, which is no place for files. */
static bool is_class_name(struct str name) {
    return isupper((unsigned char)name.ptr[0]) && is_distinctive(name) && !is_path(name);
}

/* What stands before a contrast, and the kind of clause that it is. */
struct offer {
    struct words words;
    bool is_sequel; /* the sentence before, as in "Use `a`. Not `b`." */
    bool is_motto;  /* a lone name, or a sequel */
    bool swaps;     /* nothing, as in "replace `b` with `a`" */
};

static struct offer offer_before(const struct reading *r, struct words rest) {
    struct offer offer = {.words = words_since(reading_before(r, rest), ";|:|✅")};
    offer.is_sequel =
        rest.at == r->statement->words.at && r->statement->continues && words_start(rest, "not");
    if (offer.is_sequel)
        offer.words = r->statement->previous->words;
    offer.is_motto =
        offer.is_sequel || (offer.words.end == offer.words.at + 1 && offer.words.at->kind == WORD_CODE);
    offer.swaps =
        !words_left(offer.words) && words_start(rest, "instead of|rather than|replace|migrate from");
    return offer;
}

static bool take_contrast(struct words *words, struct offer offer) {
    bool joins_names = words->at[-1].kind == WORD_CODE && words->at[1].kind == WORD_CODE;
    if (words_take(words, "instead of|rather than|in place of|, not|( not|— not|; not|and not|, and not"))
        return true;
    if (words_have(offer.words, "prefer*|favor|favour") &&
        words_take(words, joins_names ? "over|to" : "over"))
        return true;
    if (words_start(offer.words, "use|run") || (offer.is_sequel && words->at[1].kind == WORD_CODE))
        return words_take(words, "not|over");
    if (offer.swaps)
        return words_take(words, "replace|migrate from");
    return offer.is_motto ? words_take(words, joins_names ? "over|replaces|not" : "over|replaces")
                          : words_have(offer.words, "use|choose|pick") && words_take(words, "over");
}

bool read_contrast(struct reading *r, struct words *rest) {
    struct words after = *rest;
    if (!words_start(after, "instead|rather|in place|,|(|—|;|and|over|to|replace|replaces|migrate|not") ||
        (words_start(r->statement->words, "using|running|calling") && r->statement->parent &&
         lists_mistakes(r->statement->parent)))
        return false;
    struct offer offer = offer_before(r, *rest);
    struct words clause = offer.words;
    /* "never X instead of Y" recommends Y. */
    if (!take_contrast(&after, offer) ||
        words_have(words_since(clause, "—|, use|, prefer"), NEVER "|" MUST_NOT) ||
        words_start(after, "just|only|even|allowed|permitted"))
        return false;
    struct prohibition *p = reading_begin(r, *rest);
    bool changes = words_start(clause, "edit|modify|change");
    bool is_chosen = offer.swaps || offer.is_motto || r->statement->is_checklist || is_verbless(r, clause) ||
                     is_choice(clause) || is_choice(words_since(clause, "—"));
    p->terms.is_hedged = !changes && (words_start(*rest, "replace") ? words_left(p->opening) : !is_chosen);
    bool imports = words_start(clause, "import");
    words_take(&after, imports ? "from" : "with|via|through|by");
    bool is_place = words_take(&after, "in|under|into|inside") &&
                    !(is_chosen && after.at->kind == WORD_CODE && is_class_name(after.at->text));
    if (changes && !is_program(after.at->text))
        reading_take_objects(r, &after, DEEDS_CHANGING, false);
    else if (!is_place)
        reading_take_objects(r, &after, imports ? DEED_USE | DEED_IMPORT : DEED_USE, false);
    if (p->terms.is_hedged && p->objects.count)
        weigh_description(r, clause);
    if (offer.swaps && words_start(after, "with|to"))
        after.at = words_until(after, PLACE_PREPOSITIONS "|except|;|—|.").end;
    return reading_conclude(r, rest, after);
}

/* "`moment` → `date-fns`" is a rule only where both are alone, and the first is known. */
bool read_arrow(struct reading *r, struct words *rest) {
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
    p->terms.is_hedged = !replaces;
    return reading_conclude(r, rest, after);
}

/* "`npm install` corrupts the workspace. Use `pnpm install` instead." */
bool read_instead(struct reading *r, struct words *rest) {
    if (!words_start(*rest, "instead") || rest->at[1].kind != WORD_MARK)
        return false;
    struct words advice = words_since(reading_before(r, *rest), ";|—|, so");
    bool opens_with_reason = words_start(advice, "since|because|as");
    if (opens_with_reason)
        advice = words_since(advice, ",");
    struct words harm = reading_before(r, advice);
    harm.at += opens_with_reason && words_left(harm);
    if (!words_left(harm) && r->statement->continues)
        harm = r->statement->previous->words;
    if (!words_start(advice, "use|run|call") ||
        !words_have(harm, opens_with_reason ? HARMFUL "|cannot|can't" : HARMFUL) ||
        words_have(harm, "if|when|on|with|for|not|no|" PLACE_PREPOSITIONS "|" NEVER "|" BANNED))
        return false;
    struct prohibition *p = reading_begin(r, *rest);
    p->opening = advice;
    objects_take(r->arena, &harm, DEED_USE, &p->objects);
    return reading_conclude(r, rest, (struct words){rest->at + 1, rest->end});
}

static bool names_rival_too(struct words words) {
    for (words = words_until(words, "not|no|instead|rather|over|" NEVER); words_left(words); words.at++)
        if (is_among(words.at[-1].text, "and|but") &&
            (rivals_of(words.at->text) || is_among(words.at->text, "pip")))
            return true;
    return false;
}

/* Choosing one package manager rules out the others. */
bool read_manager(struct reading *r, struct words *rest) {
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
