#include "console/instance.h"

#include "base/file.h"
#include "base/process.h"

#include <poll.h>
#include <unistd.h>

enum { WAIT_MS = 2000, LOOK_EVERY_MS = 10, LONGEST_ADDRESS = 256 };

static const char *path_of(struct arena *arena, const struct paths *paths, const char *name) {
    return arena_printf(arena, "%s/%s", paths->console, name);
}

static int read_address(struct arena *arena, const struct paths *paths, int file, struct instance *instance,
                        struct error *err) {
    int asked = file_open_private(path_of(arena, paths, "asked"), err);
    if (asked < 0)
        return -1;
    close(asked);
    struct buf text = {0};
    int status = file_read_fd(file, "the console's address", LONGEST_ADDRESS, &text, err);
    instance->address = or_else(buf_finish(&text, arena), NULL);
    return status;
}

static int claim(struct arena *arena, const struct paths *paths, const char *address,
                 struct instance *instance, struct error *err) {
    const char *path = path_of(arena, paths, "address");
    int file = file_open_private(path, err);
    if (file < 0)
        return -1;
    int status = 0;
    if (file_lock(file, 0) < 0)
        status = read_address(arena, paths, file, instance, err);
    else if (address && (ftruncate(file, 0) < 0 || file_write_fd(file, str_from(address)) < 0))
        status = fail_errno(err, "write", path);
    else if (address)
        *instance = (struct instance){address, file};
    if (instance->lock < 0)
        close(file);
    return status;
}

int instance_claim(struct arena *arena, const struct paths *paths, const char *address,
                   struct instance *instance, struct error *err) {
    *instance = (struct instance){.lock = -1};
    /* One at a time, so that nobody finds the address locked but not yet written. */
    const char *path = path_of(arena, paths, "turn");
    int turn = file_open_private(path, err);
    if (turn < 0)
        return -1;
    int status = file_lock(turn, WAIT_MS) < 0 ? fail_errno(err, "lock", path)
                                              : claim(arena, paths, address, instance, err);
    close(turn);
    return status;
}

void instance_release(struct instance *instance) {
    if (instance->lock >= 0)
        close(instance->lock);
    instance->lock = -1;
}

bool instance_was_asked_for(struct arena *arena, const struct paths *paths) {
    return unlink(path_of(arena, paths, "asked")) == 0;
}

const char *instance_detach(struct arena *arena, const struct paths *paths, struct error *err) {
    const char *const argv[] = {paths->program, "console", "--no-open", NULL};
    for (int waited = 0; waited < WAIT_MS; waited += LOOK_EVERY_MS) {
        struct instance instance;
        if (instance_claim(arena, paths, NULL, &instance, err) < 0)
            return NULL;
        if (instance.address)
            return instance.address;
        if (waited == 0 && process_detach(argv, -1, err) < 0)
            return NULL;
        poll(NULL, 0, LOOK_EVERY_MS);
    }
    error_set(err, "the console did not start; run `farebox console` in a terminal to see why");
    return NULL;
}
