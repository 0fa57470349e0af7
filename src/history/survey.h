#ifndef FAREBOX_HISTORY_SURVEY_H
#define FAREBOX_HISTORY_SURVEY_H

#include "host/host.h"
#include "ledger/ledger.h"

/**
 * Searches what is new in a host's transcripts for extensions that were loaded or used. It is apart from
 * the import of costs, which it would slow, and can be stopped at any moment. It fails if a transcript
 * cannot be read, as that may be the one which shows a use.
 */
int survey_history(struct arena *arena, struct ledger *ledger, const struct host *host, const char *home,
                   struct error *err);

#endif
