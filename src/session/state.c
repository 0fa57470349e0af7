#include "session/state.h"

#include "base/clock.h"
#include "base/file.h"
#include "session/fields.h"

#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum { LOCK_WAIT_MS = 500, KEPT_DAYS = 30 };

/* Files are overwritten in place, unsynced, and never shortened: the lock keeps readers out, the next
 * event rebuilds what a crash loses, and a rename or truncation would cost more than the whole event. */
static int overwrite(int fd, const char *path, struct str bytes, struct error *err) {
    bool written = lseek(fd, 0, SEEK_SET) == 0 && file_write_fd(fd, bytes) == 0;
    return written ? 0 : fail_errno(err, "write", path);
}

static int save(const char *path, struct str bytes, struct error *err) {
    int fd = file_open_private(path, err);
    if (fd < 0)
        return -1;
    int status = overwrite(fd, path, bytes, err);
    close(fd);
    return status;
}

/* What follows the first line is left from a longer state. */
static struct json first_line(struct str text) {
    struct json value;
    struct error ignored;
    json_parse(str_cut(&text, '\n'), &value, &ignored);
    return value;
}

static int lock_and_read(struct state *state, struct error *err) {
    if (file_lock(state->fd, LOCK_WAIT_MS) < 0 || lseek(state->fd, 0, SEEK_SET) < 0)
        return fail_errno(err, "lock", state->stem);
    struct buf text = {0};
    int status = file_read_fd(state->fd, state->stem, SETTINGS_LIMIT, &text, err);
    if (status < 0 && errno == EFBIG) /* damaged, like any other that cannot be parsed */
        status = ftruncate(state->fd, 0);
    struct json saved = first_line(str_from(buf_finish(&text, state->arena)));
    state->saved = saved.span;
    state->conversation = conversation_read(state->arena, saved);
    state->locked = status == 0;
    return status;
}

static int write_if_changed(const struct state *state, struct error *err) {
    if (!state->locked)
        return fail(err, "cannot lock %s again", state->stem);
    struct buf text = {0};
    conversation_write(&text, &state->conversation);
    bool changed = !str_equal(buf_str(&text), state->saved);
    buf_add_char(&text, '\n');
    int status = changed ? overwrite(state->fd, state->stem, buf_str(&text), err) : 0;
    buf_free(&text);
    return status;
}

int state_open(struct arena *arena, const char *folder, const char *host, const char *session,
               struct state *state, struct error *err) {
    /* Ids come from outside, so files are named by their hashes. */
    *state = (struct state){
        .arena = arena,
        .stem = arena_printf(arena, "%s/%s-%016" PRIx64, folder, host, str_hash(str_from(session))),
    };
    state->fd = file_open_private(state->stem, err);
    if (state->fd < 0)
        return -1;
    if (lock_and_read(state, err) == 0)
        return 0;
    close(state->fd);
    return -1;
}

void state_release(struct state *state) {
    struct error reported_by_close;
    write_if_changed(state, &reported_by_close);
    file_unlock(state->fd);
    state->locked = false;
}

void state_retake(struct state *state) {
    struct error reported_by_close;
    lock_and_read(state, &reported_by_close);
}

int state_close(struct state *state, struct error *err) {
    int status = write_if_changed(state, err);
    close(state->fd);
    return status;
}

static const char *agent_path(const struct state *state, const char *agent) {
    return arena_printf(state->arena, "%s.%016" PRIx64, state->stem, str_hash(str_from(agent)));
}

struct loop state_agent(const struct state *state, const char *agent) {
    struct buf text = {0};
    struct error ignored;
    file_read(agent_path(state, agent), SETTINGS_LIMIT, &text, &ignored);
    struct loop loop = loop_read(state->arena, first_line(buf_str(&text)));
    buf_free(&text);
    return loop;
}

int state_save_agent(const struct state *state, const char *agent, const struct loop *loop,
                     struct error *err) {
    struct buf text = {0};
    loop_write(&text, loop);
    buf_add_char(&text, '\n');
    int status = save(agent_path(state, agent), buf_str(&text), err);
    buf_free(&text);
    return status;
}

static const char *reply_path(const struct state *state) {
    return arena_printf(state->arena, "%s.reply", state->stem);
}

bool state_reply(const struct state *state, struct saved_reply *reply) {
    struct buf bytes = {0};
    struct error ignored;
    bool found =
        file_read(reply_path(state), SETTINGS_LIMIT, &bytes, &ignored) == 0 && bytes.len >= sizeof(*reply);
    if (found)
        memcpy(reply, bytes.ptr, sizeof(*reply));
    buf_free(&bytes);
    return found;
}

int state_save_reply(const struct state *state, const struct saved_reply *reply, struct error *err) {
    return save(reply_path(state), (struct str){(const char *)reply, sizeof(*reply)}, err);
}

struct remnant {
    const char *path;
    struct conversation choices;
};

struct erasure {
    struct arena *arena;
    struct buf remnants;
};

static bool note_choices(void *context, const char *path, const struct stat *status) {
    (void)status;
    struct erasure *erasure = context;
    struct buf text = {0};
    struct error ignored;
    /* The files of agents and replies have a suffix. */
    if (!strchr(strrchr(path, '/'), '.'))
        file_read(path, SETTINGS_LIMIT, &text, &ignored);
    struct conversation c = conversation_read(erasure->arena, first_line(buf_str(&text)));
    if (c.off || c.model_pinned || c.effort_pinned || is_set(c.restored_model))
        BUF_PUSH(&erasure->remnants, struct remnant, arena_copy(erasure->arena, str_from(path)),
                 {.off = c.off,
                  .model_pinned = c.model_pinned,
                  .effort_pinned = c.effort_pinned,
                  .own_model = c.own_model,
                  .restored_model = c.restored_model});
    buf_free(&text);
    return true;
}

int state_erase_all(struct arena *arena, const char *folder, struct error *err) {
    struct erasure erasure = {.arena = arena};
    file_walk(folder, 0, note_choices, &erasure);
    int status = file_remove_tree(folder, err);
    const struct remnant *remnants = BUF_ITEMS(&erasure.remnants, struct remnant);
    for (size_t i = 0; status == 0 && i < BUF_COUNT(&erasure.remnants, struct remnant); i++) {
        struct buf text = {0};
        conversation_write(&text, &remnants[i].choices);
        buf_add_char(&text, '\n');
        status = save(remnants[i].path, buf_str(&text), err);
        buf_free(&text);
    }
    buf_free(&erasure.remnants);
    return status;
}

static bool written_within_a_day(const char *path, int64_t now) {
    struct stat file;
    return stat(path, &file) == 0 && llabs((int64_t)file.st_mtime * SECOND_MS - now) <= DAY_MS;
}

static bool delete_if_old(void *oldest_kept, const char *path, const struct stat *status) {
    if ((int64_t)status->st_mtime * SECOND_MS < *(const int64_t *)oldest_kept)
        unlink(path);
    return true;
}

bool state_sweep(struct arena *arena, const char *folder, int64_t now) {
    const char *stamp = arena_printf(arena, "%s/swept", folder);
    int64_t oldest_kept = now - (int64_t)KEPT_DAYS * DAY_MS;
    struct error ignored;
    if (written_within_a_day(stamp, now) || save(stamp, STR("\n"), &ignored) < 0)
        return false;
    file_walk(folder, 0, delete_if_old, &oldest_kept);
    return true;
}
