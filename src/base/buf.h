#ifndef FAREBOX_BASE_BUF_H
#define FAREBOX_BASE_BUF_H

#include "base/memory.h"

#include <stdarg.h>

/** A growable string. A zeroed one is empty; once written to, it has a NUL after it. */
struct buf {
    char *ptr;
    size_t len;
    size_t capacity;
};

/** Makes room for `extra` more bytes and returns where they go; buf_advance counts them in. */
char *buf_reserve(struct buf *buf, size_t extra);
void buf_advance(struct buf *buf, size_t written);

void buf_add(struct buf *buf, struct str text);
void buf_add_text(struct buf *buf, const char *text);
void buf_add_char(struct buf *buf, char c);
void buf_printf(struct buf *buf, const char *format, ...) PRINTF_LIKE(2, 3);
void buf_vprintf(struct buf *buf, const char *format, va_list args) PRINTF_LIKE(2, 0);

/** Adds `text` in single quotes, as one word for a shell. */
void buf_add_shell_quoted(struct buf *buf, const char *text);

/** Adds `names` as "a, b or c", passing over NULL entries. */
void buf_add_choices(struct buf *buf, const char *const *names, size_t count);

struct str buf_str(const struct buf *buf);
void buf_truncate(struct buf *buf, size_t len);

/* A buffer also serves as a growable array of one type. A push may move its items. */
#define BUF_PUSH(buf, type, ...) buf_add(buf, (struct str){(const char *)&(type){__VA_ARGS__}, sizeof(type)})
#define BUF_ITEMS(buf, type) ((type *)(void *)(buf)->ptr)
#define BUF_COUNT(buf, type) ((buf)->len / sizeof(type))

/** Frees `buf` and returns its text, now owned by `arena`. */
char *buf_finish(struct buf *buf, struct arena *arena);
struct str buf_finish_str(struct buf *buf, struct arena *arena);
/** The same for an array, which stays aligned. */
void *buf_finish_items(struct buf *buf, struct arena *arena);
void buf_free(struct buf *buf);

#endif
