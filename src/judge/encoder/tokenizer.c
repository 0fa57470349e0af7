#include "judge/encoder/tokenizer.h"

#include "judge/encoder/encoder.h"

#include <string.h>
#include <utf8proc.h>

enum {
    MAX_WORD_CHARACTERS = 100, /* a longer word is unknown */
    BYTES_READ_PER_TOKEN = 256,
    MAX_DECOMPOSITION = 4,
    MAX_UTF8_BYTES = 4,
    MARK_BYTES = 2, /* the "##" before each piece of a word but the first */
};

enum role { LETTER, DROPPED, SPACE, ALONE };

/** Each entry gives the role of the code points from its own to the next entry's. */
static const struct role_range {
    int32_t first;
    enum role role;
} role_ranges[] = {
#include "judge/encoder/character_roles.inc"
};

struct tokenizer {
    const struct vocabulary *vocabulary;
    uint16_t *tokens;
    size_t count;
    size_t limit;
    char word[MARK_BYTES + MAX_WORD_CHARACTERS * MAX_UTF8_BYTES]; /* the text follows room for a mark */
    size_t word_bytes;
    size_t word_characters;
};

static enum role role_of(int32_t character) {
    if (character >= 'a' && character <= 'z')
        return LETTER;
    const struct role_range *range = role_ranges;
    for (size_t left = COUNT(role_ranges); left > 1; left -= left / 2)
        if (range[left / 2].first <= character)
            range += left / 2;
    return range->role;
}

static void emit(struct tokenizer *t, uint16_t token) {
    if (t->count < t->limit)
        t->tokens[t->count++] = token;
}

/** The longest piece that starts `text` and is longer than `mark` bytes, or NULL. */
static const struct vocabulary_slot *longest_piece(const struct vocabulary *vocabulary, struct str text,
                                                   size_t mark) {
    for (text = str_slice(text, 0, PIECE_MAX_BYTES); text.len > mark; text.len--) {
        const struct vocabulary_slot *slot = vocabulary_find(vocabulary, text);
        if (slot && slot->length)
            return slot;
    }
    return NULL;
}

/** Emits the word's pieces, and returns false if some part of it has none. */
static bool split_word(struct tokenizer *t) {
    char *next = t->word + MARK_BYTES;
    const char *end = next + t->word_bytes;
    for (size_t mark = 0; next < end; mark = MARK_BYTES) {
        next -= mark;
        memset(next, '#', mark);
        const struct vocabulary_slot *piece =
            longest_piece(t->vocabulary, (struct str){next, (size_t)(end - next)}, mark);
        if (!piece)
            return false;
        emit(t, piece->token);
        next += piece->length;
    }
    return true;
}

static void end_word(struct tokenizer *t) {
    size_t before = t->count;
    if (t->word_characters > MAX_WORD_CHARACTERS || !split_word(t)) {
        t->count = before;
        emit(t, TOKEN_UNKNOWN);
    }
    t->word_bytes = 0;
    t->word_characters = 0;
}

static void extend_word(struct tokenizer *t, int32_t character) {
    if (++t->word_characters <= MAX_WORD_CHARACTERS)
        t->word_bytes +=
            (size_t)utf8proc_encode_char(character, (uint8_t *)t->word + MARK_BYTES + t->word_bytes);
}

static void add_normalized(struct tokenizer *t, int32_t character) {
    switch (role_of(character)) {
    case LETTER:
        extend_word(t, character);
        break;
    case DROPPED:
        break;
    case SPACE:
        end_word(t);
        break;
    case ALONE:
        end_word(t);
        extend_word(t, character);
        end_word(t);
        break;
    }
}

/** Adds the first character of `text` and returns its length. */
static size_t add_next(struct tokenizer *t, struct str text) {
    int32_t character = (uint8_t)text.ptr[0];
    if (character < 0x80) {
        add_normalized(t, character >= 'A' && character <= 'Z' ? character - 'A' + 'a' : character);
        return 1;
    }
    utf8proc_ssize_t length =
        utf8proc_iterate((const uint8_t *)text.ptr, (utf8proc_ssize_t)text.len, &character);
    if (length < 0)
        return 1;
    /* Decomposing sets the accents apart, to be dropped. */
    int32_t parts[MAX_DECOMPOSITION];
    utf8proc_ssize_t count =
        utf8proc_decompose_char(character, parts, MAX_DECOMPOSITION, UTF8PROC_DECOMPOSE, NULL);
    for (utf8proc_ssize_t i = 0; i < count && i < MAX_DECOMPOSITION; i++)
        add_normalized(t, utf8proc_tolower(parts[i]));
    return (size_t)length;
}

size_t tokenize(const struct vocabulary *vocabulary, struct str text, uint16_t *tokens, size_t limit) {
    struct tokenizer t = {.vocabulary = vocabulary, .limit = limit};
    t.tokens = tokens;
    /* Spaces, or one endless word, would never reach the limit. */
    if (text.len / BYTES_READ_PER_TOKEN >= limit)
        text.len = limit * BYTES_READ_PER_TOKEN;
    while (text.len && t.count < limit)
        text = str_skip(text, add_next(&t, text));
    end_word(&t);
    return t.count;
}
