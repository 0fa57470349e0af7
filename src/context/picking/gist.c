#include "context/picking/gist.h"

#include "base/buf.h"
#include "context/picking/words.h"
#include "judge/builtin_input.h"
#include "judge/vector.h"

#include <assert.h>
#include <math.h>

enum {
    WIDTH = ENCODER_WIDTH,
    ENTRY_TOKENS = 128,
    NAME_TOKENS = 24,
    CHARACTERS = 2000,
    NAME_CHARACTERS = 200
};

static_assert((int)PROMPT_TOKENS <= (int)ENTRY_TOKENS, "a passage has room for either");

struct span {
    size_t from, to;
};

struct passage {
    uint16_t tokens[ENTRY_TOKENS];
    size_t count;
    struct span key_words[MOST_KEY_WORDS];
    size_t key_word_count;
};

float direction_likeness(const struct direction *a, const struct direction *b) {
    int32_t sum = 0;
    for (size_t i = 0; i < WIDTH; i++)
        sum += a->values[i] * b->values[i];
    return (float)sum * a->scale * b->scale;
}

/** Of the mean of the tokens' states. Returns that mean's squared length, which is larger for weightier
 * words. */
static float find_direction(const float *states, struct span span, struct direction *direction) {
    float sum[WIDTH] = {0};
    for (size_t token = span.from; token < span.to; token++)
        for (size_t i = 0; i < WIDTH; i++)
            sum[i] += states[token * WIDTH + i];
    float squares = dot(sum, sum, WIDTH);
    if (!isnormal(squares))
        return 0;
    float largest = 0;
    for (size_t i = 0; i < WIDTH; i++)
        largest = fabsf(sum[i]) > largest ? fabsf(sum[i]) : largest;
    float step = largest / INT8_MAX;
    for (size_t i = 0; i < WIDTH; i++)
        direction->values[i] = (int8_t)(sum[i] / step + copysignf(0.5f, sum[i]));
    direction->scale = step / sqrtf(squares);
    return squares / (float)((span.to - span.from) * (span.to - span.from));
}

static struct span add_tokens(struct passage *passage, const struct encoder *encoder, struct str text,
                              size_t limit) {
    size_t from = passage->count;
    passage->count += encoder_tokenize(encoder, text, passage->tokens + from, limit - 1 - from);
    return (struct span){from, passage->count};
}

/* A word at a time, to know which tokens are whose. */
static struct passage passage_of(const struct encoder *encoder, struct str text, size_t limit) {
    struct passage passage = {{TOKEN_START}, .count = 1};
    while (text.len && passage.count < limit - 1) {
        struct str before = text;
        struct str word = word_next(&text);
        add_tokens(&passage, encoder, str_slice(before, 0, before.len - text.len - word.len), limit);
        struct span span = add_tokens(&passage, encoder, word, limit);
        if (span.to > span.from && passage.key_word_count < MOST_KEY_WORDS && word_term(word))
            passage.key_words[passage.key_word_count++] = span;
    }
    passage.tokens[passage.count++] = TOKEN_SEPARATOR;
    return passage;
}

/** `words` may be NULL. */
static void encode(struct encoder *encoder, struct str text, size_t limit, struct direction *whole,
                   struct key_words *words) {
    if (!encoder)
        return;
    struct passage passage = passage_of(encoder, text, limit);
    const float *states = encoder_run(
        encoder, ENCODER_BASE, &(struct encoder_input){.tokens = passage.tokens, .count = passage.count});
    find_direction(states, (struct span){0, passage.count}, whole);
    if (!words)
        return;
    words->count = (uint32_t)passage.key_word_count;
    float total = 1e-9f;
    for (size_t i = 0; i < words->count; i++)
        total += words->shares[i] = find_direction(states, passage.key_words[i], &words->directions[i]);
    for (size_t i = 0; i < words->count; i++)
        words->shares[i] /= total;
}

static void add_terms(struct terms *terms, struct str text) {
    for (struct str word; terms->count < MOST_TERMS && (word = word_next(&text)).len;) {
        uint32_t term = word_term(word);
        for (size_t i = 0; term && i < terms->count; i++)
            term = terms->hashes[i] == term ? 0 : term;
        if (term)
            terms->hashes[terms->count++] = term;
    }
}

void gist_of_request(struct encoder *encoder, struct str request, struct gist *gist) {
    *gist = (struct gist){0};
    struct str text = str_head(str_trim(str_without_bom(request)), CHARACTERS);
    add_terms(&gist->terms, text);
    encode(encoder, text, PROMPT_TOKENS, &gist->whole, &gist->key_words);
    for (struct str word; gist->spelling_count < MOST_SPELLINGS && (word = word_next(&text)).len;)
        gist->spellings[gist->spelling_count++] = word_hash(word);
}

void gist_of_entry(struct encoder *encoder, const struct roster_entry *entry, struct gist *gist) {
    *gist = (struct gist){0};
    struct arena arena = {0};
    struct str name = words_of_name(&arena, str_head(entry->name, NAME_CHARACTERS));
    struct buf joined = {0};
    buf_add(&joined, name);
    buf_add_text(&joined, ": ");
    buf_add(&joined, words_without_exclusions(&arena, str_head(entry->description, CHARACTERS)));
    add_terms(&gist->terms, name);
    gist->name_terms = gist->terms.count;
    add_terms(&gist->terms, buf_str(&joined));
    encode(encoder, name, NAME_TOKENS, &gist->name, NULL);
    encode(encoder, buf_str(&joined), ENTRY_TOKENS, &gist->whole, &gist->key_words);
    buf_free(&joined);
    arena_free(&arena);
}
