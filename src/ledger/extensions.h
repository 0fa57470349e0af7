#ifndef FAREBOX_LEDGER_EXTENSIONS_H
#define FAREBOX_LEDGER_EXTENSIONS_H

#include "context/extension.h"
#include "ledger/ledger.h"

/* Which pieces of extensions each repository loads and uses. */

struct sightings_entry {
    const char *repository;
    const struct sighting *each;
    size_t count;
};

/** Giving a sighting again changes nothing, so a conversation counts once however it is seen. */
void ledger_add_sightings(struct ledger *ledger, const char *session, const struct sightings_entry *entry);

/** How far a transcript has been searched for them. Zeroed but for `id`, not at all. */
struct survey_entry {
    int64_t id;
    uint64_t signature;
    uint64_t read_to;
    uint64_t fingerprint;
    const char *session;
    const char *repository;
    int64_t last_at;
    uint64_t last_response;
    double token_usd; /* what one more token in each of its priced requests would have cost */
};

struct survey_entry ledger_survey(struct arena *arena, struct ledger *ledger, const char *path);
void ledger_save_survey(struct ledger *ledger, const struct survey_entry *entry);

/** Of the last search of all transcripts: when it was sent to the background, and when one ended. */
struct survey_times {
    int64_t asked_at;
    int64_t done_at;
};

struct survey_times ledger_survey_times(struct ledger *ledger);
/** A time of 0 stays as it is. This is its own transaction. */
int ledger_set_survey_times(struct ledger *ledger, struct survey_times times, struct error *err);

/** `since` bounds what counts as lately. A conversation from before then has nothing loaded. */
int ledger_traces(struct arena *arena, struct ledger *ledger, const char *repository, int64_t since,
                  struct traces *traces, struct error *err);

#endif
