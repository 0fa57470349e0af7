#ifndef FAREBOX_HOST_CLAUDE_SCOPES_H
#define FAREBOX_HOST_CLAUDE_SCOPES_H

#include "base/json_file.h"

/* Claude Code's settings, as they stand in one project. */

/** The first that has a setting decides it. */
enum { LOCAL, PROJECT, USER, SCOPES };

struct claude_scopes {
    struct json each[SCOPES];
};

/** Absent for a file that is missing or damaged. */
struct json claude_read_json(struct arena *arena, const char *folder, const char *name);

struct claude_scopes claude_read_scopes(struct arena *arena, const char *host_folder, const char *project);
struct json claude_setting(const struct claude_scopes *scopes, struct json_path path);

#endif
