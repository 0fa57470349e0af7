#include "guard/rule/limit.h"

#include "guard/rule/place.h"
#include "guard/rule/terms.h"

#include <ctype.h>

#define FILES "file|files|module|modules|component|components"
#define FUNCTIONS "function|functions|method|methods"

#define HARD "hard max*|hard limit|hard cap|hard ceiling"

enum { MOST_LIMITS = 4, SMALLEST_LIMIT = 10, WIDEST_LINE = 250, LARGEST_LIMIT = 100000 };

/* Reads "300", "≤300", "1,000" or "80-column", and leaves what follows the digits in `text`. */
static uint32_t take_number(struct str *text) {
    uint32_t number = 0;
    while (text->len && (has_any_of(str_slice(*text, 0, 1), "<=") || str_starts_with(*text, "≤")))
        *text = str_skip(*text, str_starts_with(*text, "≤") ? 3 : 1);
    for (; text->len && number < LARGEST_LIMIT && (isdigit((unsigned char)*text->ptr) || *text->ptr == ',');
         *text = str_skip(*text, 1))
        if (*text->ptr != ',')
            number = 10 * number + (uint32_t)(*text->ptr - '0');
    return number;
}

static bool is_firm(struct words clause) {
    if (words_have(clause, HARD))
        return true;
    if (words_have(
            clause,
            "aim*|ideally|around|about|roughly|approximately|consider|try|soft|target*|typically|usually|"
            "commit*|subject*|title*|description*|message*|summar*|pr|prs|diff*|docstring*|comment*|name*|"
            "output|least|minimum|currently|if|when|read*|truncat*|defaults"))
        return false;
    return words_have(
               clause,
               "max*|limit*|cap|capped|at most|under|below|within|fewer than|less than|shorter than|or less|"
               "or fewer|wrap|≤*|<*|line length|line width|line-length") ||
           (words_have(
                clause,
                "no|not|never|don't|avoid|split|too big|too long|too large|refactor*|break up|broken up") &&
            words_have(clause, "exceed*|over|longer|more than|beyond|past|above"));
}

static enum ban_kind kind_of_limit(struct words lead, struct words after, struct str suffix) {
    if (words_start(after, "char*|col*") || is_among(suffix, "-char*|-col*") ||
        (words_have(lead, "line length|line width|line-length") && !words_start(after, "lines"))) {
        bool of_lines =
            words_have(lead, "line*|wrap") || words_have(after, "line*|wide") || words_start(after, "col*");
        return of_lines ? BAN_LINE_LENGTH : BAN_KINDS;
    }
    bool has_unit_before = words_have(lead, HARD) && words_have(lead, "lines|loc");
    for (const struct word *word = lead.at; word < lead.end; word++)
        has_unit_before |= word->kind == WORD_CODE && str_is(word->text, "max-lines");
    if (!words_take(&after, "lines|loc|lines of code") && !is_among(suffix, "-line") &&
        !(has_unit_before && (!words_left(after) || words_start(after, ".|)|per"))))
        return BAN_KINDS;
    words_skip(&after, "per|a|each|for|max*|limit|on|/|source");
    if (words_start(after, FUNCTIONS))
        return BAN_FUNCTION_LINES;
    if (words_start(after, FILES))
        return BAN_FILE_LINES;
    if (words_have(words_since(lead, FILES), FUNCTIONS))
        return BAN_FUNCTION_LINES;
    return words_have(lead, FILES) ? BAN_FILE_LINES : BAN_KINDS;
}

static struct scope scope_of_limit(struct arena *arena, const struct statement *statement, struct words lead,
                                   struct words after) {
    struct terms terms = {0};
    struct words whole = words_until(
        (struct words){words_since((struct words){statement->words.at, after.at}, "while|whereas").at,
                       after.end},
        "except|excluding|outside|;|—|(|while|whereas");
    while (words_left(whole)) {
        struct places places = places_take(arena, &whole);
        places.guessed =
            words_have(lead, "component*") && !places.globs ? "*component*\n*.{tsx,jsx,vue,svelte}" : NULL;
        scope_keep_to(arena, &terms.scope, &places);
        whole.at += words_left(whole);
    }
    after.at = words_until(after, "except|excluding|outside|;|—|(").end;
    terms_read_tail(arena, after, &terms);
    terms_read_exceptions(arena, statement, after, &terms);
    terms_inherit(arena, statement, &terms);
    if (!terms.scope.languages)
        terms.scope.languages = str_contains(str_from(terms.scope.within), ".md") ? IN_PROSE : IN_PROGRAMS;
    return terms.scope;
}

void limits_ban(struct arena *arena, const struct statement *statement, struct buf *bans) {
    static const char *const units[] = {[BAN_FILE_LINES] = "lines a file",
                                        [BAN_FUNCTION_LINES] = "lines a function",
                                        [BAN_LINE_LENGTH] = "characters a line"};
    int left = MOST_LIMITS;
    for (const struct word *word = statement->words.at; word < statement->words.end && left; word++) {
        struct str suffix = word->text;
        uint32_t limit = take_number(&suffix);
        if (limit < SMALLEST_LIMIT || limit >= LARGEST_LIMIT ||
            (suffix.len && !is_among(suffix, "-line|-char*|-col*")))
            continue;
        struct words lead = words_since((struct words){statement->words.at, word}, "—|while|whereas");
        struct words after = {word + 1, statement->words.end};
        struct words near = words_until(after, ";|—|(|,|and");
        enum ban_kind kind = kind_of_limit(lead, near, suffix);
        if (kind == BAN_KINDS || (kind == BAN_LINE_LENGTH && limit > WIDEST_LINE) ||
            !is_firm((struct words){lead.at, near.end}))
            continue;
        left--;
        BUF_PUSH(bans, struct ban, .kind = kind, .line = word->line, .limit = limit,
                 .name = arena_printf(arena, "more than %u %s", limit, units[kind]),
                 .scope = scope_of_limit(arena, statement, lead, after));
    }
}
