#include "judge/encoder/vocabulary.h"

const struct vocabulary_slot *vocabulary_find(const struct vocabulary *vocabulary, struct str piece) {
    uint64_t hash = str_hash(piece);
    hash ^= hash >> 32;
    for (size_t probe = 0; probe < VOCABULARY_MAX_PROBES; probe++) {
        const struct vocabulary_slot *slot = &vocabulary->slots[(hash + probe) % VOCABULARY_SLOTS];
        if (slot->length == 0)
            return slot;
        if (slot->length == piece.len &&
            str_equal(piece, str_slice(vocabulary->pieces, slot->offset, slot->offset + piece.len)))
            return slot;
    }
    return NULL;
}
