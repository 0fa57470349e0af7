#ifndef FAREBOX_COACH_HANDOFFS_H
#define FAREBOX_COACH_HANDOFFS_H

#include "coach/handoff_marks.h"
#include "host/host.h"

/* The handoffs on disk, in a folder for each repository, and how each stands. No file is read for that. */

enum { HANDOFF_STALE_DAYS = 14 };

enum handoff_status {
    HANDOFF_OPEN,
    HANDOFF_STALE,
    HANDOFF_SUPERSEDED,
    HANDOFF_RESUMED,
    HANDOFF_DONE,
    HANDOFF_DONE_ELSEWHERE, /* another tool has left NAME.md.closed */
    HANDOFF_NOT_RELEVANT,
    HANDOFF_STATUS_COUNT
};

struct handoff {
    uint32_t id; /* from its repository and name */
    const char *path;
    const char *repository;
    const char *name;
    int64_t saved_at;
    uint32_t author; /* the conversation that wrote it; 0 if that is not known */
    enum handoff_status status;
    int64_t since; /* it has had that status */
};

/** Newest first. */
struct handoffs {
    struct handoff *each;
    size_t count;
};

/** Where handoffs are kept, as seen at one moment. */
struct shelf {
    struct arena *arena;
    const struct paths *paths;
    const char *root;
    int64_t now;
};

struct shelf shelf_open(struct arena *arena, const struct paths *paths, const struct host *host, int64_t now);

static inline bool handoff_is_closed(const struct handoff *handoff) {
    return handoff->status > HANDOFF_STALE;
}

/** Those of `repository`, a name as paths_repository_name gives it, or of all for NULL. */
int shelf_list(const struct shelf *shelf, const char *repository, struct handoffs *list, struct error *err);

/** The open ones that conversations other than `session` have left. */
size_t shelf_count_waiting(const struct shelf *shelf, const char *repository, const char *session);

int shelf_mark(const struct shelf *shelf, const struct handoff *handoff, enum mark_kind kind,
               struct error *err);

/** Closes, as resumed, each one whose path is in `prompt`. */
int shelf_note_prompt(const struct shelf *shelf, struct str prompt, struct error *err);

/** If `path` is a handoff's, notes that `session` is writing it by other means, such as a user's skill. */
int shelf_note_writing(const struct shelf *shelf, const char *path, const char *session, struct error *err);

/** Saves `note` in a new owner-only file, and returns its path. */
const char *shelf_save(const struct shelf *shelf, const char *repository, const char *session,
                       struct str note, struct error *err);

#endif
