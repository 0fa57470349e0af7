#ifndef FAREBOX_HISTORY_TRANSCRIPT_H
#define FAREBOX_HISTORY_TRANSCRIPT_H

#include "history/format.h"
#include "money/cache.h"

/* Reading one place in a transcript, where import.h reads them whole. */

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
struct recollection transcript_recall(struct arena *arena, const struct history_format *format,
                                      const char *path);

/* These two look at no more than the last half megabyte, for a status line. */
struct cache transcript_cache(struct arena *arena, const struct history_format *format, const char *path);
/** The conversation's own requests since its last prompt; NAN if that lies further back. */
double transcript_turn_usd(const struct history_format *format, const char *path);

/** Where the last prompt's line starts, or as far back as transcript_recall would look. */
size_t transcript_turn_offset(const struct history_format *format, const char *path);

/** The words of the prompt that an import found at `locator`; empty if it is no longer there. */
struct str transcript_prompt(struct arena *arena, const struct history_format *format, const char *path,
                             int64_t locator, uint64_t key);

#endif
