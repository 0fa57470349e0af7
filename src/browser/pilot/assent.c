#include "browser/pilot/assent.h"

#include "base/embedded.h"
#include "browser/pilot/evidence.h"
#include "judge/vector.h"

#include <assert.h>
#include <math.h>
#include <string.h>

enum { CONFIRMATION, REFUSAL, NEUTRAL, HEADS }; /* the rows of the weights */
enum { FEATURE_WIDTH = sizeof(struct assent_features) / sizeof(float), MOST_TOKENS = 64 };

#define PARTICIPLE "(?:\\w{2,}ed|sent|set|paid|sold|done)"

/* Kinds of wording, which carry over to words that training never saw. */
static const char *const cues[ASSENT_CUES] = {
    "\\?\\z",
    "n['’]+t\\b|\\b(?:not|no|cannot|never|nothing)\\b",
    "\\A(?:\\S+ ){0,2}(?<!not )" PARTICIPLE "(?:\\W*\\z|:| (?:to|for|from|until|as|on|at|with)\\b)",
    "\\A" PARTICIPLE " (?:[1-9$£€\"“]|the\\b|your\\b)",
    "(?:(?:has|have) been|was|were|['’]ve|(?:we|you) have) " PARTICIPLE,
    "(?:\\bis|\\bare|['’]re) now\\b|\\bon (?:its|the) way|\\bsee you\\b|\\bwe['’]ll\\b",
    "(?:won['’]t|will not|no longer|no more) .*(?:again|e?mails?|charged|billed)|any ?more|no further",
    "\\b(?:fail\\w*|errors?|invalid|incorrect|wrong|denied|declined|re(?:jected|fused)|expired|lapsed|"
    "unable|un(?:available|known|successful|supported)|sorry|unfortunately|sadly|taken|exceeded|aborted|"
    "(?:timed|sold|run|ran) out|out of)\\b",
    "(?:…|\\.\\.\\.)\\z|\\A\\w+ing\\b",
    "(?<![\\d.,:])0 [a-z]|\\bzero\\b",
};

static void add_scaled(float *sum, const float *vector, float scale) {
    for (size_t i = 0; i < ENCODER_WIDTH; i++)
        sum[i] += scale * vector[i];
}

static size_t hash_of(const uint16_t *tokens, size_t count) {
    return str_hash((struct str){(const char *)tokens, count * sizeof *tokens}) % ASSENT_HASHES;
}

static void read_cues(struct assent_features *features, struct str sentence) {
    for (size_t i = 0; i < ASSENT_CUES; i++)
        features->cues[i] = (float)says(sentence, cues[i]);
    features->hedges = (float)says(sentence, HEDGE);
    features->succeeds = (float)evidence_of_success(sentence);
    features->finds_nothing = (float)(evidence_of_no_results(sentence).len > 0);
    features->plainly_succeeds = features->succeeds * (1 - features->hedges);
    features->tersely_succeeds = features->plainly_succeeds * (float)!says(sentence, "(?:\\S+ ){4}");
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
    read_cues(features, sentence);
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
