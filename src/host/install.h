#ifndef FAREBOX_HOST_INSTALL_H
#define FAREBOX_HOST_INSTALL_H

#include "host/host.h"
#include "host/setting.h"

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
    ITEM_SETTING,   /* a member of a host's settings, which has it run Farebox */
    ITEM_KIND_COUNT
};

struct item {
    enum item_kind kind;
    const char *path;
    struct str content; /* a link's is its target, and a setting's its value */
    const char *about;
    bool optional; /* passed over if something else is there; such a setting needs a yes of its own */
    struct host_setting setting;
    enum item_state state;
    const char *adapter; /* the folder of the one that it is part of */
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

/** Plans the running program, its model if it has one, and the `farebox` command if it needs one. */
int installation_add_program(struct installation *plan, struct error *err);

/** Plans the note of host/package.h. It goes last, so that an interrupted upgrade is taken up again. */
void installation_add_origin(struct installation *plan);

/** A shell command that runs the installed program. */
const char *installation_command(const struct installation *plan, const char *verb);

/** Adds `item` to the plan, and finds its state. */
void installation_add(struct installation *plan, struct item item);

/** Adds the embedded files of adapters/NAME to the plan, under `root`. */
void installation_add_adapter(struct installation *plan, const char *name, const char *root,
                              const char *about);

/** The folder of the planned adapter that `path` is in; NULL if none. */
const char *installation_adapter_of(const struct installation *plan, const char *path);

/** Fails if a file that Farebox did not write is in the way. */
int installation_check(const struct installation *plan, struct error *err);
static inline bool item_needs_consent(const struct item *item) {
    return item->kind == ITEM_SETTING && item->optional;
}

/** Carries out one item that needs consent, or for NULL all that need none. */
int installation_apply(struct installation *plan, const struct item *consented, struct error *err);

/** Plans and rewrites the program and the adapters that are installed. No setting is touched. */
int installation_refresh(struct installation *plan, struct error *err);

/** Records the planned items that are exactly in place, for when the manifest has been lost. */
void installation_adopt(struct installation *plan);

/** Whether a recorded item is there, and still Farebox's to remove. */
bool installation_owns(const struct installation *plan, const struct item *recorded);
int installation_remove(struct installation *plan, struct error *err);

#endif
