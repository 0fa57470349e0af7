#ifndef FAREBOX_JUDGE_ENCODER_PACK_STACK_H
#define FAREBOX_JUDGE_ENCODER_PACK_STACK_H

#include "judge/encoder/pack/safetensors.h"
#include "judge/encoder/weights.h"

struct stack_source {
    struct safetensors *base;
    struct safetensors *adapter; /* may be empty */
    size_t layer_count;
    float epsilon;
};

/** Fills `stack` with the base's tensors plus the adapter's NAME.lora_b x NAME.lora_a and NAME.delta. */
int stack_fill(struct stack *stack, const struct stack_source *source, struct error *err);

#endif
