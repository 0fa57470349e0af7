#include "test.h"

#include "base/clock.h"
#include "host/host.h"
#include "route/escalation.h"
#include "settings/settings.h"

static enum tier floor_after(struct escalation *escalation, const char *last_model, double correction,
                             int64_t pause_ms) {
    struct arena arena = {0};
    struct policy policy = settings_preset(&arena, &(struct settings){0}, "auto");
    struct catalogue catalogue = claude_host.catalogue(NULL);
    struct situation situation = {&policy,
                                  &catalogue,
                                  "main",
                                  {TIER_LIGHT, "test", .correction = correction},
                                  .cache.model = last_model,
                                  .now = pause_ms};
    escalation_begin_turn(escalation, &situation);
    arena_free(&arena);
    return escalation->floor;
}

TEST(only_a_sure_correction_of_a_lower_tier_counts) {
    assert_int_equal(floor_after(&(struct escalation){0}, "claude-haiku-5-5", 0.95, 0), TIER_STANDARD);
    assert_int_equal(floor_after(&(struct escalation){0}, "claude-sonnet-4-6", 0.95, 0), TIER_HEAVY);
    assert_int_equal(floor_after(&(struct escalation){0}, "claude-sonnet-5-6", 0.7, 0), TIER_NONE);
    assert_int_equal(floor_after(&(struct escalation){0}, "claude-opus-5-6", 0.95, 0), TIER_NONE);
    assert_int_equal(floor_after(&(struct escalation){0}, "unpriced", 0.95, 0), TIER_NONE);
}

TEST(a_long_break_ends_the_piece_of_work) {
    struct escalation escalation = {0};
    floor_after(&escalation, "claude-sonnet-5-6", 0.95, 0);
    assert_int_equal(floor_after(&escalation, "claude-opus-5-6", 0, 59 * MINUTE_MS), TIER_HEAVY);
    assert_int_equal(floor_after(&escalation, "claude-opus-5-6", 0, HOUR_MS), TIER_NONE);
}

TEST(a_turn_is_long_only_against_a_prediction) {
    static const struct {
        double predicted;
        int64_t requests;
        enum trouble trouble;
    } turns[] = {{2, 29, TROUBLE_NONE},
                 {2, 30, TROUBLE_LONG_TURN},
                 {10, 79, TROUBLE_NONE},
                 {10, 80, TROUBLE_LONG_TURN},
                 {0, 999, TROUBLE_NONE}};
    for (size_t i = 0; i < COUNT(turns); i++)
        assert_int_equal(escalation_trouble(&(struct escalation){.requests = turns[i].requests},
                                            &(struct verdict){.requests = turns[i].predicted}),
                         turns[i].trouble);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(only_a_sure_correction_of_a_lower_tier_counts),
        cmocka_unit_test(a_long_break_ends_the_piece_of_work),
        cmocka_unit_test(a_turn_is_long_only_against_a_prediction),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
