#ifndef FAREBOX_SESSION_JOURNAL_H
#define FAREBOX_SESSION_JOURNAL_H

#include "ledger/extensions.h"
#include "ledger/hints.h"
#include "ledger/usage_log.h"
#include "session/core.h"
#include "session/event.h"

/** What one event has for the ledger. It waits here, so that the host is answered first. */
struct journal {
    struct arena *arena;
    struct origin origin;
    struct journal_entry *first;
    struct journal_entry *last;
    struct usage_log usage_log;
    const struct event *unseen; /* set when the event's transcript holds requests that were not seen live */
};

struct journal journal_for(struct arena *arena, const struct event *event);

void journal_decision(struct journal *journal, const struct decision_entry *decision);
void journal_run(struct journal *journal, const struct run_entry *run);
void journal_request(struct journal *journal, const struct request_entry *request);
void journal_consultation(struct journal *journal, const struct consultation_entry *consultation);
void journal_compaction(struct journal *journal, const struct compaction_entry *compaction);
void journal_guard(struct journal *journal, const struct guard_entry *guard);
void journal_hint(struct journal *journal, const struct hint_entry *hint);
/** The repository may be any folder in it. */
void journal_sightings(struct journal *journal, const struct sightings_entry *sightings);
void journal_failure(struct journal *journal, const char *kind, const char *detail);

/** Counts the failure too. `cause` is an HTTP status or the host's name for the error, if known. */
void journal_refusal(struct journal *journal, const char *model, const char *cause);

/** A busy or damaged ledger is left to a late writer (session/late.h). Any other failure goes to the inbox.
 */
void journal_write(struct journal *journal, struct core *core);

#endif
