#include "test.h"

#include "base/clock.h"
#include "money/baseline.h"

#define OPUS "claude-opus-5-6"
#define SONNET "claude-sonnet-5-6"

static const struct cuts uncut = {0};

static struct usage without(struct baseline *baseline, int64_t minute, const char *model, int64_t read,
                            int64_t written, struct cuts cuts) {
    struct usage usage = {.cache_read = read, .write_1h = written};
    struct steered_request request = {
        {minute * MINUTE_MS, model, .usage = &usage}, OPUS, 1000000, .cuts = cuts};
    return baseline_usage(baseline, &request);
}

static void check(struct usage usage, int64_t read, int64_t written) {
    assert_int_equal(usage.cache_read, read);
    assert_int_equal(usage.write_1h, written);
    assert_int_equal(usage.write_5m, 0);
}

TEST(only_a_cache_that_we_lost_would_have_been_warm) {
    struct baseline baseline = {0};
    check(without(&baseline, 0, OPUS, 0, 100000, uncut), 0, 100000);
    check(without(&baseline, 1, SONNET, 0, 103000, uncut), 100000, 3000);
    check(without(&baseline, 2, SONNET, 10000, 95000, uncut), 10000, 95000);
    check(without(&baseline, 70, OPUS, 0, 106000, uncut), 0, 106000);
}

TEST(what_we_cut_would_have_been_read_and_after_a_pause_written) {
    struct baseline baseline = {0};
    without(&baseline, 0, OPUS, 0, 200000, uncut);
    check(without(&baseline, 90, OPUS, 0, 50000, (struct cuts){1, .unasked_tokens = 150000}), 0, 185000);
    check(without(&baseline, 91, OPUS, 50000, 4000, uncut), 185000, 4000);
    check(without(&baseline, 200, OPUS, 0, 55000, uncut), 0, 190000);
    check(baseline_rereading(&baseline, &(struct cuts){.count = 2}), 0, 30000);
}

TEST(the_claim_ends_where_the_host_would_have_compacted) {
    static const struct {
        int64_t read;
        int64_t written;
        struct cuts cuts;
    } endings[] = {{100000, 90000, {0}}, {0, 30000, {0}}, {0, 80000, {1, .asked = true}}};
    for (size_t i = 0; i < COUNT(endings); i++) {
        struct baseline baseline = {0};
        without(&baseline, 0, OPUS, 0, 300000, uncut);
        check(without(&baseline, 1, OPUS, 0, 100000, (struct cuts){1, .unasked_tokens = 900000}), 285000, 0);
        check(without(&baseline, 2, OPUS, endings[i].read, endings[i].written, endings[i].cuts),
              endings[i].read, endings[i].written);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(only_a_cache_that_we_lost_would_have_been_warm),
        cmocka_unit_test(what_we_cut_would_have_been_read_and_after_a_pause_written),
        cmocka_unit_test(the_claim_ends_where_the_host_would_have_compacted),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
