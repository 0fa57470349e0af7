#include "browser/pilot/evidence.h"

#include "base/map.h"
#include "browser/pilot/target.h"

/* A question's word that the page need not repeat, if it shows a value of that sort. */
static const struct sort {
    const char *asked;
    const char *words;
    const char *value;
} sorts[] = {
    {"\\b(?:price|cost|fare|fee|charge)s?\\b", "price prices cost costs fare fee charge",
     "(?:\\$|£|€|¥) ?\\d|\\d "
     "?(?:€|usd|eur|gbp|dollars|euros|kr|%)|\\bfree\\b|(?:price|cost|fee|fare)\\D{0,30}\\d"},
    {"\\be-?mail\\b", "email e-mail address", "\\w@\\w"},
    {"\\b(?:tele)?phone\\b", "phone telephone", "^(?!\\W*fax).*\\d[\\d ().-]{5,}\\d"},
    {"(?<!-)\\bhours\\b|what time", "hours time opening open opens close closes closing",
     "\\d(?::\\d\\d| ?[ap]\\.?m)|\\bclosed\\b"},
    {"how (?:tall|high)|\\bheight\\b", "tall high height", "\\d ?(?:m|cm|metres|meters|ft|feet)\\b"},
    {"how heavy|\\bweigh", "heavy weight weigh weighs", "\\d ?(?:kg|g|lbs?|oz|grams|kilo\\w*|pounds)\\b"},
    {"\\bversion\\b", "version added introduced", "version \\d|\\bv?\\d+\\.\\d"},
    {"\\bwhen\\b|\\b(?:year|date)\\b", "year date", "\\d|day\\b"},
    {"how long", "last lasts", "\\d|\\b(?:hour|day|week|month|year)s?\\b"},
    {"how (?:much|many|old|far|big)", "old far big",
     "\\d|\\b(?:one|two|three|four|five|six|seven|eight|nine|ten|twelve|free|none)\\b"},
};

enum { LINES_ABOVE = 6, LINE_CHARACTERS = 1200 };

struct line {
    struct str text;
    struct words words;
    bool is_heading;
};

/* What is left of a line without its links' and buttons' names is what it states. */
static bool states_more(const struct sight *sight, const struct line *line, struct words asked) {
    struct words known = asked;
    for (size_t i = 0; i < sight->count; i++) {
        const struct widget *widget = &sight->page.widgets[i];
        if (widget->name.len && !says(widget->name, "@|\\d{3}") &&
            str_find(line->text, widget->name) < line->text.len)
            known = words_joined(sight->arena, known, sight->controls[i].name);
    }
    return words_shared(line->words, known, WEIGHT_PLAIN) < words_count(line->words, WEIGHT_PLAIN) &&
           !str_ends_with(line->text, "?");
}

static bool is_menu(const struct sight *sight, const struct line *line) {
    for (size_t i = 0; i < sight->count && !line->is_heading; i++) {
        const struct widget *widget = &sight->page.widgets[i];
        if (widget->kind == WIDGET_LINK && widget->region != REGION_MAIN && widget->name.len &&
            line->text.len >= widget->name.len &&
            str_equal(str_slice(line->text, 0, widget->name.len), widget->name) &&
            !states_more(sight, line, (struct words){0}))
            return true;
    }
    return false;
}

static bool is_in_footer(const struct sight *sight, const struct line *line) {
    return str_find(sight->page.footer, line->text) < sight->page.footer.len;
}

struct finder {
    const struct sight *sight;
    struct words asked;   /* all of the question */
    struct words wanted;  /* less what its sort of value stands for */
    struct words period;  /* as in "per year" */
    struct words heading; /* the page's first */
    const struct sort *sort;
    struct line *lines;
    size_t count;
};

/* A price for another period, or the site's own details where a named thing's are wanted. */
static bool is_beside_the_point(const struct finder *finder, const struct line *line) {
    const struct sight *sight = finder->sight;
    struct phrase period;
    if (phrase_find(line->text, "\\d ?(?:/ ?|per |a )(?:day|week|month|year)\\b", &period) &&
        finder->period.count && !words_include(line->words, finder->period.at))
        return true;
    size_t named = words_shared(finder->asked, finder->heading, WEIGHT_EXACT);
    return named > 1 && is_in_footer(sight, line) &&
           words_shared(finder->asked, words_of(sight->arena, sight->page.footer), WEIGHT_EXACT) < named;
}

/* A line is read with its label, its heading, its table's head and the page's subject, but not with its
 * neighbours. */
static double score_of(const struct finder *finder, size_t at, size_t heading, size_t table_head) {
    const struct sight *sight = finder->sight;
    const struct line *line = &finder->lines[at];
    /* A figure under a label that is the whole question is the answer, whatever it looks like. */
    bool is_labelled = at && says(line->text, "\\d") && accounts_for(finder->asked, line[-1].words) &&
                       words_count(line[-1].words, WEIGHT_PLAIN) > 1;
    if (line->is_heading || (finder->sort && !is_labelled && !says(line->text, finder->sort->value)))
        return 0;
    if (is_beside_the_point(finder, line))
        return 0;
    struct words near = line->words;
    const struct line *above = at ? line - 1 : line;
    /* A whole sentence is no label, and nothing labels the footer. */
    bool is_label = above->is_heading || (says(above->text, "\\A[^\\d|\\t]{0,60}(?<!\\.)\\z|[?:)¶]\\z") &&
                                          is_in_footer(sight, above) == is_in_footer(sight, line));
    if (is_label && words_shared(finder->asked, above->words, WEIGHT_PLAIN) &&
        !(finder->sort && says(above->text, finder->sort->value)) && !is_menu(sight, above))
        near = words_joined(sight->arena, near, above->words);
    struct words around = words_joined(sight->arena, near, sight->subject);
    if (heading != SIZE_MAX && !is_in_footer(sight, line) && (at - heading <= LINES_ABOVE || finder->sort))
        around = words_joined(sight->arena, around, finder->lines[heading].words);
    if (table_head != SIZE_MAX)
        around = words_joined(sight->arena, around, finder->lines[table_head].words);
    size_t own = words_shared(finder->asked, near, WEIGHT_PLAIN);
    if ((!own && !finder->sort) || !accounts_for(around, finder->wanted) ||
        names_another(around, finder->wanted) || !states_more(sight, line, finder->asked))
        return 0;
    return 1 + (double)own + (double)words_shared(finder->asked, line->words, WEIGHT_SOFT);
}

static struct finder finder_for(const struct sight *sight, const struct part *part) {
    struct finder finder = {sight, part->words,
                            .wanted = words_joined(sight->arena, part->words, (struct words){0})};
    for (size_t i = 0; i < COUNT(sorts) && !finder.sort; i++)
        finder.sort = says(part->text, sorts[i].asked) ? &sorts[i] : NULL;
    struct phrase period;
    if (phrase_find(part->text,
                    "\\b(?:per|a|each) (day|week|month|year)\\b|\\b(weekly|monthly|yearly|annual)", &period))
        finder.period = words_of(sight->arena, period.group);
    finder.heading = words_of(sight->arena, sight_heading(sight));
    for (size_t i = 0; i < finder.wanted.count; i++) {
        struct word *word = &finder.wanted.at[i];
        word->passed = false;
        word->met = (finder.sort && word_among(word, finder.sort->words)) ||
                    word_among(word, "company shop store branch need needs out mean means equal equals");
    }
    /* In "which gate does TN 305 leave from", the verb only joins the two things that a row has. */
    struct phrase verb;
    if (phrase_find(part->text,
                    "\\b(?:which|what) \\w+(?: \\w+)? (?:do|does|did|will) .+? (\\w+)(?: "
                    "(?:from|to|on|in|at|for))?\\z",
                    &verb)) {
        for (size_t i = 0; i < finder.wanted.count; i++)
            finder.wanted.at[i].met |=
                finder.wanted.at[i].text.ptr == verb.group.ptr && finder.wanted.at[i].weight == WEIGHT_PLAIN;
    }
    /* In "the Slow startup ticket", the last word says what sort of page this is. */
    struct word *last = finder.wanted.count > 2 ? &finder.wanted.at[finder.wanted.count - 1] : NULL;
    for (size_t i = 0; last && last->weight == WEIGHT_PLAIN && i < sight->count; i++)
        last->met |= sight->page.widgets[i].kind == WIDGET_LINK &&
                     says(part->text, "\\b(?:of|for|on|in) the ") &&
                     words_include(sight->controls[i].name, last) &&
                     words_have_pair(sight->subject, last - 2, last - 1);
    struct map headings = {0};
    for (struct str rest = sight->page.headings; rest.len;)
        map_put(&headings, str_hash(str_trim(str_cut(&rest, '\n'))), &headings);
    struct buf lines = {0};
    for (struct str rest = sight->page.text; rest.len;) {
        struct str text = str_head(str_trim(str_cut(&rest, '\n')), LINE_CHARACTERS);
        if (text.len)
            BUF_PUSH(&lines, struct line, text, words_of(sight->arena, text),
                     map_get(&headings, str_hash(text)) != NULL);
    }
    map_free(&headings);
    finder.count = BUF_COUNT(&lines, struct line);
    finder.lines = buf_finish_items(&lines, sight->arena);
    return finder;
}

struct str evidence_of_fact(const struct sight *sight, const struct part *part) {
    enum { MOST_PASSAGES = 3 };
    struct finder finder = finder_for(sight, part);
    double *scores = ARENA_NEW(sight->arena, double, finder.count);
    size_t heading = SIZE_MAX;
    size_t table_head = SIZE_MAX;
    for (size_t i = 0; i < finder.count; i++) {
        heading = finder.lines[i].is_heading ? i : heading;
        bool is_row = says(finder.lines[i].text, "\\t| \\| ");
        bool is_head = is_row && table_head == SIZE_MAX && !says(finder.lines[i].text, "\\d");
        table_head = is_head ? i : is_row ? table_head : SIZE_MAX;
        scores[i] =
            is_head && i + 1 < finder.count && says(finder.lines[i].text, "(?:\\t| \\| ).*(?:\\t| \\| )")
                ? 0
                : score_of(&finder, i, heading, table_head);
    }
    struct buf passages = {0};
    for (int n = 0; n < MOST_PASSAGES && finder.count; n++) {
        size_t best = 0;
        for (size_t i = 0; i < finder.count; i++)
            best = scores[i] > scores[best] ? i : best;
        for (size_t i = best ? best - 1 : 0; scores[best] > 0 && i < finder.count && i <= best + 2; i++)
            buf_printf(&passages, "%.*s\n", STR_ARG(finder.lines[i].text));
        scores[best] = 0;
    }
    return buf_finish_str(&passages, sight->arena);
}
