#include "test.h"

#include "encoder/kernel_check.h"

TEST(every_kernel_agrees_with_the_portable_one_and_with_plain_arithmetic) {
    const struct kernel *kernel;
    for (size_t i = 0; (kernel = kernel_available(i)); i++) {
        const char *fault = kernel_fault(kernel);
        if (fault)
            print_error("%s is wrong in %s\n", kernel->name, fault);
        assert_null(fault);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_kernel_agrees_with_the_portable_one_and_with_plain_arithmetic),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
