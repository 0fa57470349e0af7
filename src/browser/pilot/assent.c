#include "browser/pilot/assent.h"

#include "base/embedded.h"
#include "browser/pilot/evidence.h"
#include "judge/vector.h"

#include <assert.h>
#include <math.h>
#include <string.h>

enum { CONFIRMATION, REFUSAL, NEUTRAL, HEADS }; /* the rows of the weights */
enum { FEATURE_WIDTH = sizeof(struct assent_features) / sizeof(float), MOST_TOKENS = 64 };

static void add_scaled(float *sum, const float *vector, float scale) {
    for (size_t i = 0; i < ENCODER_WIDTH; i++)
        sum[i] += scale * vector[i];
}

static size_t hash_of(const uint16_t *tokens, size_t count) {
    return str_hash((struct str){(const char *)tokens, count * sizeof *tokens}) % ASSENT_HASHES;
}

const struct assent_features *assent_features_of(struct arena *arena, struct encoder *encoder,
                                                 struct str sentence) {
    struct assent_features *features = ARENA_NEW(arena, struct assent_features, 1);
    uint16_t tokens[MOST_TOKENS] = {TOKEN_START};
    size_t count = 1 + encoder_tokenize(encoder, sentence, tokens + 1, MOST_TOKENS - 2);
    tokens[count++] = TOKEN_SEPARATOR;
    for (enum encoder_stack stack = ENCODER_BASE; stack < ENCODER_STACK_COUNT; stack++) {
        const float *states =
            encoder_run(encoder, stack, &(struct encoder_input){.tokens = tokens, .count = count});
        for (size_t i = 0; i < count; i++)
            add_scaled(features->states[stack], states + i * ENCODER_WIDTH, 1 / (float)count);
    }
    for (size_t i = 1; i < count; i++) {
        float word[ENCODER_WIDTH];
        encoder_word(encoder, tokens[i], word);
        add_scaled(features->words, word, 1 / sqrtf((float)count));
        features->hashes[hash_of(&tokens[i], 1)] = 1;
        features->hashes[hash_of(&tokens[i - 1], 2)] = 1;
    }
    features->hedges = (float)says(sentence, HEDGE);
    features->succeeds = (float)evidence_of_success(sentence);
    features->finds_nothing = (float)(evidence_of_no_results(sentence).len > 0);
    features->asks = (float)str_ends_with(sentence, "?");
    features->denies = (float)says(sentence, "n['’]+t\\b|\\b(?:not|no|cannot|never|nothing)\\b");
    features->one = 1;
    return features;
}

struct assent assent_of(struct arena *arena, struct encoder *encoder, struct str sentence) {
    const float *features = (const float *)assent_features_of(arena, encoder, sentence);
    struct str file = embedded_file("model/weights/replies.f32");
    float weights[FEATURE_WIDTH];
    assert(file.len == HEADS * sizeof weights);
    float odds[HEADS];
    for (size_t i = 0; i < HEADS; i++) {
        memcpy(weights, file.ptr + i * sizeof weights, sizeof weights);
        odds[i] = dot(weights, features, FEATURE_WIDTH);
    }
    softmax(odds, HEADS);
    return (struct assent){odds[CONFIRMATION], odds[REFUSAL], odds[NEUTRAL]};
}
