#ifndef FAREBOX_JUDGE_ENCODER_VOCABULARY_H
#define FAREBOX_JUDGE_ENCODER_VOCABULARY_H

#include "base/str.h"

/* WordPiece's pieces, in an open-addressed hash table that is built when the model is packed. */

enum { VOCABULARY_SLOTS = 1 << 16, VOCABULARY_MAX_PROBES = 64, PIECE_MAX_BYTES = 32 };

/** Empty if `length` is 0. */
struct vocabulary_slot {
    uint32_t offset; /* into `pieces` */
    uint16_t length;
    uint16_t token;
};

struct vocabulary {
    const struct vocabulary_slot *slots; /* VOCABULARY_SLOTS of them, which may be damaged */
    struct str pieces;
};

/** The slot that has `piece`, or else the empty one where it belongs; NULL if there is none nearby. */
const struct vocabulary_slot *vocabulary_find(const struct vocabulary *vocabulary, struct str piece);

#endif
