#ifndef FAREBOX_REPLAY_RECORDING_H
#define FAREBOX_REPLAY_RECORDING_H

#include "history/format.h"
#include "judge/verdict.h"

/* A host's history as conversations, each thing in them once. */

/** A response, or something that started a turn. */
struct happening {
    enum record_kind kind;
    uint64_t key;
    int64_t at;
    const char *model;
    struct usage usage;
    const char *path;
    int64_t offset;
    bool tools_failed;   /* every call of the response before this one did */
    struct start *start; /* of a turn */
    struct happening *next;
};

struct start {
    const char *id;         /* of its line */
    struct subject subject; /* no text if it is never judged */
    bool plan_mode;
    struct verdict verdict;
};

/** What the next response will answer, once `next` has happened. A prompt outranks a notification. */
static inline const struct happening *start_after(const struct happening *waiting,
                                                  const struct happening *next) {
    if (!next->start)
        return NULL;
    return next->kind == RECORD_PROMPT || !waiting ? next : waiting;
}

/** A conversation's own requests, or those of one of its agents. */
struct strand {
    bool is_agent;
    struct happening *first;
    struct happening *last;
    struct strand *next;
};

struct recorded_conversation {
    struct strand main; /* its agents follow it */
};

struct recording {
    struct recorded_conversation **conversations;
    size_t count;
    int64_t damaged_lines;
    struct recorded_file *files;
    size_t file_count;
};

/** Reads the files that have changed since `since`. */
struct recording recording_read(struct arena *arena, const struct history_format *format, const char *home,
                                int64_t since);
void recording_free(struct recording *recording);

#endif
