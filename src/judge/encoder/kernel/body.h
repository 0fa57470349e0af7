/*
 * Defines the kernel KERNEL, called KERNEL_NAME. The includer has included vector.h and defined:
 *
 *   is_supported()            whether the processor has the instructions
 *   larger(a, b)              the maximum of each lane
 *   sums                      running dot products for LANES outputs
 *   block_start(low, high)    a block's `start`, from the sums of its two halves
 *   sums_begin(start)
 *   sums_step(s, weights, x)  adds four biased weights times four signed activations to each lane
 *   sums_end(s)               the dot products, as ints
 *   TILE_VECTORS              how many `sums` for each of six rows the registers hold
 */

#include "judge/encoder/kernel/attention.h"
#include "judge/encoder/kernel/multiply.h"
#include "judge/encoder/kernel/rows.h"

const struct kernel KERNEL = {
    .name = KERNEL_NAME,
    .is_supported = is_supported,
    .quantize = quantize,
    .multiply = multiply,
    .attend = attend,
    .gelu = gelu,
    .add_and_normalize = add_and_normalize,
};
