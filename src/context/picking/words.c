#include "context/picking/words.h"

#include "base/buf.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

enum { LONGEST_WORD = 40, STEM_LETTERS = 7 };

struct lowered {
    char letters[LONGEST_WORD + 1];
    size_t len;
};

/* In order, for bsearch. */
static const char *const empty_words[] = {
    "about", "all",   "also",  "an",     "and",   "any",   "are",   "as",    "ask",   "asks",     "at",
    "be",    "been",  "but",   "by",     "can",   "could", "did",   "do",    "does",  "for",      "from",
    "get",   "had",   "has",   "have",   "he",    "help",  "here",  "how",   "if",    "in",       "into",
    "is",    "it",    "its",   "just",   "like",  "ll",    "make",  "may",   "me",    "mentions", "my",
    "need",  "needs", "no",    "not",    "of",    "on",    "or",    "our",   "out",   "please",   "re",
    "says",  "shall", "she",   "should", "skill", "so",    "some",  "than",  "that",  "the",      "their",
    "them",  "then",  "there", "these",  "they",  "this",  "those", "to",    "tool",  "up",       "us",
    "use",   "used",  "user",  "users",  "using", "ve",    "want",  "wants", "was",   "we",       "were",
    "what",  "when",  "where", "which",  "who",   "why",   "will",  "with",  "would", "you",      "your"};

/* The General Punctuation block has the curly quotes and long dashes. */
static size_t gap_length(struct str text) {
    unsigned char first = (unsigned char)text.ptr[0];
    if (first < 0x80)
        return !isalnum(first);
    return str_starts_with(text, "\xe2\x80") ? 3 : 0;
}

struct str word_next(struct str *rest) {
    while (rest->len && gap_length(*rest))
        *rest = str_skip(*rest, gap_length(*rest));
    size_t end = 0;
    while (end < rest->len && !gap_length(str_skip(*rest, end)))
        end++;
    struct str word = str_slice(*rest, 0, end);
    *rest = str_skip(*rest, end);
    return word;
}

static struct lowered lowered(struct str word) {
    struct lowered low = {.len = word.len < LONGEST_WORD ? word.len : LONGEST_WORD};
    for (size_t i = 0; i < low.len; i++)
        low.letters[i] = (char)tolower((unsigned char)word.ptr[i]);
    return low;
}

static uint32_t hash_of(struct str text) {
    return (uint32_t)str_mix(0, text) | 1u << 31;
}

uint32_t word_hash(struct str word) {
    struct lowered low = lowered(word);
    return hash_of((struct str){low.letters, low.len});
}

static int by_spelling(const void *word, const void *listed) {
    return strcmp(word, *(const char *const *)listed);
}

static struct str stem_of(struct str word) {
    static const char *const endings[] = {"ization", "isation", "ation", "ating", "ment", "ing",
                                          "ion",     "ize",     "ise",   "ate",   "ed",   "er",
                                          "or",      "ly",      "al",    "ie",    "e",    "y"};
    if (word.len > 3 && str_ends_with(word, "s") && !str_ends_with(word, "ss") && !str_ends_with(word, "us"))
        word.len--;
    for (size_t i = 0; i < COUNT(endings); i++) {
        size_t len = strlen(endings[i]);
        if (word.len >= len + (endings[i][len - 1] == 'g' ? 3 : 4) && str_ends_with(word, endings[i])) {
            word.len -= len;
            break;
        }
    }
    word.len -= word.len > 3 && word.ptr[word.len - 1] == word.ptr[word.len - 2];
    return str_slice(word, 0, STEM_LETTERS);
}

uint32_t word_term(struct str word) {
    struct lowered low = lowered(word);
    if (low.len < 2 ||
        bsearch(low.letters, empty_words, COUNT(empty_words), sizeof(*empty_words), by_spelling))
        return 0;
    return hash_of(stem_of((struct str){low.letters, low.len}));
}

struct str words_of_name(struct arena *arena, struct str name) {
    struct buf spaced = {0};
    for (struct str word; (word = word_next(&name)).len;) {
        for (size_t i = 0; i < word.len; i++) {
            if (i ? islower((unsigned char)word.ptr[i - 1]) && isupper((unsigned char)word.ptr[i])
                  : spaced.len > 0)
                buf_add_char(&spaced, ' ');
            buf_add_char(&spaced, word.ptr[i]);
        }
    }
    return buf_finish_str(&spaced, arena);
}

static size_t sentence_length(struct str text) {
    size_t end = 1;
    while (end < text.len && !(text.ptr[end - 1] == '.' && isspace((unsigned char)text.ptr[end])) &&
           !(text.ptr[end - 1] == '"' && text.ptr[end] == ' ' && end > 1 && text.ptr[end - 2] == '.'))
        end++;
    return end;
}

/** Where the exclusion in a sentence of lower case starts, or its length. */
static size_t exclusion_start(struct str sentence) {
    static const char *const openings[] = {
        "do not use",    "don't use",      "don’t use",       "never use",      "not for ",
        "not when ",     "not intended",   "not meant",       "do not trigger", "don't trigger",
        "do not invoke", "does not cover", "does not handle", "does not apply", "skip when",
        "skip if",       "skip for"};
    if (str_starts_with(str_trim(sentence), "for ") &&
        (str_contains(sentence, ", see ") || str_contains(sentence, ", use ")))
        return 0;
    size_t start = sentence.len;
    for (size_t i = 0; i < COUNT(openings); i++) {
        size_t at = str_find(sentence, str_from(openings[i]));
        start = at < start ? at : start;
    }
    return start;
}

struct str words_without_exclusions(struct arena *arena, struct str description) {
    char *low = arena_copy(arena, description);
    for (size_t i = 0; i < description.len; i++)
        low[i] = (char)tolower((unsigned char)low[i]);
    struct buf kept = {0};
    for (size_t at = 0, len; at < description.len; at += len) {
        len = sentence_length(str_skip(description, at));
        buf_add(&kept, str_slice(description, at, at + exclusion_start((struct str){low + at, len})));
    }
    return buf_finish_str(&kept, arena);
}

bool word_is_among(struct str word, const char *list) {
    for (struct str rest = str_from(list); rest.len;) {
        struct str each = str_cut(&rest, ' ');
        if (each.len == word.len && strncasecmp(each.ptr, word.ptr, word.len) == 0)
            return true;
    }
    return false;
}

struct str words_asking_for_skill(struct str request) {
    const char *name = NULL;
    bool is_negated = false;
    for (struct str word; (word = word_next(&request)).len;) {
        if (word_is_among(word, "use using run load invoke apply"))
            name = is_negated ? NULL : request.ptr;
        else if (name && name + 1 == word.ptr && word_is_among(word, "the my our your"))
            name = request.ptr;
        else if (name && word_is_among(word, "skill"))
            return (struct str){name, (size_t)(word.ptr - name)};
        /* "t" is the end of "don't". */
        is_negated = word_is_among(word, "not t dont never without stop avoid") ||
                     (is_negated && word_is_among(word, "to ever you it"));
    }
    return (struct str){0};
}

bool words_match(struct str a, struct str b) {
    for (struct str word = word_next(&a); word.len; word = word_next(&a)) {
        if (word_hash(word) != word_hash(word_next(&b)))
            return false;
    }
    return !word_next(&b).len;
}
