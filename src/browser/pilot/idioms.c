#include "browser/pilot/idioms.h"

#include "base/buf.h"
#include "browser/pilot/words.h"

#define START "(?<=^|[.,;!?] |and |then |please |you )"
#define WANT "i(?: want| need| would like|['’]+d like)"
#define PHRASE "([^.,;\\n]{1,80}?)"
#define END "(?=[.,;!?]|$| and | then )"

/* What a pattern matches gives way to `before`, its group and `after`. */
static const struct idiom {
    const char *pattern;
    const char *before;
    const char *after;
} idioms[] = {
    {"\\b(sign|log) (?:me|us)(?= (?:up|in|on|out)\\b)", "", ""},
    {"\\b(sign|log) ?into\\b", "", " in to"},
    {" \\((?:it|they|you|this|that|may|might|probably)\\b[^()]*\\)", "", ""},
    {START "authenticate\\b", "sign in", ""},
    {START "sign (\\S+@\\S+) up (?:to|for)\\b", "subscribe ", " to"},
    {START "use the (?:\\w+ )?(?:log|sign)-?in(?: form| page)?(?= with | as )", "sign in", ""},
    {START "put " PHRASE " in(?:to)? (?:my|the) (?=cart|basket|bag|trolley)", "add ", " to the "},
    {START "(?:check|see|consult|open|go to) (the [^.,;:\\n]{1,60}): (?=what|which|who|when|where|why|how)",
     "open ", ", "},
    {"\\bblog (post|article|entry)\\b", "", ""},
    {START "(?:check|tick|cross) off\\b", "tick", ""},
    {START "activate(?= [^.,;]{0,40}\\b(?:notifications?|mode|alerts?|theme|option|setting|emails)\\b)",
     "enable", ""},
    {START "(?:deactivate|mute(?! the \\S+ alert\\b)|stop)(?= "
           "[^.,;]{0,40}\\b(?:notifications?|mode|alerts?|theme|option|setting|emails)\\b)",
     "disable", ""},
    {START "get rid of(?! (?:\\w+ ){0,3}(?:dialog|pop-?up|modal|banner|alert|prompt|overlay|cookie|notice))",
     "delete", ""},
    {",? (?:accepting the confirmation|confirming(?: it| (?:if|when) \\w+| that [^.,;]*)?)" END,
     " and confirm", ""},
    {"(?:,? (?:by )?typing|(?:;|,? and) type) " PHRASE " to confirm\\b", ", then type ", ", then confirm"},
    {START "make (?!sure|me\\b)" PHRASE " an? (?=(?:admin\\w*|owner|editor|viewer|member|moderator)" END ")",
     "set the role of ", " to "},
    {START WANT " (?!to )" PHRASE " in (?:my|the) (?:cart|basket|bag)\\b", "add ", " to the cart"},
    {START WANT " (?:the|this) (?:site|page|interface) in ", "set the language to ", ""},
    {START "(?:order|arrange|rank)(?= (?:the \\w+ |them )?(?:by|from (?:most|least|high|low))\\b)", "sort",
     ""},
    {"(?:(?:from|by|with) )?(?:the )?(?:most to least expensive|(?:most expensive|dearest) first|price,? "
     "\\(?highest first\\)?)",
     "by price high to low", ""},
    {"(?:(?:from|by|with) )?(?:the )?(?:least to most expensive|cheapest first|cheapest to most "
     "expensive|price,? \\(?lowest first\\)?)",
     "by price low to high", ""},
    {START "(?:filter|narrow|limit|restrict)(?: (?:the|this) \\w+(?: \\w+)?)?(?: down)? to(?: show)?(?: "
           "only| just)?\\b",
     "show only", ""},
    {",? \\(?(?:highest|largest|biggest) first\\)?", " high to low", ""},
    {",? \\(?(?:lowest|smallest) first\\)?", " low to high", ""},
    {START "(?:raise|lower|increase|decrease|reduce)(?= [^.,;]{1,60} to \\W{0,2}\\d)", "change", ""},
    {START "use the " PHRASE "(?<! link| button) to (?:get|go|navigate) to ", "open the ", ", then open "},
    {"[;,.]?(?: and)? (?:say|answer) (?:ok|yes) (?:if|when) (?:it asks|asked|prompted)",
     " and confirm if asked", ""},
    {"\\bthe \\w+ that (?:comes up|appears|matches)" END, "the first result", ""},
    {START "answer the prompt with (\"_*\")", "type ", ", then confirm"},
    {" via " PHRASE " and then ", " via ", " and "},
    {START "check me in\\b", "check-in", ""},
    {START "(?:use the \\S+ link to )?(?:go|move|skip|page) (?:forward|ahead) (\\w+) pages\\b(?: from here)?",
     "click next ", " times"},
    {START "(?:look (?:for|up)|find) " PHRASE
           " (?:using|with|in|via|through) (?:the (?:\\w+ )?)?search(?: \\w+)?" END,
     "search for ", ""},
    {START "(?:i wonder|i['’]+m wondering|i was wondering|do you know|" WANT " to know)\\b", "find out", ""},
    {START "is there an? " PHRASE ",? and (?=how|what|when|who)", "for the ", ", "},
    {START "(?:is there|are there|does|do they|do you)\\b(?=[^.\\n]*\\?)", "find out", ""},
};

static struct str rewritten(struct arena *arena, struct str text, const struct idiom *idiom) {
    struct str blanked = quotes_blanked(arena, text);
    struct buf out = {0};
    struct phrase found;
    size_t at = 0;
    while (phrase_find(str_skip(blanked, at), idiom->pattern, &found)) {
        size_t start = (size_t)(found.whole.ptr - blanked.ptr);
        size_t group = found.group.len ? (size_t)(found.group.ptr - blanked.ptr) : 0;
        buf_printf(&out, "%.*s%s%.*s%s", STR_ARG(str_slice(text, at, start)), idiom->before,
                   STR_ARG(str_slice(text, group, group + found.group.len)), idiom->after);
        at = start + found.whole.len;
    }
    buf_add(&out, str_skip(text, at));
    return buf_finish_str(&out, arena);
}

struct str idioms_plain(struct arena *arena, struct str goal) {
    /* An unquoted message is the user's own text, to be typed as it is. */
    struct phrase prose;
    size_t end =
        phrase_find(goal,
                    "\\b(?:saying|message|comment|subject|called|named|titled):? (?!with\\b|to\\b|[\"“'])",
                    &prose)
            ? (size_t)(prose.whole.ptr - goal.ptr)
            : goal.len;
    struct str plain = str_slice(goal, 0, end);
    for (size_t i = 0; i < COUNT(idioms); i++)
        plain = rewritten(arena, plain, &idioms[i]);
    return str_from(arena_printf(arena, "%.*s%.*s", STR_ARG(plain), STR_ARG(str_skip(goal, end))));
}
