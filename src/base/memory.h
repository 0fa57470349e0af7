#ifndef FAREBOX_BASE_MEMORY_H
#define FAREBOX_BASE_MEMORY_H

#include "base/str.h"

/* Nothing here returns NULL: running out of memory ends the process. */

/** The status to exit with when memory runs out. A hook sets it to 0, to fail open. */
extern int memory_exhausted_status;

/** realloc for `count` items of `size` bytes. */
void *memory_resize(void *old, size_t count, size_t size);

/** Memory with one lifetime, released together. A zeroed arena is ready to use. */
struct arena {
    struct arena_block *newest;
    struct arena_loan *loans;
};

/** Zeroed, and aligned for any ordinary type. */
void *arena_alloc(struct arena *arena, size_t count, size_t size);
#define ARENA_NEW(arena, type, count) ((type *)arena_alloc(arena, count, sizeof(type)))

/** A copy with a NUL after it. */
char *arena_copy(struct arena *arena, struct str text);
char *arena_printf(struct arena *arena, const char *format, ...) PRINTF_LIKE(2, 3);

/** Has `release` called on `bytes`, such as a mapped file, when the arena is reset or freed. */
void arena_adopt(struct arena *arena, struct str bytes, void (*release)(struct str bytes));

/** Takes back everything, but keeps one block for what comes next. */
void arena_reset(struct arena *arena);

/** Releases everything and leaves the arena ready to use again. */
void arena_free(struct arena *arena);

#endif
