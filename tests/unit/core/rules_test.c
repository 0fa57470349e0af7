#include "guard/rules.h"

#include "base/buf.h"
#include "test.h"

static struct arena arena;
static const struct reach everywhere = {"/p", NULL, "/p/CLAUDE.md"};

static struct rule_list read_through_cache(struct str markdown) {
    struct rule_list list;
    assert_true(rules_unpack(&arena, rules_pack(&arena, rules_read(&arena, markdown, NULL)), &list));
    return list;
}

static const char *described(const char *markdown) {
    struct rule_list list = read_through_cache(str_from(markdown));
    return list.count ? or_else(rule_describe(&arena, list.rules), "") : "";
}

static bool breaks(struct rule_list list, struct change change, struct breach *breach) {
    struct examination *examination = examine(&arena, &change);
    for (size_t i = 0; i < list.count; i++)
        if (rule_is_broken(examination, &list.rules[i], &everywhere, breach))
            return true;
    return false;
}

static struct change edit(const char *path, const char *before, const char *after) {
    return (struct change){CHANGE_EDIT, path, str_from(before), str_from(after), false, NULL};
}

TEST(a_rule_is_described_with_its_scope) {
    assert_string_equal(described("Never call `os.Exit` under `internal/`, except in tests."),
                        "os.Exit, under internal/, except in tests");
    assert_string_equal(described("Do not edit `vendor/`."), "editing, creating, deleting vendor/");
    assert_string_equal(described("Never commit without running `make lint`."), "");
}

TEST(a_breach_gives_both_lines_and_the_way_forward) {
    struct rule_list list = read_through_cache(
        STR("\xEF\xBB\xBF---\r\npaths: x\r\n---\r\nUse `logger.info`,\r\nnot `console.log`.\r\n"));
    struct breach breach;
    assert_true(
        breaks(list, edit("/p/a.ts", "console.log(1)\n", "console.log(1)\nf()\nconsole.log(2)\n"), &breach));
    assert_int_equal(list.rules[0].line, 4);
    assert_int_equal(breach.rule_line, 5);
    assert_int_equal(breach.line, 3);
    assert_string_equal(breach.what, "adds `console.log`");
    assert_string_equal(breach.instead, "logger.info");
}

TEST(only_code_that_is_added_counts) {
    struct rule_list list = read_through_cache(STR("Never use `eval`."));
    struct breach breach;
    assert_false(breaks(list, edit("/p/a.js", "eval(a)\nf()\n", "f()\neval(a)\n"), &breach));
    assert_false(breaks(list, edit("/p/a.js", "/*\n*/\n", "/*\neval(a)\n*/\n"), &breach));
    assert_false(breaks(list, edit("/p/a.js", "", "a = `\neval(a)`; b = /eval(a)/\n"), &breach));
    assert_false(breaks(list, edit("/p/a.py", "", "'''\neval(a)\n'''\n"), &breach));
    assert_false(breaks(list, edit("/other/a.js", "", "eval(a)\n"), &breach));
    assert_true(breaks(list, edit("/p/a.js", "// eval(a)\n", "eval(a)\n"), &breach));
    assert_true(breaks(list, edit("/p/a.py", "", "f'{eval(a)}'\n"), &breach));
}

TEST(a_damaged_cache_is_refused) {
    struct str packed = rules_pack(&arena, rules_read(&arena, STR("No `any`. Never run `rm -rf`."), NULL));
    struct rule_list list;
    for (size_t i = 0; i < packed.len; i++) {
        char *damaged = arena_copy(&arena, packed);
        damaged[i] ^= 1;
        assert_false(rules_unpack(&arena, (struct str){damaged, packed.len}, &list));
        assert_false(rules_unpack(&arena, str_slice(packed, 0, i), &list));
    }
}

static struct str jumble(uint64_t *seed, uint64_t most) {
    static const char pieces[] = "never ¦don't ¦use ¦edit ¦run ¦no ¦not ¦only ¦in ¦except ¦is ¦banned ¦must "
                                 "not ¦be ¦instead of ¦it ¦with ¦from ¦"
                                 "or ¦and ¦, ¦. ¦; ¦: ¦(¦) ¦`¦`eval` ¦`src/` ¦`git push -f` ¦`a(...)` ¦`*` "
                                 "¦`` ¦`-` ¦`a/<` ¦`x | y` ¦pnpm ¦tests ¦max ¦"
                                 "20 ¦lines ¦files ¦\n¦\n\n¦- ¦  ¦# ¦| ¦\n|---|---|\n¦```\n¦❌ ¦→ ¦— "
                                 "¦<!--¦\r¦\xFF¦'¦\"¦/*¦${¦}¦\\¦eval(¦git ¦add ¦"
                                 "keep ¦nothing ¦may ¦the ¦for ¦unless ¦to ¦?¦import ¦**¦> ";
    struct buf text = {0};
    for (uint64_t count = random_below(seed, most); count > 0; count--) {
        struct str rest = str_skip(str_from(pieces), random_below(seed, sizeof pieces));
        rest = str_skip(rest, str_find(rest, STR("¦")) + sizeof "¦" - 1);
        buf_add(&text, str_slice(rest, 0, str_find(rest, STR("¦"))));
    }
    return buf_finish_str(&text, &arena);
}

TEST(any_text_is_read_and_a_change_that_adds_nothing_breaks_no_ban_on_code) {
    static const char *const paths[] = {"/p/a.ts", "/p/src/a.py", "/p/a.rs", "/p/a.sh", "/p/package.json"};
    uint64_t seed = 6;
    for (int round = 0; round < 5000; round++) {
        struct rule_list list = read_through_cache(jumble(&seed, 60));
        struct str text = jumble(&seed, 40);
        const char *path = paths[random_below(&seed, COUNT(paths))];
        struct breach breach;
        for (size_t i = 0; i < list.count; i++)
            assert_true(list.rules[i].line >= 1 &&
                        !rule_describe(&arena, &list.rules[i]) == !list.rules[i].ban_count);
        breaks(list, (struct change){CHANGE_COMMAND, "/p", .after = text}, &breach);
        breaks(list, (struct change){CHANGE_EDIT, path, jumble(&seed, 40), text, round % 2, NULL}, &breach);
        if (breaks(list, (struct change){CHANGE_EDIT, path, text, text, false, NULL}, &breach))
            assert_true(str_starts_with(str_from(breach.what), "changes "));
        arena_reset(&arena);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_rule_is_described_with_its_scope),
        cmocka_unit_test(a_breach_gives_both_lines_and_the_way_forward),
        cmocka_unit_test(only_code_that_is_added_counts),
        cmocka_unit_test(a_damaged_cache_is_refused),
        cmocka_unit_test(any_text_is_read_and_a_change_that_adds_nothing_breaks_no_ban_on_code),
    };
    int failed = cmocka_run_group_tests(tests, NULL, NULL);
    arena_free(&arena);
    return failed;
}
