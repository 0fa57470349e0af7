#include "browser/pilot/clause.h"

#include <stdlib.h>

#define KEY                                                                                       \
    "(enter|return|escape|esc|tab|space(?:bar)?|backspace|(?:arrow ?)?(?:up|down|left|right)(?: " \
    "arrow)?|page ?(?:up|down))"

/* The first that fits says what a clause is. What it matches is the verb; its group is the value. */
static const struct {
    enum part_kind kind;
    const char *pattern;
} readings[] = {
    {PART_BACK, "\\A(?:(?:go|navigate|come|head) back|(?:press|use|hit) the browser\\S* back "
                "button|return(?= to )|back$)(?: (?:to )?(?:the |one )?(?:previous |last )?page$| again$)?"},
    {PART_PRESS, "\\A(?:press|hit|push|tap) (?:the )?" KEY "(?: key)?(?=$| to | in | on )"},
    {PART_PRESS, "\\A(?:press|hit|push|tap) (?:the (\\S+) key|(?:the key )?(\\S|F\\d+|\"_\")(?=$| to ))"},
    {PART_PRESS, "\\A(?:close|dismiss|submit) .*(?:with|using|by pressing) (?:the )?" KEY "(?: key)?$"},
    {PART_PAGE,
     "\\A(?:go|jump|skip|move|navigate|turn|page|open|show|view|get|visit|browse)\\b[a-z ]{0,16}? "
     "(?:page (?:number )?(\\d+|two|three|four|five|six|seven|eight|nine|ten)\\b|"
     "(next|last|final|second|third|fourth|fifth|sixth|\\d+(?:nd|rd|th)) page|(next) (?:chapter|section))"},
    {PART_WAIT, "\\Await(?: (?:for|until|till))?"},
    {PART_SCROLL, "\\Ascroll(?: down)?(?: to the (?:very )?(?:bottom|end|footer)(?: of .*)?)?$"},
    {PART_DIALOG,
     "\\A(?:accept|allow|agree to|dismiss|close|decline|reject|refuse|cancel|confirm|ok|acknowledge|get rid "
     "of|(?:say|answer) (?:yes|no)(?: to)?)"
     "(?=(?: it| that| this)?(?: (?:when|if) .*)?$|.* " DIALOG
     "\\b| the (?:deletion|removal|action|cancellation)$)"},
    {PART_SEARCH, "\\A(?:use|using|in|with) (?:the )?(?:\\S+ )?search\\b.*? (?:find|for|up) (.+)"},
    {PART_SEARCH,
     "\\A(?:(?:do|run|perform) a (?:\\w+ )?)?search(?: [^\"]*?)?? for:? (.+?)(?: (?:in|on|using|with|from) "
     "(?:the|this) (?:\\w+ )?(?:search.*|site|website|docs|documentation|catalog(?:ue)?|shop|store))?$"},
    {PART_SEARCH, "\\A(?:search (.+)|look up (.+) (?:in|with|using|via) .*search.*|look up (\"_*\")(?: in "
                  ".*)?$|look up (the (?:word|term) .+))"},
    {PART_FIND, "\\A(?:find(?: out| me)?|look (?:up|for)|locate|tell me|give me|let me know|"
                "(?:report(?: back)?|return|note|say)(?! (?:an?|this|that|my|yes|no)\\b)|extract|determine|"
                "(?:get|read|fetch)(?: me)?(?= (?:the|its) )|(?:check|see)(?= "
                "(?:what|how|when|who|whether|if|which)\\b))\\b"},
    {PART_FIND, "\\A(?=(?:(?:in|on|at|for|from|by|within|after|until|to|under|with) "
                ")?(?:what|which|who|whose|when|where|why|how)\\b)"},
    {PART_SUBMIT, "\\A(?:submit|save|apply|send)(?=(?: (?:it|them|this|that|(?:the |my |your )?(?:\\w+ "
                  ")?(?:form|changes?|settings|preferences|filters?|message|selection)))?$)"},
    {PART_SUBMIT, "\\Asubmit(?= the \\w+$)"},
    {PART_SET, "\\A(?:(?:show|list|display)(?: me)? (?:only|just)|only (?:show|list|display))\\b"},
    {PART_CLICK, "\\A(?=\"_*\"$)"},
    {PART_FIND, "\\A(?:i (?:need|want)|i['’]+d like|i would like)(?= (?:the|their|its) "
                ".*\\b(?:number|price|address|e-?mail|date|time|hours|name)\\b)|\\Aknow\\b"},
    {PART_OPEN, "\\A(?:i(?:['’]+m| am) (?:after|looking for|interested in)|(?:i (?:need|want)|i['’]+d like|i "
                "would like)(?= the )|check out(?= the )|have a look at|load(?= the .*page))"},
    {PART_CLICK,
     "\\A(?:click|press|tap|hit|push|expand|use(?= the .*(?:button|link)(?:$| to )))\\b(?: on\\b)?"},
    {PART_OPEN, "\\A(?:open(?: up)?|(?:go|navigate|head|get|browse|jump|switch|take me|proceed)(?: over| "
                "on)? to|visit|follow(?= .*link)|view|show(?: me)?|see|read|reach|display|"
                "(?:bring|pull) up|look (?:at|in|on|under)|browse(?! through))\\b"},
    {PART_SET, "\\A(?:fill(?: in| out)?|complete|enter|type(?: in)?|input|put(?=.* (?:in|into|as) )(?!.* "
               "(?:cart|basket|bag))|set|change|update|choose|select|pick|tick|untick|check(?! "
               "?out|-in)|uncheck|deselect|clear|"
               "enable|disable|(?:turn|switch|toggle)(?: on| off)?|opt (?:in|out)|(?:sort|filter)(?=.* by "
               ")|use|agree(?: to)?|accept(?= the terms)|make sure|ensure|keep(?= (?!me ).* "
               "(?:on|ticked|checked|enabled)$))\\b"},
};

int ordinal_of(struct arena *arena, struct str text) {
    static const char *const names[] = {"first top one", "second two", "third three",   "fourth four",
                                        "fifth five",    "sixth six",  "seventh seven", "eighth eight",
                                        "ninth nine",    "tenth ten"};
    struct word word = {.text = text};
    for (size_t i = 0; i < COUNT(names); i++) {
        if (word_among(&word, names[i]))
            return (int)i + 1;
    }
    return word_among(&word, "last final") ? ORDINAL_LAST
                                           : (int)strtol(arena_copy(arena, str_head(text, 6)), NULL, 10);
}

struct str clause_original(struct clause clause, struct str piece) {
    return piece.ptr ? (struct str){clause.text.ptr + (piece.ptr - clause.blanked.ptr), piece.len} : piece;
}

struct clause clause_narrowed(struct clause clause, struct str piece) {
    return (struct clause){clause_original(clause, piece), piece};
}

struct clause clause_after(struct clause clause, const char *pattern) {
    struct phrase found;
    return phrase_find(clause.blanked, pattern, &found)
               ? clause_narrowed(clause, text_after(clause.blanked, found.whole))
               : clause;
}

struct clause clause_before(struct clause clause, const char *pattern) {
    struct phrase found;
    if (!phrase_find(clause.blanked, pattern, &found))
        return clause;
    return clause_narrowed(clause,
                           str_slice(clause.blanked, 0, (size_t)(found.whole.ptr - clause.blanked.ptr)));
}

static void take_ordinal(struct arena *arena, struct part *part, struct clause about) {
    struct phrase found;
    if (!phrase_find(about.blanked,
                     "(?:\\A ?|(?<!\\w to )\\bthe (?:very )?)(?-i)(first|top(?= (?:search "
                     ")?(?:result|hit|match|story))|second|third|fourth|fifth|last|\\d+(?:st|nd|rd|th))\\b(?!"
                     " (?:name\\b|\\d+ (?:hour|day|week|month|year)))",
                     &found))
        return;
    part->ordinal = ordinal_of(arena, found.group);
    for (size_t i = 0; i < part->words.count; i++) {
        struct word *word = &part->words.at[i];
        if (word->text.ptr == clause_original(about, found.group).ptr ||
            word_among(word, "very search hit match results"))
            word->weight = WEIGHT_MINOR;
    }
}

/* "... in the sidebar", "... to see more": what follows the thing that is named. */
static void mark_asides(struct part *part, struct clause about) {
    struct phrase found;
    if (!phrase_find(
            about.blanked,
            "\\S \\K(?:(?<=^load more )|under |via "
            "|(?:in|inside|within|from|among|under|on|via|using|at|through) "
            "(?:the|its|my|this) |"
            "to (?:move|go|get|see|view|read|reach|find|load|bring|start|make|confirm)\\b|so (?:that|i) )",
            &found))
        return;
    /* "The section on the with statement" has nothing but that to go by. */
    bool is_named = part->kind != PART_OPEN || !says(found.whole, "\\Aon ");
    for (size_t i = 0; i < part->words.count; i++) {
        struct word *word = &part->words.at[i];
        bool follows = word->text.ptr >= clause_original(about, found.whole).ptr;
        word->is_aside = follows && is_named;
        is_named |= !follows && word->weight >= WEIGHT_PLAIN;
    }
}

/* Words that count for less beside their neighbour. */
static void weigh_pairs(struct part *part) {
    for (size_t i = 1; i < part->words.count; i++) {
        if (!part->words.at[i].literal.len &&
            says(words_span(&part->words.at[i - 1], &part->words.at[i]), "\\Anext to\\z"))
            part->words.at[i - 1].weight = WEIGHT_MINOR;
        part->words.at[i].is_aside |= word_among(&part->words.at[i - 1], "this");
        /* A serial number says what it is the number of. */
        if (part->kind == PART_ACT && i > 1 &&
            says(words_span(&part->words.at[i - 1], &part->words.at[i]), "\\A[a-z]+ #\\d+\\z"))
            part->words.at[i - 1].weight = WEIGHT_SOFT;
        if (part->kind == PART_OPEN && part->words.at[i - 1].weight == WEIGHT_PLAIN &&
            says(words_span(&part->words.at[i - 1], &part->words.at[i]), " (?:#\\d+|(?!19|20)\\d{3,})\\z"))
            part->words.at[i - 1].weight = WEIGHT_SOFT;
    }
}

struct part clause_part(struct arena *arena, struct clause clause) {
    struct part part = {PART_ACT, clause.text, .verb = {0}};
    struct clause about = clause;
    for (size_t i = 0; i < COUNT(readings) && part.kind == PART_ACT; i++) {
        struct phrase found;
        if (!phrase_find(clause.blanked, readings[i].pattern, &found))
            continue;
        part.kind = readings[i].kind;
        part.verb = clause_original(clause, found.whole);
        about = clause_narrowed(clause, text_after(clause.blanked, found.whole));
        if (found.group.len)
            part.value =
                unquoted(clause_after(clause_narrowed(clause, found.group),
                                      "\\Athe (?:word|term|phrase|keyword|(?:post|article|page|guide) "
                                      "on|\\w+ (?:about|called|named|titled)) |\\A(?:the|an?) ")
                             .text);
    }
    if (part.kind == PART_WAIT)
        about = clause_before(about, " (?:to|has|have|is|are) (?:finish|load|appear|show|complete|be "
                                     "|been|ready|done|visible).*| (?:appears?|loads?|finishes|shows up)$");
    if (part.kind == PART_CLICK || part.kind == PART_OPEN)
        about =
            clause_before(about, " to (?:see|reveal|show|continue|open|expand) .*| in a new (?:tab|window)");
    if (part.kind <= PART_SET)
        about = clause_before(about,
                              ",? (?:when|once|as soon as|after) (?:(?:it|they)\\b|the .* (?:has|have|is|are|"
                              "loads?|appears?|finishes|opens|shows)\\b).*");
    part.words = words_of(arena, about.text);
    mark_asides(&part, about);
    if (part.kind != PART_ACT && part.words.count && part.words.at[0].weight == WEIGHT_PLAIN &&
        says(about.text, "\\A ?(?-i)[A-Z]"))
        part.words.at[0].weight = WEIGHT_EXACT;
    weigh_pairs(&part);
    bool sorts = says(part.verb, "\\Asort");
    for (size_t i = 0; sorts && i < part.words.count && !word_among(&part.words.at[i], "by"); i++)
        part.words.at[i].is_aside = true;
    if (part.kind == PART_ACT && part.words.count)
        part.verb = part.words.at[0].text;
    if (part.kind == PART_PAGE)
        part.ordinal = ordinal_of(arena, part.value);
    else if (part.kind <= PART_ACT)
        take_ordinal(arena, &part, about);
    return part;
}
