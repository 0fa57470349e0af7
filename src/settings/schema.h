#ifndef FAREBOX_SETTINGS_SCHEMA_H
#define FAREBOX_SETTINGS_SCHEMA_H

#include "base/json_file.h"

/* Which settings there are and what each may hold. One table serves checking, `config` and its help. */

enum setting_type {
    SETTING_SWITCH,
    SETTING_TEXT,
    SETTING_FOLDERS,
    SETTING_NAMES,
    SETTING_PRESET,
    SETTING_HOST,
    SETTING_MODEL,
    SETTING_ROUTE_MODEL,
    SETTING_CHOICE,
    SETTING_NUMBER,
    SETTING_PRICE,
    SETTING_CHANCE,
    SETTING_FILE,
    SETTING_PROSE,
    SETTING_JUDGE,
    SETTING_URL,
};

struct setting {
    const char *key; /* dotted; a part in capitals stands for a name */
    enum setting_type type;
    const char *about;
    int least; /* for a number */
    int most;
    const char *const *choices;
    size_t choice_count;
};

extern const struct setting schema[];
extern const size_t schema_count;

/** defaults.json: the default values and the built-in presets. */
struct json schema_defaults(void);

/** Finds the setting that a dotted key names, and its place in the file. */
const struct setting *schema_find(struct arena *arena, const char *key, struct json_path *path,
                                  struct error *err);

/** The index of `value` among `names`, or -1. A name made of digits needs no quotes. */
int schema_choice(struct json value, const char *const *names, size_t count);

int schema_check_value(struct arena *arena, const struct json_file *file, const struct setting *setting,
                       struct json value, struct error *err);

/** Turns a value as typed into JSON, and checks it. */
int schema_parse_value(struct arena *arena, const struct json_file *file, const struct setting *setting,
                       const char *typed, struct str *json, struct error *err);

/** An error names the file, the line, the key and what it may hold. */
int schema_check(struct arena *arena, const struct json_file *file, struct error *err);

#endif
