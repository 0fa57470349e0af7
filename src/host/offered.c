#include "host/offered.h"

#include "settings/memo.h"

static const char *path_for(struct arena *arena, const struct paths *paths, const struct host *host) {
    return arena_printf(arena, "%s/models-%s.json", paths->console, host->name);
}

void offered_keep(struct arena *arena, const struct paths *paths, const struct event *event) {
    if (event->kind != EVENT_START || json_type(event->models) != JSON_ARRAY || event->host->known_models)
        return;
    const char *path = path_for(arena, paths, event->host);
    if (!str_equal(memo_read(arena, path), event->models.span))
        memo_write(arena, path, event->models.span);
}

struct json offered_last(struct arena *arena, const struct paths *paths, const struct host *host) {
    if (host->known_models)
        return host->known_models(arena, paths, &(const char *){NULL});
    struct json models;
    struct error none_kept;
    return json_parse(memo_read(arena, path_for(arena, paths, host)), &models, &none_kept) == 0
               ? models
               : (struct json){0};
}
