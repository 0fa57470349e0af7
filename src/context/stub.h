#ifndef FAREBOX_CONTEXT_STUB_H
#define FAREBOX_CONTEXT_STUB_H

#include "base/buf.h"

/* The only words that compaction adds to a conversation, and how a later compaction knows them. */

/** Lines of the set-aside file, from 1. */
struct line_range {
    size_t first;
    size_t last;
};

/** One line, which stands alone for whole blocks or ends the excerpt of one. */
struct str stub_text(struct arena *arena, const char *path, struct line_range lines);

/** No stub for a file in `folder` costs more. */
int64_t stub_most_tokens(struct arena *arena, const char *folder);

/** The path of the set-aside file in `folder` that holds `text`. */
const char *stub_path(struct arena *arena, const char *folder, struct str text);

/** The path that `stub` names; empty if it is not a stub. */
struct str stub_named_path(struct str stub);

/** Removes and returns the last line of `text` if it is a stub. */
struct str stub_take(struct str *text);

/** What outlives the blocks that were set aside. A conversation has one. */
struct digest {
    struct str changed_files; /* a line each */
    struct str names;         /* with spaces between */
};

struct str digest_text(struct arena *arena, struct digest digest);
bool digest_read(struct str text, struct digest *digest);

#endif
