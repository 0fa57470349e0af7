#include "guard/rule/lead.h"

#include "guard/rule/objects.h"
#include "guard/rule/place.h"
#include "guard/rule/terms.h"
#include "guard/rule/thing.h"
#include "guard/rule/vocabulary.h"

#define CONDEMNING                                                                                       \
    "❌|anti-pattern*|antipattern*|pr rejected|be rejected|get rejected|we reject|red flag*|deny list|" \
    "denylist|blocklist|blacklist|no-no*|no-go*|off the table|out of bounds|fail review|fails review|"   \
    "fail ci|unacceptable|not acceptable|not welcome|not accepted|dangerous commands|"                   \
    "destructive commands|stay away|steer clear|no longer use*"

enum { LONGEST_HEADING = 6, DEEPEST_LEAD = 4 };

static unsigned deeds_said(const struct statement *lead) {
    struct words words = words_since(lead->words, ";|—");
    struct words verb = words_since(words, NEVER "|" MUST_NOT "|don'ts|donts|do-not|not to");
    for (const struct word *word = words.at; word < words.end; word++)
        if (word->kind == WORD_CODE && !is_path(word->text))
            return 0;
    if (words_have(words, "and don't*|/ don't*|& don't*|always|allowed and|✅|forget|instead|skip|"
                          "mistake*|pitfall*|gotcha*|how to|do this :") &&
        !words_have(words, "never do this|not do this|don't do this"))
        return 0;
    if (words_have(words, "without|unless") && !words_have(words, PERMISSION))
        return 0;
    if (verb.at == words.at) {
        if (words_have(words, FROZEN) ||
            (words_have(words, BANNED) && words_have(words, "paths|files|directories")))
            return words_have(words, "off*") ? DEED_USE | DEEDS_CHANGING : DEEDS_CHANGING;
        return words_have(words, BANNED "|" CONDEMNING) ? DEED_USE : 0;
    }
    words_take(&verb, "be");
    unsigned deeds = deeds_take(&verb);
    words_skip(
        &verb,
        "any|of|the|these|this|those|following|by hand|manually|directly|:|.|list|rules|things|patterns");
    if (deeds && (!words_left(verb) || !lead->heading_level || words_have(words, "these|following") ||
                  verb.end - verb.at <= 2))
        return deeds;
    return !words_left(verb) || words_start(verb, PLACE_PREPOSITIONS "|(|,") ? DEED_USE : 0;
}

static bool turns_to_advice(const struct statement *lead) {
    return words_have(lead->words,
                      "use|instead|do|allow*|safe*|always|prefer*|you can|you may|fine|good|ok*|except*|✅|"
                      "replace*|alternativ*|correct|right|run|why|verify|check|find|help*|recommend*|"
                      "approved|permitted|required");
}

/* The sentence before, as in "Never run these. They lose work:", or else the heading. */
static const struct statement *lead_above(const struct statement *lead) {
    bool points_down = lead->continues && words_have(lead->previous->words, "these|following|below");
    return points_down ? lead->previous : lead->parent;
}

static bool can_lead_through(const struct statement *above) {
    if (!above->heading_level)
        return true;
    return (above->previous || above->heading_level > 1) &&
           above->words.end - above->words.at <= LONGEST_HEADING;
}

/* Under "Banned", a sub-heading such as "Commands", or "These belong to another team:", changes nothing. */
unsigned deeds_of_lead(const struct statement *lead) {
    bool of_files = false;
    for (int depth = 0; depth < DEEPEST_LEAD; depth++) {
        unsigned deeds = deeds_said(lead);
        if (deeds)
            return of_files && deeds & DEED_USE ? DEEDS_CHANGING : deeds;
        bool is_label = lead->words.end - lead->words.at <= 3 && lead->words.at->kind == WORD_PLAIN;
        if (turns_to_advice(lead) || (lead->opens_item && !is_label))
            return 0;
        of_files |= words_have(lead->words, "files|paths|directories|folders");
        lead = lead_above(lead);
        if (!lead || !can_lead_through(lead))
            return 0;
    }
    return 0;
}

bool lists_mistakes(const struct statement *lead) {
    return words_have(lead->words, "mistake*|pitfall*|gotcha*") || deeds_of_lead(lead);
}
