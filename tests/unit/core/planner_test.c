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
    assert_false(plan_compaction(&s, PAUSE_CACHE_COLD).compact);

    s.context_tokens = s.cache.tokens = 100000;
    assert_true(plan_compaction(&s, PAUSE_CACHE_COLD).compact);
    s.recent_prompts = 800;
    s.recent_compactions = 120;
    assert_false(plan_compaction(&s, PAUSE_CACHE_COLD).compact);
    s.recent_compactions = 0;
    s.now = 1;
    assert_false(plan_compaction(&s, PAUSE_TURN_ENDED).compact);
    s.context_tokens = s.cache.tokens = 300000;
    assert_true(plan_compaction(&s, PAUSE_TURN_ENDED).compact);
    policy.compaction = COMPACTION_ASKED;
    assert_false(plan_compaction(&s, PAUSE_TURN_ENDED).compact);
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
        cmocka_unit_test(stripping_tags_keeps_the_users_words),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
