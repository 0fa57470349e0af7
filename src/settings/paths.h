#ifndef FAREBOX_SETTINGS_PATHS_H
#define FAREBOX_SETTINGS_PATHS_H

#include "base/memory.h"

/** Where Farebox keeps things. None of them need exist. */
struct paths {
    const char *home;
    const char *config;
    const char *keys; /* of outside judges, by address */
    const char *data;
    const char *ledger;
    const char *usage_log; /* unless the user names another */
    const char *late_writers;
    const char *inbox;     /* failures that could not go straight into the ledger */
    const char *sessions;  /* the state of each conversation */
    const char *set_aside; /* by compactions, in hosts that have no place for it */
    const char *console;   /* the web console's address, tickets and marks */
    const char *program;   /* the running one */
    const char *model;
};

struct paths paths_find(struct arena *arena);

/** The model file that a copy of the program uses. */
const char *paths_model_beside(struct arena *arena, const char *program);

/** Changes whenever that program or its model is replaced. */
uint64_t paths_program_stamp(struct arena *arena, const char *program);

/** `path` with the home folder as "~", for showing. */
const char *paths_shorten(struct arena *arena, const struct paths *paths, const char *path);

/** The repository that holds `folder`, or else the folder, with links resolved. */
const char *paths_repository(struct arena *arena, const char *folder);

/** Whether `root` is the top of one that `git worktree add` made. */
bool paths_is_worktree(struct arena *arena, const char *root);

/** The name of that repository's folder. A git worktree has the name of the repository that it belongs to. */
const char *paths_repository_name(struct arena *arena, const char *folder);

/** Whether `folder` is `root` or lies under it, through whatever links. */
bool paths_contain(struct arena *arena, const char *root, const char *folder);

#endif
