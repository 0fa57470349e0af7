#ifndef FAREBOX_LEDGER_DIGEST_H
#define FAREBOX_LEDGER_DIGEST_H

#include "ledger/causes.h"
#include "ledger/savings.h"

/*
 * A session's figures, cut into quarters of an hour so that any zone's days can be put together from them.
 * They are stored as packed records, a row for each session: SQLite would take longer over a row for each
 * record than a whole report may. A name in a record is its key for books_named.
 */

struct model_slice {
    uint64_t model;
    struct sum sum;
};

/** A prompt's slices are next to each other. */
struct prompt_slice {
    int64_t at; /* of a request in the slice, as below */
    int64_t moment;
    int64_t sent_at;
    uint64_t command;
    int32_t requests;
    int32_t unpriced;
    double usd;
};

struct rebuild_slice {
    int64_t at;
    int64_t cause;
    struct rebuild_sum sum;
};

struct savings_slice {
    int64_t at;
    struct savings savings;
};

enum slice_kind { MODEL_SLICES, PROMPT_SLICES, REBUILD_SLICES, SAVINGS_SLICES, SLICE_KINDS };

struct digest {
    const struct billed_session *session;
    struct str slices[SLICE_KINDS];
};

/** Moves the first record of `slices`, which need not be aligned, to `record`. False at the end. */
bool slice_take(struct str *slices, void *record, size_t size);

/** Stores the digest of the books' one session, and returns the causes that it found on the way. */
struct causes digest_store(struct books *books);

/** Marks the threads of digests that were made with other prices as stale. */
void digests_mark_outdated(struct ledger *ledger);

typedef void digest_visitor(void *context, const struct digest *digest);

/**
 * Visits each session that has requests, selected or not; its slices last for the call. One that has changed
 * since summary_update is worked out again, and nothing is written. Without `with_causes` there may be only
 * the models' slices.
 */
void digests_scan(struct books *books, bool with_causes, digest_visitor *visit, void *context);

#endif
