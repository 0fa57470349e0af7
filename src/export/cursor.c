#include "export/cursor.h"

#include "base/clock.h"
#include "base/file.h"
#include "base/json.h"
#include "base/json_write.h"

#include <inttypes.h>
#include <unistd.h>

#define POSITION_MEMBERS(prefix, position)                                             \
    {prefix "epoch", offsetof(struct cursor, position.epoch)},                         \
        {prefix "request", offsetof(struct cursor, position.places[0].row)},           \
        {prefix "request_change", offsetof(struct cursor, position.places[0].change)}, \
        {prefix "decision", offsetof(struct cursor, position.places[1].row)}, {        \
        prefix "decision_change", offsetof(struct cursor, position.places[1].change)   \
    }

static const struct member {
    const char *key;
    size_t offset;
} members[] = {
    POSITION_MEMBERS("", position),
    POSITION_MEMBERS("pending_", pending.after),
    {"pending_from", offsetof(struct cursor, pending.from)},
    {"pending_length", offsetof(struct cursor, pending.length)},
    {"pending_inode", offsetof(struct cursor, pending.inode)},
    {"pending_hash", offsetof(struct cursor, pending.hash)},
    {"not_before", offsetof(struct cursor, not_before)},
};

static int64_t *number_of(struct cursor *cursor, const struct member *member) {
    return (int64_t *)(void *)((char *)cursor + member->offset);
}

int cursor_open(struct cursor *cursor, struct arena *arena, const struct paths *paths, const char *name,
                struct error *err) {
    const char *stem = arena_printf(arena, "%s/export/%016" PRIx64, paths->data, str_mix(0, str_from(name)));
    *cursor = (struct cursor){name, arena_printf(arena, "%s.json", stem),
                              .lock = file_open_private(arena_printf(arena, "%s.lock", stem), err)};
    if (cursor->lock < 0)
        return -1;
    return file_lock(cursor->lock, MINUTE_MS) < 0 ? fail(err, "another export to %s is still running", name)
                                                  : 0;
}

int cursor_load(struct cursor *cursor, struct error *err) {
    if (!file_exists(cursor->path))
        return 0;
    struct cursor loaded = *cursor;
    struct buf text = {0};
    struct json root = {0};
    int status = file_read(cursor->path, SETTINGS_LIMIT, &text, err);
    if (status == 0)
        status = json_parse(buf_str(&text), &root, err);
    for (size_t i = 0; i < COUNT(members) && status == 0; i++) {
        if ((*number_of(&loaded, &members[i]) = json_integer(json_get(root, members[i].key), -1)) < 0)
            status = fail(err, "it has no %s", members[i].key);
    }
    buf_free(&text);
    if (status < 0)
        return fail_within(err, "the cursor %s is damaged (--restart exports everything again)",
                           cursor->path);
    *cursor = loaded;
    return 0;
}

int cursor_save(struct cursor *cursor, struct error *err) {
    struct buf text = {0};
    json_open_object(&text, NULL);
    json_put_string(&text, "name", cursor->name);
    for (size_t i = 0; i < COUNT(members); i++)
        json_put_integer(&text, members[i].key, *number_of(cursor, &members[i]));
    json_close_object(&text);
    int status = file_replace(cursor->path, buf_str(&text), 0600, err);
    buf_free(&text);
    return status;
}

void cursor_close(struct cursor *cursor) {
    if (cursor->lock >= 0)
        close(cursor->lock);
    cursor->lock = -1;
}
