#ifndef FAREBOX_GUARD_RULE_WORDS_H
#define FAREBOX_GUARD_RULE_WORDS_H

#include "base/buf.h"

/*
 * Inline Markdown as words, and phrases found among them. A list of `choices` is written "a|b c|edit*":
 * case is ignored, a space parts words, and a star stands for any ending.
 */

enum word_kind { WORD_PLAIN, WORD_CODE, WORD_MARK };

struct word {
    enum word_kind kind;
    struct str text;    /* every dash is "—", every arrow "→", every cross "❌" and every tick "✅" */
    const char *source; /* where it starts, with its markup */
    int64_t line;
};

/** The words from `at` up to `end`. Reading moves `at` on. */
struct words {
    const struct word *at;
    const struct word *end;
};

/**
 * Emphasis, quotes, comments and the targets of links are left out. `text` starts on `line`. A full stop
 * lies beyond each end, so that the neighbours of any word can be looked at.
 */
struct words words_split(struct arena *arena, struct str text, int64_t line);

static inline bool words_left(struct words words) {
    return words.at < words.end;
}

/** Moves past the longest of `choices` that comes next, if one does. Code is not looked at. */
bool words_take(struct words *words, const char *choices);
/** The same, whether or not the words are in backticks. */
bool words_take_any(struct words *words, const char *choices);
void words_skip(struct words *words, const char *choices);
bool words_start(struct words words, const char *choices);
bool words_have(struct words words, const char *choices);

/** What precedes the first of `choices`, or all of `words`. */
struct words words_until(struct words words, const char *choices);
/** What follows the last of `choices`, or all of `words`. */
struct words words_since(struct words words, const char *choices);

/** Whether `text` is one of `choices`, and the same with case kept. */
bool is_among(struct str text, const char *choices);
bool is_exactly_among(struct str text, const char *choices);

/** Whether `text` has one of the bytes in `set`. */
bool has_any_of(struct str text, const char *set);

/** A letter, digit or underscore. */
bool is_name_byte(char c);

#endif
