#ifndef FAREBOX_BROWSER_PILOT_ASSENT_H
#define FAREBOX_BROWSER_PILOT_ASSENT_H

#include "base/memory.h"
#include "judge/encoder/encoder.h"

/* The head that says whether a site's sentence confirms or refuses. model/replies trains it. */

/* The grammar of denial, condition and limit, and the telling of the reader to do otherwise. */
#define HEDGE                                                                                                \
    "n['’]+t\\b|\\b(?:not|no(?!\\.)|none|nothing|nobody|never|cannot|but|however|although|though|alas|"    \
    "your "                                                                                                  \
    "(?:interest|patience|understanding)|afraid|regret|already|only|must|needs?|needed|requires?|unless|"    \
    "instead|another|else|different|too|"                                                                    \
    "still|yet|stays|remains|at (?:least|most)|limit\\w*|max(?:imum)?|minimum|exceeds?|try|trying|declined|" \
    "rejected|refused|suspended|paused|blocked|missing|closed|ended|full(?! name)|filled up|waiting "        \
    "list)\\b|\\bfirst\\W*\\z|\\A(?:please )?(?:pick|choose|select|enter|use|tick|give|ask|call|ring)\\b"

enum { ASSENT_HASHES = 4096, ASSENT_CUES = 10 };

/** Training gets these from this code too, through model/replies/features.c. */
struct assent_features {
    float states[ENCODER_STACK_COUNT][ENCODER_WIDTH]; /* the mean over the tokens */
    float words[ENCODER_WIDTH];  /* the tokens' own embeddings: the states blur small words such as "not" */
    float hashes[ASSENT_HASHES]; /* of each token, and each pair of neighbours */
    float cues[ASSENT_CUES];
    float hedges, succeeds, finds_nothing;
    float plainly_succeeds, tersely_succeeds; /* with no hedge */
    float one;
};

/** Calibrated probabilities, which sum to 1. */
struct assent {
    float confirmation;
    float refusal;
    float neutral; /* other page text, small print, a question, or work in progress */
};

/** Takes any bytes; the encoder reads only the start of a long sentence. */
const struct assent_features *assent_features_of(struct arena *arena, struct encoder *encoder,
                                                 struct str sentence);

struct assent assent_of(struct arena *arena, struct encoder *encoder, struct str sentence);

#endif
