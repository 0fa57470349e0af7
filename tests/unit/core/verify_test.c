#include "test.h"

#include "guard/verify.h"

static void check_replies(const char *const *replies, size_t count, bool expected) {
    struct arena arena = {0};
    for (size_t i = 0; i < count; i++)
        if (reply_claims_done(&arena, str_from(replies[i])) != expected)
            assert_string_equal(replies[i], "the other answer");
    arena_free(&arena);
}

TEST(a_claim_is_found) {
    static const char *const replies[] = {
        "Done.",
        "**All set!** The flag is read now.",
        "✅ Done — the header is smaller.",
        "Renamed it everywhere. All 12 tests pass.",
        "I’ve fixed the leak, so the pool doesn't grow.",
        "The bug is now fixed. Should I commit?",
        "## Summary\r\n\r\nImplementation complete\r\n",
        "Login now works with an empty name.",
    };
    check_replies(replies, COUNT(replies), true);
}

TEST(questions_plans_and_admissions_are_no_claims) {
    static const char *const replies[] = {
        "",
        "I changed the parser. Next is the printer.",
        "Once the tests pass, I can commit.",
        "Is the migration done?",
        "The work is not done.",
        "The column has a fixed width, and hashing is done in the worker.",
        "The log says:\n```\nDone.\n```\n> All tests pass",
        "Done. I haven’t run the tests.",
        "Fixed, but this is untested.",
        "Implemented the retry. 2 tests still fail.",
        "Done. Please run the suite, as it needs your database.",
    };
    check_replies(replies, COUNT(replies), false);
}

static bool verifies(const char *line, const char *output, bool failed) {
    struct arena arena = {0};
    struct shell_script script = shell_read(&arena, str_from(line), "/r");
    bool result = command_verifies(&script, str_from(output), failed);
    arena_free(&arena);
    return result;
}

TEST(tests_builds_and_type_checks_count) {
    static const char *const checks[] = {
        "cd a && uv run pytest -q | tail",
        "python -m unittest",
        "pnpm --filter web test:unit",
        "npm run build",
        "npx tsc --noEmit",
        "go vet ./...",
        "cargo nextest run",
        "make -j 4",
        "make CC=clang lint test",
        "yarn vitest run",
        "npm -w web t",
        "cargo +nightly test",
        "cmake --build build",
        "./gradlew assembleDebug",
        "./dev test",
        "bash scripts/run_tests.sh",
        "node --test",
        "mvn clean install",
    };
    static const char *const others[] = {
        "echo pytest",           "cat tests/a.py", "git checkout test", "npm ci",
        "npm install test",      "yarn add jest",  "make clean",        "npm run format:check",
        "pytest --collect-only", "test -f a",      "python latest.py",  "which tsc",
    };
    for (size_t i = 0; i < COUNT(checks); i++)
        if (!verifies(checks[i], "", false) || verifies(checks[i], "", true))
            assert_string_equal(checks[i], "a check");
    for (size_t i = 0; i < COUNT(others); i++)
        if (verifies(others[i], "", false))
            assert_string_equal(others[i], "no check");
}

TEST(a_hidden_failure_shows_in_the_output) {
    static const char *const failures[] = {
        "=== 1 failed, 3 passed in 0.1s ===",
        "--- FAIL: TestA (0.00s)",
        "Tests  \x1b[31m2 failed\x1b[39m | 5 passed",
        "a.ts(1,2): error TS2304: Cannot find name",
        "make: *** [all] Error 1",
        " 3 pass\r\n 1 fail\r\n",
        "Tests run: 4, Failures: 1, Errors: 0",
        "5 examples, 1 failure",
        "error[E0308]: mismatched types",
    };
    static const char *const passes[] = {
        "test result: ok. 4 passed; 0 failed",
        "Found 0 errors.",
        "Tests run: 4, Failures: 0, Errors: 0",
        "✓ locks after 3 failed logins\n1 passing",
        "[warning] failed to connect\n10 tests, 0 failures",
    };
    for (size_t i = 0; i < COUNT(failures); i++)
        if (verifies("make test || true", failures[i], false))
            assert_string_equal(failures[i], "a failure");
    for (size_t i = 0; i < COUNT(passes); i++)
        if (!verifies("make test || true", passes[i], false))
            assert_string_equal(passes[i], "a pass");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_claim_is_found),
        cmocka_unit_test(questions_plans_and_admissions_are_no_claims),
        cmocka_unit_test(tests_builds_and_type_checks_count),
        cmocka_unit_test(a_hidden_failure_shows_in_the_output),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
