#include "session/upkeep.h"

#include "base/file.h"
#include "base/process.h"
#include "history/import.h"
#include "host/host.h"
#include "ledger/account.h"
#include "ledger/inbox.h"

#include <fcntl.h>
#include <time.h>
#include <unistd.h>

/* The importing process holds this file's lock, and the file's time is when it was started. */
static const char *lock_path(const struct core *core, struct arena *arena) {
    return arena_printf(arena, "%s.import", core->paths.ledger);
}

void upkeep_want_import(struct core *core, struct arena *arena, bool at_once) {
    enum { REST_SECONDS = 5 };
    struct stat lock;
    core->wants_import =
        at_once || stat(lock_path(core, arena), &lock) < 0 || time(NULL) - lock.st_mtime >= REST_SECONDS;
}

bool upkeep_is_importing(struct core *core, struct arena *arena) {
    int lock = open(lock_path(core, arena), O_RDONLY | O_CLOEXEC);
    bool running = lock >= 0 && file_lock(lock, 0) < 0;
    if (lock >= 0)
        close(lock);
    return running || core->wants_import;
}

static int start_import(struct core *core, struct arena *arena, struct error *err) {
    int lock = file_open_private(lock_path(core, arena), err);
    if (lock < 0)
        return -1;
    int status = 0;
    if (file_lock(lock, 0) == 0) {
        futimens(lock, NULL);
        status = process_detach((const char *[]){core->paths.program, "cost", "history", NULL}, lock, err);
    }
    close(lock);
    return status;
}

static int import_resumed(struct core *core, struct arena *arena, const struct event *event,
                          struct error *err) {
    enum { QUICKLY_READ_BYTES = 32 * MIB };
    struct stat transcript;
    if (!is_set(event->transcript) || stat(event->transcript, &transcript) < 0)
        return 0;
    if (transcript.st_size > QUICKLY_READ_BYTES) {
        core->wants_import = true;
        return 0;
    }
    struct import import = {arena, core_ledger(core, err), .resumed = true};
    if (!import.ledger || import_conversation(&import, event->host->history, event->transcript, err) < 0)
        return -1;
    return core_account(core, event, false, err) ? 0 : -1;
}

static int keep_up(struct core *core, struct arena *arena, const struct event *event, struct error *err) {
    if (event->kind == EVENT_START && event->can_draw && import_resumed(core, arena, event, err) < 0)
        return -1;
    if (core->account && core->account->lags && !core_account(core, event, false, err))
        return -1;
    return core->wants_import ? start_import(core, arena, err) : 0;
}

void upkeep_after(struct core *core, struct arena *arena, const struct event *event) {
    struct error err;
    if (keep_up(core, arena, event, &err) < 0)
        inbox_add(core->paths.inbox,
                  &(struct origin){event->at, event->host->name, .session = event->session},
                  &(struct failure_entry){"ledger", err.message});
    core->wants_import = false;
}
