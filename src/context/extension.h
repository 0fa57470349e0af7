#ifndef FAREBOX_CONTEXT_EXTENSION_H
#define FAREBOX_CONTEXT_EXTENSION_H

#include "base/json.h"
#include "money/usage.h"
#include "settings/paths.h"

/*
 * An extension is what a user can turn off: a server, a plugin, a skill. A conversation shows only its
 * pieces, which are recorded as they are seen and put together when a report is made.
 */

/** The ledger stores these numbers. */
enum piece { PIECE_TOOLS, PIECE_INSTRUCTIONS, PIECE_SKILL, PIECE_ACCOUNT_SKILL, PIECE_AGENT };

/** A piece that was loaded, or used. */
struct sighting {
    enum piece piece;
    const char *name;
    bool used;
    int64_t at;
    int64_t tokens;    /* that it adds to each request */
    const char *marks; /* words by which it is known under another name, each followed by a space */
};

/** Collects sightings, one for each piece's loading and one for its use. Set `arena` and `at`. */
struct sightings {
    struct arena *arena;
    int64_t at;
    struct buf all; /* of struct sighting */
};

/** Returns the sighting, until the next call, with its time brought up to date. */
struct sighting *sightings_note(struct sightings *sightings, enum piece piece, struct str name, bool used);
void sighting_mark(struct arena *arena, struct sighting *sighting, struct str word);
bool marks_have(const char *marks, struct str word);

/** All the sightings of a piece in one repository. */
struct trace {
    enum piece piece;
    const char *name;
    const char *marks;
    bool here;      /* of the repository that is asked about; elsewhere only uses matter */
    bool is_loaded; /* in its latest conversation */
    int64_t tokens;
    int64_t conversations;
    int64_t first_loaded_at;
    int64_t used_at;
};

struct traces {
    const struct trace *each;
    size_t count;
    int64_t other_conversations; /* lately, in other repositories */
    double token_usd;            /* what a token in every request here has lately cost; NAN if unpriced */
};

enum extension_kind {
    EXTENSION_SERVER,
    EXTENSION_CONNECTOR,
    EXTENSION_PLUGIN,
    EXTENSION_PERSONAL_SKILL,
    EXTENSION_ACCOUNT_SKILL,
    EXTENSION_KIND_COUNT
};

/** How far turning it off is to reach. */
enum remedy { OFF_HERE, OFF_EVERYWHERE, MOVE_HERE };

struct fix {
    const char *action; /* in a word or two, for a button */
    const char *text;   /* the command or setting; unset if there is none */
    const char *prompt; /* what to type in the host; unset if it cannot be done there */
};

struct extension {
    enum extension_kind kind;
    const char *name;
    const char *place; /* the host's own note of where it is set up */
    int64_t tokens;    /* 0 if it is not loaded */
    int64_t conversations;
    int64_t first_loaded_at;
    int64_t used_here_at;
    int64_t used_elsewhere_at;
    enum remedy remedy;
    struct fix fix;
};

/** The unused extensions of one kind. */
struct extension_group {
    enum extension_kind kind;
    const struct extension *each; /* the largest first */
    size_t count;
    size_t loaded; /* used or not */
    const char *title;
    const char *advice;
    const char *setting; /* that serves for several at once; may be unset */
};

/** What else a line of a transcript says. */
struct line_context {
    struct str session;
    struct str folder;
    bool in_agent;
    uint64_t response; /* the same for all lines of one; 0 for any other line */
    const char *model;
    struct usage usage;
};

struct event;

struct extension_site {
    struct arena *arena;
    const struct paths *paths;
    const char *folder;     /* the top of the working tree */
    const char *repository; /* see extension_repository */
};

/** What only a host knows of its extensions. */
struct extension_host {
    void (*sight_event)(struct sightings *sightings, const struct event *event);
    /** Any thread may call it. A damaged line gives nothing. */
    struct line_context (*sight_line)(struct sightings *sightings, struct arena *scratch, struct str line);
    /** Appends a struct extension for each one that the traces show and the settings still have on. */
    void (*identify)(const struct extension_site *site, const struct traces *traces, struct buf *extensions);
    struct fix (*fix)(const struct extension_site *site, const struct extension *extension);
    /** Fills in the title, the advice and the setting. */
    void (*advise)(const struct extension_site *site, struct extension_group *group);
    /** Of the MCP servers and connectors that the settings have. Ends with NULL. */
    const char *const *(*server_names)(const struct extension_site *site);
};

/** The repository that `folder` counts for: all of one's worktrees count together. */
const char *extension_repository(struct arena *arena, const char *folder);

#endif
