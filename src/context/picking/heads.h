#ifndef FAREBOX_CONTEXT_PICKING_HEADS_H
#define FAREBOX_CONTEXT_PICKING_HEADS_H

#include "context/picking/gist.h"

/* The layout of model/weights/picking.bin, which model/picking/train.py writes. */

enum { MOST_TOPICS = 480, SPELLING_SLOTS = 4096, RANKER_UNITS = 12 };

/** What speaks for an entry, given a request. */
enum evidence {
    EVIDENCE_WHOLE,
    EVIDENCE_NAME,
    EVIDENCE_RARE_TERMS,    /* BM25 */
    EVIDENCE_TERMS_COVERED, /* of the request's */
    EVIDENCE_NAME_COVERED,
    EVIDENCE_TOPIC_MEANING, /* how well the request fits the entry's topics */
    EVIDENCE_TOPIC_CUES,
    EVIDENCE_TOPIC_CHANCE,
    EVIDENCE_FAMILIARITY, /* this, and its product with three of the above, says how far to go by topics */
    EVIDENCE_FAMILIAR_WHOLE,
    EVIDENCE_FAMILIAR_MEANING,
    EVIDENCE_FAMILIAR_CUES,
    EVIDENCE_REQUEST_WORDS, /* how near each key word of one text comes to any of the other's */
    EVIDENCE_ENTRY_WORDS,
    EVIDENCE_COUNT
};

/** What in a request speaks for or against using no skill. */
enum doubt { DOUBT_ALWAYS, DOUBT_BEST_TOPIC, DOUBT_TOPIC_CHANCE, DOUBT_LENGTH, DOUBT_COUNT };

/** A term that points to a topic. */
struct cue {
    uint32_t term;
    uint32_t topic;
    float rarity; /* of the term among topics */
    float weight;
};

/** Scores an entry from its evidence followed by the doubts, directly and through one hidden layer. */
struct ranker {
    float direct[EVIDENCE_COUNT + DOUBT_COUNT];
    float hidden[RANKER_UNITS][EVIDENCE_COUNT + DOUBT_COUNT];
    float output[RANKER_UNITS];
    float none[DOUBT_COUNT]; /* the score of the roster's having nothing for the request */
};

struct picking_heads {
    struct ranker tool;
    struct ranker skill;
    float veto[DOUBT_COUNT]; /* no skill of any roster would help */
    float veto_meaning[ENCODER_WIDTH];
    float veto_spellings[SPELLING_SLOTS];
    float least_chance; /* that a skill is right, for it to be picked */
    uint32_t topic_count;
    uint32_t cue_count;
    struct direction topics[MOST_TOPICS];
    struct cue cues[]; /* in order of term */
};

const struct picking_heads *picking_heads(void);

#endif
