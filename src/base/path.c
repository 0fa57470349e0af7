#include "base/path.h"

#include "base/buf.h"

#include <limits.h>
#include <stdlib.h>
#include <string.h>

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
    struct buf result = {0};
    buf_add_text(&result, real[1] ? real : "");
    for (struct str rest = str_skip(whole, known.len); rest.len;) {
        struct str part = str_cut(&rest, '/');
        struct str above = buf_str(&result);
        if (str_is(part, "..")) {
            str_cut_last(&above, '/');
            buf_truncate(&result, above.len);
        } else if (part.len && !str_is(part, ".")) {
            buf_printf(&result, "/%.*s", STR_ARG(part));
        }
    }
    return or_else(buf_finish(&result, arena), "/");
}

const char *path_within(const char *root, const char *path) {
    size_t len = same_text(root, "/") ? 0 : strlen(root);
    if (strncmp(path, root, len) != 0 || (path[len] && path[len] != '/'))
        return NULL;
    return path + len + (path[len] == '/');
}
