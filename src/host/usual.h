#ifndef FAREBOX_HOST_USUAL_H
#define FAREBOX_HOST_USUAL_H

#include "host/host.h"
#include "launch/mark.h"

/* Members of struct host that suit a host with nothing of its own to say. */

/** The text is all the user's, unless it is a shell command. */
struct prompt usual_read_prompt(struct arena *arena, struct str text);

/** What `farebox start` has left in the environment. */
struct launch usual_launch(struct arena *arena, const struct event *event);
/** The same for a host that finds the mark in its own way. */
struct launch usual_launch_marked(struct start_mark mark);

/** For a call whose `output` is its text. */
struct deed usual_read_deed(struct arena *arena, const struct tool_form *forms, const struct tool_call *call);

/** A JSON array of `name` and `description`. */
struct skills usual_read_listing(struct arena *arena, struct str listing);
const char *usual_write_listing(struct arena *arena, struct skills skills);

/** Among Farebox's own data, where `stats clear` erases it. */
const char *usual_originals_folder(struct arena *arena, const struct paths *paths, const struct event *event);

/** The tool that an adapter registers, to get a deferred one back. */
#define USUAL_TOOL_FINDER "load_tools"

/** Any tool but that one and those among `forms`. */
bool usual_can_defer(const struct tool_form *forms, const char *tool);

/** For a host that reads the first of several files. Returns whether `path` is there, and so was added. */
bool usual_add_if_there(struct rulebook *book, const char *path, const char *root, bool counts_if_empty);

#define USUAL_MEMBERS                                                                                 \
    .read_deed = usual_read_deed, .project_of = paths_repository, .read_listing = usual_read_listing, \
    .write_listing = usual_write_listing

/** Adds a note to the checkup if the host's program is not on PATH, and else returns what --version prints.
 */
struct str usual_version(struct checkup *checkup, const struct host *host);

#endif
