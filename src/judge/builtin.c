/* The heads around the encoder. model/student.py is the same network, and says how it was trained. */

#include "judge/builtin.h"

#include "base/memory.h"
#include "judge/builtin_input.h"
#include "judge/vector.h"

#include <assert.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

enum {
    WIDTH = ENCODER_WIDTH,
    HIDDEN = 128,
    SHORT_PROMPT = 14, /* tokens; up to this many, a prompt's meaning may lie in the reply */
};

/* Guessing at a foreign prompt is a far worse mistake than being unsure of an English one. */
static const float readable_from = 0.997f;

static_assert((int)DIGEST_WIDTH == (int)ENCODER_WIDTH, "a slot stands in for a token");

enum feature {
    FEATURE_PROMPT,
    FEATURE_REPLY = WIDTH,
    FEATURE_PROMPT_SIZE = 2 * WIDTH,
    FEATURE_REPLY_SIZE,
    FEATURES
};

/* The buckets come first. The last two outputs only help training. */
enum output {
    OUTPUT_CORRECTION = BUCKET_COUNT,
    OUTPUT_TOOLS,
    OUTPUT_OUTSIDE,
    OUTPUT_CALLS,
    OUTPUTS = OUTPUT_CALLS + 3
};

struct builtin {
    struct encoder *encoder;
    const float *slot_queries, *slot_recency, *slot_weight, *slot_bias;
    const float *readable_weight, *readable_bias;
    const float *hidden_weight, *hidden_bias;
    const float *output_weight, *output_bias;
    const float *cutoffs;
};

static int find_heads(struct builtin *model, struct error *err) {
    const struct {
        const float **tensor;
        const char *name;
        size_t rows, columns;
    } heads[] = {
        {&model->slot_queries, "head.slot_queries", DIGEST_SLOTS, WIDTH},
        {&model->slot_recency, "head.slot_recency", 1, DIGEST_SLOTS},
        {&model->slot_weight, "head.slot_weight", WIDTH, WIDTH},
        {&model->slot_bias, "head.slot_bias", DIGEST_SLOTS, WIDTH},
        {&model->readable_weight, "head.readable_weight", 1, WIDTH},
        {&model->readable_bias, "head.readable_bias", 1, 1},
        {&model->hidden_weight, "head.hidden_weight", HIDDEN, FEATURES},
        {&model->hidden_bias, "head.hidden_bias", 1, HIDDEN},
        {&model->output_weight, "head.output_weight", OUTPUTS, HIDDEN},
        {&model->output_bias, "head.output_bias", 1, OUTPUTS},
        {&model->cutoffs, "head.cutoffs", 1, 3},
    };
    for (size_t i = 0; i < COUNT(heads); i++) {
        *heads[i].tensor = encoder_head(model->encoder, heads[i].name, heads[i].rows, heads[i].columns, err);
        if (!*heads[i].tensor)
            return -1;
    }
    return 0;
}

struct builtin *builtin_open(const char *path, struct error *err) {
    struct encoder *encoder = encoder_open(path, err);
    if (!encoder)
        return NULL;
    struct builtin *model = memory_resize(NULL, 1, sizeof *model);
    *model = (struct builtin){.encoder = encoder};
    if (find_heads(model, err) < 0) {
        builtin_close(model);
        return NULL;
    }
    return model;
}

void builtin_close(struct builtin *model) {
    if (model)
        encoder_close(model->encoder);
    free(model);
}

uint64_t builtin_id(const struct builtin *model) {
    return encoder_id(model->encoder);
}

struct encoder *builtin_encoder(struct builtin *model) {
    return model->encoder;
}

struct cutoffs builtin_cutoffs(const struct builtin *model) {
    return (struct cutoffs){model->cutoffs[0], model->cutoffs[1], model->cutoffs[2]};
}

const char *builtin_kernel(const struct builtin *model) {
    return encoder_kernel(model->encoder);
}

static void dense(float *out, size_t rows, const float *weight, const float *bias, const float *in,
                  size_t columns) {
    for (size_t row = 0; row < rows; row++)
        out[row] = bias[row] + dot(weight + row * columns, in, columns);
}

static void add_scaled(float *sum, const float *vector, float scale) {
    for (size_t i = 0; i < WIDTH; i++)
        sum[i] += scale * vector[i];
}

static void add_mean(float *sum, const float *vectors, size_t count) {
    for (size_t i = 0; i < count; i++)
        add_scaled(sum, vectors + i * WIDTH, 1 / (float)count);
}

static float sigmoid(float x) {
    return 1 / (1 + expf(-x));
}

static float chance_readable(const struct builtin *model, const float *summary) {
    return sigmoid(*model->readable_bias + dot(model->readable_weight, summary, WIDTH));
}

/** Each slot attends over the reply, and has its own taste for the reply's end. */
static void fill_slot(const struct builtin *model, const float *states, size_t count, size_t slot,
                      struct reply_digest *digest) {
    float attention[REPLY_TOKENS];
    for (size_t i = 0; i < count; i++)
        attention[i] = dot(states + i * WIDTH, model->slot_queries + slot * WIDTH, WIDTH) -
                       (float)(count - 1 - i) / REPLY_TOKENS * model->slot_recency[slot];
    softmax(attention, count);
    float pooled[WIDTH] = {0};
    for (size_t i = 0; i < count; i++)
        add_scaled(pooled, states + i * WIDTH, attention[i]);
    float vector[WIDTH];
    dense(vector, WIDTH, model->slot_weight, model->slot_bias + slot * WIDTH, pooled, WIDTH);

    float largest = 1e-6f;
    for (size_t i = 0; i < WIDTH; i++)
        largest = fmaxf(largest, fabsf(vector[i]));
    digest->scales[slot] = largest / INT8_MAX;
    for (size_t i = 0; i < WIDTH; i++)
        digest->slots[slot][i] = (int8_t)lrintf(vector[i] / digest->scales[slot]);
}

void builtin_digest_reply(struct builtin *model, struct str reply, struct reply_digest *digest) {
    struct window window = window_of_reply(model->encoder, reply);
    *digest = (struct reply_digest){.model_id = builtin_id(model), .size = window.size};
    if (!reply.len)
        return;
    uint8_t types[REPLY_TOKENS];
    memset(types, 1, sizeof types);
    struct encoder_input input = {.tokens = window.tokens, .types = types, .count = window.count};
    const float *states = encoder_run(model->encoder, ENCODER_JUDGE, &input);
    for (size_t slot = 0; slot < DIGEST_SLOTS; slot++)
        fill_slot(model, states, window.count, slot, digest);
    float summary[WIDTH] = {0};
    add_mean(summary, states, window.count);
    digest->readable = chance_readable(model, summary);
}

static void find_features(struct builtin *model, const struct window *prompt,
                          const struct reply_digest *reply, float features[FEATURES]) {
    struct encoder_input input = {.tokens = prompt->tokens, .count = prompt->count};
    float slots[DIGEST_SLOTS * WIDTH];
    if (reply) {
        for (size_t slot = 0; slot < DIGEST_SLOTS; slot++)
            for (size_t i = 0; i < WIDTH; i++)
                slots[slot * WIDTH + i] = (float)reply->slots[slot][i] * reply->scales[slot];
        input.soft_tokens = slots;
        input.soft_count = DIGEST_SLOTS;
        add_mean(features + FEATURE_REPLY, slots, DIGEST_SLOTS);
        features[FEATURE_REPLY_SIZE] = reply->size;
    }
    add_mean(features + FEATURE_PROMPT, encoder_run(model->encoder, ENCODER_JUDGE, &input), prompt->count);
    features[FEATURE_PROMPT_SIZE] = prompt->size;
}

/** False if damaged weights, or a damaged digest, gave something that is not a number. */
static bool find_outputs(const struct builtin *model, const float features[FEATURES],
                         float outputs[OUTPUTS]) {
    float hidden[HIDDEN];
    dense(hidden, HIDDEN, model->hidden_weight, model->hidden_bias, features, FEATURES);
    for (size_t i = 0; i < HIDDEN; i++)
        hidden[i] *= (1 + erff(hidden[i] * (float)M_SQRT1_2)) / 2;
    dense(outputs, OUTPUTS, model->output_weight, model->output_bias, hidden, HIDDEN);
    return isfinite(dot(outputs, outputs, OUTPUTS));
}

void builtin_read(struct builtin *model, struct str prompt, const struct reply_digest *reply,
                  struct reading *reading) {
    if (reply && reply->size == 0)
        reply = NULL;
    struct window window = window_of_prompt(model->encoder, prompt);
    float features[FEATURES] = {0};
    find_features(model, &window, reply, features);
    float outputs[OUTPUTS];
    bool sound = find_outputs(model, features, outputs);
    if (!sound)
        memset(outputs, 0, sizeof outputs);

    bool has_words = window.count > 2;
    bool leans_on_unreadable = reply && reply->readable < readable_from && window.count <= SHORT_PROMPT;
    *reading = (struct reading){
        .correction = sigmoid(outputs[OUTPUT_CORRECTION]),
        .needs_tools = sigmoid(outputs[OUTPUT_TOOLS]),
        .needs_outside = sigmoid(outputs[OUTPUT_OUTSIDE]),
        .log_tool_calls = fmaxf(outputs[OUTPUT_CALLS], 0),
        .readable = sound && has_words && !leans_on_unreadable &&
                    chance_readable(model, features + FEATURE_PROMPT) >= readable_from,
    };
    memcpy(reading->summary, features + FEATURE_PROMPT, sizeof reading->summary);
    memcpy(reading->bucket, outputs, sizeof reading->bucket);
    softmax(reading->bucket, BUCKET_COUNT);
}
