/* A command line, and the patches that one can carry. */
#include "fuzz/fuzz.h"

#include "guard/patch.h"
#include "guard/shell.h"

#include <string.h>

static void require_plain_path(const char *path) {
    REQUIRE(path[0] == '/' && !strstr(path, "/../") && !str_ends_with(str_from(path), "/.."));
}

/* However it is spelled, quoted text is one word and runs nothing. */
static void check_quoting(struct arena *arena, const char *text) {
    struct buf line = {0};
    buf_add_text(&line, "echo ");
    buf_add_shell_quoted(&line, text);
    struct shell_script script = shell_read(arena, buf_finish_str(&line, arena), "/project");
    REQUIRE(script.command_count == 1 && script.file_count == 0 && script.commands[0].word_count == 2);
    REQUIRE(strchr(text, '\r') || strcmp(script.commands[0].words[1], text) == 0);
}

void fuzz_shell(struct arena *arena, struct str input) {
    struct shell_script script = shell_read(arena, input, "/project");
    for (size_t i = 0; i < script.command_count; i++) {
        const struct shell_command *command = &script.commands[i];
        require_plain_path(command->folder);
        for (size_t word = 0; word < command->word_count; word++)
            REQUIRE(command->words[word]);
        for (size_t each = 0; each < command->assignment_count; each++)
            REQUIRE(strchr(command->assignments[each], '='));
    }
    for (size_t i = 0; i < script.file_count; i++) {
        require_plain_path(script.files[i].path);
        REQUIRE(script.files[i].kind != CHANGE_COMMAND);
    }
    check_quoting(arena, arena_copy(arena, input));

    struct patch patch = patch_read(arena, input);
    for (size_t i = 0; i < patch.count; i++)
        for (size_t hunk = 0; hunk < patch.files[i].count; hunk++)
            REQUIRE(patch.files[i].hunks[hunk].new.len <= input.len);
}
