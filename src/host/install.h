#ifndef FAREBOX_HOST_INSTALL_H
#define FAREBOX_HOST_INSTALL_H

#include "host/host.h"

/*
 * Installing is a plan that is shown and then carried out. A manifest lists every file and folder
 * that was made, so that uninstalling takes away those and nothing else.
 */

enum item_kind {
    ITEM_FILE,
    ITEM_PROGRAM,
    ITEM_LINK,
    ITEM_FOLDER,    /* made on the way to another item; removed only when empty */
    ITEM_GENERATED, /* what a host writes into the adapter's folder; never made, only removed */
    ITEM_SETTING,   /* a member of a host's settings, which has it run Farebox; added only if accepted */
    ITEM_KIND_COUNT
};

enum item_state { ITEM_MISSING, ITEM_DIFFERENT, ITEM_IN_PLACE, ITEM_FOREIGN };

struct item {
    enum item_kind kind;
    const char *path;
    struct str content; /* a link's is its target */
    const char *about;
    bool optional;   /* passed over if something that Farebox did not write is there */
    const char *key; /* a setting's, and the command of Farebox that it runs */
    const char *verb;
    enum item_state state;
    struct item *next;
};

struct installation {
    struct arena *arena;
    const struct paths *paths;
    const char *program; /* where it is installed */
    const char *model;
    struct item *planned;
    struct item *recorded; /* by the manifest */
    struct str mapped[2];
};

/** Reads the manifest. End it even if this fails. */
int installation_begin(struct arena *arena, const struct paths *paths, struct installation *plan,
                       struct error *err);
void installation_end(struct installation *plan);

/** Plans the running program, its model if it has one, and the `farebox` command. */
int installation_add_program(struct installation *plan, struct error *err);

/** A shell command that runs the installed program. */
const char *installation_command(const struct installation *plan, const char *verb);

/** Adds `item` to the plan, and finds its state. */
void installation_add(struct installation *plan, struct item item);

/** Fails if a file that Farebox did not write is in the way. */
int installation_check(const struct installation *plan, struct error *err);
/** Carries out the plan: either its settings, or all the rest. */
int installation_apply(struct installation *plan, bool settings, struct error *err);

/** Records the planned items that are exactly in place, for when the manifest has been lost. */
void installation_adopt(struct installation *plan);

/** Whether a recorded item is there, and still Farebox's to remove. */
bool installation_owns(const struct installation *plan, const struct item *recorded);
int installation_remove(struct installation *plan, struct error *err);

#endif
