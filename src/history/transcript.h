#ifndef FAREBOX_HISTORY_TRANSCRIPT_H
#define FAREBOX_HISTORY_TRANSCRIPT_H

#include "history/record.h"
#include "money/cache.h"

/** Reads a transcript's records in either direction. Lines that are not JSON are counted and passed over. */
struct transcript {
    const struct transcript_format *format;
    struct str bytes;
    size_t offset; /* between two lines */
    size_t damaged_lines;
    struct arena scratch;
};

/** Starts at the beginning. Close it even if this fails. */
int transcript_open(struct transcript *transcript, const struct transcript_format *format, const char *path,
                    struct error *err);
void transcript_close(struct transcript *transcript);

/* A record lasts until the next call. Going forward, an unfinished last line is left for next time. */
bool transcript_next(struct transcript *transcript, struct record *record);
bool transcript_previous(struct transcript *transcript, struct record *record);

/** Where a conversation stood when its transcript was last written. */
struct recollection {
    struct cache cache;
    struct str last_reply;
    const char *model; /* that last answered, or that the user has asked for since; unset if unknown */
    int64_t model_at;
    int64_t prompt_tokens; /* with `answered_at`, it identifies the last response */
    int64_t answered_at;
};

/** Reads only the end of the file. Without a transcript, everything is empty. */
struct recollection transcript_recall(struct arena *arena, const struct transcript_format *format,
                                      const char *path);

#endif
