#include "guard/rule/lead.h"

#include "guard/rule/objects.h"
#include "guard/rule/place.h"
#include "guard/rule/terms.h"
#include "guard/rule/thing.h"
#include "guard/rule/vocabulary.h"

static unsigned deeds_said(const struct statement *lead) {
    struct words words = words_since(lead->words, ";|—");
    struct words verb = words_since(words, NEVER "|" MUST_NOT "|don'ts|do-not|not to");
    for (const struct word *word = words.at; word < words.end; word++)
        if (word->kind == WORD_CODE && !is_path(word->text))
            return 0;
    if (words_have(words, "and don't*|/ don't*|& don't*|always|"
                          "allowed and|✅|forget|instead|skip|mistake*|pitfall*|gotcha*|how to|do this :") &&
        !words_have(words, "never do this|not do this|don't do this"))
        return 0;
    if (words_have(words, "without|unless") && !words_have(words, PERMISSION))
        return 0;
    if (verb.at == words.at) {
        if (words_have(words, FROZEN) ||
            (words_have(words, BANNED) && words_have(words, "paths|files|directories")))
            return words_have(words, "off*") ? DEED_USE | DEEDS_CHANGING : DEEDS_CHANGING;
        return words_have(words, BANNED "|❌|anti-pattern*|antipattern*") ? DEED_USE : 0;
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

/* Under the heading "Banned", a lead-in such as "Commands" or "These belong to another team:" changes
 * nothing. */
unsigned deeds_of_lead(const struct statement *lead) {
    unsigned deeds = deeds_said(lead);
    const struct statement *heading = lead->parent;
    if (deeds || lead->opens_item || lead->continues || !heading || heading->heading_level < 2 ||
        heading->words.end - heading->words.at > 3 ||
        words_have(lead->words, "use|instead|do|allow*|safe*|always|prefer*|can|may|fine|good|ok*|except*|✅|"
                                "replace*|alternativ*|correct|right|run|why"))
        return deeds;
    deeds = deeds_said(heading);
    return deeds && words_have(lead->words, "files|paths|directories|folders") ? DEEDS_CHANGING : deeds;
}
