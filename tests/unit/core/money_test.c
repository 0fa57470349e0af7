#include "test.h"

#include "base/clock.h"
#include "money/cache.h"
#include "money/price.h"

#include <math.h>

#define assert_usd(model, usd, ...) \
    assert_float_equal(price_request(model, &(struct usage){__VA_ARGS__}), usd, 1e-6)

TEST(worked_figures) {
    assert_usd("claude-opus-5-5", 0.04, .cache_read = 200000);
    assert_usd("claude-opus-5-5", 1.60, .write_1h = 200000);
    assert_usd("claude-opus-5-5", 0.06, .cache_read = 300000);
    assert_usd("claude-opus-5-5", 2.40, .write_1h = 300000);
    assert_usd("claude-sonnet-5-5", 0.40, .write_1h = 100000);
    assert_usd("claude-fable-5-2", 0.058, .input = 1000, .output = 1000, .write_5m = 1000);
}

TEST(haiku_costs_five_times_as_much_past_100k) {
    assert_usd("claude-haiku-5-5", 0.02, .write_1h = 100000);
    assert_usd("claude-haiku-5-5", 0.1025005, .write_1h = 100000, .input = 1, .output = 1000);
}

TEST(surcharges) {
    assert_usd("claude-opus-5-6", 0.04, .output = 1000, .fast = true);
    assert_usd("claude-opus-5-6", 0.022, .output = 1000, .us_only = true);
    assert_usd("claude-opus-5-6", 0.05, .output = 1000, .web_searches = 3);
}

TEST(an_id_may_carry_a_date_a_suffix_or_a_prefix) {
    static const char *const ids[] = {
        "claude-haiku-4-5-20251001",
        "claude-haiku-4-5[1m]",
        "us.anthropic.claude-haiku-4-5-20251001-v1:0",
        "claude-haiku-4-5@20251001",
        "anthropic/claude-haiku-4.5",
    };
    for (size_t i = 0; i < COUNT(ids); i++)
        assert_usd(ids[i], 1, .input = 1000000);
}

TEST(an_unknown_model_is_unpriced_not_free) {
    static const char *const ids[] = {"claude-opus-5-7", "claude-opus", "gpt-9", "", NULL};
    for (size_t i = 0; i < COUNT(ids); i++)
        assert_true(isnan(price_request(ids[i], &(struct usage){.input = 1})));
}

TEST(the_lifetime_comes_from_writes_and_a_read_renews_it) {
    struct cache cache = {0};
    assert_false(cache_is_warm(&cache, 0));
    cache_note_response(&cache, "m", &(struct usage){.write_5m = 10}, 0);
    cache_note_response(&cache, "m", &(struct usage){.cache_read = 10}, 4 * MINUTE_MS);
    assert_true(cache_is_warm(&cache, 8 * MINUTE_MS));
    assert_false(cache_is_warm(&cache, 9 * MINUTE_MS));
}

TEST(times_are_read_with_their_zone) {
    assert_int_equal(clock_parse(STR("2027-01-02T07:18:27.148Z")), 1798874307148);
    assert_int_equal(clock_parse(STR("2027-01-02T09:18:27+02:00")), 1798874307000);
    assert_int_equal(clock_parse(STR("yesterday")), 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(worked_figures),
        cmocka_unit_test(haiku_costs_five_times_as_much_past_100k),
        cmocka_unit_test(surcharges),
        cmocka_unit_test(an_id_may_carry_a_date_a_suffix_or_a_prefix),
        cmocka_unit_test(an_unknown_model_is_unpriced_not_free),
        cmocka_unit_test(the_lifetime_comes_from_writes_and_a_read_renews_it),
        cmocka_unit_test(times_are_read_with_their_zone),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
