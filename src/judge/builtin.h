#ifndef FAREBOX_JUDGE_BUILTIN_H
#define FAREBOX_JUDGE_BUILTIN_H

#include "base/error.h"

/* The built-in model: the encoder, the adapter trained for prompts, and its heads. */

enum bucket { BUCKET_TINY, BUCKET_BULK, BUCKET_STANDARD, BUCKET_HARD, BUCKET_COUNT };

enum { DIGEST_SLOTS = 8, DIGEST_WIDTH = 384 };

/** All that the model keeps of a reply. Plain bytes, to be stored until the next prompt comes. */
struct reply_digest {
    uint64_t model_id; /* of the model that made it; another model must not be given it */
    float size;        /* of the reply, from 0 (empty) to 1 */
    float readable;    /* the probability that it is */
    float scales[DIGEST_SLOTS];
    int8_t slots[DIGEST_SLOTS][DIGEST_WIDTH]; /* times their scales, they join the prompt's tokens */
};

/** Calibrated probabilities about one prompt. */
struct reading {
    float bucket[BUCKET_COUNT];
    float correction;            /* it corrects the last turn */
    float needs_tools;           /* it cannot be answered without a tool */
    float needs_outside;         /* it needs a service outside the machine */
    float log_tool_calls;        /* the expected ln(1 + tool calls) that follow */
    bool readable;               /* false for text that the model cannot read, such as another language */
    float summary[DIGEST_WIDTH]; /* the mean of its hidden states, for other heads to use */
};

/** How much risk a lower tier may carry; fitted with the model, from the cost of each mistake. */
struct cutoffs {
    float light;    /* light needs P(standard) + P(hard) at most this */
    float standard; /* anything below heavy needs P(hard) at most this */
    float heavy;    /* from this P(hard) the answer is heavy; between the two it is unsure */
};

struct builtin;

/** Maps the model file, touching little of it. A missing file fails with errno at ENOENT. */
struct builtin *builtin_open(const char *path, struct error *err);
void builtin_close(struct builtin *model);

/** For other uses of the same weights. */
struct encoder *builtin_encoder(struct builtin *model);

uint64_t builtin_id(const struct builtin *model);
struct cutoffs builtin_cutoffs(const struct builtin *model);
/** The vector kernel in use, such as "avx2". */
const char *builtin_kernel(const struct builtin *model);

/* Both take any bytes, read a bounded part of them, and take no longer for a longer text. */
void builtin_digest_reply(struct builtin *model, struct str reply, struct reply_digest *digest);
/** `reply` is NULL when no reply came before. */
void builtin_read(struct builtin *model, struct str prompt, const struct reply_digest *reply,
                  struct reading *reading);

#endif
