#include "test.h"

#include "browser/pilot/meaning.h"
#include "browser/pilot/reply.h"

#include <math.h>

static struct arena arena;
static struct core core = {.judge.model_path = BUILD_DIR "/farebox.model"};
static struct panel panel = {.core = &core};

static enum reply reply_to(struct panel *judges, const char *news) {
    return reply_in(judges, &(struct sight){.arena = &arena}, str_from(news), LEEWAY_NONE);
}

TEST(a_confirmation_may_be_terse_or_have_negative_words) {
    assert_int_equal(reply_to(&panel, "Saved"), REPLY_YES);
    assert_int_equal(reply_to(&panel, "Deleted 7 photos"), REPLY_YES);
    assert_int_equal(reply_to(&panel, "Your booking was cancelled."), REPLY_YES);
}

TEST(a_refusal_may_be_terse_or_follow_thanks) {
    assert_int_equal(reply_to(&panel, "Invalid code"), REPLY_DOUBTFUL);
    assert_int_equal(reply_to(&panel, "Your booking could not be cancelled."), REPLY_DOUBTFUL);
    assert_int_equal(reply_to(&panel, "Thanks for your interest! We've filled every place."), REPLY_DOUBTFUL);
}

TEST(bare_thanks_are_only_warm) {
    assert_int_equal(reply_to(&panel, "Thank you, Ann!"), REPLY_WARM);
}

TEST(headings_and_rows_are_no_reply) {
    assert_int_equal(reply_to(&panel, "Opening hours\nLamp\t£12.00\n42"), REPLY_NONE);
}

TEST(with_no_model_only_plain_words_confirm) {
    assert_int_equal(reply_to(NULL, "Order placed."), REPLY_YES);
    assert_int_equal(reply_to(NULL, "Saved, but only in part."), REPLY_DOUBTFUL);
    assert_int_equal(reply_to(NULL, "See you on the day!"), REPLY_DOUBTFUL);
}

TEST(any_bytes_give_probabilities) {
    const struct str texts[] = {STR(""), STR("\xff\0\xfe"), STR("Are you sure?")};
    for (size_t i = 0; i < COUNT(texts); i++) {
        struct assent odds = meaning_assent(&arena, &panel, texts[i]);
        assert_true(fabsf(odds.confirmation + odds.refusal + odds.neutral - 1) < 1e-5f);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_confirmation_may_be_terse_or_have_negative_words),
        cmocka_unit_test(a_refusal_may_be_terse_or_follow_thanks),
        cmocka_unit_test(bare_thanks_are_only_warm),
        cmocka_unit_test(headings_and_rows_are_no_reply),
        cmocka_unit_test(with_no_model_only_plain_words_confirm),
        cmocka_unit_test(any_bytes_give_probabilities),
    };
    int failures = cmocka_run_group_tests(tests, NULL, NULL);
    judge_close(&core.judge);
    arena_free(&arena);
    return failures;
}
