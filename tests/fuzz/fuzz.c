#include "fuzz/fuzz.h"

#include "base/file.h"

#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>
#include <utf8proc.h>

static const struct fuzz_target targets[] = {
    {"json", fuzz_json, 5000},
    {"json_edit", fuzz_json_edit, 5000},
    {"events", fuzz_events, 5000},
    {"conversations", fuzz_conversations, 300},
    {"transcripts", fuzz_transcripts, 2000},
    {"databases", fuzz_databases, 500},
    {"compaction", fuzz_compaction, 2000},
    {"rules", fuzz_rules, 2000},
    {"shell", fuzz_shell, 5000},
    {"tokenizer", fuzz_tokenizer, 5000},
    {"model", fuzz_model, 1000},
    {"toml", fuzz_toml, 3000},
    {"goals", fuzz_goals, 3000},
};

static struct buf scratch;

static void remove_scratch(void) {
    file_remove_tree(scratch.ptr, &(struct error){0});
}

const struct fuzz_target *fuzz_begin(const char *name) {
    for (const struct fuzz_target *target = targets; target < targets + COUNT(targets); target++) {
        if (!same_text(target->name, name))
            continue;
        buf_printf(&scratch, "%s/farebox-fuzz-XXXXXX", or_else(getenv("TMPDIR"), "/tmp"));
        REQUIRE(mkdtemp(scratch.ptr) && atexit(remove_scratch) == 0);
        setenv("HOME", scratch.ptr, true);
        setenv("PATH", scratch.ptr, true);
        setenv("FAREBOX_THREADS", "1", true);
        static const char *const elsewhere[] = {"XDG_CONFIG_HOME", "XDG_DATA_HOME", "CODEX_HOME",
                                                "CLAUDE_CONFIG_DIR", "FAREBOX_MODEL"};
        for (size_t i = 0; i < COUNT(elsewhere); i++)
            unsetenv(elsewhere[i]);
        return target;
    }
    fprintf(stderr, "There is no target \"%s\"; each is a folder in tests/fuzz/cases.\n", or_else(name, ""));
    exit(EXIT_FAILURE);
}

void fuzz_run(const struct fuzz_target *target, struct str input) {
    char *copy = memory_resize(NULL, input.len, 1);
    if (input.len)
        memcpy(copy, input.ptr, input.len);
    struct arena arena = {0};
    target->run(&arena, (struct str){copy, input.len});
    arena_free(&arena);
    free(copy);
}

void fuzz_fail(const char *file, int line, const char *condition) {
    fprintf(stderr, "%s:%d: does not hold: %s\n", file, line, condition);
    abort();
}

const char *scratch_path(struct arena *arena, const char *name) {
    return arena_printf(arena, "%s/%s", scratch.ptr, name);
}

/* Not file_replace, which waits for the disk. */
const char *scratch_file(struct arena *arena, const char *name, struct str bytes) {
    const char *path = scratch_path(arena, name);
    unlink(path);
    int fd = open(path, O_WRONLY | O_CREAT | O_CLOEXEC, 0600);
    REQUIRE(fd >= 0 && file_write_fd(fd, bytes) == 0 && close(fd) == 0);
    return path;
}

struct json require_json(struct str text) {
    struct json root;
    struct error err;
    REQUIRE(json_parse(text, &root, &err) == 0);
    return root;
}

bool lies_within(struct str part, struct str whole) {
    return !part.len || (part.ptr >= whole.ptr && part.ptr + part.len <= whole.ptr + whole.len);
}

bool is_utf8(struct str text) {
    while (text.len) {
        utf8proc_int32_t point = 0;
        utf8proc_ssize_t size =
            utf8proc_iterate((const utf8proc_uint8_t *)text.ptr, (utf8proc_ssize_t)text.len, &point);
        if (size < 0)
            return false;
        text = str_skip(text, (size_t)size);
    }
    return true;
}

struct str replaced(struct arena *arena, struct str text, const char *old, const char *new) {
    struct buf out = {0};
    for (size_t at; (at = str_find(text, str_from(old))) < text.len;
         text = str_skip(text, at + strlen(old))) {
        buf_add(&out, str_slice(text, 0, at));
        buf_add_text(&out, new);
    }
    buf_add(&out, text);
    return buf_finish_str(&out, arena);
}

struct str as_saved_on_windows(struct arena *arena, struct str text) {
    if (str_contains(text, "\r") || str_without_bom(text).len < text.len)
        return text;
    struct buf out = {0};
    buf_add_text(&out, "\xEF\xBB\xBF");
    buf_add(&out, replaced(arena, text, "\n", "\r\n"));
    return buf_finish_str(&out, arena);
}
