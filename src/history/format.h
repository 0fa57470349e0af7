#ifndef FAREBOX_HISTORY_FORMAT_H
#define FAREBOX_HISTORY_FORMAT_H

#include "history/record.h"

#include <stdalign.h>

/** What a reader remembers of one file. It starts zeroed, and is saved, so that the next run can go on. */
struct file_memory {
    alignas(int64_t) char bytes[2048]; /* the reader's own struct; change its layout only with `version` */
};

/** One file being read. Readers run on several threads at once. */
struct file_reading {
    const char *path;
    struct str project; /* for a reader that finds it in the path, once */
    struct file_memory memory;
    struct arena arena;   /* for a record's texts; emptied between records */
    int64_t damaged_rows; /* in all of a database; it starts as the last run left it */
};

/** The file's memory as the reader's own struct. */
#define MEMORY_OF(file, type) ((type *)(void *)(file)->memory.bytes)

typedef void record_taker(void *context, const struct record *record);

struct history_search;
struct recollection;

/** Adds each file that `wanted` accepts, down to `depth` folders. A folder that is not there is no error. */
void history_search_folder(struct history_search *search, const char *folder, int depth,
                           bool (*wanted)(struct str path));
void history_search_file(struct history_search *search, const char *path);

enum { MOST_SLOTS = 48 };

/** How to read one host's history: as JSON lines, or as a database. */
struct history_format {
    const char *host;
    /** Raise it when the reader would find more in a file that it has read: all are then read again. */
    int version;
    void (*find)(struct history_search *search, struct arena *arena, const char *home);

    /** What read_line needs of a line; `found` has it by slot. */
    const struct json_want *wants;
    void (*read_line)(struct file_reading *file, const struct json *found, struct record *record);
    /** Whether the file's lines need no memory of earlier ones, so that threads can share it. May be NULL. */
    bool (*lines_stand_alone)(struct str path);
    /** The words of a prompt or response. A prompt's line must give them, and its key, with no memory. */
    struct str (*text)(struct arena *arena, const struct record *record);
    /** But for these bits of the key, where only earlier lines can tell a prompt from its copy. */
    uint64_t key_bits_from_memory;

    /** Calls `take` for what is new since the file's memory. Giving a record again does no harm. */
    int (*read_database)(struct file_reading *file, record_taker *take, void *context, struct error *err);
    /** Empty unless the prompt with that key is still there. */
    struct str (*prompt_in_database)(struct arena *arena, const char *path, int64_t locator, uint64_t key);

    /** For a file whose lines cannot be read backwards through read_line. May be NULL. */
    struct recollection (*recall)(struct arena *arena, const char *path);

    /** For a host's hooks: adds the files of one conversation. */
    void (*find_conversation)(struct history_search *search, struct arena *arena, const char *transcript);
};

extern const struct history_format claude_history, codex_history, pi_history, opencode_history,
    hermes_history;

/** Ends with NULL. */
extern const struct history_format *const history_formats[];

/** NULL for an unknown host. */
const struct history_format *history_format_of(const char *host);

/** What is wrong with how a file that starts with `first_line` was saved, and the remedy; usually NULL. */
const char *history_saving_fault(struct str first_line);

/** Returns false for a damaged line. `record` lasts until the next call. */
bool history_read_line(const struct history_format *format, struct file_reading *file, struct str line,
                       struct record *record);

#endif
