#include "browser/pilot/goal.h"

#include "browser/pilot/clause.h"
#include "browser/pilot/idioms.h"

/* Verbs that are seldom anything else, and so begin a clause wherever they follow "and" or a comma. */
#define SURE_VERBS                                                                                          \
    "open|go|click|tap|press|hit|visit|navigate|follow|choose|select|pick|tick|untick|uncheck|enable|"      \
    "disable|turn|"                                                                                         \
    "enter|fill|submit|send|save|apply|confirm|accept|agree|dismiss|decline|reject|wait|scroll|find|tell|"  \
    "give|look|"                                                                                            \
    "add|remove|delete|buy|sort|expand|subscribe|unsubscribe|register|proceed|continue|keep|read|put|make|" \
    "create|"                                                                                               \
    "(?:sign|log)[ -]?(?:in|out|up|on|off)|search (?:for|\")|set|don['’]+t|do "                           \
    "not|never|what|how|who|when|which|get|head|come|download|verify|(?:bring|pull) up"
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
/* Whatever takes an object straight after it, where no list of nouns is under way. */
#define ANY_VERB "(?-i:[a-z]{3,})(?<![^s]s|from|with|into|then|for) (?:(?:it|them|the|an?|my|this|all)\\b|\")"
#define PAGING                                                                                    \
    "(?:(?:page|flip|click|go|browse|look|step|move|scroll|keep \\w+) "                           \
    "(?:through|on|forward|down)|keep|paginate|page|scroll|(?:load|show) (?:more|older|earlier)|" \
    "(?:click|press|use|follow)\\b(?!.*\\bsearch))"

/* A clause that only says when or where ends before the verb that follows it. */
#define AFTER_TIME "\\A(?:when|once|after) [^,.]{1,60}\\K, "
#define AFTER_PLACE                                                                                         \
    "\\A(?:on|in|from|under) the [\\w ]{1,30} (?:page|tab|section|screen|menu)\\K, |"                       \
    "\\A(?:in|on|under|inside) [\\w\" -]{1,40}\\K, (?=(?-i:[a-z]))|"                                        \
    "\\A(?:on|in|from|under|inside|within|for) [\\w\" -]{1,60}?\\K (?=(?-i:choose|select|pick|click|press|" \
    "tick|untick|uncheck|enable|disable|enter|set|open|go to|navigate to|turn|"                             \
    "(?:make|change)(?= the| my)) )"
#define AFTER_VISIT                                                                                    \
    "\\A(?:(?:go|navigate|head) to|open|visit) (?:(?!(?:and|then|with|an?) )[\\w\"-]+ ){0,3}[\\w\"-]+" \
    "\\K,? and (?=" ANY_VERB ")"
#define CLAUSE_END                                                                                 \
    " and (?=(?-i:[a-z]{3,}) (?:it|them)[.!]?\\z)|" AFTER_TIME "|" AFTER_PLACE "|" AFTER_VISIT "|" \
    "(?<!^\\d|\\b[A-Z]|\\b[DM]r|\\bMrs|\\bMs|\\bSt|\\bNo)[.?!]\\s+|\\s*\\n\\s*|,?"                 \
    " (?:and )?(?:then|after that|afterwards|finally),? "                                          \
    "|(?:[,;]? (?:and|but)|[,;]) (?:also )?(?=" VERB                                               \
    "|(?:if|when|once|after|please|it(?:['’]+s| is| should)) )|[,;] so |,? (?=without "          \
    "\\w+ing)|(?<=page) "                                                                          \
    "to (?=find|see)"
static const char clause_end[] = CLAUSE_END;
static const char listed_clause_end[] = ",? (?=\\d[.)] (?:" VERB "))|" CLAUSE_END;
static const char courtesy[] =
    "\\A(?:(?:please|pls|kindly|hey|hi|hello|ok(?:ay)?(?=,)|so|go ahead "
    "and|quickly|first(?:ly)?|next(?=,)|then|now|and|but|also|just|finally|lastly|after "
    "that|(?:can|could|would|will) (?:you|u)|(?:can|could|may) i|try (?:to|and)|"
    "i(?: want| need| would like|['’]+d like)(?: you)? to|help me|let['’]+s|\\d[.)]|-)[,:]? +)+";

/* After a part, these ask for no step: what is not named is left alone, and each part is checked anyway. */
static const char asks_nothing[] =
    "\\A(?:keep|leave) (?!me\\b|\\w+ing\\b).* (?:alone|as (?:it is|they are)|unchanged|untouched)\\z|"
    "\\A(?:verify|check|make sure|ensure) (?:that )?(?:it|the (?:\\w+ )?(?:page|overview|dashboard)) "
    "(?:finishes|completes|loads|appears|opens|work(?:s|ed)|succeeds)\\z|"
    "\\A(?:yes,? )?i['’]+m sure\\z|\\Ayou (?:may|might|will) (?:need|have) to |\\A(?:open|read|view) that "
    "(?:part|page|section|chapter)\\b";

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
    bool refers = says(part->text, "\\b(?:it|its|them|their|that (?:one|\\w+$|\\w+['’]+s))\\b");
    for (size_t i = 1; refers && i + 1 < part->words.count; i++) {
        struct word *word = &part->words.at[i];
        if (word_among(word - 1, "that") && word_among(word + 1, "s"))
            word->weight = WEIGHT_MINOR;
    }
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

/* After "go to Wiring diagrams", the link for "the two-stage diagram" need not say "diagram". */
static void mark_known_sort(const struct reader *reader, struct part *part) {
    const struct part *earlier = BUF_ITEMS(&reader->parts, struct part);
    for (size_t i = 0; part->kind == PART_OPEN && words_count(part->words, WEIGHT_PLAIN) > 1 &&
                       i < BUF_COUNT(&reader->parts, struct part);
         i++) {
        struct word *noun = &part->words.at[part->words.count - 1];
        noun->is_aside |= earlier[i].kind == PART_OPEN && words_include(earlier[i].words, noun);
    }
}

static void add_part(struct reader *reader, struct part part) {
    struct part *last = last_part(reader);
    if (part.kind == PART_FIND && last && last->kind == PART_FIND &&
        says(part.text, "\\b(?:it|its|their|his|her)\\b"))
        part.words = words_joined(reader->arena, part.words, last->words);
    if (last &&
        (last->kind == PART_SET || (last->kind == PART_ACT && says(last->text, "[@\":]|\\bwith\\b"))) &&
        says(part.text, "\\A(?:(?:update|create|add|book|post|finish|register|set)(?: it| "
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
    if (last && part.kind == PART_ACT &&
        (last->kind == PART_OPEN || (last->kind == PART_ACT && !goal_knows_verb(last->verb))) &&
        says(part.text, "\\A(?:to )?the "))
        part.kind = PART_OPEN;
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
    mark_known_sort(reader, &part);
    reader->remark = (struct words){0};
    if (!part.ordinal && part.kind <= PART_CLICK)
        firm_up(&part);
    buf_add(&reader->parts, (struct str){(const char *)&part, sizeof(part)});
}

/* "Name: Ann Lee" or "my email is ...": values for the form of the part before, or else of the next. */
static void add_details(struct reader *reader, struct clause clause) {
    struct part *last = last_part(reader);
    if (BUF_COUNT(&reader->parts, struct part) > 1 && last->kind == PART_SUBMIT)
        last--;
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
    for (size_t len = 0; len != path.text.len; path = clause_after(path, arrow)) {
        struct part part = clause_part(reader->arena, clause_before(path, arrow));
        part.kind = part.kind == PART_ACT ? PART_OPEN : part.kind;
        add_part(reader, part);
        len = path.text.len;
    }
}

/* "I've moved house" gives a reason. "I'm Ann Lee" and "we are 4" give values. */
static bool is_remark(struct clause clause) {
    return says(clause.blanked,
                "\\A(?:i|we|it|they|there|this|someone)(?:['’]+\\w+)? (?:\\S+ "
                "){2}|\\Ai['’]+ve |\\Awe['’]+re on |\\Athe (?:\\w+ ){1,3}is "
                "(?:frozen|stuck|broken|down|offline)\\z|\\Amy (?:\\w+ ){1,2}(?:has|have|keeps|\\w+ed) ") &&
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
    /* With no name in it, it is about its "the ..." or "my ...". */
    struct phrase topic;
    if (!reader->remark.count && !last_part(reader) &&
        phrase_find(clause.text,
                    "\\b(?:the|my) ([\\w-]+(?: [\\w-]+){0,2}?)(?= (?:is|are|has|have|yet)\\b|\\z)", &topic))
        reader->remark = words_of(reader->arena, topic.group);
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
        add_part(reader, clause_part(reader->arena, clause_before(clause, repeats)));
}

static bool is_idle(struct reader *reader, struct clause clause) {
    /* The pilot waits by itself. */
    bool says_only_when = says(
        clause.blanked, "\\A(?:when|once|after|if) (?:it|they|the|you|an?|asked|prompted|there|\\w+ "
                        "ha(?:s|ve))\\b.*(?:" DIALOG
                        "|load|appear|ask|prompt|ready|open|finish|done|there|signed|logged)|\\A(?:when|if) "
                        "(?:asked|prompted)$");
    return says_only_when || (last_part(reader) && says(clause.blanked, asks_nothing));
}

static void read_clause(struct reader *reader, struct clause clause) {
    clause = clause_before(clause_after(clause, courtesy),
                           "(?:,? (?:right now|please|pls|plz|for me|thanks|thx|thank you|first|before "
                           "\\w+ing(?: in| it| the form)?))?[\\s.?!]*\\z");
    clause = clause_after(
        clause,
        "\\A(?:when|once|after) .*? (?:load(?:ed|s)|appear(?:ed|s)|ready|done|opens|finishe[ds]) (?=" VERB
        "|" ANY_VERB ")");
    struct phrase found;
    if (!clause.text.len ||
        says(clause.blanked, "\\A(?:thanks?(?: you)?|cheers|hi|hey|hello|ok|okay|stop(?: there)?)\\z"))
        return;
    if (phrase_find(clause.blanked, "\\A(?:do not|don['’]+t|never|without|avoid) (.*)", &found)) {
        buf_printf(&reader->forbidden, "%.*s\n", STR_ARG(clause_original(clause, found.group)));
    } else if (is_idle(reader, clause)) {
        return;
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
                           "\\A" PAGING ".*? (?:until|till|to find|looking for|to(?= \\w+ \\d+$)) (?:you "
                           "(?:can )?(?:find|see|reach|get to) "
                           ")?(.+?)(?: (?:appears|shows up|is \\w+))?$",
                           &found) ||
               phrase_find(clause.blanked,
                           "\\Ascroll(?: down)?(?: (?:through )?the \\w+)? to (?!the (?:very "
                           ")?(?:bottom|end|footer))(.+)",
                           &found)) {
        reader->pages_on = true;
        add_part(reader,
                 (struct part){says(clause.blanked, "until you (?:reach|get to) the (?:chapter|section|page)")
                                   ? PART_OPEN
                                   : PART_FIND,
                               clause.text,
                               .words = words_of(reader->arena, clause_original(clause, found.group))});
    } else if (says(clause.blanked, "\\A(?:user ?name|password) |\\Ae-?mail \\S+@\\S+ (?:and "
                                    ")?password|\\A(?!search|where)(?:[\\w'’-]+ ){1,3}is "
                                    "(?=(?-i:[A-Z\\d\"])|\\S+@)|"
                                    "\\A(?!search)(?:[\\w-]+ ?){1,2}[:=] "
                                    "|\\A(?:my|the|our) [\\w -]{1,24} "
                                    "(?:is|are) |\\Ai(?: am|['’]+m) (?!after|looking|interested)") &&
               !says(clause.blanked,
                     "\\A(?:(?:" SURE_VERBS ")\\b|(?:contact|message|ask) (?:support|us|them):)")) {
        add_details(reader, clause);
    } else if (says(clause.blanked, " (?:>|->|→|›|») ")) {
        add_path(reader, clause);
    } else if (says(clause.blanked, "\\A(?:(?:page|flip|browse|go|look) (?:back )?through |keep \\w+ing "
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
    for (; rest.text.len; rest = clause_narrowed(rest, str_trim(rest.blanked))) {
        struct clause clause = clause_before(rest, end);
        read_clause(&reader, clause);
        if (clause.text.len == rest.text.len)
            break;
        rest = clause_after(rest, end);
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
