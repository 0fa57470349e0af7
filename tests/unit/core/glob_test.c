#include "test.h"

#include "base/buf.h"
#include "guard/glob.h"

#include <fnmatch.h>

TEST(patterns_match_as_in_a_gitignore) {
    static const struct {
        const char *pattern;
        const char *path;
        bool matches;
    } cases[] = {
        {"*.ts", "src/deep/a.ts", true},
        {"*.ts", "a.tsx", false},
        {"src/*.ts", "src/a.ts", true},
        {"src/*.ts", "src/deep/a.ts", false},
        {"src/*.ts", "app/src/a.ts", false},
        {"src/**/*.ts", "src/a.ts", true},
        {"src/**/*.ts", "src/x/y/a.ts", true},
        {"**/gen/**", "a/gen/b/c.go", true},
        {"gen/**", "gen", false},
        {"dist", "web/dist/app.js", true},
        {"dist", "web/distant/app.js", false},
        {"dist/", "web/dist", false},
        {"dist/", "web/dist/app.js", true},
        {"/dist", "web/dist/app.js", false},
        {"./dist", "dist/app.js", true},
        {"*.{ts,tsx}", "a/b.tsx", true},
        {"{src,lib/{a,b}}/*.c", "lib/b/x.c", true},
        {"{src,lib/{a,b}}/*.c", "lib/c/x.c", false},
        {"a{,.min}.js", "a.js", true},
        {"a{b", "a{b", true},
        {"[a-c]?.h", "b\xC3\xA9.h", true},
        {"[!a-c].h", "b.h", false},
        {"app/\\[id\\]/*", "app/[id]/page.tsx", true},
        {"", "a", false},
    };
    for (size_t i = 0; i < COUNT(cases); i++)
        if (glob_matches(str_from(cases[i].pattern), str_from(cases[i].path)) != cases[i].matches)
            assert_string_equal(cases[i].pattern, cases[i].path);
}

TEST(the_last_pattern_to_match_decides) {
    struct str patterns = STR("src/**\r\n!*.test.ts\n\nkeep.test.ts");
    assert_true(globs_match(patterns, STR("src/a.ts")));
    assert_false(globs_match(patterns, STR("src/a.test.ts")));
    assert_true(globs_match(patterns, STR("src/keep.test.ts")));
    assert_false(globs_match(patterns, STR("a.ts")));
}

TEST(a_single_name_matches_as_for_fnmatch) {
    static const char *const pieces[] = {"a", "b", "*", "?", "[ab]", "[!a]", "\\*"};
    uint64_t seed = 1;
    for (int round = 0; round < 20000; round++) {
        struct buf pattern = {0};
        struct buf name = {0};
        for (uint64_t n = 1 + random_below(&seed, 5); n; n--)
            buf_add_text(&pattern, pieces[random_below(&seed, COUNT(pieces))]);
        for (uint64_t n = 1 + random_below(&seed, 5); n; n--)
            buf_add_char(&name, "ab*"[random_below(&seed, 3)]);
        assert_int_equal(glob_matches(buf_str(&pattern), buf_str(&name)), !fnmatch(pattern.ptr, name.ptr, 0));
        buf_free(&pattern);
        buf_free(&name);
    }
}

TEST(stars_and_braces_do_not_multiply) {
    struct buf pattern = {0};
    struct buf path = {0};
    for (int i = 0; i < 100; i++) {
        buf_add_text(&pattern, "*{a,aa}");
        buf_add_text(&path, "aaaaaaaa");
    }
    assert_true(glob_matches(buf_str(&pattern), buf_str(&path)));
    buf_add_char(&pattern, 'b');
    assert_false(glob_matches(buf_str(&pattern), buf_str(&path)));
    buf_free(&pattern);
    buf_free(&path);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(patterns_match_as_in_a_gitignore),
        cmocka_unit_test(the_last_pattern_to_match_decides),
        cmocka_unit_test(a_single_name_matches_as_for_fnmatch),
        cmocka_unit_test(stars_and_braces_do_not_multiply),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
