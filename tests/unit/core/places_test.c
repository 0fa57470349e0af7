#include "test.h"

#include "base/file.h"
#include "base/http.h"

TEST(a_folder_is_what_dirname_gives) {
    static const char *const cases[][2] = {
        {"", "."},   {"a", "."},   {"a/", "."},    {"/", "/"},      {"///", "/"},
        {"/a", "/"}, {"/a/", "/"}, {"/a/b", "/a"}, {"a//b//", "a"}, {"../a", ".."},
    };
    struct arena arena = {0};
    for (size_t i = 0; i < COUNT(cases); i++)
        assert_string_equal(file_folder(&arena, cases[i][0]), cases[i][1]);
    arena_free(&arena);
}

TEST(only_this_machines_addresses_are_local) {
    static const char *const local[] = {"http://127.0.0.1:4318/v1", "http://127.8.9.1",
                                        "http://[::1]:80",          "http://0.0.0.0",
                                        "https://LocalHost/",       "http://otel.localhost:4318"};
    static const char *const remote[] = {"https://127.example.com", "http://127.0.0.1.example.com:80",
                                         "http://localhost.example.com", "http://notlocalhost",
                                         "http://example.com/a.localhost"};
    for (size_t i = 0; i < COUNT(local); i++)
        assert_true(http_url_is_local(str_from(local[i])));
    for (size_t i = 0; i < COUNT(remote); i++)
        assert_false(http_url_is_local(str_from(remote[i])));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_folder_is_what_dirname_gives),
        cmocka_unit_test(only_this_machines_addresses_are_local),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
