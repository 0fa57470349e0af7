#include "base/path.h"

#include "base/buf.h"

#include <limits.h>
#include <stdlib.h>
#include <string.h>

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

const char *path_resolve(struct arena *arena, const char *folder, const char *path) {
    struct str whole =
        str_from(path[0] == '/' ? path : arena_printf(arena, "%s/%s", or_else(folder, "."), path));
    char real[PATH_MAX];
    struct str known = str_slice(whole, 0, PATH_MAX);
    while (!realpath(known.len ? arena_copy(arena, known) : whole.ptr[0] == '/' ? "/" : ".", real)) {
        if (!known.len)
            return whole.ptr;
        str_cut_last(&known, '/');
    }
    return path_join(arena, real, arena_printf(arena, "./%.*s", STR_ARG(str_skip(whole, known.len))));
}

const char *path_within(const char *root, const char *path) {
    size_t len = same_text(root, "/") ? 0 : strlen(root);
    if (strncmp(path, root, len) != 0 || (path[len] && path[len] != '/'))
        return NULL;
    return path + len + (path[len] == '/');
}
