#include "test.h"

#include "base/clock.h"
#include "base/embedded.h"
#include "money/cache.h"
#include "money/price.h"
#include "money/price_table.h"

#include <math.h>
#include <pthread.h>

/* In doubles, and false for NAN. */
#define assert_usd(model, usd, ...) \
    assert_true(fabs(price_request(model, &(struct usage){__VA_ARGS__}) - (usd)) < 1e-9)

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
        "claude-haiku-4-5-20251001[1m]",
        "databricks-claude-haiku-4-5",
        "publishers/anthropic/models/claude-haiku-4-5@default",
        "arn:aws:bedrock:us-east-1:1:inference-profile/us-gov.anthropic.claude-haiku-4-5-20251001-v1:0",
    };
    for (size_t i = 0; i < COUNT(ids); i++)
        assert_usd(ids[i], 1, .input = 1000000);
}

TEST(an_unknown_model_is_unpriced_not_free) {
    static const char *const ids[] = {"claude-opus-5-7", "claude-opus", "gpt-9", "", NULL};
    for (size_t i = 0; i < COUNT(ids); i++)
        assert_true(isnan(price_request(ids[i], &(struct usage){.input = 1})));
}

TEST(retired_models_and_other_makers) {
    assert_usd("claude-3-opus-20240229", 0.12, .input = 1000, .output = 1000, .write_1h = 1000);
    assert_usd("claude-3-5-haiku-latest", 0.0024, .input = 1000, .write_1h = 1000);
    assert_usd("claude-opus-4-1-20250805", 0.075, .output = 1000);
    assert_usd("gpt-5.1-codex", 0.011375, .input = 1000, .output = 1000, .cache_read = 1000);
    assert_usd("gemini-3-flash-preview", 0.0035, .input = 1000, .output = 1000);
    assert_usd("MiniMax-M2.7", 0.0012, .output = 1000);
    /* With no price of its own, a write is input. */
    assert_usd("gpt-5.5", 0.005, .write_5m = 1000);
}

TEST(a_size_tier_prices_the_whole_request) {
    assert_usd("claude-sonnet-4-20250514", 0.075, .cache_read = 200000, .output = 1000);
    assert_usd("claude-sonnet-4-20250514", 0.1425006, .cache_read = 200001, .output = 1000);
    assert_usd("claude-sonnet-4-5", 1.8, .input = 300000);
    assert_usd("claude-sonnet-4-6", 0.9, .input = 300000);
    assert_usd("gpt-5.5", 1.36, .input = 272000);
    assert_usd("gpt-5.5", 3, .input = 300000);
    assert_usd("gpt-5.5", 1.5, .input = 300000, .is_sum = true);
    assert_usd("gemini-2.5-pro", 0.75, .input = 300000);
    assert_usd("qwen3-coder-plus", 0.18, .input = 100000);
    assert_usd("qwen3-coder-plus", 0.6, .input = 200000);
    assert_usd("qwen3-coder-plus", 1.8, .input = 300000);
}

TEST(other_makers_ids_and_surcharges) {
    static const char *const ids[] = {
        "gpt-5.5",          "GPT-5.5", "gpt-5.5-2026-04-23", "gpt-5.5-latest", "openrouter/openai/gpt-5.5",
        "us.openai.gpt-5.5"};
    for (size_t i = 0; i < COUNT(ids); i++)
        assert_usd(ids[i], 0.03, .output = 1000);
    assert_usd("gpt-5.5", 0.075, .output = 1000, .fast = true);
    assert_usd("gemini-2.5-pro", 0.035, .web_searches = 1);
    assert_usd("claude-3-5-sonnet-v2@20241022", 0.015, .output = 1000);
    /* A snapshot or an alias that is listed keeps its own price. */
    assert_usd("gpt-4o-2024-05-13", 0.015, .output = 1000);
    assert_usd("gpt-4o-2024-08-06", 0.010, .output = 1000);
    assert_usd("codex-mini-latest", 0.006, .output = 1000);
}

TEST(a_near_miss_borrows_no_price) {
    static const char *const ids[] = {"claude-opus-4-55",
                                      "claude-opus-5-12345678",
                                      "claude-opus-5-turbo",
                                      "anthropic/claude-opus-5:free",
                                      "deepseek/deepseek-r1:free",
                                      "deepseek-r1:8b",
                                      "ollama/deepseek-r1",
                                      "gpt-5.5-mini",
                                      "gpt-5-v2",
                                      "glm-4.7-flash",
                                      "qwen-distilled-claude-opus-5",
                                      "claude-opus-5/",
                                      "models",
                                      "defaults",
                                      "opus",
                                      "<synthetic>",
                                      "[1m]",
                                      "/",
                                      "~",
                                      "\""};
    struct price price;
    for (size_t i = 0; i < COUNT(ids); i++)
        assert_false(price_find(ids[i], &price));
}

TEST(every_listed_model_is_found_with_its_own_figures) {
    struct arena arena = {0};
    struct json table;
    struct error err;
    assert_int_equal(json_parse(embedded_file("src/money/prices.json"), &table, &err), 0);
    const char *previous = "";
    for (struct json_cursor model = json_walk(json_get(table, "models")); json_next(&model);) {
        const char *name = json_string(&arena, model.key);
        assert_true(model_compare(str_from(previous), str_from(name)) < 0);
        assert_true(str_equal(price_table_entry(str_from(name)).span, model.value.span));
        double usd = price_request(name, &(struct usage){1, 1, 1, 1, 1, .fast = true, .us_only = true});
        assert_true(usd > 0 || (usd == 0 && same_text(name, "laya")));
        previous = name;
    }
    assert_true(is_set(previous));
    arena_free(&arena);
}

static void override(const char *prices) {
    price_override((struct json){str_from(prices)});
}

static struct price found(const char *model) {
    struct price price;
    assert_true(price_find(model, &price));
    return price;
}

TEST(an_override_changes_only_what_it_names) {
    override("{\"claude-haiku-5.5\": {\"output\": 7}, \"gpt-5.5\": {\"window\": 5000}}");
    assert_usd("us.anthropic.claude-haiku-5-5-v1:0", 0.0071, .input = 1000, .output = 1000);
    assert_usd("claude-haiku-5-5", 0.107, .input = 200000, .output = 1000);
    assert_true(found("claude-haiku-5-5").users_own && found("claude-haiku-5-5").effort_keeps_cache);
    assert_int_equal(found("gpt-5.5").window, 5000);
    assert_false(found("gpt-5.5").users_own);
    override(NULL);
    assert_usd("claude-haiku-5-5", 0.0005, .output = 1000);
}

TEST(the_fullest_name_wins_for_each_rate) {
    override("{\"azure/gpt-5.5\": {\"input\": 1}, \"gpt-5.5\": {\"input\": 2, \"output\": 3}}");
    assert_usd("azure/gpt-5.5-2026-04-23", 0.004, .input = 1000, .output = 1000);
    assert_usd("openai/gpt-5.5", 0.005, .input = 1000, .output = 1000);
    override(NULL);
}

TEST(a_new_model_needs_input_and_output) {
    override("{\"acme-1\": {\"input\": 2, \"output\": 8}, \"acme-2\": {\"input\": 2},"
             " \"ollama/deepseek-r1\": {\"input\": 0, \"output\": 0}}");
    assert_usd("acme-1", 0.0067, .cache_read = 1000, .write_5m = 1000, .write_1h = 1000);
    assert_int_equal(found("acme-1").window, 0);
    assert_true(isnan(price_request("acme-2", &(struct usage){.input = 1})));
    assert_true(price_request("ollama/deepseek-r1", &(struct usage){.input = 1, .cache_read = 1}) == 0);
    override(NULL);
}

TEST(the_fingerprint_follows_the_values) {
    uint64_t plain = price_fingerprint();
    override("{\"o3\": {\"input\": 1}}");
    uint64_t first = price_fingerprint();
    assert_int_not_equal(first, plain);
    override("{ \"o3\" : { \"input\" : 1.0 } }");
    assert_int_equal(price_fingerprint(), first);
    override("{\"o3\": {\"output\": 1}}");
    assert_int_not_equal(price_fingerprint(), first);
    override("{\"o3\": {}}");
    assert_int_equal(price_fingerprint(), plain);
    override(NULL);
}

static void *count_mixed_prices(void *count) {
    for (int i = 0; i < 2000; i++) {
        struct price price;
        *(int *)count += !price_find("acme-1", &price) || price.rates.output != 2 * price.rates.input;
    }
    return NULL;
}

TEST(a_look_up_sees_one_whole_set_of_overrides) {
    static const char *const sets[] = {"{\"acme-1\": {\"input\": 1, \"output\": 2}}",
                                       "{\"acme-1\": {\"input\": 3, \"output\": 6}}"};
    int mixed = 0;
    pthread_t thread;
    override(sets[0]);
    assert_int_equal(pthread_create(&thread, NULL, count_mixed_prices, &mixed), 0);
    for (int i = 0; i < 2000; i++)
        override(sets[i % 2]);
    pthread_join(thread, NULL);
    assert_int_equal(mixed, 0);
    override(NULL);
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
        cmocka_unit_test(retired_models_and_other_makers),
        cmocka_unit_test(a_size_tier_prices_the_whole_request),
        cmocka_unit_test(other_makers_ids_and_surcharges),
        cmocka_unit_test(a_near_miss_borrows_no_price),
        cmocka_unit_test(every_listed_model_is_found_with_its_own_figures),
        cmocka_unit_test(an_override_changes_only_what_it_names),
        cmocka_unit_test(the_fullest_name_wins_for_each_rate),
        cmocka_unit_test(a_new_model_needs_input_and_output),
        cmocka_unit_test(the_fingerprint_follows_the_values),
        cmocka_unit_test(a_look_up_sees_one_whole_set_of_overrides),
        cmocka_unit_test(the_lifetime_comes_from_writes_and_a_read_renews_it),
        cmocka_unit_test(times_are_read_with_their_zone),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
