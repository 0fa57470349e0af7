#ifndef FAREBOX_LEDGER_HISTORY_H
#define FAREBOX_LEDGER_HISTORY_H

#include "ledger/entries.h"

/* What an import writes, between ledger_begin and ledger_commit. requests.c has the requests. */

/** A prompt or a compaction. */
struct moment_entry {
    int64_t key;
    int64_t at;
    int64_t thread;
    bool is_compaction;
    const char *command;
    int64_t locator; /* of the prompt's text, in its source */
};

/** A running total. Those with one key are a series, whose models together have used `ceiling`. */
struct total_entry {
    struct request_entry of_model;
    struct outlay ceiling;
};

/** How far a file has been read. Zeroed but for `id`, it says that none of it has. */
struct source_entry {
    int64_t id;
    uint64_t signature; /* of the file when it was read to its end; 0 until then */
    uint64_t size;
    uint64_t read_to;
    uint64_t fingerprint;
    int64_t damaged_lines;
};

/** A stored key is the record's, exclusive-or this, so that two hosts' keys never meet. */
uint64_t ledger_key_mask(const char *host);

void ledger_add_moment(struct ledger *ledger, int64_t source, const struct moment_entry *moment);

/** Each counts once, however often it is found, and whether or not it was first seen live. */
void ledger_add_found_requests(struct ledger *ledger, const struct request_entry *requests, size_t count,
                               bool by_hook);
/** Adds what each has grown by, at its time. Giving a total again, or an older one, adds nothing. */
void ledger_add_totals(struct ledger *ledger, const struct total_entry *totals, size_t count);
int64_t ledger_request_count(struct ledger *ledger);

/** Prices every request again, if any price has changed since the last time. It is its own transaction. */
int ledger_follow_prices(struct ledger *ledger, struct error *err);

struct source_entry ledger_source(struct ledger *ledger, const char *path);
void ledger_source_memory(struct ledger *ledger, int64_t id, char *bytes, size_t size);
void ledger_save_source(struct ledger *ledger, const char *host, const char *path,
                        const struct source_entry *source, struct str memory);

#endif
