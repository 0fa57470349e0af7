#include "test.h"

#include "base/embedded.h"
#include "base/json_file.h"
#include "base/json_write.h"
#include "settings/schema.h"

#include <stdlib.h>
#include <string.h>

static struct json parsed(const char *text) {
    struct json root;
    struct error err = {""};
    json_parse(str_from(text), &root, &err);
    assert_string_equal(err.message, "");
    return root;
}

TEST(rejects_what_is_not_json_and_says_where) {
    static const char *const cases[][2] = {
        {"", "line 1, column 1: the text ends too early"},
        {"{\"é\": 01}", "line 1, column 8: expected ',' or '}'"},
        {"[1,\n 2,]", "line 2, column 4: expected a JSON value"},
        {"{a: 1}", "line 1, column 2: expected a key in double quotes"},
        {"\"C:\\dir\"", "line 1, column 5: unknown escape; write a backslash as \\\\"},
        {"\"\\u12G4\"", "line 1, column 6: \\u needs four hexadecimal digits"},
        {"-.5", "line 1, column 2: expected a digit"},
        {"true false", "line 1, column 6: more text follows the JSON value"},
    };
    for (size_t i = 0; i < COUNT(cases); i++) {
        struct json root;
        struct error err;
        assert_int_equal(json_parse(str_from(cases[i][0]), &root, &err), -1);
        assert_string_equal(err.message, cases[i][1]);
    }
}

TEST(nesting_is_limited_to_512) {
    for (size_t depth = JSON_MAX_DEPTH; depth <= JSON_MAX_DEPTH + 1; depth++) {
        char text[2 * (JSON_MAX_DEPTH + 1)];
        memset(text, '[', depth);
        memset(text + depth, ']', depth);
        struct json root;
        struct error err;
        assert_int_equal(json_parse((struct str){text, 2 * depth}, &root, &err),
                         depth > JSON_MAX_DEPTH ? -1 : 0);
    }
}

TEST(reads_any_spelling_as_javascript_does) {
    struct arena arena = {0};
    struct json root = parsed(
        " { \"n\" : 1 , \"\\u006e\":2.5e1, \"s\":\"\\ud83d\\ude00\\ud83d\\/\\\\\", \"a\":[{\"n\":\"]}\"}] }");
    assert_int_equal(json_integer(json_get(root, "n"), 0), 25);
    assert_string_equal(json_string(&arena, json_get(root, "s")), "😀\xEF\xBF\xBD/\\");
    assert_int_equal(json_type(json_get(json_get(root, "a"), "n")), JSON_ABSENT);
    assert_int_equal(json_integer(parsed("1e999"), 0), INT64_C(1) << 53);
    arena_free(&arena);
}

TEST(any_text_survives_writing_and_reading) {
    static const char *const pieces[] = {"a",       "\"", "\\", "\n", "\x01", "é", "😀", "0123456789abcdef",
                                         "\\u0041", "/*"};
    uint64_t seed = 1;
    for (int round = 0; round < 2000; round++) {
        struct buf text = {0};
        struct buf json = {0};
        struct arena arena = {0};
        for (uint64_t n = random_below(&seed, 12); n > 0; n--)
            buf_add_text(&text, pieces[random_below(&seed, COUNT(pieces))]);
        json_open_object(&json, NULL);
        json_put_text(&json, "text", buf_str(&text));
        json_put_integer(&json, "after", round);
        json_close_object(&json);
        assert_true(str_equal(json_text(&arena, json_get(parsed(json.ptr), "text")), buf_str(&text)));
        assert_int_equal(json_integer(json_get(parsed(json.ptr), "after"), -1), round);
        buf_free(&text);
        buf_free(&json);
        arena_free(&arena);
    }
}

/* Returns how many values it met, each of which must be JSON by itself. */
static size_t walk_all(struct arena *arena, struct json value) {
    struct json again;
    struct error err;
    assert_int_equal(json_parse(value.span, &again, &err), 0);
    json_text(arena, value);
    size_t count = 1;
    for (struct json_cursor inner = json_walk(value); json_next(&inner);)
        count += walk_all(arena, inner.value);
    return count;
}

TEST(whatever_is_accepted_can_be_walked) {
    static const char sample[] =
        "{\"a\":[1,-2.5e3,true,null,{}],\"b\\n\":{\"c\":\"\\ud83d\\ude00 and some more text\"},\"d\":[[]]}";
    static const char bytes[] = "{}[]\",:\\u/* \n0e-\xff";
    uint64_t seed = 2;
    size_t values = 0;
    for (int round = 0; round < 20000; round++) {
        size_t len = sizeof(sample) - 1 - (round % 4 ? 0 : random_below(&seed, sizeof(sample) - 1));
        char *text = memcpy(memory_resize(NULL, len, 1), sample, len);
        for (uint64_t n = random_below(&seed, 3); n > 0; n--)
            text[random_below(&seed, len)] = bytes[random_below(&seed, sizeof(bytes))];
        struct arena arena = {0};
        struct json root;
        struct str copy;
        struct error err;
        int status = round % 2 ? json_parse((struct str){text, len}, &root, &err)
                               : json_parse_relaxed(&arena, (struct str){text, len}, &copy, &root, &err);
        if (status == 0 && root.span.len)
            values += walk_all(&arena, root);
        arena_free(&arena);
        free(text);
    }
    assert_true(values > 20000);
}

TEST(splicing_changes_one_member_and_keeps_every_comment) {
    static const char *const starts[] = {
        "/*1*/{/*2*/}//3",
        "{ //1\r\n\t\"a\": {\"a\": 0, /*2*/ \"b\": 0, }, //3\r\n}",
        "//1\n{\"b\":{\"c\":0}/*2*/,\"a\":{\"c\":0 //3\n}}",
        "/*1*/ /*2*/ //3",
    };
    static const char *const keys[] = {"a", "b", "c"};
    uint64_t seed = 3;
    for (int round = 0; round < 400; round++) {
        struct arena arena = {0};
        struct error err;
        struct json_file file = {.path = "file", .text = str_from(starts[(size_t)round % COUNT(starts)])};
        assert_int_equal(json_parse_relaxed(&arena, file.text, &file.copy, &file.root, &err), 0);
        int64_t expected[9];
        for (size_t i = 0; i < COUNT(expected); i++)
            expected[i] = json_integer(json_at(file.root, JSON_PATH(keys[i / 3], keys[i % 3])), -1);
        for (int edit = 1; edit < 20; edit++) {
            size_t at = random_below(&seed, COUNT(expected));
            struct json_path path = JSON_PATH(keys[at / 3], keys[at % 3]);
            expected[at] = random_below(&seed, 2) ? edit : -1;
            assert_int_equal(
                expected[at] < 0
                    ? json_file_remove(&arena, &file, path, &err)
                    : json_file_set(&arena, &file, path, str_from(arena_printf(&arena, "%d", edit)), &err),
                0);
            for (size_t i = 0; i < COUNT(expected); i++)
                assert_int_equal(json_integer(json_at(file.root, JSON_PATH(keys[i / 3], keys[i % 3])), -1),
                                 expected[i]);
            assert_true(str_contains(file.text, "/*2*/") && str_contains(file.text, "//3"));
        }
        arena_free(&arena);
    }
}

TEST(the_embedded_files_that_are_read_unchecked_are_valid) {
    struct arena arena = {0};
    struct json root;
    struct error err = {""};
    assert_int_equal(json_parse(embedded_file("src/money/prices.json"), &root, &err), 0);
    struct json_file defaults = {.path = "defaults", .copy = embedded_file("src/settings/defaults.json")};
    assert_int_equal(json_parse(defaults.copy, &defaults.root, &err), 0);
    schema_check(&arena, &defaults, &err);
    assert_string_equal(err.message, "");
    arena_free(&arena);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(rejects_what_is_not_json_and_says_where),
        cmocka_unit_test(nesting_is_limited_to_512),
        cmocka_unit_test(reads_any_spelling_as_javascript_does),
        cmocka_unit_test(any_text_survives_writing_and_reading),
        cmocka_unit_test(whatever_is_accepted_can_be_walked),
        cmocka_unit_test(splicing_changes_one_member_and_keeps_every_comment),
        cmocka_unit_test(the_embedded_files_that_are_read_unchecked_are_valid),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
