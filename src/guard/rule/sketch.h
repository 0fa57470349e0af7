#ifndef FAREBOX_GUARD_RULE_SKETCH_H
#define FAREBOX_GUARD_RULE_SKETCH_H

#include "guard/rule/objects.h"
#include "guard/rule/statement.h"
#include "judge/encoder/encoder.h"

enum { SKETCH_TOKENS = 96 };

struct mention {
    struct words words;
    size_t token; /* that stands for it */
};

/**
 * A statement as the encoder is given it: after what it stands under, and with one neutral word for each
 * thing, so that only the wording decides.
 */
struct sketch {
    uint16_t tokens[SKETCH_TOKENS];
    uint8_t types[SKETCH_TOKENS];
    size_t token_count;
    struct mention mentions[MOST_OBJECTS];
    size_t mention_count;
};

/** False if the statement names nothing, is unlikely to be a ban, or is too long. */
bool sketch_draw(struct arena *arena, const struct encoder *encoder, const struct statement *statement,
                 struct sketch *sketch);

/** The last states blur small words such as "not", so a token's own embedding goes with its state. */
struct token_features {
    float word[ENCODER_WIDTH];
    float state[ENCODER_WIDTH];
};

void sketch_encode(struct encoder *encoder, const struct sketch *sketch, struct token_features *features);

#endif
