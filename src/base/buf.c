#include "base/buf.h"

#include <assert.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { FIRST_CAPACITY = 128 };

char *buf_reserve(struct buf *buf, size_t extra) {
    if (!buf->ptr || buf->capacity - buf->len <= extra) {
        size_t doubled = buf->capacity ? buf->capacity * 2 : FIRST_CAPACITY;
        size_t needed = extra < SIZE_MAX - buf->len ? buf->len + extra + 1 : SIZE_MAX;
        buf->capacity = needed > doubled ? needed : doubled;
        buf->ptr = memory_resize(buf->ptr, buf->capacity, 1);
        buf->ptr[buf->len] = '\0';
    }
    return buf->ptr + buf->len;
}

void buf_advance(struct buf *buf, size_t written) {
    assert(written < buf->capacity - buf->len);
    buf->len += written;
    buf->ptr[buf->len] = '\0';
}

void buf_add(struct buf *buf, struct str text) {
    char *end = buf_reserve(buf, text.len);
    if (text.len)
        memcpy(end, text.ptr, text.len);
    buf_advance(buf, text.len);
}

void buf_add_text(struct buf *buf, const char *text) {
    buf_add(buf, str_from(text));
}

void buf_add_char(struct buf *buf, char c) {
    buf_add(buf, (struct str){&c, 1});
}

void buf_printf(struct buf *buf, const char *format, ...) {
    va_list args;
    va_start(args, format);
    buf_vprintf(buf, format, args);
    va_end(args);
}

void buf_vprintf(struct buf *buf, const char *format, va_list args) {
    va_list again;
    va_copy(again, args);
    char *end = buf_reserve(buf, 0);
    size_t room = buf->capacity - buf->len;
    int printed = vsnprintf(end, room, format, args);
    size_t len = printed > 0 ? (size_t)printed : 0;
    if (len >= room)
        vsnprintf(buf_reserve(buf, len), len + 1, format, again);
    va_end(again);
    buf_advance(buf, len);
}

void buf_add_shell_quoted(struct buf *buf, const char *text) {
    buf_add_char(buf, '\'');
    for (; *text; text++)
        buf_add(buf, *text == '\'' ? STR("'\\''") : (struct str){text, 1});
    buf_add_char(buf, '\'');
}

void buf_add_choices(struct buf *buf, const char *const *names, size_t count) {
    const char *separator = "";
    for (size_t i = 0; i < count; i++) {
        if (!names[i])
            continue;
        buf_printf(buf, "%s%s", *separator && i + 1 == count ? " or " : separator, names[i]);
        separator = ", ";
    }
}

struct str buf_str(const struct buf *buf) {
    return (struct str){buf->ptr, buf->len};
}

void buf_truncate(struct buf *buf, size_t len) {
    if (len < buf->len) {
        buf->len = len;
        buf->ptr[len] = '\0';
    }
}

char *buf_finish(struct buf *buf, struct arena *arena) {
    char *copy = arena_copy(arena, buf_str(buf));
    buf_free(buf);
    return copy;
}

struct str buf_finish_str(struct buf *buf, struct arena *arena) {
    size_t len = buf->len;
    return (struct str){buf_finish(buf, arena), len};
}

void *buf_finish_items(struct buf *buf, struct arena *arena) {
    void *items = memcpy(arena_alloc(arena, buf->len, 1), buf->len ? buf->ptr : "", buf->len);
    buf_free(buf);
    return items;
}

void buf_free(struct buf *buf) {
    free(buf->ptr);
    *buf = (struct buf){0};
}
