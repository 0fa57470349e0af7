#ifndef FAREBOX_LEDGER_LEDGER_H
#define FAREBOX_LEDGER_LEDGER_H

#include "base/error.h"
#include "base/memory.h"

/* The ledger is one SQLite file that many short processes share. This is the connection; entries.h
 * writes to it and reports.h reads. */

struct ledger;

/** The failures that waiting or ledger_mend would get over. */
struct ledger_trouble {
    bool busy;
    bool damaged;
};

/**
 * Creates or migrates the file. `wait_ms` bounds each wait for another writer. Failures, of this call and
 * of later ones, are also noted in `trouble`.
 */
struct ledger *ledger_open(const char *path, int wait_ms, struct ledger_trouble *trouble, struct error *err);
void ledger_close(struct ledger *ledger);
void ledger_set_wait(struct ledger *ledger, int wait_ms);

/** Gives back the pages that it has cached, if they are many. For a process that lives long. */
void ledger_rest(struct ledger *ledger);

/** Whether the file that was opened is no longer the ledger. Nothing more can be written to it. */
bool ledger_was_replaced(const struct ledger *ledger);

/** If the ledger is damaged, replaces it (ledger/files.h). It reads the whole file, and must not be open. */
int ledger_mend(const char *path, int wait_ms, struct error *err);

/**
 * Every write stands between these two. After a statement fails the others do nothing, and
 * ledger_commit rolls back and reports it, so only its result need be checked.
 */
void ledger_begin(struct ledger *ledger);
/** The same, leaving a long write-ahead log for a later writer to shorten. */
void ledger_begin_at_once(struct ledger *ledger);
int ledger_commit(struct ledger *ledger, struct error *err);

/** Reads between these two see one state of the ledger, and hold up no writer. */
void ledger_begin_reading(struct ledger *ledger);
int ledger_end_reading(struct ledger *ledger, struct error *err);

/** Whether no statement has failed since the last report. */
bool ledger_is_sound(const struct ledger *ledger);

/** The same report for reads outside a transaction. */
int ledger_status(struct ledger *ledger, struct error *err);

/** Looks the whole file over for damage. */
int ledger_verify(struct ledger *ledger, struct error *err);

/** Between the transactions of a long job. */
enum { PAUSE_FOR_OTHER_WRITERS_US = 500 };

/** Whether another process is waiting to write. */
bool ledger_is_awaited(const struct ledger *ledger);

#endif
