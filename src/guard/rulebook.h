#ifndef FAREBOX_GUARD_RULEBOOK_H
#define FAREBOX_GUARD_RULEBOOK_H

#include "base/buf.h"
#include "base/map.h"
#include "guard/pattern.h"
#include "settings/paths.h"

/* The instruction files that hold for a project, found as they are needed. */

struct host;

struct rule_file {
    const char *shown; /* from the repository, or from ~ */
    struct reach reach;
    struct rule_list list;
    const struct pattern *patterns;
    size_t pattern_count;
    struct rule_file *next;
};

struct rulebook {
    struct arena *arena;
    const struct paths *paths;
    const struct host *host;
    struct judge *judge;
    const char *repository;
    const char *excluded;    /* globs of files that the host's settings leave out, one a line */
    struct rule_file *first; /* the nearest to the work first */
    const char *fault;       /* the first file that could not be read, and why */
    size_t imports;          /* tried so far */
    struct map seen;         /* files and folders */
};

/**
 * Where to open the book for a change that is made from `folder`. That is `folder`, unless the file is in a
 * project around it, as when the agent has stepped into a submodule, or in a worktree inside it.
 */
const char *rulebook_folder_for(struct arena *arena, const struct host *host, const char *folder,
                                const struct change *change);

/** Starts with the user's own files, and those of `folder` and above. Rules are cached by their file's text.
 */
struct rulebook rulebook_open(struct arena *arena, const struct paths *paths, const struct host *host,
                              struct judge *judge, const char *folder);
void rulebook_close(struct rulebook *book);

/** Adds the files of `folder`, if it is in the repository, and of the folders above it. */
void rulebook_visit(struct rulebook *book, const char *folder);

/** Adds those of every folder in the repository that git tracks one in. */
void rulebook_visit_all(struct rulebook *book);

/** For a host: adds a file, if it is there, and what it imports. Its rules hold under `root`. */
void rulebook_add(struct rulebook *book, const char *path, const char *root);

const char *rulebook_shorten(const struct rulebook *book, const char *path);

/** Stays the same when the rule moves in its file. */
const char *rule_id(struct arena *arena, const char *words);

#endif
