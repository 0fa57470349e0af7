#ifndef FAREBOX_CONTEXT_PICKING_GIST_H
#define FAREBOX_CONTEXT_PICKING_GIST_H

#include "context/picking.h"
#include "judge/encoder/encoder.h"

/* What one pass of the encoder, and the words themselves, say of a text. model/picking/gists.py reads these.
 */

enum { MOST_TERMS = 64, MOST_KEY_WORDS = 32, MOST_SPELLINGS = 48 };

/** Of unit length, once `values` are multiplied by `scale`. */
struct direction {
    float scale;
    int8_t values[ENCODER_WIDTH];
};

/** The cosine. */
float direction_likeness(const struct direction *a, const struct direction *b);

/** From word_term, each once, in the order of the text. */
struct terms {
    uint32_t count;
    uint32_t hashes[MOST_TERMS];
};

/** The first words that have a term, each as the encoder saw it among the others. */
struct key_words {
    uint32_t count;
    float shares[MOST_KEY_WORDS]; /* of the text's meaning; they sum to 1 */
    struct direction directions[MOST_KEY_WORDS];
};

struct gist {
    struct direction whole;
    struct direction name; /* of an entry */
    uint32_t name_terms;   /* how many of the first terms are from that name */
    struct terms terms;
    struct key_words key_words;
    uint32_t spelling_count; /* of a request: word_hash of its first words, empty ones too */
    uint32_t spellings[MOST_SPELLINGS];
};

/* Both read a bounded part of any text. With a NULL encoder they find only what needs none. */
void gist_of_request(struct encoder *encoder, struct str request, struct gist *gist);
void gist_of_entry(struct encoder *encoder, const struct roster_entry *entry, struct gist *gist);

#endif
