#ifndef FAREBOX_HOST_SETTING_H
#define FAREBOX_HOST_SETTING_H

#include "base/json_file.h"

/* Adding to a host's own settings, so that taking it out again leaves the file exactly as it was. */

enum item_state { ITEM_MISSING, ITEM_DIFFERENT, ITEM_IN_PLACE, ITEM_FOREIGN };

struct host_setting {
    const struct dialect *dialect;
    const char *file; /* names the file wherever it lies, such as "pi" */
    struct json_path key;
    bool in_list; /* the value is one item of the list at `key` */
};

/** A file's text on its way through some changes. A missing file's is empty. */
struct setting_file {
    struct arena *arena;
    const char *path;
    struct str text;
};

/** How one kind of file is changed, keeping its comments and layout. `value` is JSON. */
struct dialect {
    /** Never ITEM_DIFFERENT. ITEM_FOREIGN is another value at `key`. Returns -1 for a damaged file. */
    int (*state)(const struct setting_file *file, const struct host_setting *setting, struct str value,
                 struct error *err);
    int (*add)(struct setting_file *file, const struct host_setting *setting, struct str value,
               struct error *err);
    int (*remove)(struct setting_file *file, const struct host_setting *setting, struct str value,
                  struct error *err);
};

extern const struct dialect json_dialect;
/** Only for a plain name in a list. */
extern const struct dialect yaml_dialect;

struct installation;
struct item;

enum item_state setting_state(const struct installation *plan, const struct item *item);

/** The file is backed up before its first change. */
int setting_add(const struct installation *plan, const struct item *item, struct error *err);

/** Whether the file that a manifest's `recorded` item names has any of its planned settings. */
bool settings_are_in(const struct installation *plan, const struct item *recorded);
/** Takes those out, and keeps whatever the user has changed since. */
int settings_take_out(const struct installation *plan, const struct item *recorded, struct error *err);

#endif
