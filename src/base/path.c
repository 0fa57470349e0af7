#include "base/path.h"

#include "base/buf.h"

#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static void add_names(struct buf *result, struct str path) {
    while (path.len) {
        struct str name = str_cut(&path, '/');
        struct str above = buf_str(result);
        if (str_is(name, "..")) {
            str_cut_last(&above, '/');
            buf_truncate(result, above.len);
        } else if (name.len && !str_is(name, ".")) {
            buf_add_char(result, '/');
            buf_add(result, name);
        }
    }
}

const char *path_join(struct arena *arena, const char *folder, const char *path) {
    struct buf result = {0};
    if (path[0] != '/')
        add_names(&result, str_from(folder));
    add_names(&result, str_from(path));
    return or_else(buf_finish(&result, arena), "/");
}

/* From the front, so that a long path that leads nowhere costs one look. */
const char *path_existing(struct arena *arena, const char *path) {
    char *part = arena_copy(arena, str_from(path));
    size_t known = 0;
    for (size_t end = 0; path[end]; known = end) {
        end += strspn(path + end, "/");
        end += strcspn(path + end, "/");
        part[end] = '\0';
        if (access(part, F_OK) < 0)
            break;
        part[end] = path[end];
    }
    part[known] = '\0';
    return part;
}

const char *path_resolve(struct arena *arena, const char *folder, const char *path) {
    const char *whole = path[0] == '/' ? path : arena_printf(arena, "%s/%s", or_else(folder, "."), path);
    char real[PATH_MAX];
    if (realpath(whole, real))
        return arena_copy(arena, str_from(real));
    const char *known = path_existing(arena, whole);
    if (!realpath(or_else(known, whole[0] == '/' ? "/" : "."), real))
        return whole;
    return path_join(arena, real, arena_printf(arena, "./%s", whole + strlen(known)));
}

const char *path_within(const char *root, const char *path) {
    size_t len = same_text(root, "/") ? 0 : strlen(root);
    if (strncmp(path, root, len) != 0 || (path[len] && path[len] != '/'))
        return NULL;
    return path + len + (path[len] == '/');
}
