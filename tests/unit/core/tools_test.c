#include "test.h"

#include "base/buf.h"
#include "base/file.h"
#include "base/json_write.h"
#include "base/path.h"
#include "guard/patch.h"
#include "host/host.h"

#include <stdlib.h>
#include <unistd.h>

static struct arena arena;
static const char *home; /* and the folder of every call */

static const char *at_home(const char *name) {
    return arena_printf(&arena, "%s/%s", home, name);
}

static void write_file(struct str text) {
    struct error err;
    assert_int_equal(file_replace(at_home("a.js"), text, 0600, &err), 0);
}

static int make_home(void **state) {
    (void)state;
    char folder[] = BUILD_DIR "/tools-XXXXXX";
    home = path_resolve(&arena, NULL, mkdtemp(folder));
    return setenv("HOME", home, 1);
}

static int remove_home(void **state) {
    (void)state;
    int status = unlink(at_home("a.js")) + rmdir(home);
    arena_free(&arena);
    return status;
}

static struct changes changes_of(const struct host *host, const char *tool, const char *input) {
    struct tool_call call = {tool, .folder = home};
    struct error err;
    assert_int_equal(json_parse(str_from(input), &call.input, &err), 0);
    return tool_changes(&arena, host->tools, &call);
}

static struct changes changes_of_patch(const char *patch) {
    struct buf input = {0};
    json_open_object(&input, NULL);
    json_put_string(&input, "patch", patch);
    json_close_object(&input);
    return changes_of(&hermes_host, "patch", buf_finish(&input, &arena));
}

static void assert_text(struct str found, const char *expected) {
    assert_string_equal(arena_copy(&arena, found), expected);
}

TEST(a_path_is_read_as_its_host_reads_it) {
    const struct {
        const char *written;
        const char *meant;
    } cases[] = {
        {"a.js", "a.js"},
        {"~/new/b.js", "new/b.js"},
        {"~b.js", "~b.js"},
        {"@a.js", "a.js"},
        {"@~/b.js", "b.js"},
        {"@types/b.js", "@types/b.js"},
        {"x/../b%20c.js", "b%20c.js"},
        {arena_printf(&arena, "file://%s/b%%20c%%.js", home), "b c%.js"},
    };
    write_file(STR(""));
    for (size_t i = 0; i < COUNT(cases); i++) {
        const char *input = arena_printf(&arena, "{\"path\":\"%s\",\"content\":\"x\"}", cases[i].written);
        assert_string_equal(changes_of(&pi_host, "write", input).each->path, at_home(cases[i].meant));
    }
    assert_string_equal(
        changes_of(&opencode_host, "write", "{\"filePath\":\"~/b\",\"content\":\"\"}").each->path,
        at_home("~/b"));
    assert_string_equal(changes_of(&opencode_host, "write", "{\"path\":\"~/b\",\"content\":\"\"}").each->path,
                        at_home("b"));
}

TEST(every_shape_of_an_edit_is_read) {
    static const char *const shapes[] = {
        "\"oldText\":\"a b\",\"newText\":\"x y\"",
        "\"edits\":[{\"oldText\":\"a\",\"newText\":\"x\"},{\"oldText\":\"b\",\"newText\":\"y\"}]",
        "\"edits\":{\"oldText\":\"a b\",\"newText\":\"x y\"}",
        "\"edits\":\"[{\\\"oldText\\\":\\\"a b\\\",\\\"newText\\\":\\\"x y\\\"}]\"",
        "\"edits\":[{\"oldText\":\"a\",\"newText\":\"x\"}],\"oldText\":\"b\",\"newText\":\"y\"",
        "\"edits\":\"[\",\"oldText\":\"a b\",\"newText\":\"x y\"",
    };
    write_file(STR("a b\r\nc\r\n"));
    for (size_t i = 0; i < COUNT(shapes); i++) {
        const char *input = arena_printf(&arena, "{\"path\":\"a.js\",%s}", shapes[i]);
        assert_text(changes_of(&pi_host, "edit", input).each->after, "x y\nc\n");
    }
}

TEST(the_mode_tells_which_members_count) {
    const char *members =
        "\"path\":\"a.js\",\"old_string\":\"\",\"new_string\":\"\",\"patch\":\"*** Delete File: b\"";
    const char *patches = arena_printf(&arena, "{\"mode\":\"patch\",%s}", members);
    const char *replaces = arena_printf(&arena, "{\"mode\":\"replace\",%s}", members);
    assert_string_equal(changes_of(&hermes_host, "patch", patches).each->path, at_home("b"));
    assert_string_equal(changes_of(&hermes_host, "patch", replaces).each->path, at_home("a.js"));
}

TEST(a_move_touches_both_places) {
    static const char *const patches[] = {"*** Update File: a.js\n*** Move to: b.js\n@@\n a\n",
                                          "*** Move File: a.js -> b.js\n"};
    write_file(STR("a\n"));
    for (size_t i = 0; i < COUNT(patches); i++) {
        struct changes changes = changes_of_patch(patches[i]);
        assert_int_equal(changes.count, 2);
        assert_string_equal(changes.each[0].path, at_home("b.js"));
        assert_string_equal(changes.each[1].path, at_home("a.js"));
        assert_int_equal(changes.each[1].kind, CHANGE_DELETE);
    }
}

TEST(a_loosely_written_hunk_is_read) {
    write_file(STR("one\ntwo\n"));
    const char *loose =
        "***Update File: a.js\none\n-two\n\\ No newline at end of file\n+2\n*** End of File\n";
    assert_text(changes_of_patch(loose).each->after, "one\n2\n");
    const struct change *appended = changes_of_patch("*** Update File: a.js\n@@\n+three\n").each;
    assert_true(appended->kind == CHANGE_EDIT && appended->partial && str_contains(appended->after, "three"));
}

TEST(a_patch_of_random_edits_gives_the_edited_file) {
    static const char *const texts[] = {"code", "*** End Patch", "@@", "+", "-", "  indented", "\\"};
    uint64_t seed = 9;
    for (int round = 0; round < 200; round++) {
        struct buf before = {0};
        struct buf after = {0};
        struct buf patch = {0};
        buf_add_text(&patch, "*** Begin Patch\n*** Update File: a.js\n");
        for (uint64_t line = 0, lines = 1 + random_below(&seed, 30); line < lines; line++) {
            const char *text =
                arena_printf(&arena, "%s <%d>\n", texts[random_below(&seed, COUNT(texts))], (int)line);
            char mark = " +-"[line % 4 ? random_below(&seed, 3) : 0];
            buf_printf(&patch, "%s%c%s", line % 4 ? "" : "@@\n", mark, text);
            buf_add_text(&before, mark == '+' ? "" : text);
            buf_add_text(&after, mark == '-' ? "" : text);
        }
        buf_add_text(&patch, "*** End Patch\n");
        write_file(buf_finish_str(&before, &arena));
        struct changes changes = changes_of_patch(buf_finish(&patch, &arena));
        assert_int_equal(changes.count, 1);
        assert_false(changes.each->partial);
        assert_text(changes.each->after, buf_finish(&after, &arena));
    }
}

TEST(a_scrambled_patch_names_a_file_for_each_change) {
    static const char *const pieces[] = {"***",          " ",          "\n",       "\n",        "Add File:",
                                         "Update File:", "Move File:", "Move to:", "End Patch", "->",
                                         "@@",           "+",          "-",        "a.js",      "\n*** "};
    uint64_t seed = 9;
    for (int round = 0; round < 5000; round++) {
        struct buf text = {0};
        for (uint64_t left = random_below(&seed, 40); left; left--)
            buf_add_text(&text, pieces[random_below(&seed, COUNT(pieces))]);
        struct patch patch = patch_read(&arena, buf_finish_str(&text, &arena));
        for (size_t i = 0; i < patch.count; i++)
            assert_true(is_set(patch.files[i].path));
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_path_is_read_as_its_host_reads_it),
        cmocka_unit_test(every_shape_of_an_edit_is_read),
        cmocka_unit_test(the_mode_tells_which_members_count),
        cmocka_unit_test(a_move_touches_both_places),
        cmocka_unit_test(a_loosely_written_hunk_is_read),
        cmocka_unit_test(a_patch_of_random_edits_gives_the_edited_file),
        cmocka_unit_test(a_scrambled_patch_names_a_file_for_each_change),
    };
    return cmocka_run_group_tests(tests, make_home, remove_home);
}
