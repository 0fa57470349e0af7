#include "test.h"

#include "base/file.h"
#include "context/picking/roster.h"
#include "context/picking/words.h"

#define FOLDER BUILD_DIR "/picking_test.files"
#define MODEL BUILD_DIR "/farebox.model"

enum { ENTRIES = 24 };

static const struct pick_thresholds fitted = {0};

static const struct paths paths = {.sessions = FOLDER, .program = MODEL, .model = MODEL};

static struct str random_text(struct arena *arena, uint64_t *seed) {
    static const char *const pieces[] = {"deploy",       " ",  " tests ", "PDF",  ". ",   "Do not use for ",
                                         "\xe2\x80",     "é",  "\n",      "\xff", "SQL ", "-",
                                         "For x, see y", "the"};
    struct buf text = {0};
    for (uint64_t count = random_below(seed, 20); count > 0; count--)
        buf_add_text(&text, pieces[random_below(seed, COUNT(pieces))]);
    return buf_finish_str(&text, arena);
}

TEST(forms_of_a_word_share_a_term) {
    assert_int_equal(word_term(STR("Migrating")), word_term(STR("migrations")));
    assert_int_equal(word_term(STR("queries")), word_term(STR("query")));
    assert_int_not_equal(word_term(STR("test")), word_term(STR("text")));
    assert_int_equal(word_term(STR("The")), 0);
}

TEST(names_are_split_and_exclusions_dropped) {
    struct arena arena = {0};
    assert_true(str_is(words_of_name(&arena, STR("mcp__getPull-request")), "mcp get Pull request"));
    struct str about = STR("Edits PDFs. Do NOT use for scans. For Word, see docx. Fills forms.");
    assert_true(str_is(words_without_exclusions(&arena, about), "Edits PDFs.  Fills forms."));
    arena_free(&arena);
}

static size_t different_names(const struct roster *roster) {
    size_t count = 0;
    for (size_t i = 0; i < ENTRIES; i++) {
        size_t first = 0;
        while (!str_equal(roster_entry(roster, first)->name, roster_entry(roster, i)->name))
            first++;
        count += first == i;
    }
    return count;
}

/** Checks that up to `most` different tools come back, and the same ones from both rosters. */
static void assert_same_picks(struct arena *arena, const struct roster *a, const struct roster *b,
                              struct str request, size_t most) {
    size_t picked[2][ENTRIES];
    size_t count = most < different_names(a) ? most : different_names(a);
    assert_int_equal(pick_tools(arena, a, request, most, &fitted, picked[0]), count);
    assert_int_equal(pick_tools(arena, b, request, most, &fitted, picked[1]), count);
    assert_memory_equal(picked[0], picked[1], count * sizeof(size_t));
    uint32_t seen = 0;
    for (size_t i = 0; i < count; i++)
        seen |= 1u << picked[0][i];
    assert_int_equal(__builtin_popcount(seen), count);
    struct skill_pick pick = pick_skill(arena, a, request, &fitted);
    assert_int_equal(pick.skill, pick_skill(arena, b, request, &fitted).skill);
    assert_true(pick.skill == NO_SKILL || pick.skill == (int)pick.shortlist[0]);
}

TEST(a_roster_studied_in_small_budgets_ends_the_same_as_one_studied_at_once) {
    uint64_t seed = 8;
    struct arena arena = {0};
    struct error err;
    struct judge judge = {.model_path = MODEL};
    struct roster_entry entries[ENTRIES];
    for (size_t i = 0; i < ENTRIES; i++)
        entries[i] = (struct roster_entry){random_text(&arena, &seed), random_text(&arena, &seed)};
    file_remove_tree(FOLDER, &err);
    const struct roster *at_once = roster_open(&arena, &paths, &judge, entries, ENTRIES, 0);
    file_remove_tree(FOLDER, &err);
    const struct roster *by_steps = NULL;
    for (size_t i = 0; i <= ENTRIES; i++) {
        by_steps = roster_open(&arena, &paths, &judge, entries, ENTRIES, 1);
        assert_same_picks(&arena, by_steps, by_steps, random_text(&arena, &seed), ENTRIES);
    }
    for (int round = 0; round < 100; round++)
        assert_same_picks(&arena, at_once, by_steps, random_text(&arena, &seed),
                          1 + random_below(&seed, ENTRIES));
    judge_close(&judge);
    arena_free(&arena);
}

TEST(without_a_model_tools_are_picked_by_their_words) {
    struct arena arena = {0};
    struct judge judge = {.model_path = FOLDER "/absent"};
    const struct roster_entry entries[] = {{STR("send_mail"), STR("Sends a message")},
                                           {STR("readTides"), STR("")}};
    const struct roster *roster = roster_open(&arena, &paths, &judge, entries, COUNT(entries), 0);
    size_t picked = 0;
    assert_int_equal(pick_tools(&arena, roster, STR("when is the tide in?"), 1, &fitted, &picked), 1);
    assert_int_equal(picked, 1);
    assert_int_equal(pick_skill(&arena, roster, STR("when is the tide in?"), &fitted).skill, NO_SKILL);
    arena_free(&arena);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(forms_of_a_word_share_a_term),
        cmocka_unit_test(names_are_split_and_exclusions_dropped),
        cmocka_unit_test(a_roster_studied_in_small_budgets_ends_the_same_as_one_studied_at_once),
        cmocka_unit_test(without_a_model_tools_are_picked_by_their_words),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
