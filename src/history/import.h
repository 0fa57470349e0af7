#ifndef FAREBOX_HISTORY_IMPORT_H
#define FAREBOX_HISTORY_IMPORT_H

#include "history/format.h"
#include "ledger/entries.h"

/**
 * Brings what is new in hosts' histories into the ledger. Each piece of a file is written together
 * with how far the file has been read, so an import that is stopped loses and doubles nothing.
 */
struct import {
    struct arena *arena;
    struct ledger *ledger;
    /** Each may be NULL. `refused` gets what subagents were refused, with the time in `until`. */
    void (*progress)(void *context, uint64_t done_bytes, uint64_t all_bytes);
    void (*refused)(void *context, const struct refusal_entry *refusal);
    void *context;
    bool resumed; /* the conversation's requests are from before Farebox was watching it */

    int64_t files;         /* that were found */
    int64_t damaged_lines; /* in those files, whenever they were read */
    bool newly_damaged;
    int64_t unreadable_files;
    const char *first_damaged;    /* a path */
    const char *first_unreadable; /* a message */
    const char *first_excess;     /* a message, for a line past a limit that this import met */
};

/** `host` is NULL for all of them. Only the ledger's own failure fails it. */
int import_history(struct import *import, const char *home, const char *host, struct error *err);

/** One conversation, for a hook. */
int import_conversation(struct import *import, const struct history_format *format, const char *transcript,
                        struct error *err);

#endif
