#include "export/identity.h"

#include "base/clock.h"
#include "base/file.h"

#include <string.h>
#include <sys/random.h>
#include <unistd.h>

static const char hex_digits[] = "0123456789abcdef";

static void spell(char *digits, uint64_t name) {
    for (size_t i = NAME_DIGITS; i > 0; name >>= 4)
        digits[--i] = hex_digits[name & 0xF];
}

static int load_machine(struct identity *identity, const char *path, struct error *err) {
    if (!file_exists(path)) {
        uint64_t name = 0;
        if (getentropy(&name, sizeof(name)) < 0)
            return fail_errno(err, "get random bytes for", path);
        spell(identity->machine, name);
        const char *line = arena_printf(identity->arena, "%s\n", identity->machine);
        return file_make_folder(file_folder(identity->arena, path), err) < 0
                   ? -1
                   : file_replace(path, str_from(line), 0600, err);
    }
    struct buf file = {0};
    int status = file_read(path, SETTINGS_LIMIT, &file, err);
    struct str name = str_trim(str_without_bom(buf_finish_str(&file, identity->arena)));
    if (status < 0)
        return -1;
    if (name.len != NAME_DIGITS || strspn(name.ptr, hex_digits) != NAME_DIGITS)
        return fail(err, "%s must hold %d hexadecimal digits: the `machine` of earlier exports", path,
                    NAME_DIGITS);
    memcpy(identity->machine, name.ptr, NAME_DIGITS);
    return 0;
}

struct alias_list {
    struct identity *identity;
    struct buf all;
};

static void keep_alias(void *context, struct feed_alias alias) {
    struct alias_list *list = context;
    if (map_get(&list->identity->aliases, alias.key))
        return;
    uint64_t *name = ARENA_NEW(list->identity->arena, uint64_t, 1);
    *name = alias.name;
    map_put(&list->identity->aliases, alias.key, name);
    BUF_PUSH(&list->all, struct feed_alias, alias.key, alias.name);
}

static int load_aliases(struct identity *identity, const char *path, const struct feed *feed,
                        struct error *err) {
    struct alias_list list = {.identity = identity};
    struct buf file = {0};
    int status = file_exists(path) ? file_read(path, HISTORY_LINE_LIMIT, &file, err) : 0;
    for (size_t i = 0; i < BUF_COUNT(&file, struct feed_alias); i++)
        keep_alias(&list, BUF_ITEMS(&file, struct feed_alias)[i]);
    size_t known = list.all.len;
    if (status == 0)
        status = feed_aliases(feed, keep_alias, &list, err);
    if (status == 0 && list.all.len > known)
        status = file_replace(path, buf_str(&list.all), 0600, err);
    buf_free(&file);
    buf_free(&list.all);
    return status;
}

int identity_load(struct identity *identity, struct arena *arena, const struct paths *paths,
                  const struct feed *feed, struct error *err) {
    *identity = (struct identity){.arena = arena};
    const char *aliases = arena_printf(arena, "%s/export/aliases", paths->data);
    const char *machine = arena_printf(arena, "%s/export-id", file_folder(arena, paths->config));
    int lock = file_open_private(arena_printf(arena, "%s.lock", aliases), err);
    if (lock < 0)
        return -1;
    int status = file_lock(lock, MINUTE_MS) < 0 ? fail_errno(err, "lock", aliases)
                                                : load_machine(identity, machine, err);
    if (status == 0)
        status = load_aliases(identity, aliases, feed, err);
    close(lock);
    return status;
}

void identity_free(struct identity *identity) {
    map_free(&identity->aliases);
}

struct str identity_of(struct identity *identity, const struct feed_row *row) {
    const uint64_t *alias = row->kind == FEED_REQUESTS ? map_get(&identity->aliases, row->name) : NULL;
    char *next = identity->id;
    memcpy(next, identity->machine, NAME_DIGITS);
    next = stpcpy(next + NAME_DIGITS, row->kind == FEED_REQUESTS ? "-r-" : "-d-");
    spell(next, alias ? *alias : row->name);
    return (struct str){identity->id, sizeof(identity->id) - 1};
}
