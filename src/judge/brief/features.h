#ifndef FAREBOX_JUDGE_BRIEF_FEATURES_H
#define FAREBOX_JUDGE_BRIEF_FEATURES_H

#include "judge/brief/cues.h"
#include "judge/brief/sentences.h"
#include "judge/builtin.h"
#include "judge/encoder/encoder.h"

/* A brief as numbers. Training gets them from this code too, through model/briefs/features.c. */

enum { MOST_EMBEDDED = 32 };

struct sentence_features {
    float embedding[ENCODER_WIDTH];
    float cues[CUE_COUNT];
    float is_title, is_opening, depth, size;
    float follows_order; /* before the order to change something, a statement tends to describe the fault */
    float one;
};

/** The task is the brief without its orders about checking and committing. */
struct task_features {
    float title[ENCODER_WIDTH];
    float mean[ENCODER_WIDTH];    /* of its sentences' embeddings */
    float summary[ENCODER_WIDTH]; /* by the judge of prompts */
    float log_buckets[BUCKET_COUNT];
    float title_cues[CUE_COUNT];
    float opening_cues[CUE_COUNT];
    float cues[CUE_COUNT];
    float size;
    float one;
};

struct brief_features {
    struct reading reading; /* of the task, by the judge of prompts */
    struct task_features task;
    struct sentence_features sentences[MOST_EMBEDDED]; /* those nearest the ends, as far as time allows */
    size_t sentence_count;
    unsigned cues;            /* of all the sentences */
    unsigned unembedded_cues; /* of those that are not in `sentences` */
    bool is_long;             /* too long for all its prose to be embedded */
    bool whole;               /* false if the middle of a huge brief was not read at all */
};

/** The first sentence of `text` is its title. Takes any bytes, in bounded time. */
struct brief_features *brief_features_of(struct arena *arena, struct builtin *model, struct str text);

#endif
