#include "ledger/image.h"

#include <string.h>

enum { HEADER_BYTES = 100, PAGE_SIZE_AT = 16, FORMATS_AT = 18, PAGE_COUNT_AT = 28 };
enum { LOG_MAGIC = 0x377f0682, LOG_SALT_AT = 16, SALT_BYTES = 8 };
enum { FRAME_HEADER_BYTES = 24, FRAME_COMMIT_AT = 4, FRAME_SALT_AT = 8 };

static size_t big_endian(const char *bytes, size_t count) {
    size_t number = 0;
    for (size_t i = 0; i < count; i++)
        number = number << 8 | (unsigned char)bytes[i];
    return number;
}

bool image_is_log(struct str start) {
    return start.len >= IMAGE_LOG_HEADER_BYTES && (big_endian(start.ptr, 4) & ~1U) == LOG_MAGIC;
}

size_t image_page_size(struct str sound) {
    return big_endian(sound.ptr + PAGE_SIZE_AT, 2);
}

static void put(struct buf *image, size_t at, struct str bytes) {
    if (at + bytes.len > image->len) {
        size_t more = at + bytes.len - image->len;
        memset(buf_reserve(image, more), 0, more);
        buf_advance(image, more);
    }
    memcpy(image->ptr + at, bytes.ptr, bytes.len);
}

/* Frames with another salt are left from before a checkpoint. Without a header, two that agree give it. */
static const char *salt_of(struct str log, size_t frame_bytes) {
    static const char erased[SALT_BYTES];
    if (image_is_log(log))
        return log.ptr + LOG_SALT_AT;
    for (size_t at = IMAGE_LOG_HEADER_BYTES; at + 2 * frame_bytes <= log.len; at += frame_bytes) {
        const char *salt = log.ptr + at + FRAME_SALT_AT;
        if (memcmp(salt, salt + frame_bytes, SALT_BYTES) == 0 && memcmp(salt, erased, SALT_BYTES) != 0)
            return salt;
    }
    return NULL;
}

/* Checksums are passed over: each builds on the last, so one bad frame would cost all that follow. */
static void apply_log(struct buf *image, struct str log, size_t page_size) {
    /* A bad page number must not exhaust the memory. */
    enum { MOST_MISSING_PAGES = 1 << 18 };
    size_t frame_bytes = FRAME_HEADER_BYTES + page_size;
    size_t most_pages = (image->len + log.len) / page_size + MOST_MISSING_PAGES;
    const char *salt = salt_of(log, frame_bytes);
    size_t committed = 0;
    for (size_t at = IMAGE_LOG_HEADER_BYTES; salt && at + frame_bytes <= log.len; at += frame_bytes) {
        if (memcmp(log.ptr + at + FRAME_SALT_AT, salt, SALT_BYTES) == 0 &&
            big_endian(log.ptr + at + FRAME_COMMIT_AT, 4))
            committed = at;
    }
    for (size_t at = IMAGE_LOG_HEADER_BYTES; salt && at <= committed; at += frame_bytes) {
        const char *frame = log.ptr + at;
        size_t page = big_endian(frame, 4);
        if (memcmp(frame + FRAME_SALT_AT, salt, SALT_BYTES) == 0 && page >= 1 && page <= most_pages)
            put(image, (page - 1) * page_size, (struct str){frame + FRAME_HEADER_BYTES, page_size});
    }
}

static void put_header(struct buf *image, struct str sound) {
    put(image, 0, (struct str){sound.ptr, HEADER_BYTES});
    put(image, FORMATS_AT, STR("\1\1"));        /* it has no log */
    put(image, PAGE_COUNT_AT, STR("\0\0\0\0")); /* as many pages as there are */
}

void image_assemble(struct buf *image, struct str file, struct str log, struct str sound) {
    buf_truncate(image, 0);
    if (file.len)
        put(image, 0, file);
    apply_log(image, log, image_page_size(sound));
    put_header(image, sound);
}

void image_take_page(struct buf *image, struct str sound, size_t page) {
    size_t size = image_page_size(sound);
    put(image, (page - 1) * size, (struct str){sound.ptr + (page - 1) * size, size});
    put_header(image, sound);
}
