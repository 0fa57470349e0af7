#include "test.h"

#include "base/file.h"
#include "base/json.h"
#include "judge/builtin.h"

#include <errno.h>
#include <math.h>
#include <string.h>

static struct builtin *model;

static struct reading read_pair(struct str prompt, struct str reply) {
    struct reply_digest digest;
    builtin_digest_reply(model, reply, &digest);
    struct reading reading;
    builtin_read(model, prompt, &digest, &reading);
    return reading;
}

static bool is_readable(const char *prompt, const char *reply) {
    return read_pair(str_from(prompt), str_from(reply)).readable;
}

static void assert_sound(struct reading reading) {
    float sum = 0;
    for (size_t i = 0; i < BUCKET_COUNT; i++)
        sum += reading.bucket[i];
    assert_true(fabsf(sum - 1) < 1e-5f);
    assert_true(isfinite(reading.correction + reading.needs_tools + reading.needs_outside));
    assert_true(reading.log_tool_calls >= 0);
}

/** Returns the largest difference in any probability. */
static double compare_with_saved(struct json saved, struct arena *arena) {
    struct str reply = json_text(arena, json_get(saved, "previous_reply"));
    struct reading reading = read_pair(json_text(arena, json_get(saved, "text")), reply);
    const float chances[] = {
        reading.bucket[BUCKET_TINY], reading.bucket[BUCKET_BULK], reading.bucket[BUCKET_STANDARD],
        reading.bucket[BUCKET_HARD], reading.correction,          reading.needs_tools,
        reading.needs_outside,
    };
    double largest = 0;
    struct json_cursor expected = json_walk(json_get(saved, "chances"));
    for (size_t i = 0; i < COUNT(chances); i++) {
        assert_true(json_next(&expected));
        largest = fmax(largest, fabs(chances[i] - json_number(expected.value, -1)));
    }
    assert_true(fabs(reading.log_tool_calls - json_number(json_get(saved, "log_tool_calls"), -1)) < 0.15);
    double readable = json_number(json_get(saved, "readable"), -1);
    if (readable < 0.99 || (readable > 0.999 && !reply.len))
        assert_int_equal(reading.readable, readable > 0.997);
    return largest;
}

/* The differences come from int8 arithmetic. `python -m model.readings` saves the file. */
TEST(readings_match_python) {
    struct error err;
    struct buf file = {0};
    struct arena arena = {0};
    assert_int_equal(file_read(SOURCE_DIR "/tests/unit/judge/readings.jsonl", MIB, &file, &err), 0);
    double total = 0;
    int count = 0;
    for (struct str rest = buf_str(&file); rest.len; count++) {
        struct json saved;
        assert_int_equal(json_parse(str_cut(&rest, '\n'), &saved, &err), 0);
        double difference = compare_with_saved(saved, &arena);
        assert_true(difference < 0.06);
        total += difference;
    }
    print_message("mean of the largest differences: %.4f\n", total / count);
    assert_true(count > 20 && total / count < 0.01);
    arena_free(&arena);
    buf_free(&file);
}

TEST(an_approval_takes_the_size_of_what_it_approves) {
    struct str yes = STR("yes, go ahead");
    struct reading small = read_pair(yes, STR("The tests pass. Shall I commit this?"));
    struct reading large =
        read_pair(yes, STR("The plan: split the ledger into shards, migrate the live data with "
                           "dual writes, then redesign the locking. Shall I start?"));
    assert_true(small.bucket[BUCKET_TINY] > 0.5f);
    assert_true(large.bucket[BUCKET_HARD] > 0.5f);
}

TEST(other_languages_and_gibberish_are_unreadable) {
    assert_false(is_readable("arregla el error que aparece cuando guardo un pedido", ""));
    assert_false(is_readable("Warum stürzt der Server nach jedem Neustart ab?", ""));
    assert_false(is_readable("请修复登录页面的问题", ""));
    assert_false(is_readable("sdkfj qwpoeiru zxmcnv lkjhg", ""));
    assert_true(is_readable("plz fix teh `parse_args()` crash: TypeError at cli.py:41 🙏", ""));
}

TEST(only_a_short_prompt_leans_on_an_unreadable_reply) {
    const char *reply = "Je propose de réécrire toute la couche de stockage. Voulez-vous que je commence ?";
    assert_false(is_readable("ok", reply));
    assert_true(is_readable("ok", "I propose to rewrite the storage layer. Shall I start?"));
    assert_true(
        is_readable("Leave that for now, and add a test for the date parser in the billing module.", reply));
}

TEST(an_empty_prompt_is_unreadable) {
    assert_sound(read_pair((struct str){0}, (struct str){0}));
    assert_false(is_readable("", ""));
    assert_false(is_readable(" \n\t", "Shall I go on?"));
}

TEST(an_empty_reply_is_no_reply) {
    struct reading without;
    builtin_read(model, STR("add a test"), NULL, &without);
    struct reading with = read_pair(STR("add a test"), STR(""));
    assert_memory_equal(with.bucket, without.bucket, sizeof with.bucket);
}

TEST(the_middle_of_a_huge_text_is_not_read) {
    struct buf text = {0};
    struct reading readings[2];
    for (size_t i = 0; i < COUNT(readings); i++) {
        for (size_t line = 0; line < (i ? 200000 : 200); line++)
            buf_add_text(&text, "warning: unused variable in a long build log\n");
        readings[i] = read_pair(buf_str(&text), buf_str(&text));
    }
    assert_memory_equal(readings[0].bucket, readings[1].bucket, sizeof readings[0].bucket);
    buf_free(&text);
}

TEST(any_bytes_give_a_sound_reading) {
    static const char *const pieces[] = {"\xff", "\x80", "\xf0\x9f", "\xed\xa0\x80", "한", "!", " ", "a"};
    uint64_t seed = 1;
    for (size_t round = 0; round < 2 * COUNT(pieces); round++) {
        struct buf text = {0};
        for (size_t i = 0; i < 5000; i++)
            buf_add_text(&text, pieces[round < COUNT(pieces) ? round : random_below(&seed, COUNT(pieces))]);
        buf_add_char(&text, '\0');
        assert_sound(read_pair(buf_str(&text), buf_str(&text)));
        buf_free(&text);
    }
}

TEST(a_damaged_digest_is_unreadable) {
    struct reply_digest digest;
    memset(&digest, 0xff, sizeof digest);
    struct reading reading;
    builtin_read(model, STR("carry on"), &digest, &reading);
    assert_sound(reading);
    assert_false(reading.readable);
}

TEST(cutoffs_are_in_order) {
    struct cutoffs cutoffs = builtin_cutoffs(model);
    assert_true(0 < cutoffs.standard && cutoffs.standard < cutoffs.heavy && cutoffs.heavy < 1);
    assert_true(0 < cutoffs.light && cutoffs.light < 0.5f);
}

TEST(a_missing_file_is_told_apart) {
    struct error err;
    assert_null(builtin_open(BUILD_DIR "/no-such.model", &err));
    assert_int_equal(errno, ENOENT);
}

int main(void) {
    struct error err;
    model = builtin_open(BUILD_DIR "/farebox.model", &err);
    if (!model) {
        print_error("%s\n", err.message);
        return 1;
    }
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(readings_match_python),
        cmocka_unit_test(an_approval_takes_the_size_of_what_it_approves),
        cmocka_unit_test(other_languages_and_gibberish_are_unreadable),
        cmocka_unit_test(only_a_short_prompt_leans_on_an_unreadable_reply),
        cmocka_unit_test(an_empty_prompt_is_unreadable),
        cmocka_unit_test(an_empty_reply_is_no_reply),
        cmocka_unit_test(the_middle_of_a_huge_text_is_not_read),
        cmocka_unit_test(any_bytes_give_a_sound_reading),
        cmocka_unit_test(a_damaged_digest_is_unreadable),
        cmocka_unit_test(cutoffs_are_in_order),
        cmocka_unit_test(a_missing_file_is_told_apart),
    };
    int failures = cmocka_run_group_tests(tests, NULL, NULL);
    builtin_close(model);
    return failures;
}
