#ifndef FAREBOX_JUDGE_ENCODER_PACK_PACK_H
#define FAREBOX_JUDGE_ENCODER_PACK_PACK_H

#include "base/error.h"

/**
 * Writes the model file `out` from the config.json, vocab.txt and model.safetensors in `base_folder`.
 * `adapter` is the path of a safetensors file, or NULL. A tensor in it that has no use is an error.
 */
int pack_model(const char *base_folder, const char *adapter, const char *out, struct error *err);

#endif
