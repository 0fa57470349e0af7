#include "session/upkeep.h"

#include "base/file.h"
#include "console/welcome.h"
#include "history/import.h"
#include "host/offered.h"
#include "host/package.h"
#include "ledger/account.h"
#include "ledger/inbox.h"
#include "session/jobs.h"

static int import_resumed(struct core *core, struct arena *arena, const struct event *event,
                          struct error *err) {
    enum { QUICKLY_READ_BYTES = 32 * MIB };
    struct stat transcript;
    if (!is_set(event->transcript) || stat(event->transcript, &transcript) < 0)
        return 0;
    if (transcript.st_size > QUICKLY_READ_BYTES) {
        job_want(core, arena, JOB_IMPORT, true);
        return 0;
    }
    struct import import = {arena, core_ledger(core, err), .resumed = true};
    if (!import.ledger || import_conversation(&import, event->host->history, event->transcript, err) < 0) {
        if (!core->trouble.busy && !core->trouble.damaged)
            return -1;
        job_want(core, arena, JOB_IMPORT, true);
        return 0;
    }
    return core_account(core, event, false, err) ? 0 : -1;
}

static int keep_up(struct core *core, struct arena *arena, const struct event *event, struct error *err) {
    if (event->kind == EVENT_START && event->can_draw && import_resumed(core, arena, event, err) < 0)
        return -1;
    return core->account && core->account->lags && !core_account(core, event, false, err) ? -1 : 0;
}

static void note_failure(const struct core *core, const struct event *event, const char *kind,
                         const struct error *err) {
    inbox_add(core->paths.inbox, &(struct origin){event->at, event->host->name, .session = event->session},
              &(struct failure_entry){kind, err->message});
}

void upkeep_installation(struct core *core, struct arena *arena, const struct event *event) {
    struct error err;
    if (event->kind == EVENT_START && package_follow(arena, &core->paths, &err) < 0)
        note_failure(core, event, "upgrade", &err);
}

void upkeep_after(struct core *core, struct arena *arena, const struct event *event) {
    struct error err;
    int status = keep_up(core, arena, event, &err);
    if (jobs_start(core, arena, &err) < 0 || status < 0)
        note_failure(core, event, "ledger", &err);
    upkeep_installation(core, arena, event);
    offered_keep(arena, &core->paths, event);
    if (welcome_once(core, arena, event, &err) < 0)
        note_failure(core, event, "console", &err);
}
