#include "context/stub.h"

#include "context/tokens.h"

#include <inttypes.h>
#include <string.h>

#define STUB_OPENER "[Farebox set aside text here. The original is in "
#define STUB_LINES " at lines "
#define DIGEST_OPENER "[Farebox kept these from the text that it set aside.\nFiles changed:\n"
#define DIGEST_NAMES "\nPaths and names:\n"
#define DIGEST_CLOSER "\n]"

struct str stub_text(struct arena *arena, const char *path, struct line_range lines) {
    return str_from(
        arena_printf(arena, STUB_OPENER "%s" STUB_LINES "%zu-%zu]", path, lines.first, lines.last));
}

int64_t stub_most_tokens(struct arena *arena, const char *folder) {
    const char *dearest = arena_printf(arena, "%s/1a1a1a1a1a1a1a1a.txt", folder);
    return tokens_in(stub_text(arena, dearest, (struct line_range){999999, 9999999})) + TEXT_OVERHEAD_TOKENS;
}

const char *stub_path(struct arena *arena, const char *folder, struct str text) {
    return arena_printf(arena, "%s/%016" PRIx64 ".txt", folder, str_mix(0, text));
}

struct str stub_named_path(struct str stub) {
    if (!str_starts_with(stub, STUB_OPENER) || !str_ends_with(stub, "]") || str_contains(stub, "\n"))
        return (struct str){0};
    size_t end = str_find(stub, STR(STUB_LINES));
    return end < stub.len ? str_slice(stub, strlen(STUB_OPENER), end) : (struct str){0};
}

struct str stub_take(struct str *text) {
    struct str rest = *text;
    struct str line = str_cut_last(&rest, '\n');
    if (!stub_named_path(line).len)
        return (struct str){0};
    *text = rest;
    return line;
}

struct str digest_text(struct arena *arena, struct digest digest) {
    return str_from(arena_printf(arena, DIGEST_OPENER "%.*s" DIGEST_NAMES "%.*s" DIGEST_CLOSER,
                                 STR_ARG(digest.changed_files), STR_ARG(digest.names)));
}

bool digest_read(struct str text, struct digest *digest) {
    if (!str_starts_with(text, DIGEST_OPENER) || !str_ends_with(text, DIGEST_CLOSER))
        return false;
    struct str lists = str_slice(text, strlen(DIGEST_OPENER), text.len - strlen(DIGEST_CLOSER));
    size_t between = str_find(lists, STR(DIGEST_NAMES));
    *digest = (struct digest){str_slice(lists, 0, between), str_skip(lists, between + strlen(DIGEST_NAMES))};
    return between < lists.len;
}
