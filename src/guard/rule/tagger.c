#include "guard/rule/tagger.h"

#include "base/embedded.h"
#include "judge/vector.h"

#include <assert.h>
#include <math.h>
#include <string.h>

enum { FEATURES = sizeof(struct token_features) / sizeof(float), HIDDEN = 64, DIRECTIONS = 2 };
enum { GATE_RESET, GATE_UPDATE, GATE_NEW, GATES };

static const float sure = 0.95f;

/** One direction of a gated recurrent unit, as torch.nn.GRU has it. */
struct unit {
    float from_input[GATES][HIDDEN][HIDDEN];
    float from_memory[GATES][HIDDEN][HIDDEN];
    float input_bias[GATES][HIDDEN];
    float memory_bias[GATES][HIDDEN];
};

/** The file's layout. */
struct net {
    float narrow[HIDDEN][FEATURES];
    float narrow_bias[HIDDEN];
    struct unit units[DIRECTIONS];
    float roles[ROLE_COUNT][DIRECTIONS * HIDDEN];
    float role_bias[ROLE_COUNT];
};

struct tagger {
    struct encoder *encoder;
    struct net net;
    struct token_features features[SKETCH_TOKENS];
    float inputs[SKETCH_TOKENS][HIDDEN];
    float memories[SKETCH_TOKENS][DIRECTIONS * HIDDEN];
};

struct tagger *tagger_new(struct arena *arena, struct encoder *encoder) {
    struct tagger *tagger = ARENA_NEW(arena, struct tagger, 1);
    struct str file = embedded_file("model/weights/rules.f32");
    assert(file.len == sizeof tagger->net);
    memcpy(&tagger->net, file.ptr, sizeof tagger->net);
    tagger->encoder = encoder;
    return tagger;
}

static float sigmoid(float x) {
    return 1 / (1 + expf(-x));
}

static void step(const struct unit *unit, const float *input, const float *memory, float *next) {
    for (size_t i = 0; i < HIDDEN; i++) {
        float seen[GATES];
        float kept[GATES];
        for (size_t gate = 0; gate < GATES; gate++) {
            seen[gate] = dot(unit->from_input[gate][i], input, HIDDEN) + unit->input_bias[gate][i];
            kept[gate] = dot(unit->from_memory[gate][i], memory, HIDDEN) + unit->memory_bias[gate][i];
        }
        float reset = sigmoid(seen[GATE_RESET] + kept[GATE_RESET]);
        float update = sigmoid(seen[GATE_UPDATE] + kept[GATE_UPDATE]);
        next[i] = (1 - update) * tanhf(seen[GATE_NEW] + reset * kept[GATE_NEW]) + update * memory[i];
    }
}

static void read_both_ways(struct tagger *tagger, size_t count) {
    static const float blank[HIDDEN];
    for (size_t direction = 0; direction < DIRECTIONS; direction++) {
        const float *memory = blank;
        for (size_t i = 0; i < count; i++) {
            size_t token = direction ? count - 1 - i : i;
            float *next = tagger->memories[token] + direction * HIDDEN;
            step(&tagger->net.units[direction], tagger->inputs[token], memory, next);
            memory = next;
        }
    }
}

static enum role role_at(const struct tagger *tagger, size_t token) {
    const struct net *net = &tagger->net;
    float odds[ROLE_COUNT];
    enum role best = ROLE_NONE;
    for (enum role role = 0; role < ROLE_COUNT; role++) {
        odds[role] =
            dot(net->roles[role], tagger->memories[token], COUNT(net->roles[0])) + net->role_bias[role];
        best = odds[role] > odds[best] ? role : best;
    }
    softmax(odds, ROLE_COUNT);
    bool is_sure = odds[ROLE_BANNED] + odds[ROLE_FROZEN] + odds[ROLE_UNCOMMITTED] > sure;
    return role_forbids(best) && !is_sure ? ROLE_NONE : best;
}

void tagger_run(struct tagger *tagger, const struct sketch *sketch, enum role *roles) {
    const struct net *net = &tagger->net;
    sketch_encode(tagger->encoder, sketch, tagger->features);
    for (size_t token = 0; token < sketch->token_count; token++)
        for (size_t i = 0; i < HIDDEN; i++)
            tagger->inputs[token][i] =
                dot(net->narrow[i], (const float *)&tagger->features[token], FEATURES) + net->narrow_bias[i];
    read_both_ways(tagger, sketch->token_count);
    for (size_t i = 0; i < sketch->mention_count; i++)
        roles[i] = role_at(tagger, sketch->mentions[i].token);
}
