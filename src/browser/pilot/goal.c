#include "browser/pilot/goal.h"

#include "browser/pilot/idioms.h"

#include <stdlib.h>
#include <string.h>

/* Verbs that are seldom anything else, and so begin a clause wherever they follow "and" or a comma. */
#define SURE_VERBS                                                                                          \
    "open|go|click|tap|press|hit|visit|navigate|follow|choose|select|pick|tick|untick|uncheck|enable|"      \
    "disable|turn|"                                                                                         \
    "enter|fill|submit|send|save|apply|confirm|accept|agree|dismiss|decline|reject|wait|scroll|find|tell|"  \
    "give|look|"                                                                                            \
    "add|remove|delete|buy|sort|expand|subscribe|unsubscribe|register|proceed|continue|keep|read|put|make|" \
    "create|"                                                                                               \
    "(?:sign|log)[ -]?(?:in|out|up|on|off)|search (?:for|\")|set|don['’]+t|do "                           \
    "not|never|what|how|who|when|which|get|head|come|download"
#define OTHER_VERBS                                                                                          \
    "check|type|close|cancel|show|view|report|return|search|filter|change|switch|book|order|post|mark|edit|" \
    "update|"                                                                                                \
    "download|archive|star|place|pay|leave|write|use|start|finish|complete|approve|rename|load|request|say|" \
    "note|see|answer"
#define VERB                                                                                             \
    "(?:(?:" SURE_VERBS                                                                                  \
    ")(?!\\w| (?:type|date|time|number|name|code|method|size)\\b[:=]? (?-i:[A-Z\\d\"]))|(?:" OTHER_VERBS \
    ")(?=\\.?$| (?:the|it|its|them|a|an|my|that|this|to|by|out|back|in|me|what|how)\\b)|"                \
    "check (?=(?-i:[A-Z]))|type (?=(?-i:[a-z])\\w*,? then )|(?:type|check|write) (?=\"|(?:\\S+ "         \
    "){1,3}(?:in|into|as)\\b))"
#define DIALOG                \
    "(?:dialog(?:ue)?|pop-? " \
    "?up|modal|banner|alert|prompt|overlay|confirmation|cookies?|consent|notice|warning)"
#define KEY                                                                                       \
    "(enter|return|escape|esc|tab|space(?:bar)?|backspace|(?:arrow ?)?(?:up|down|left|right)(?: " \
    "arrow)?|page ?(?:up|down))"
#define PAGING                                                                                    \
    "(?:(?:page|flip|click|go|browse|look|step|move|scroll|keep \\w+) "                           \
    "(?:through|on|forward|down)|keep|paginate|page|scroll|(?:load|show) (?:more|older|earlier)|" \
    "(?:click|press|use|follow)\\b(?!.*\\bsearch))"

#define CLAUSE_END                                                                                           \
    "\\A(?:on|in|from|under) the [\\w ]{1,30} (?:page|tab|section|screen|menu)\\K, "                         \
    "|\\A(?:in|on|under|inside) [\\w\" -]{1,40}\\K, (?=(?-i:[a-z]))|"                                        \
    "\\A(?:on|in|from|under|inside|within|for) [\\w\" -]{1,60}?\\K (?=(?-i:choose|select|pick|click|press|"  \
    "tick|untick|uncheck|enable|disable|enter|set|open) )|"                                                  \
    "(?<!^\\d|\\b[A-Z]|\\b[DM]r|\\bMrs|\\bMs|\\bSt|\\bNo)[.?!]\\s+|\\s*\\n\\s*|,?"                           \
    " (?:and )?(?:then|after that|afterwards|finally),? "                                                    \
    "|(?:[,;]? (?:and|but)|[,;]) (?:also )?(?=" VERB                                                         \
    "|(?:if|when|once|after|please|it(?:['’]+s| is| should)) )|[,;] so |,? (?=without \\w+ing)|(?<=page) " \
    "to (?=find|see)"
static const char clause_end[] = CLAUSE_END;
static const char listed_clause_end[] = ",? (?=\\d[.)] (?:" VERB "))|" CLAUSE_END;
static const char courtesy[] =
    "\\A(?:(?:please|pls|kindly|hey|hi|hello|ok(?:ay)?(?=,)|so|go ahead "
    "and|quickly|first(?:ly)?|next(?=,)|then|now|and|but|also|just|finally|lastly|after "
    "that|(?:can|could|would|will) (?:you|u)|(?:can|could|may) i|try (?:to|and)|"
    "i(?: want| need| would like|['’]+d like)(?: you)? to|help me|let['’]+s|\\d[.)]|-)[,:]? +)+";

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
    {PART_SEARCH, "\\A(?:search (.+)|look up (.+) (?:in|with|using|via) .*search.*)"},
    {PART_FIND, "\\A(?:find(?: out| me)?|look (?:up|for)|locate|tell me|give me|let me know|"
                "(?:report(?: back)?|return|note|say)(?! (?:an?|this|that|my|yes|no)\\b)|extract|determine|"
                "(?:get|read|fetch)(?: me)?(?= (?:the|its) )|(?:check|see)(?= "
                "(?:what|how|when|who|whether|if|which)\\b))\\b"},
    {PART_FIND, "\\A(?=(?:(?:in|on|at|for|from|by|within|after|until|to|under|with) "
                ")?(?:what|which|who|whose|when|where|how)\\b)"},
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
                "(?:bring|pull) up|look at)\\b"},
    {PART_SET, "\\A(?:fill(?: in| out)?|complete|enter|type(?: in)?|input|put(?=.* (?:in|into|as) )(?!.* "
               "(?:cart|basket|bag))|set|change|update|choose|select|pick|tick|untick|check(?! "
               "?out)|uncheck|deselect|clear|"
               "enable|disable|(?:turn|switch|toggle)(?: on| off)?|opt (?:in|out)|(?:sort|filter)(?=.* by "
               ")|use|agree(?: to)?|accept(?= the terms)|make sure|ensure)\\b"},
};

static int ordinal_of(struct arena *arena, struct str text) {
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

/* A clause, and the same with its quotations blanked. */
struct clause {
    struct str text;
    struct str blanked;
};

static struct str original(struct clause clause, struct str piece) {
    return piece.ptr ? (struct str){clause.text.ptr + (piece.ptr - clause.blanked.ptr), piece.len} : piece;
}

static struct clause narrowed(struct clause clause, struct str piece) {
    return (struct clause){original(clause, piece), piece};
}

static struct clause without_start(struct clause clause, const char *pattern) {
    struct phrase found;
    return phrase_find(clause.blanked, pattern, &found)
               ? narrowed(clause, text_after(clause.blanked, found.whole))
               : clause;
}

static struct clause without_end(struct clause clause, const char *pattern) {
    struct phrase found;
    if (!phrase_find(clause.blanked, pattern, &found))
        return clause;
    return narrowed(clause, str_slice(clause.blanked, 0, (size_t)(found.whole.ptr - clause.blanked.ptr)));
}

static void take_ordinal(struct arena *arena, struct part *part, struct clause about) {
    struct phrase found;
    if (!phrase_find(
            about.blanked,
            "(?:\\A ?|(?<!\\w to )\\bthe (?:very )?)(?-i)(first|top(?= (?:search "
            ")?(?:result|hit|match|story))|second|third|fourth|fifth|last|\\d+(?:st|nd|rd|th))\\b(?! name)",
            &found))
        return;
    part->ordinal = ordinal_of(arena, found.group);
    for (size_t i = 0; i < part->words.count; i++) {
        struct word *word = &part->words.at[i];
        if (word->text.ptr == original(about, found.group).ptr ||
            word_among(word, "very search hit match results"))
            word->weight = WEIGHT_MINOR;
    }
}

/* Soft words must be found after all if they are capitalised, or all that says what is meant ("open the user
 * guide"). */
static void firm_up(struct part *part) {
    bool has_plain = words_count(part->words, WEIGHT_PLAIN);
    for (size_t i = 0; i < part->words.count; i++) {
        struct word *word = &part->words.at[i];
        if (word->weight == WEIGHT_SOFT &&
            (says(word->text, "\\A(?-i)[A-Z]") ||
             (!has_plain && !word_among(word, "page link button one result tab section menu"))))
            word->weight = WEIGHT_PLAIN;
    }
    for (size_t i = 0; i < part->words.count && !words_count(part->words, WEIGHT_PLAIN); i++) {
        if (word_among(&part->words.at[i], "menu"))
            part->words.at[i].weight = WEIGHT_PLAIN;
    }
}

/* "... in the sidebar", "... to see more": what follows the thing that is named. */
static void mark_asides(struct part *part, struct clause about) {
    struct phrase found;
    if (!phrase_find(
            about.blanked,
            "\\S \\K(?:under |(?:in|inside|within|from|among|under|on|via|using|at|through) "
            "(?:the|its|my|this) |"
            "to (?:move|go|get|see|view|read|reach|find|load|bring|start|make|confirm)\\b|so (?:that|i) )",
            &found))
        return;
    for (size_t i = 0; i < part->words.count; i++)
        part->words.at[i].is_aside = part->words.at[i].text.ptr >= original(about, found.whole).ptr;
}

static struct part read_part(struct arena *arena, struct clause clause) {
    struct part part = {PART_ACT, clause.text, .verb = {0}};
    struct clause about = clause;
    for (size_t i = 0; i < COUNT(readings) && part.kind == PART_ACT; i++) {
        struct phrase found;
        if (!phrase_find(clause.blanked, readings[i].pattern, &found))
            continue;
        part.kind = readings[i].kind;
        part.verb = original(clause, found.whole);
        about = narrowed(clause, text_after(clause.blanked, found.whole));
        if (found.group.len)
            part.value =
                unquoted(without_start(narrowed(clause, found.group),
                                       "\\Athe (?:word|term|phrase|keyword|(?:post|article|page|guide) "
                                       "(?:about|on)) |\\A(?:the|an?) ")
                             .text);
    }
    if (part.kind == PART_WAIT)
        about = without_end(about, " (?:to|has|have|is|are) (?:finish|load|appear|show|complete|be "
                                   "|been|ready|done|visible).*| (?:appears?|loads?|finishes|shows up)$");
    if (part.kind == PART_CLICK || part.kind == PART_OPEN)
        about =
            without_end(about, " to (?:see|reveal|show|continue|open|expand) .*| in a new (?:tab|window)");
    if (part.kind <= PART_SET)
        about = without_end(about,
                            ",? (?:when|once|as soon as|after) (?:(?:it|they)\\b|the .* (?:has|have|is|are|"
                            "loads?|appears?|finishes|opens|shows)\\b).*");
    part.words = words_of(arena, about.text);
    mark_asides(&part, about);
    if (part.kind != PART_ACT && part.words.count && part.words.at[0].weight == WEIGHT_PLAIN &&
        says(about.text, "\\A ?(?-i)[A-Z]"))
        part.words.at[0].weight = WEIGHT_EXACT;
    for (size_t i = 1; i < part.words.count; i++) {
        if (!part.words.at[i].literal.len &&
            says(words_span(&part.words.at[i - 1], &part.words.at[i]), "\\Anext to\\z"))
            part.words.at[i - 1].weight = WEIGHT_MINOR;
        part.words.at[i].is_aside |= word_among(&part.words.at[i - 1], "this");
        /* A serial number says what it is the number of. */
        if (part.kind == PART_ACT && i > 1 &&
            says(words_span(&part.words.at[i - 1], &part.words.at[i]), "\\A[a-z]+ #\\d+\\z"))
            part.words.at[i - 1].weight = WEIGHT_SOFT;
        if (part.kind == PART_OPEN && part.words.at[i - 1].weight == WEIGHT_PLAIN &&
            says(words_span(&part.words.at[i - 1], &part.words.at[i]), " (?:#\\d+|(?!19|20)\\d{3,})\\z"))
            part.words.at[i - 1].weight = WEIGHT_SOFT;
    }
    if (part.kind == PART_ACT && part.words.count)
        part.verb = part.words.at[0].text;
    if (part.kind == PART_PAGE)
        part.ordinal = ordinal_of(arena, part.value);
    else if (part.kind <= PART_ACT)
        take_ordinal(arena, &part, about);
    return part;
}

struct reader {
    struct arena *arena;
    struct buf parts;
    struct buf forbidden;
    struct words place; /* "In Ann's row, ...": it belongs to the next part */
    struct str place_text;
    struct words remark; /* the names in the last sentence that asked for nothing */
    bool pages_on;
};

static struct part *last_part(struct reader *reader) {
    size_t count = BUF_COUNT(&reader->parts, struct part);
    return count ? &BUF_ITEMS(&reader->parts, struct part)[count - 1] : NULL;
}

/* "Find the blue mug and open it" is one part; "search for mugs and open it" opens what was searched for. */
static void resolve_pronoun(struct reader *reader, struct part *part) {
    struct part *last = last_part(reader);
    bool refers = says(part->text, "\\b(?:it|its|them|their|that (?:one|\\w+$))\\b");
    refers |= last && last->kind == PART_SEARCH && part->kind == PART_OPEN &&
              !words_count(part->words, WEIGHT_PLAIN);
    if (refers && part->kind <= PART_SET && (!last || says(part->text, "that one")) && reader->remark.count) {
        for (size_t i = 0; i < part->words.count; i++)
            part->words.at[i].weight =
                word_among(&part->words.at[i], "one") ? WEIGHT_MINOR : part->words.at[i].weight;
        part->words = words_joined(reader->arena, part->words, reader->remark);
        return;
    }
    if (!last || !refers || part->kind > PART_ACT)
        return;
    if (last->kind == PART_SEARCH && !part->ordinal) {
        part->words = words_joined(reader->arena, part->words, words_of(reader->arena, last->value));
    } else if (last->kind == PART_WAIT && !words_count(part->words, WEIGHT_PLAIN)) {
        part->words = words_joined(reader->arena, part->words, last->words);
    } else if (last->kind == PART_FIND) {
        part->words = words_joined(reader->arena, part->words, last->words);
        part->pages_on |= last->pages_on;
        part->text =
            str_from(arena_printf(reader->arena, "%.*s, and %.*s", STR_ARG(last->text), STR_ARG(part->text)));
        buf_truncate(&reader->parts, reader->parts.len - sizeof(*last));
    }
}

static void add_part(struct reader *reader, struct part part) {
    struct part *last = last_part(reader);
    if (part.kind == PART_FIND && last && last->kind == PART_FIND &&
        says(part.text, "\\b(?:it|its|their|his|her)\\b"))
        part.words = words_joined(reader->arena, part.words, last->words);
    if (last &&
        (last->kind == PART_SET || (last->kind == PART_ACT && says(last->text, "[@\":]|\\bwith\\b"))) &&
        says(part.text, "\\A(?:(?:update|create|add|book|post|finish|register)(?: it| "
                        "them)?|(?:send|update|save) (?:the|my) \\w+)\\z"))
        part.kind = PART_SUBMIT;
    /* What is looked up for its results is searched for. */
    struct phrase query;
    if (last && last->kind == PART_FIND && part.kind == PART_OPEN &&
        says(part.text, "\\b(?:result|hit|match)\\z") &&
        phrase_find(text_after(last->text, last->verb), "\\S.*?(?= (?:in|on) the \\w+\\z|\\z)", &query))
        *last =
            (struct part){PART_SEARCH, last->text, last->verb, last->words, .value = unquoted(query.whole)};
    /* "Open Docs, then Install" goes on as it began. */
    if (last && last->kind <= PART_CLICK && part.kind == PART_ACT && !goal_knows_verb(part.verb) &&
        says(part.text, "\\A(?:(?:the|its|their) |[\"“']|(?-i:[A-Z][\\w-]*+(?: [\\w-]++)?\\z))"))
        part.kind = last->kind;
    if (reader->place.count && part.kind != PART_DIALOG) {
        part.words = words_joined(reader->arena, part.words, reader->place);
        part.text = str_from(
            arena_printf(reader->arena, "%.*s (%.*s)", STR_ARG(part.text), STR_ARG(reader->place_text)));
    }
    part.pages_on = reader->pages_on;
    reader->place = (struct words){0};
    reader->pages_on = false;
    if (last && last->kind == PART_OPEN && says(part.text, "\\A(?:open|read|view) it\\z"))
        return;
    resolve_pronoun(reader, &part);
    reader->remark = (struct words){0};
    if (!part.ordinal && part.kind <= PART_CLICK)
        firm_up(&part);
    buf_add(&reader->parts, (struct str){(const char *)&part, sizeof(part)});
}

/* "Name: Ann Lee" or "my email is ...": values for the form of the part before, or else of the next. */
static void add_details(struct reader *reader, struct clause clause) {
    struct part *last = last_part(reader);
    struct words words = words_of(reader->arena, clause.text);
    if (last && (last->kind == PART_ACT || last->kind == PART_SET)) {
        last->words = words_joined(reader->arena, last->words, words);
        last->text =
            str_from(arena_printf(reader->arena, "%.*s; %.*s", STR_ARG(last->text), STR_ARG(clause.text)));
    } else {
        reader->place = words_joined(reader->arena, reader->place, words);
        reader->place_text = clause.text;
    }
}

/* "Settings > Privacy" opens each in turn. */
static void add_path(struct reader *reader, struct clause path) {
    static const char arrow[] = " (?:>|->|→|›|») ";
    for (size_t len = 0; len != path.text.len; path = without_start(path, arrow)) {
        struct part part = read_part(reader->arena, without_end(path, arrow));
        part.kind = part.kind == PART_ACT ? PART_OPEN : part.kind;
        add_part(reader, part);
        len = path.text.len;
    }
}

/* "I've moved house" gives a reason. "I'm Ann Lee" and "we are 4" give values. */
static bool is_remark(struct clause clause) {
    return says(clause.blanked, "\\A(?:i|we|it|they|there|this|someone)(?:['’]+\\w+)? (?:\\S+ "
                                "){2}|\\Ai['’]+ve |\\Amy \\w+ (?:has|have|keeps|\\w+ed) ") &&
           !says(clause.blanked,
                 "[\\d\"@]|\\A\\w+(?:['’]+m| am| are) "
                 "(?:(?-i:[A-Z])|after|looking|interested)|\\b(?:need|want|like|prefer|agree|accept)\\b");
}

static void add_remark(struct reader *reader, struct clause clause) {
    struct words words = words_of(reader->arena, clause.text);
    reader->remark = (struct words){words.at, 0};
    for (size_t i = 0; i < words.count; i++) {
        if (words.at[i].weight == WEIGHT_EXACT)
            words.at[reader->remark.count++] = words.at[i];
    }
    /* "It is under Contact" says where to look. */
    struct part *last = last_part(reader);
    if (last && (last->kind == PART_FIND || last->kind == PART_OPEN)) {
        for (size_t i = 0; i < reader->remark.count; i++)
            words.at[i].weight = WEIGHT_SOFT;
        last->words = words_joined(reader->arena, last->words, reader->remark);
    }
}

static void add_repeated(struct reader *reader, struct clause clause) {
    enum { MOST_TIMES = 10 };
    static const char repeats[] = " (?:twice|(\\d|two|three|four|five) times)\\z";
    struct phrase found;
    int times = !phrase_find(clause.blanked, repeats, &found) ? 1
                : found.group.len                             ? ordinal_of(reader->arena, found.group)
                                                              : 2;
    for (int i = 0; i < times && i < MOST_TIMES; i++)
        add_part(reader, read_part(reader->arena, without_end(clause, repeats)));
}

static void read_clause(struct reader *reader, struct clause clause) {
    clause = without_end(without_start(clause, courtesy),
                         "(?:,? (?:right now|please|pls|plz|for me|thanks|thx|thank you|first|before "
                         "\\w+ing(?: in| it| the form)?))?[\\s.?!]*\\z");
    clause = without_start(
        clause,
        "\\A(?:when|once|after) .*? (?:load(?:ed|s)|appear(?:ed|s)|ready|done|opens|finishe[ds]) (?=" VERB
        ")");
    struct phrase found;
    if (!clause.text.len ||
        says(clause.blanked, "\\A(?:thanks?(?: you)?|cheers|hi|hey|hello|ok|okay|stop(?: there)?)\\z"))
        return;
    if (phrase_find(clause.blanked, "\\A(?:do not|don['’]+t|never|without|avoid) (.*)", &found)) {
        buf_printf(&reader->forbidden, "%.*s\n", STR_ARG(original(clause, found.group)));
    } else if (says(clause.blanked,
                    "\\A(?:when|once|after|if) (?:it|they|the|you|an?|asked|prompted|there)\\b.*(?:" DIALOG
                    "|load|appear|ask|prompt|ready|open|finish|done|there|signed|logged)|\\A(?:when|if) "
                    "(?:asked|prompted)$")) {
        return; /* says only when; the pilot waits by itself */
    } else if (says(clause.blanked, "\\Aaccording to ")) {
        reader->place = words_of(reader->arena, reader->place_text = clause.text);
        for (size_t i = 0; i < reader->place.count; i++)
            reader->place.at[i].weight =
                reader->place.at[i].weight > WEIGHT_MINOR ? WEIGHT_SOFT : WEIGHT_MINOR;
    } else if (is_remark(clause)) {
        add_remark(reader, clause);
    } else if (says(clause.blanked, "\\A(?:in|on|from|under|inside|within|for|at|as|using|with) ") &&
               !says(clause.blanked, "\\bsearch\\b|\\A\\w+ (?:which|what|how)\\b")) {
        reader->place = words_of(reader->arena, clause.text);
        for (size_t i = 0; i < reader->place.count; i++)
            reader->place.at[i].is_aside = !says(clause.blanked, "\\A(?:for|as|using|with) ");
        reader->place_text = clause.text;
    } else if (phrase_find(clause.blanked,
                           "\\A" PAGING
                           ".*? (?:until|till|to find|looking for) (?:you (?:can )?(?:find|see|reach|get to) "
                           ")?(.+?)(?: (?:appears|shows up|is \\w+))?$",
                           &found) ||
               phrase_find(clause.blanked,
                           "\\Ascroll(?: down)? to (?!the (?:very )?(?:bottom|end|footer))(.+)", &found)) {
        reader->pages_on = true;
        add_part(reader, (struct part){PART_FIND, clause.text,
                                       .words = words_of(reader->arena, original(clause, found.group))});
    } else if (says(clause.blanked, "\\A(?:user ?name|password) |\\A(?!search|where)(?:[\\w'’-]+ ){1,3}is "
                                    "(?=(?-i:[A-Z\\d\"])|\\S+@)|"
                                    "\\A(?!search)(?:[\\w-]+ ?){1,2}[:=] "
                                    "|\\A(?:my|the|our) [\\w -]{1,24} "
                                    "(?:is|are) |\\Ai(?: am|['’]+m) (?!after|looking|interested)") &&
               !says(clause.blanked,
                     "\\A(?:(?:" SURE_VERBS ")\\b|(?:contact|message|ask) (?:support|us|them):)")) {
        add_details(reader, clause);
    } else if (says(clause.blanked, " (?:>|->|→|›|») ")) {
        add_path(reader, clause);
    } else if (says(clause.blanked, "\\A(?:(?:page|flip|browse|go|look) through |keep \\w+ing "
                                    ".*\\b(?:older|earlier|next|more|pages)\\b)")) {
        reader->pages_on = true;
    } else {
        add_repeated(reader, clause);
    }
}

bool goal_knows_verb(struct str word) {
    return says(word, "\\A(?:" SURE_VERBS "|" OTHER_VERBS
                      "|join|reserve|checkout|contact|renew|export|print|upload|reset)\\z");
}

struct goal goal_read(struct arena *arena, struct str text) {
    struct goal goal = {0};
    goal.text = secrets_take(arena, &goal.secrets, str_trim(str_without_bom(text)));
    struct reader reader = {.arena = arena};
    struct str plain = idioms_plain(arena, goal.text);
    struct clause rest = {plain, quotes_blanked(arena, plain)};
    const char *end = says(rest.blanked, "(?:^|: )1[.)] ") ? listed_clause_end : clause_end;
    for (; rest.text.len; rest = narrowed(rest, str_trim(rest.blanked))) {
        struct clause clause = without_end(rest, end);
        read_clause(&reader, clause);
        if (clause.text.len == rest.text.len)
            break;
        rest = without_start(rest, end);
    }
    for (size_t i = 0; i < reader.place.count; i++)
        reader.place.at[i].is_aside = false;
    if (reader.place.count)
        add_part(&reader, (struct part){PART_SET, STR("use"), .verb = {0}});
    goal.part_count = BUF_COUNT(&reader.parts, struct part);
    goal.parts = buf_finish_items(&reader.parts, arena);
    goal.forbidden = buf_finish_str(&reader.forbidden, arena);
    return goal;
}
