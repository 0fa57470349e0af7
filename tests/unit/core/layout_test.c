#include "test.h"

#include "base/json.h"
#include "view/layout.h"
#include "view/text.h"

static const char *any_text(struct arena *arena, uint64_t *seed) {
    static const char *const pieces[] = {
        "a",  "word ", " ",       "$12.40", "漢字",     "🙂", "e\xCC\x81",
        "\n", "\t",    "\033[2J", "\x7F",   "\xC2\x9B", "\xFF", "an-unbroken-run-of-thirty-bytes",
    };
    struct buf text = {0};
    for (uint64_t count = random_below(seed, random_below(seed, 4) ? 4 : 30); count; count--)
        buf_add_text(&text, pieces[random_below(seed, COUNT(pieces))]);
    return buf_finish(&text, arena);
}

static const char *any_label(struct arena *arena, uint64_t *seed) {
    return random_below(seed, 2) ? any_text(arena, seed) : NULL;
}

static void add_value(struct view *parent, uint64_t *seed) {
    struct arena *arena = parent->arena;
    const char *text = any_text(arena, seed);
    const char **choices = ARENA_NEW(arena, const char *, 2);
    choices[0] = any_label(arena, seed);
    choices[1] = any_text(arena, seed);
    uint64_t kind = random_below(seed, 8);
    if (kind == 0)
        view_button(parent, text, "status");
    else if (kind == 1)
        view_choice(parent, "key", NULL, text, "preset", choices, 2);
    else if (kind == 2)
        view_bar(parent, (double)random_below(seed, 100), 80);
    else
        view_text(parent, "key", any_label(arena, seed), text)->fit = (enum fit)random_below(seed, FIT_BAR);
    parent->last->numeric = random_below(seed, 2);
    parent->last->expendable = (int)random_below(seed, 3);
}

static void add_values(struct view *parent, uint64_t *seed) {
    for (uint64_t count = random_below(seed, 6); count; count--)
        add_value(parent, seed);
}

static void add_blocks(struct view *parent, uint64_t *seed, int depth) {
    for (uint64_t count = 1 + random_below(seed, 3); count; count--) {
        const char *label = any_label(parent->arena, seed);
        uint64_t kind = random_below(seed, depth ? 5 : 3);
        if (kind == 0) {
            add_values(parent, seed);
        } else if (kind == 1) {
            struct view *strip = view_strip(parent);
            strip->label = label;
            strip->fit = (enum fit)random_below(seed, FIT_BAR + 1);
            strip->to_the_right = random_below(seed, 2);
            add_values(strip, seed);
        } else if (kind == 2) {
            struct view *table = view_table(parent, NULL, label);
            for (uint64_t rows = random_below(seed, 4); rows; rows--)
                add_values(view_row(table), seed);
        } else {
            struct view *group = view_group(parent, NULL, label);
            group->boxed = random_below(seed, 2);
            add_blocks(group, seed, depth - 1);
        }
    }
}

static void assert_harmless(struct str text) {
    for (size_t i = 0; i < text.len; i++)
        assert_true((unsigned char)text.ptr[i] >= ' ' && text.ptr[i] != '\x7F');
    assert_false(str_contains(text, "\xC2\x9B") || str_contains(text, "\xFF"));
}

static size_t check_line(struct arena *arena, struct json line) {
    size_t width = 0;
    for (struct json_cursor span = json_walk(line); json_next(&span);) {
        const char *text = json_string(arena, json_get(span.value, "text"));
        assert_harmless(str_from(text));
        for (struct json_cursor choice = json_walk(json_get(span.value, "choices")); json_next(&choice);)
            assert_harmless(json_text(arena, choice.value));
        size_t taken = (size_t)json_integer(json_get(span.value, "width"), (int64_t)text_width(text));
        assert_true(taken >= text_width(text));
        width += taken;
    }
    return width;
}

TEST(no_line_of_a_pane_is_too_wide_or_holds_a_control_character) {
    for (uint64_t round = 0; round < 3000; round++) {
        uint64_t seed = round;
        struct arena arena = {0};
        struct view *root = view_root(&arena);
        add_blocks(root, &seed, 3);
        size_t columns = 1 + random_below(&seed, round % 2 ? 50 : 200);
        struct buf out = {0};
        view_draw_lines(&out, NULL, root, columns);
        struct json lines;
        struct error err;
        assert_int_equal(json_parse(buf_str(&out), &lines, &err), 0);
        for (struct json_cursor line = json_walk(lines); json_next(&line);)
            assert_in_range(check_line(&arena, line.value), 0, columns);
        buf_free(&out);
        arena_free(&arena);
    }
}

TEST(a_row_too_wide_for_a_pane_goes_on_below) {
    struct arena arena = {0};
    struct view *root = view_root(&arena);
    struct view *row = view_row(view_table(root, NULL, NULL));
    view_text(row, NULL, NULL, "Cold-send guard");
    view_text(row, NULL, NULL, "$1,234.56");
    struct buf out = {0};
    view_draw_text(&out, root, (struct canvas){.wraps = true, .columns = 20});
    assert_string_equal(buf_finish(&out, &arena), "Cold-send guard\n  $1,234.56\n");
    arena_free(&arena);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(no_line_of_a_pane_is_too_wide_or_holds_a_control_character),
        cmocka_unit_test(a_row_too_wide_for_a_pane_goes_on_below),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
