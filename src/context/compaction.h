#ifndef FAREBOX_CONTEXT_COMPACTION_H
#define FAREBOX_CONTEXT_COMPACTION_H

#include "guard/tools.h"

/*
 * Verbatim compaction: exact text is kept or set aside, and nothing is summarised. It touches no file.
 * dialogue.c reads the messages into blocks, standing.c says which must stay and which are stale,
 * ranking.c orders the rest, selection.c spends the budget, and compaction.c writes out what is left and
 * what is set aside.
 */

struct compaction_job {
    struct json messages;          /* an array in the Messages API's shape */
    struct str instructions;       /* the user's, from /compact */
    const char *folder;            /* where the stubs say that the originals are */
    int64_t budget_tokens;         /* 0 for compaction_budget's */
    const struct tool_form *tools; /* the host's */
};

struct kept_message {
    size_t source; /* the index of the message that it comes from; a stub is a new user message near it */
    bool changed;  /* if so it holds only text, calls and results */
    bool from_user;
    struct str json;
};

/** What a stub stands for. The caller writes it to the job's folder. */
struct set_aside {
    const char *name; /* made from the text, so equal names hold equal text */
    struct str text;
};

enum part { PART_TYPED, PART_REPLIES, PART_TOOLS, PART_THINKING, PART_OTHER, PART_STUBS, PART_COUNT };

struct compaction {
    bool within_budget;    /* if not, the host's own summary should run instead */
    int64_t budget_tokens; /* the default grows, within limits, to hold what is always kept */
    int64_t tokens_before;
    int64_t tokens_after;
    struct {
        int64_t before;
        int64_t after;
    } parts[PART_COUNT]; /* the same tokens, by kind */
    struct kept_message *messages;
    size_t message_count;
    struct set_aside file; /* its text is empty if nothing was set aside */
};

enum { COMPACTION_MOST_TOKENS = 25000, COMPACTION_LEAST_TOKENS = 8000 };

/** What is left of a conversation of `tokens`, its system prompt and tools aside. */
static inline int64_t compaction_budget(int64_t tokens) {
    int64_t share = tokens * 35 / 100;
    if (share < COMPACTION_LEAST_TOKENS)
        return COMPACTION_LEAST_TOKENS;
    return share < COMPACTION_MOST_TOKENS ? share : COMPACTION_MOST_TOKENS;
}

/** Fails only for malformed messages. The result lies in `arena` and in the job's text. */
int compact(struct arena *arena, const struct compaction_job *job, struct compaction *result,
            struct error *err);

#endif
