#ifndef FAREBOX_HISTORY_BATCH_H
#define FAREBOX_HISTORY_BATCH_H

#include "history/format.h"
#include "ledger/history.h"

/* One piece of one file, read into memory by one thread. Nothing here touches the ledger. */

struct source {
    const struct history_format *format;
    const char *path;
    uint64_t size;
    int64_t modified_ns;
    uint64_t signature;         /* changes whenever the file does */
    struct source_entry stored; /* how far it has been read */
    bool failed;
    struct file_memory *memory; /* NULL for a file that is read from its start */
};

struct batch {
    struct source *source;
    uint64_t from; /* it has the lines that start from here, up to `to` */
    uint64_t to;
    bool first;
    bool last;

    struct arena arena;
    struct buf threads; /* arrays of struct thread_entry, request_entry, moment_entry and refusal_entry */
    struct buf requests;
    struct buf moments;
    struct buf refusals;
    struct buf totals; /* of struct total_entry */
    struct file_memory *memory;
    uint64_t read_to;
    uint64_t fingerprint;
    int64_t damaged_lines;
    const char *excess; /* how one of those breaks a limit, if any does */
    const char *failure;
};

void batch_read(struct batch *batch);
void batch_free(struct batch *batch);

/** Samples the first `length` bytes of a file, to tell one that has grown from one that was rewritten. */
uint64_t batch_fingerprint(const struct source *source, int fd, uint64_t length);

#endif
