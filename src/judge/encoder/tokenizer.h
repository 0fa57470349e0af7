#ifndef FAREBOX_JUDGE_ENCODER_TOKENIZER_H
#define FAREBOX_JUDGE_ENCODER_TOKENIZER_H

#include "judge/encoder/vocabulary.h"

/** BERT's uncased WordPiece, as encoder_tokenize describes it. Bytes that are not UTF-8 are dropped. */
size_t tokenize(const struct vocabulary *vocabulary, struct str text, uint16_t *tokens, size_t limit);

#endif
