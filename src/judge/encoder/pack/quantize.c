#include "judge/encoder/pack/quantize.h"

#include <float.h>
#include <math.h>

/** The least scale that brings every value within a byte. */
static float scale_for_peak(const float *values, size_t count) {
    float scale = FLT_MIN;
    for (size_t i = 0; i < count; i++)
        scale = fmaxf(scale, fabsf(values[i]) / QUANTUM_MAX);
    return scale;
}

/** The least scale that brings every half of a block within HALF_BLOCK_NORM. */
static float scale_for_norm(const float *values, size_t count) {
    double longest = 0;
    for (size_t first = 0; first < count; first += BLOCK_WIDTH / 2) {
        double squares = 0;
        for (size_t i = first; i < first + BLOCK_WIDTH / 2; i++)
            squares += (double)values[i] * values[i];
        longest = fmax(longest, sqrt(squares));
    }
    return (float)(longest / HALF_BLOCK_NORM);
}

void unmix_blocks(const float *in, size_t count, float *out) {
    for (size_t i = 0; i < count; i++)
        out[i] = in[i] / BLOCK_WIDTH;
    for (size_t distance = 1; distance < BLOCK_WIDTH; distance *= 2) {
        for (size_t i = 0; i < count; i++) {
            if (!(i & distance))
                continue;
            float sum = out[i - distance] + out[i];
            out[i] = out[i - distance] - out[i];
            out[i - distance] = sum;
        }
    }
}

void quantize_dense(const float *weights, size_t inputs, size_t outputs, struct panel *panels,
                    float *scales) {
    for (size_t output = 0; output < outputs; output++) {
        float row[INNER_WIDTH];
        unmix_blocks(weights + output * inputs, inputs, row);
        struct panel *own = panels + output / PANEL_OUTPUTS * (inputs / BLOCK_WIDTH);
        scales[output] = fmaxf(scale_for_peak(row, inputs), scale_for_norm(row, inputs));
        for (size_t i = 0; i < inputs; i++) {
            uint8_t *step = own[i / BLOCK_WIDTH].steps[i % BLOCK_STEPS][output % PANEL_OUTPUTS];
            step[i % BLOCK_WIDTH / BLOCK_STEPS] = (uint8_t)(lrintf(row[i] / scales[output]) + WEIGHT_BIAS);
        }
    }
}

void quantize_word(const float embedding[WIDTH], struct word_embedding *word) {
    word->scale = scale_for_peak(embedding, WIDTH);
    for (size_t i = 0; i < WIDTH; i++)
        word->values[i] = (int8_t)lrintf(embedding[i] / word->scale);
}
