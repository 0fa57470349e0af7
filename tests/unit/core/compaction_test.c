#include "test.h"

#include "base/json_write.h"
#include "context/compaction.h"
#include "context/stub.h"
#include "host/host.h"

#include <stdlib.h>

enum { TURNS = 60 };

static const char *output_of(struct arena *arena, int turn) {
    struct buf text = {0};
    for (int line = 0; line < 600; line++)
        buf_printf(&text, "turn %d printed line %d\n", turn, line);
    return buf_finish(&text, arena);
}

/* Each result shares its message with a picture's, so that any edit to one must deal with the other. */
static void add_turn(struct buf *out, struct arena *arena, int turn) {
    struct buf output = {0};
    json_add_quoted(&output, str_from(output_of(arena, turn)));
    json_put_raw(
        out, NULL,
        str_from(arena_printf(
            arena,
            "{\"role\":\"user\",\"content\":\"request %d\"},"
            "{\"role\":\"assistant\",\"content\":[{\"type\":\"thinking\",\"thinking\":\"hm\"},"
            "{\"type\":\"tool_use\",\"id\":\"a%d\",\"name\":\"Bash\",\"input\":{\"command\":\"run %d\"}},"
            "{\"type\":\"tool_use\",\"id\":\"b%d\",\"name\":\"Look\",\"input\":{\"at\":%d}}]},"
            "{\"role\":\"user\",\"content\":[{\"type\":\"tool_result\",\"tool_use_id\":\"a%d\",\"content\":%"
            "s},"
            "{\"type\":\"tool_result\",\"tool_use_id\":\"b%d\",\"content\":[{\"type\":\"image\"}]}]},"
            "{\"role\":\"assistant\",\"content\":\"done\"}",
            turn, turn, turn, turn, turn, turn, output.ptr, turn)));
    buf_free(&output);
}

/* Compacts `earlier`, if there is one, followed by new turns. */
static struct compaction compact_turns(struct arena *arena, const struct compaction *earlier,
                                       int first_turn) {
    struct buf list = {0};
    json_open_array(&list, NULL);
    for (size_t i = 0; earlier && i < earlier->message_count; i++)
        json_put_raw(&list, NULL, earlier->messages[i].json);
    for (int turn = first_turn; turn < first_turn + TURNS; turn++)
        add_turn(&list, arena, turn);
    json_close_array(&list);
    struct compaction_job job = {.tools = claude_host.tools, .folder = "/aside"};
    struct error err;
    struct compaction result;
    assert_int_equal(json_parse(buf_finish_str(&list, arena), &job.messages, &err), 0);
    assert_int_equal(compact(arena, &job, &result, &err), 0);
    assert_true(result.within_budget);
    assert_true(result.file.text.len > 0);
    return result;
}

TEST(every_long_output_lies_in_the_file) {
    struct arena arena = {0};
    struct compaction result = compact_turns(&arena, NULL, 0);
    for (int turn = 0; turn < TURNS; turn++)
        assert_true(str_contains(result.file.text, output_of(&arena, turn)));
    arena_free(&arena);
}

TEST(a_stub_names_the_file_and_the_lines_of_its_original) {
    struct arena arena = {0};
    struct compaction result = compact_turns(&arena, NULL, 0);
    struct json last_results =
        json_get((struct json){result.messages[result.message_count - 2].json}, "content");
    struct json_cursor first = json_walk(last_results);
    assert_true(json_next(&first));
    struct str excerpt = json_text(&arena, json_get(first.value, "content"));
    struct str stub = stub_take(&excerpt);
    assert_true(str_is(stub_named_path(stub), arena_printf(&arena, "/aside/%s", result.file.name)));

    struct str original = result.file.text;
    for (long line = strtol(str_cut_last(&stub, ' ').ptr, NULL, 10); line > 0; line--)
        str_cut(&original, '\n');
    assert_true(str_starts_with(original, output_of(&arena, TURNS - 1)));
    arena_free(&arena);
}

TEST(a_changed_message_needs_no_picture_or_thinking) {
    struct arena arena = {0};
    struct compaction result = compact_turns(&arena, NULL, 0);
    for (size_t i = 0; i < result.message_count; i++) {
        struct str json = result.messages[i].json;
        assert_false(str_contains(json, "\"type\":\"thinking\""));
        assert_false(result.messages[i].changed && str_contains(json, "\"type\":\"image\""));
    }
    arena_free(&arena);
}

TEST(no_file_leads_to_another) {
    struct arena arena = {0};
    struct compaction result = compact_turns(&arena, NULL, 0);
    for (int round = 1; round < 5; round++) {
        result = compact_turns(&arena, &result, round * TURNS);
        assert_false(str_contains(result.file.text, "[Farebox"));
    }
    arena_free(&arena);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_long_output_lies_in_the_file),
        cmocka_unit_test(a_stub_names_the_file_and_the_lines_of_its_original),
        cmocka_unit_test(a_changed_message_needs_no_picture_or_thinking),
        cmocka_unit_test(no_file_leads_to_another),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
