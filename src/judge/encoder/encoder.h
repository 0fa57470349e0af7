#ifndef FAREBOX_JUDGE_ENCODER_ENCODER_H
#define FAREBOX_JUDGE_ENCODER_ENCODER_H

#include "base/error.h"

/*
 * The sentence encoder: BERT with int8 weights. model_file.c maps what pack/ wrote, tokenizer.c turns
 * text into tokens, and forward.c takes them through the layers, with the arithmetic in kernel/ and
 * the threads in crew.c. An encoder serves one caller at a time, and does not survive a fork.
 */

enum { ENCODER_WIDTH = 384, ENCODER_MAX_TOKENS = 512 };

/** BERT's [UNK], [CLS] and [SEP]. */
enum { TOKEN_UNKNOWN = 100, TOKEN_START = 101, TOKEN_SEPARATOR = 102 };

/** The base model as published, or with the judge's adapter merged in. */
enum encoder_stack { ENCODER_BASE, ENCODER_JUDGE, ENCODER_STACK_COUNT };

/** From 1 to ENCODER_MAX_TOKENS tokens in all, soft ones included. */
struct encoder_input {
    const uint16_t *tokens; /* at positions 0, 1, 2... */
    const uint8_t *types;   /* 0 or 1 for each token; NULL means all 0 */
    size_t count;
    /* Vectors that follow the tokens, each in place of a word's embedding, at position 0 with type 1. */
    const float *soft_tokens;
    size_t soft_count;
};

struct encoder;

/**
 * Maps the model file and checks its directory. A missing file fails with errno at ENOENT.
 * Reads FAREBOX_KERNEL and FAREBOX_THREADS, and fails on a value that this machine cannot honour.
 */
struct encoder *encoder_open(const char *path, struct error *err);
/** NULL is fine. */
void encoder_close(struct encoder *encoder);

/** Reads the whole file, to find damaged weights. Those give wrong numbers (even NaN), never a crash. */
int encoder_verify(const struct encoder *encoder, struct error *err);

/** A hash of the file's contents, stored when it was packed. */
uint64_t encoder_id(const struct encoder *encoder);
/** The kernel in use, such as "avx2". */
const char *encoder_kernel(const struct encoder *encoder);

/**
 * The adapter's tensor `name` ("head.…"), row by row, valid until encoder_close. A vector is one row.
 * Fails if the tensor is absent or has another shape.
 */
const float *encoder_head(const struct encoder *encoder, const char *name, size_t rows, size_t columns,
                          struct error *err);

/**
 * Writes the first `limit` tokens of `text`, without [CLS] or [SEP], and returns how many there are.
 * Takes any bytes, and reads at most 256 for each token of `limit`. A literal "[SEP]" is plain text.
 */
size_t encoder_tokenize(const struct encoder *encoder, struct str text, uint16_t *tokens, size_t limit);

/** A token's own embedding, before any layer has seen it. */
void encoder_word(const struct encoder *encoder, uint16_t token, float embedding[ENCODER_WIDTH]);

/** The last hidden states: ENCODER_WIDTH floats for each token, then each soft one. Valid until the next run.
 */
const float *encoder_run(struct encoder *encoder, enum encoder_stack stack,
                         const struct encoder_input *input);

/** The base model's mean-pooled, unit-length embedding. `limit` counts [CLS] and [SEP] too. */
void encoder_embed(struct encoder *encoder, struct str text, size_t limit, float embedding[ENCODER_WIDTH]);

#endif
