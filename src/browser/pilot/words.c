#include "browser/pilot/words.h"

#include "base/buf.h"
#include "base/map.h"

#include <assert.h>
#include <ctype.h>
#include <string.h>

#define PCRE2_CODE_UNIT_WIDTH 8
#include <pcre2.h>

static const char minor_words[] =
    "a an the of to in into on onto at for from by with and or as is are was were be been being it its this "
    "that these "
    "those my me i we our us you your s t please do does did has have had can could will would should there "
    "their "
    "them they what which who whom whose when where why how using use via then also just so than any some if "
    "per under within inside beside called named titled labelled labeled whether his her";
static const char soft_words[] =
    "page link button tab section row card item entry result article post documentation docs doc site "
    "website "
    "field box checkbox option menu dropdown list form about details information info one module product "
    "screen "
    "view area panel table frame iframe widget embedded control toggle switch radio input value text number "
    "much many long take say says said listed shown displayed current currently explains describes covers "
    "regarding belonging read more learn see open show go get full now here top bottom navigation nav footer "
    "header "
    "sidebar main function class chapter topic setting guide reference appears loads loaded openings "
    "headline listing thing overview instructions story user club restaurant museum hotel school business";

/* The first of each line stands for the rest. Only words that are as good as each other on a button or label.
 */
static const char *const synonyms[] = {
    "delete remove del erase trash discard",
    "buy purchase",
    "cart basket bag trolley",
    "price cost fee pricing priced",
    "phone telephone tel mobile",
    "login signin logon",
    "logout signout logoff",
    "register signup registration",
    "settings preferences",
    "edit modify",
    "book reserve booking reservation",
    "quantity qty",
    "colour color",
    "favourite favorite",
    "catalogue catalog",
    "centre center",
    "licence license",
    "job career vacancy",
    "shipping delivery",
    "postcode zip zipcode postalcode",
    "surname lastname familyname",
    "firstname forename givenname",
    "username userid",
    "company organisation organization employer",
    "weight weigh heavy",
    "author wrote written",
    "city town",
    "month monthly",
    "year yearly annual annually",
    "week weekly",
    "agree accept",
    "begin start",
    "message comment",
    "contact touch",
    "maximum max",
    "minimum min",
    "lowest low",
    "highest high",
    "guest people person",
    "founded established",
    "home homepage",
    "newsletter mailinglist",
    "cancel cancellation",
    "install installation",
    "subscribe subscription",
    "1 one",
    "2 two",
    "3 three",
    "4 four",
    "5 five",
    "6 six",
    "7 seven",
    "8 eight",
    "9 nine",
    "10 ten",
};

/* Written as two words or as one. */
static const char compounds[] =
    "checkin signin login logon signout logout logoff signup email username firstname lastname "
    "familyname givenname zipcode postcode postalcode checkout dropdown checkbox homepage popup todo "
    "mailinglist";

enum { LONGEST_WORD = 48 };

static bool drop_suffix(struct str *word, const char *suffix, size_t least_left) {
    bool drops = word->len >= strlen(suffix) + least_left && str_ends_with(*word, suffix);
    word->len -= drops ? strlen(suffix) : 0;
    return drops;
}

static uint64_t stem_of(struct str text) {
    char lower[LONGEST_WORD];
    struct str stem = {lower, 0};
    for (size_t i = 0; i < text.len && stem.len < sizeof(lower); i++) {
        if (!strchr(" -,", text.ptr[i]))
            lower[stem.len++] = (char)tolower((unsigned char)text.ptr[i]);
    }
    if (stem.len && !isdigit((unsigned char)lower[0]) && !str_is(stem, "news")) {
        if (!str_ends_with(stem, "ss"))
            drop_suffix(&stem, "s", 3);
        if (!drop_suffix(&stem, "ing", 3) && !drop_suffix(&stem, "ed", 3))
            drop_suffix(&stem, "e", 3);
        if (stem.len > 3 && lower[stem.len - 1] == 'y')
            lower[stem.len - 1] = 'i';
        if (stem.len > 3 && lower[stem.len - 1] == lower[stem.len - 2] &&
            isalpha((unsigned char)lower[stem.len - 1]))
            stem.len--;
    }
    return str_hash(stem);
}

static uint64_t sense_of(struct str text) {
    static struct map groups;
    static uint64_t senses[COUNT(synonyms)];
    for (size_t i = groups.count ? COUNT(synonyms) : 0; i < COUNT(synonyms); i++) {
        struct str rest = str_from(synonyms[i]);
        senses[i] = stem_of(str_cut(&rest, ' '));
        while (rest.len)
            map_put(&groups, stem_of(str_cut(&rest, ' ')), &senses[i]);
    }
    uint64_t stem = stem_of(text);
    const uint64_t *sense = map_get(&groups, stem);
    return sense ? *sense : stem;
}

static uint64_t key_in(const char *list, struct str text) {
    char lower[LONGEST_WORD];
    size_t len = 0;
    for (; len < text.len && len < sizeof(lower); len++)
        lower[len] = (char)tolower((unsigned char)text.ptr[len]);
    return str_mix((uintptr_t)list, (struct str){lower, len});
}

/* Every word of a page is looked up in the long lists, so each list is indexed when it is first used. */
static bool is_listed(struct str text, const char *list) {
    static struct map index;
    if (!map_get(&index, (uintptr_t)list)) {
        map_put(&index, (uintptr_t)list, &index);
        for (struct str rest = str_from(list); rest.len;)
            map_put(&index, key_in(list, str_cut(&rest, ' ')), &index);
    }
    return map_get(&index, key_in(list, text));
}

bool word_among(const struct word *word, const char *list) {
    return is_listed(word->text, list);
}

bool word_is_number(const struct word *word) {
    return isdigit((unsigned char)word->text.ptr[0]);
}

bool word_is_wanted(const struct word *word) {
    return word->weight >= WEIGHT_PLAIN && !word->met;
}

#define QUOTATION "\"[^\"\\n]*+\"|“.*?”|‘.*?’(?!\\w)|`[^`\\n]*+`|(?<!\\w)'.*?'(?!\\w)"
/* Letters of any alphabet, but not the blocks of punctuation, arrows and emoji. */
#define LETTER "(?:[a-z0-9]|(?!×)[\\xc3-\\xe1\\xe3-\\xef][\\x80-\\xbf]++)"

static enum weight weight_of(const struct word *word, bool opens_text, struct str after) {
    bool capital = !opens_text && isupper((unsigned char)word->text.ptr[0]);
    bool is_letter = capital && word->text.len == 1 && word->text.ptr[0] != 'I';
    /* The "AT" of "AT-6610" is no preposition. */
    bool starts_code =
        capital && str_starts_with(after, "-") && after.len > 1 && isdigit((unsigned char)after.ptr[1]);
    if (!is_letter && !starts_code && word_among(word, minor_words))
        return WEIGHT_MINOR;
    if (word->literal.len || word_is_number(word))
        return WEIGHT_EXACT;
    if (word_among(word, soft_words))
        return WEIGHT_SOFT;
    return capital ? WEIGHT_EXACT : WEIGHT_PLAIN;
}

static bool joins(const struct word *last, struct str next) {
    char both[LONGEST_WORD];
    const char *end = last->text.ptr + last->text.len;
    if (end + 1 != next.ptr || !strchr(" -_", *end) || last->text.len + next.len > sizeof(both))
        return false;
    memcpy(both, last->text.ptr, last->text.len);
    memcpy(both + last->text.len, next.ptr, next.len);
    return is_listed((struct str){both, last->text.len + next.len}, compounds);
}

struct str text_after(struct str text, struct str part) {
    return str_skip(text, (size_t)(part.ptr - text.ptr) + part.len);
}

static void add_words(struct buf *out, struct str text, bool is_literal) {
    struct phrase found;
    for (struct str rest = text; phrase_find(rest, "\\d++(?:[.,]\\d++)++|" LETTER "++", &found);
         rest = text_after(rest, found.whole)) {
        size_t count = BUF_COUNT(out, struct word);
        struct word *last = count ? &BUF_ITEMS(out, struct word)[count - 1] : NULL;
        struct word word = {found.whole, .literal = is_literal ? text : (struct str){0}};
        if (last && joins(last, word.text)) {
            word.text = words_span(last, &word);
            word.after_break = last->after_break;
            buf_truncate(out, --count * sizeof(word));
        } else if (last) {
            const char *end = last->text.ptr + last->text.len;
            struct str gap = {end, (size_t)(word.text.ptr - end)};
            word.after_break = gap.len > 1 && says(gap, "[,;]");
        }
        word.sense = sense_of(word.text);
        word.weight = weight_of(&word, count == 0, text_after(rest, found.whole));
        buf_add(out, (struct str){(const char *)&word, sizeof(word)});
    }
}

struct words words_of(struct arena *arena, struct str text) {
    struct buf words = {0};
    struct phrase found;
    while (phrase_find(text, QUOTATION "|(?<![\\w.+-])[\\w.+-]++@[\\w.-]*\\w|https?://\\S*[\\w/]", &found)) {
        add_words(&words, str_slice(text, 0, (size_t)(found.whole.ptr - text.ptr)), false);
        add_words(&words, unquoted(found.whole), true);
        text = text_after(text, found.whole);
    }
    add_words(&words, text, false);
    size_t count = BUF_COUNT(&words, struct word);
    return (struct words){buf_finish_items(&words, arena), count};
}

struct words words_joined(struct arena *arena, struct words first, struct words second) {
    struct words both = {ARENA_NEW(arena, struct word, first.count + second.count),
                         first.count + second.count};
    for (size_t i = 0; i < both.count; i++)
        both.at[i] = i < first.count ? first.at[i] : second.at[i - first.count];
    if (second.count)
        both.at[first.count].after_break = true;
    return both;
}

bool words_include(struct words words, const struct word *word) {
    for (size_t i = 0; i < words.count; i++) {
        if (words.at[i].sense == word->sense)
            return true;
    }
    return false;
}

bool words_have_pair(struct words words, const struct word *first, const struct word *second) {
    for (size_t i = 1; i < words.count; i++) {
        if (words.at[i - 1].sense == first->sense && words.at[i].sense == second->sense)
            return true;
    }
    return false;
}

size_t words_spelt_alike(struct words words, struct words others) {
    size_t count = 0;
    for (size_t i = 0; i < words.count; i++) {
        bool is_alike = false;
        for (size_t k = 0; k < others.count; k++)
            is_alike |=
                words.at[i].sense == others.at[k].sense && words.at[i].text.len == others.at[k].text.len;
        count += is_alike && words.at[i].weight >= WEIGHT_PLAIN;
    }
    return count;
}

size_t words_count(struct words words, enum weight least) {
    size_t count = 0;
    for (size_t i = 0; i < words.count; i++)
        count += words.at[i].weight >= least;
    return count;
}

size_t words_shared(struct words words, struct words others, enum weight least) {
    size_t count = 0;
    for (size_t i = 0; i < words.count; i++)
        count += words.at[i].weight >= least && words_include(others, &words.at[i]);
    return count;
}

double words_share(struct words words, struct words others, enum weight least) {
    size_t count = words_count(words, least);
    return count ? (double)words_shared(words, others, least) / (double)count : 0;
}

struct str words_span(const struct word *first, const struct word *last) {
    return (struct str){first->text.ptr, (size_t)(last->text.ptr - first->text.ptr) + last->text.len};
}

struct str unquoted(struct str text) {
    struct phrase found;
    if (!phrase_find(text, QUOTATION, &found) || found.whole.len != text.len)
        return text;
    size_t mark = str_head(text, 1).len;
    return str_slice(text, mark, text.len - mark);
}

struct str quotes_blanked(struct arena *arena, struct str text) {
    char *copy = arena_copy(arena, text);
    struct phrase found;
    for (struct str rest = text; phrase_find(rest, QUOTATION, &found); rest = text_after(rest, found.whole)) {
        char *quotation = copy + (found.whole.ptr - text.ptr);
        memset(quotation, '_', found.whole.len);
        quotation[0] = quotation[found.whole.len - 1] = '"';
    }
    return (struct str){copy, text.len};
}

bool phrase_find(struct str text, const char *pattern, struct phrase *found) {
    enum { MOST_GROUPS = 16 };
    static struct map compiled;
    static pcre2_match_data *match;
    pcre2_code *code = map_get(&compiled, (uintptr_t)pattern);
    if (!code) {
        int problem = 0;
        PCRE2_SIZE at = 0;
        code = pcre2_compile((PCRE2_SPTR)pattern, PCRE2_ZERO_TERMINATED, PCRE2_CASELESS | PCRE2_MULTILINE,
                             &problem, &at, NULL);
        assert(code);
        pcre2_jit_compile(code, PCRE2_JIT_COMPLETE);
        map_put(&compiled, (uintptr_t)pattern, code);
    }
    match = match ? match : pcre2_match_data_create(MOST_GROUPS, NULL);
    int groups = text.len ? pcre2_match(code, (PCRE2_SPTR)text.ptr, text.len, 0, 0, match, NULL) : 0;
    if (groups <= 0)
        return false;
    const PCRE2_SIZE *ends = pcre2_get_ovector_pointer(match);
    *found = (struct phrase){.whole = str_slice(text, ends[0], ends[1])};
    for (size_t i = (size_t)groups - 1; i > 0; i--) {
        if (ends[2 * i] != PCRE2_UNSET)
            found->group = str_slice(text, ends[2 * i], ends[2 * i + 1]);
    }
    return true;
}

bool says(struct str text, const char *pattern) {
    struct phrase unused;
    return phrase_find(text, pattern, &unused);
}
