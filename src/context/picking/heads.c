#include "context/picking/heads.h"

#include "base/embedded.h"

#include <assert.h>

const struct picking_heads *picking_heads(void) {
    struct str file = embedded_file("model/weights/picking.bin");
    const struct picking_heads *heads = (const void *)file.ptr;
    assert(file.len == sizeof(*heads) + heads->cue_count * sizeof(*heads->cues));
    return heads;
}
