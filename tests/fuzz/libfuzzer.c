/* Runs the target that FUZZ_TARGET names under libFuzzer. See scripts/fuzz. */
#include "fuzz/fuzz.h"

#include <stdlib.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    static const struct fuzz_target *target;
    if (!target)
        target = fuzz_begin(getenv("FUZZ_TARGET"));
    fuzz_run(target, (struct str){(const char *)data, size});
    return 0;
}
