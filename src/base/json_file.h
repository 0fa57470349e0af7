#ifndef FAREBOX_BASE_JSON_FILE_H
#define FAREBOX_BASE_JSON_FILE_H

#include "base/json.h"

/** A settings file that people edit, and that Farebox changes by splicing, so that the rest stays. */
struct json_file {
    const char *path;
    struct str text;  /* as saved */
    struct str copy;  /* what the values lie in: see json_parse_relaxed */
    struct json root; /* an object, or absent for a missing or empty file */
};

/** A member, named by the keys that lead to it. */
struct json_path {
    const char *keys[6];
    size_t count;
};

#define JSON_PATH(...) \
    ((struct json_path){{__VA_ARGS__}, sizeof((const char *[]){__VA_ARGS__}) / sizeof(const char *)})

struct json json_at(struct json root, struct json_path path);

/** An error names the file and the line. */
int json_file_read(struct arena *arena, const char *path, struct json_file *file, struct error *err);

/** The same for a file whose `text` has been read. */
int json_file_parse(struct arena *arena, const char *path, struct str text, struct json_file *file,
                    struct error *err);

/** Puts "PATH: line L, column C: " before the message, for the place of `value`. */
void json_file_locate_error(const struct json_file *file, struct json value, struct error *err);

/* These change `file` in memory. `value` is JSON. */
int json_file_set(struct arena *arena, struct json_file *file, struct json_path path, struct str value,
                  struct error *err);
int json_file_remove(struct arena *arena, struct json_file *file, struct json_path path, struct error *err);
/** Adds to the end of the list at `path`, which is made if need be. */
int json_file_append(struct arena *arena, struct json_file *file, struct json_path path, struct str value,
                     struct error *err);
int json_file_remove_item(struct arena *arena, struct json_file *file, struct json list, struct json item,
                          struct error *err);

#endif
