#include "test.h"

#include "base/clock.h"
#include "host/host.h"
#include "money/price.h"
#include "route/timing.h"
#include "settings/settings.h"

#include <string.h>

static const char *const models[] = {"claude-haiku-4-5", "claude-haiku-5-5", "claude-sonnet-5-6",
                                     "claude-opus-4-5",  "claude-opus-5-6",  "claude-fable-5-2"};

static const char *any_model(uint64_t *seed) {
    return models[random_below(seed, COUNT(models))];
}

static struct price price_of(const char *model) {
    struct price price;
    assert_true(price_find(model, &price));
    return price;
}

static void check_promises(const struct situation *s, const struct plan *plan) {
    assert_true(price_of(plan->model.id).rates.output <= price_of(s->own_model).rates.output);
    assert_true(!s->effort_pinned || plan->effort == EFFORT_INHERIT);
    if (!plan->model.request)
        return;
    assert_false(s->model_pinned || s->model_named || s->verdict.tier == TIER_UNSURE);
    assert_false(model_same(plan->model.id, s->refused[0]));
    int64_t window = price_of(plan->model.id).window;
    assert_true(window > s->context_tokens || window >= price_of(s->own_model).window);
    if (s->verdict.tier == TIER_STANDARD && !strstr(s->own_model, "haiku"))
        assert_null(strstr(plan->model.id, "haiku"));
    for (size_t i = 1; i < MOST_OPTIONS && plan->options[i].model; i++)
        assert_true(plan->options[0].usd <= plan->options[i].usd);
    if (s->verdict.tier == TIER_HEAVY)
        assert_false(strstr(plan->model.id, "haiku") || strstr(plan->model.id, "sonnet"));
}

TEST(auto_keeps_its_promises_in_any_situation) {
    struct arena arena = {0};
    struct policy policy = settings_preset(&arena, &(struct settings){0}, "auto");
    struct catalogue catalogue = claude_host.catalogue(NULL);
    uint64_t seed = 1;
    int moved = 0;
    for (int round = 0; round < 5000; round++) {
        policy.tiers[TIER_LIGHT].model = models[round % 2];
        struct situation situation = {
            .policy = &policy, .catalogue = &catalogue, .route = "main", .own_effort = EFFORT_MEDIUM};
        situation.verdict.tier = (enum tier)(TIER_LIGHT + random_below(&seed, 4));
        situation.own_model = any_model(&seed);
        situation.model_pinned = random_below(&seed, 10) == 0;
        situation.effort_pinned = random_below(&seed, 10) == 0;
        situation.model_named = random_below(&seed, 10) == 0;
        situation.cache = (struct cache){.model = any_model(&seed), .lifetime_ms = 5 * MINUTE_MS};
        situation.context_tokens = (int64_t)random_below(&seed, 400000);
        const char *refused[] = {any_model(&seed), NULL};
        situation.refused = refused;
        situation.now = (int64_t)random_below(&seed, 10 * MINUTE_MS);
        struct plan plan = plan_work(&situation);
        check_promises(&situation, &plan);
        moved += plan.model.request != NULL;
    }
    assert_true(moved > 500);
    arena_free(&arena);
}

TEST(moves_are_chosen_by_what_they_will_cost) {
    struct arena arena = {0};
    struct policy policy = settings_preset(&arena, &(struct settings){0}, "auto");
    struct catalogue catalogue = claude_host.catalogue(NULL);
    const char *opus = "claude-opus-5-6";
    struct situation s = {&policy,
                          &catalogue,
                          "main",
                          {.tier = TIER_STANDARD},
                          opus,
                          .cache = {opus, 70000, 1, HOUR_MS},
                          .context_tokens = 70000};
    assert_int_equal(plan_work(&s).reason, REASON_HELD);
    s.now = 2 * HOUR_MS;
    assert_string_equal(plan_work(&s).model.id, "claude-sonnet-5-6");
    assert_false(compaction_is_due(&s, PAUSE_CACHE_COLD));

    s.context_tokens = s.cache.tokens = 100000;
    assert_true(compaction_is_due(&s, PAUSE_CACHE_COLD));
    s.recent_prompts = 800;
    s.recent_compactions = 120;
    assert_false(compaction_is_due(&s, PAUSE_CACHE_COLD));
    s.recent_compactions = 0;
    s.now = 1;
    assert_false(compaction_is_due(&s, PAUSE_TURN_ENDED));
    s.context_tokens = s.cache.tokens = 300000;
    assert_true(compaction_is_due(&s, PAUSE_TURN_ENDED));
    policy.compaction = COMPACTION_ASKED;
    assert_false(compaction_is_due(&s, PAUSE_TURN_ENDED));
    arena_free(&arena);
}

static struct situation warm_on(struct arena *arena, const char *model, int64_t tokens,
                                struct verdict verdict) {
    struct policy *policy = ARENA_NEW(arena, struct policy, 1);
    struct catalogue *catalogue = ARENA_NEW(arena, struct catalogue, 1);
    *policy = settings_preset(arena, &(struct settings){0}, "auto");
    *catalogue = claude_host.catalogue(NULL);
    return (struct situation){policy,
                              catalogue,
                              "main",
                              verdict,
                              model,
                              EFFORT_HIGH,
                              .cache = {model, tokens, 1, HOUR_MS},
                              .context_tokens = tokens};
}

TEST(a_short_turn_elsewhere_keeps_the_way_back) {
    struct arena arena = {0};
    const char *opus = "claude-opus-5-6";
    struct situation s = warm_on(&arena, opus, 60000, (struct verdict){TIER_LIGHT, .requests = 0.3});
    assert_string_equal(plan_work(&s).model.id, "claude-haiku-5-5");
    s.verdict.requests = 0;
    assert_int_equal(plan_work(&s).reason, REASON_HELD);

    for (int requests = 1; requests <= LOOKBACK_REQUESTS + 1; requests++) {
        cache_note_response(&s.cache, "claude-haiku-5-5", &(struct usage){.write_1h = 61000}, 2);
        assert_int_equal(cache_readable(&s.cache, opus, 20000, 3),
                         requests <= LOOKBACK_REQUESTS ? 60000 : 10000);
    }
    assert_int_equal(cache_readable(&s.cache, opus, 20000, HOUR_MS + 1), 0);
    assert_int_equal(cache_readable(&s.cache, "claude-sonnet-5-6", 20000, 3), 0);
    cache_note_compaction(&s.cache, 3);
    assert_int_equal(cache_readable(&s.cache, "claude-haiku-5-5", 20000, 4), 10000);
    arena_free(&arena);
}

TEST(bulk_work_is_delegated_only_where_that_is_cheapest) {
    struct arena arena = {0};
    struct situation s = warm_on(&arena, "claude-opus-5-6", 70000,
                                 (struct verdict){TIER_LIGHT, .bucket = BUCKET_BULK, .requests = 30});
    assert_null(plan_work(&s).delegate.alias);
    s.may_delegate = true;
    struct plan plan = plan_work(&s);
    assert_string_equal(plan.delegate.alias, "haiku");
    assert_null(plan.model.request);
    assert_int_equal(plan.options[0].move, MOVE_DELEGATION);
    s.now = 2 * HOUR_MS;
    assert_null(plan_work(&s).delegate.alias);
    arena_free(&arena);
}

TEST(lower_effort_is_priced_where_it_loses_the_cache) {
    struct arena arena = {0};
    struct situation s =
        warm_on(&arena, "claude-opus-4-8", 150000, (struct verdict){TIER_STANDARD, .requests = 5});
    s.model_named = true;
    struct plan plan = plan_work(&s);
    assert_int_equal(plan.reason, REASON_HELD);
    assert_int_equal(plan.options[1].move, MOVE_EFFORT);
    assert_true(plan.options[1].usd > plan.options[0].usd + 1);
    s.context_tokens = s.cache.tokens = 20000;
    s.verdict.requests = 2000;
    assert_int_equal(plan_work(&s).effort, EFFORT_MEDIUM);
    s.effort_loses_cache = true;
    assert_int_equal(plan_work(&s).reason, REASON_HELD);
    arena_free(&arena);
}

TEST(a_running_turn_is_compacted_only_when_it_is_large) {
    struct arena arena = {0};
    struct situation s = warm_on(&arena, "claude-opus-5-6", 199000, (struct verdict){.tier = TIER_HEAVY});
    s.turn_requests = 60;
    assert_false(compaction_is_due(&s, PAUSE_MID_TURN));
    s.context_tokens = s.cache.tokens = 201000;
    assert_true(compaction_is_due(&s, PAUSE_MID_TURN));
    s.turn_requests = 0;
    s.verdict.tier = TIER_LIGHT;
    assert_false(compaction_is_due(&s, PAUSE_MID_TURN));
    arena_free(&arena);
}

TEST(stripping_tags_keeps_the_users_words) {
    static const char *const markup[] = {"<system-reminder>x</system-reminder>",
                                         "<pasted_content id=\"1\">",
                                         "</pasted_content>",
                                         "<ide_selection>",
                                         "<div>",
                                         "<",
                                         " a < b ",
                                         "</system-reminder>"};
    uint64_t seed = 2;
    for (int round = 0; round < 2000; round++) {
        struct arena arena = {0};
        struct buf text = {0};
        size_t words = 1 + random_below(&seed, 6);
        for (size_t i = 0; i < words; i++)
            buf_printf(&text, "%s#", markup[random_below(&seed, COUNT(markup))]);
        struct str kept = claude_host.read_prompt(&arena, buf_str(&text)).words;
        assert_false(str_contains(kept, ">x<") || str_contains(kept, "pasted_content"));
        for (size_t i = 0; i < kept.len; i++)
            words -= kept.ptr[i] == '#';
        assert_int_equal(words, 0);
        buf_free(&text);
        arena_free(&arena);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(auto_keeps_its_promises_in_any_situation),
        cmocka_unit_test(moves_are_chosen_by_what_they_will_cost),
        cmocka_unit_test(a_short_turn_elsewhere_keeps_the_way_back),
        cmocka_unit_test(bulk_work_is_delegated_only_where_that_is_cheapest),
        cmocka_unit_test(lower_effort_is_priced_where_it_loses_the_cache),
        cmocka_unit_test(a_running_turn_is_compacted_only_when_it_is_large),
        cmocka_unit_test(stripping_tags_keeps_the_users_words),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
