#include "judge/encoder/kernel/kernel.h"

static const struct kernel *const kernels[] = {
#ifdef __x86_64__
    &kernel_vnni,     &kernel_avx2,
#endif
#ifdef __aarch64__
    &kernel_dotprod,  &kernel_neon,
#endif
    &kernel_portable,
};

const struct kernel *kernel_available(size_t index) {
    for (size_t i = 0; i < COUNT(kernels); i++)
        if (kernels[i]->is_supported() && index-- == 0)
            return kernels[i];
    return NULL;
}
