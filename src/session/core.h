#ifndef FAREBOX_SESSION_CORE_H
#define FAREBOX_SESSION_CORE_H

#include "base/http.h"
#include "judge/judge.h"
#include "ledger/entries.h"
#include "session/event.h"
#include "settings/paths.h"

/** How long an event, and a command that a host waits for, may wait for another writer of the ledger. */
enum { EVENT_LEDGER_WAIT_MS = 10, COMMAND_IN_HOST_WAIT_MS = 300 };

/** What lasts as long as the process. The model and the ledger are opened when first needed. */
struct core {
    struct arena arena;
    struct paths paths;
    struct judge judge;
    struct http http;
    struct ledger *ledger;
    int ledger_wait_ms;
    bool among_threads; /* that may have the ledger open, so that it can start no late writer */
    struct ledger_trouble trouble;
    int64_t mending_asked_us; /* when a late writer was last started only for that */
    struct account *account;  /* of the conversation last asked about */
    unsigned wanted_jobs;     /* a bit for each of session/jobs.h */
};

void core_open(struct core *core, int ledger_wait_ms);
void core_close(struct core *core);

struct ledger *core_ledger(struct core *core, struct error *err);

/* These close the ledger, and so stand between one piece of work and the next. */
void core_drop_ledger(struct core *core);
/** Closes it only if another file has taken its place, and otherwise lets it rest. */
void core_follow_ledger(struct core *core);
/** It takes as long as the ledger is large, so no host may be waiting. */
int core_mend_ledger(struct core *core, struct error *err);

/** Keeps or erases prompts' text in the ledger, if there is one. */
int core_follow_text_setting(struct core *core, bool keep, struct error *err);

/** Follows the event's conversation (ledger/account.h), up to the last journal that was written. */
struct account *core_account(struct core *core, const struct event *event, bool may_lag, struct error *err);

#endif
