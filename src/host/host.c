#include "host/host.h"

const struct host *const hosts[] = {&claude_host, NULL};

const struct host *host_named(const char *name, struct error *err) {
    struct buf known = {0};
    const struct host *found = NULL;
    for (const struct host *const *host = hosts; *host && !found; host++) {
        found = same_text(name, (*host)->name) ? *host : NULL;
        buf_printf(&known, "%s%s", known.len ? ", " : "", (*host)->name);
    }
    if (!found)
        error_set(err, "unknown host \"%.60s\"; use %s", name, known.ptr);
    buf_free(&known);
    return found;
}
