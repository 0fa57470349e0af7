#include "test.h"

#include "browser/pilot/guards.h"
#include "browser/pilot/sight.h"

static struct arena arena;

static struct goal goal_of(const char *text) {
    return goal_read(&arena, str_from(text));
}

static const char *kinds_in(const char *text) {
    static const char *const names[PART_KIND_COUNT] = {"open",   "click", "act",   "set",    "submit",
                                                       "search", "find",  "page",  "dialog", "wait",
                                                       "back",   "press", "scroll"};
    struct goal goal = goal_of(text);
    struct buf kinds = {0};
    for (size_t i = 0; i < goal.part_count; i++)
        buf_printf(&kinds, "%s%s", i ? " " : "", names[goal.parts[i].kind]);
    return buf_finish(&kinds, &arena);
}

TEST(a_goal_is_split_at_its_verbs) {
    assert_string_equal(kinds_in("Open the Terms and Conditions"), "open");
    assert_string_equal(kinds_in("Search for \"wait and see\", then open the first result."), "search open");
    assert_string_equal(kinds_in("1. Accept the cookies\r\n2. Go to page 3\r\n3. go back"),
                        "dialog page back");
    assert_string_equal(kinds_in("Tick Gift wrap, save, and tell me the total"), "set submit find");
    assert_string_equal(kinds_in("Find the blue mug and add it to the cart"), "act");
    assert_string_equal(kinds_in("Do not delete anything"), "");
}

TEST(a_part_has_its_value_and_its_ordinal) {
    struct goal goal = goal_of("search the site for red kites and open the third result");
    assert_true(str_is(goal.parts[0].value, "red kites"));
    assert_int_equal(goal.parts[1].ordinal, 3);
}

TEST(passwords_are_taken_out) {
    static const char *const goals[] = {"Log in as ann with password s3c!ret",
                                        "sign in (user: ann, password: \"s3c!ret\")",
                                        "Log in as ann / s3c!ret",
                                        "type s3c!ret into the password field",
                                        "Sign in as ann with s3c!ret, then open Settings",
                                        "Authenticate using the credentials ann / s3c!ret",
                                        "My password is s3c!ret. Log in."};
    for (size_t i = 0; i < COUNT(goals); i++) {
        struct goal goal = goal_of(goals[i]);
        assert_false(str_contains(goal.text, "s3c"));
        assert_int_equal(goal.secrets.count, 1);
        assert_true(
            str_is(secrets_masked(&arena, &goal.secrets, STR("?p=s3c%21ret s3c!ret")), "?p=**** ****"));
    }
    assert_int_equal(goal_of("Open the password reset page").secrets.count, 0);
}

TEST(a_password_that_was_not_found_is_suspected) {
    struct goal odd = goal_of("Log in: it is ann, and s3c!ret gets you through");
    struct goal plain = goal_of("Open the password reset page");
    struct goal understood = goal_of("Log in as ann / s3c!ret");
    assert_true(secrets_may_remain(&odd.secrets, odd.text));
    assert_false(secrets_may_remain(&plain.secrets, plain.text));
    assert_false(secrets_may_remain(&understood.secrets, understood.text));
}

static bool may_visit(const char *goal, const char *url) {
    return guard_allows_visit(&(struct bounds){STR("https://www.shop.example/a"), .goal = str_from(goal)},
                              str_from(url));
}

TEST(visits_stay_on_the_site) {
    assert_true(may_visit("", "https://help.shop.example/"));
    assert_true(may_visit("", "https://shop.example:443/"));
    assert_true(may_visit("follow the link to other.example.", "https://other.example/x"));
    assert_false(may_visit("", "https://shop.example:8443/"));
    assert_false(may_visit("", "https://myshop.example/"));
    assert_false(may_visit("", "https://shop.example@other.example/"));
    assert_false(may_visit("", "ftp://shop.example/"));
    assert_false(may_visit("subscribe as ann@other.example", "https://other.example/"));
    assert_false(may_visit("do not go to other.example", "https://other.example/"));
}

static bool may_press(const char *text, const char *name) {
    struct goal goal = goal_of(text);
    struct widget button = {WIDGET_BUTTON, .name = str_from(name), .context = STR("Draft 7")};
    return !guard_objection(&arena, &goal, &(struct page){.widgets = &button, .widget_count = 1},
                            &(struct action){.operation = OP_CLICK});
}

TEST(only_the_goal_gives_leave_to_buy_delete_or_send) {
    assert_true(may_press("Remove draft 7", "Delete"));
    assert_true(may_press("In the row for draft 7, click Delete", "Delete"));
    assert_true(may_press("Delete draft 7 but do not delete draft 8", "Delete"));
    assert_false(may_press("Delete draft 8 but do not delete draft 7", "Delete"));
    assert_false(may_press("Open draft 7, and don't delete it", "Delete"));
    assert_false(may_press("Find out how to delete a draft", "Delete"));
    assert_false(may_press("Open my order history", "Place order"));
    assert_false(may_press("Add the mug to the cart", "Buy now"));
    assert_false(may_press("Type \"send it\" as the subject", "Send"));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_goal_is_split_at_its_verbs),
        cmocka_unit_test(a_part_has_its_value_and_its_ordinal),
        cmocka_unit_test(passwords_are_taken_out),
        cmocka_unit_test(a_password_that_was_not_found_is_suspected),
        cmocka_unit_test(visits_stay_on_the_site),
        cmocka_unit_test(only_the_goal_gives_leave_to_buy_delete_or_send),
    };
    int failures = cmocka_run_group_tests(tests, NULL, NULL);
    arena_free(&arena);
    return failures;
}
