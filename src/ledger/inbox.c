#include "ledger/inbox.h"

#include "base/clock.h"
#include "base/file.h"
#include "base/json_write.h"

#include <unistd.h>

void inbox_add(const char *folder, const struct origin *origin, const struct failure_entry *failure) {
    struct buf note = {0};
    json_open_object(&note, NULL);
    json_put_integer(&note, "at", origin->at);
    json_put_string(&note, "host", origin->host);
    json_put_string(&note, "session", origin->session);
    json_put_string(&note, "kind", failure->kind);
    json_put_string(&note, "detail", failure->detail);
    json_close_object(&note);

    /* One file a minute, so that a lasting fault cannot fill the disk. */
    struct buf path = {0};
    buf_printf(&path, "%s/%lld.json", folder, (long long)(origin->at / MINUTE_MS));
    struct error ignored;
    int fd = file_open_private(path.ptr, &ignored);
    if (fd >= 0) {
        /* Two writers would spoil each other's note, and one that was killed leaves it empty. */
        if (file_lock(fd, 0) == 0 && lseek(fd, 0, SEEK_END) == 0 && file_write_fd(fd, buf_str(&note)) < 0)
            unlink(path.ptr);
        close(fd);
    }
    buf_free(&path);
    buf_free(&note);
}

struct collector {
    struct ledger *ledger;
    struct error *err;
};

static bool collect_note(void *context, const char *path, const struct stat *status) {
    (void)status;
    const struct collector *collector = context;
    struct arena arena = {0};
    struct buf text = {0};
    struct json note;
    struct error ignored;
    /* Under the ledger's lock, so that two collectors cannot both count it. */
    ledger_begin(collector->ledger);
    bool whole = ledger_is_sound(collector->ledger) &&
                 file_read(path, SETTINGS_LIMIT, &text, &ignored) == 0 &&
                 json_parse(buf_str(&text), &note, &ignored) == 0;
    if (whole && unlink(path) == 0) {
        struct origin origin = {
            .at = json_integer(json_get(note, "at"), 0),
            .host = json_string(&arena, json_get(note, "host")),
            .session = json_string(&arena, json_get(note, "session")),
        };
        struct failure_entry failure = {json_string(&arena, json_get(note, "kind")),
                                        json_string(&arena, json_get(note, "detail"))};
        ledger_add_failure(collector->ledger, &origin, &failure);
    }
    buf_free(&text);
    arena_free(&arena);
    return ledger_commit(collector->ledger, collector->err) == 0;
}

int inbox_collect(const char *folder, struct ledger *ledger, struct error *err) {
    return file_walk(folder, 0, collect_note, &(struct collector){ledger, err}) ? 0 : -1;
}
