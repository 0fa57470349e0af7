#include "ledger/image.h"

#include <stdint.h>
#include <string.h>

enum { HEADER_BYTES = 100, PAGE_SIZE_AT = 16, FORMATS_AT = 18, FIXED_AT = 20, FIXED_BYTES = 4 };
enum { PAGE_COUNT_AT = 28, VERSION_AT = 60, INTERIOR_PAGE = 5, LEAF_PAGE = 13 };
enum { LOG_MAGIC = 0x377f0682, LOG_SALT_AT = 16, SALT_BYTES = 8, LOG_SUMS_AT = 24 };
enum { FRAME_HEADER_BYTES = 24, FRAME_COMMIT_AT = 4, FRAME_SALT_AT = 8 };

static size_t big_endian(const char *bytes, size_t count) {
    size_t number = 0;
    for (size_t i = 0; i < count; i++)
        number = number << 8 | (unsigned char)bytes[i];
    return number;
}

bool image_is_log(struct str start) {
    if (start.len < IMAGE_LOG_HEADER_BYTES || (big_endian(start.ptr, 4) & ~1U) != LOG_MAGIC)
        return false;
    /* The magic number's last bit gives the order of bytes for the checksum. */
    uint32_t sums[2] = {0};
    for (size_t i = 0; i < LOG_SUMS_AT / 4; i++) {
        uint32_t word = (uint32_t)big_endian(start.ptr + 4 * i, 4);
        sums[i % 2] += (start.ptr[3] & 1 ? word : __builtin_bswap32(word)) + sums[1 - i % 2];
    }
    return sums[0] == big_endian(start.ptr + LOG_SUMS_AT, 4) &&
           sums[1] == big_endian(start.ptr + LOG_SUMS_AT + 4, 4);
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

static size_t stated_version(struct str image, struct str sound) {
    bool has_header = image.len >= HEADER_BYTES && memcmp(image.ptr, sound.ptr, FORMATS_AT) == 0 &&
                      memcmp(image.ptr + FIXED_AT, sound.ptr + FIXED_AT, FIXED_BYTES) == 0;
    return has_header ? big_endian(image.ptr + VERSION_AT, 4) : 0;
}

size_t image_assemble(struct buf *image, struct str file, struct str log, struct str sound) {
    buf_truncate(image, 0);
    if (file.len)
        put(image, 0, file);
    apply_log(image, log, image_page_size(sound));
    size_t version = stated_version(buf_str(image), sound);
    put_header(image, sound);
    return version;
}

void image_take_page(struct buf *image, struct str sound, size_t page) {
    size_t size = image_page_size(sound);
    put(image, (page - 1) * size, (struct str){sound.ptr + (page - 1) * size, size});
    put_header(image, sound);
}

static struct str after_varint(struct str bytes) {
    while (bytes.len && bytes.ptr[0] & 0x80)
        bytes = str_skip(bytes, 1);
    return bytes.len ? str_skip(bytes, 1) : bytes;
}

/* Whether its first row has five columns, and starts with a kind of thing that a schema holds. */
static bool is_schema_leaf(struct str page) {
    enum { FIRST_CELL_AT = 8, SHORTEST_ROW_HEADER = 6, LONGEST_ROW_HEADER = 8 };
    size_t cell = big_endian(page.ptr + FIRST_CELL_AT, 2);
    if (page.ptr[0] != LEAF_PAGE || cell >= page.len)
        return false;
    struct str row = after_varint(after_varint(str_skip(page, cell))); /* its length and its id */
    size_t header = row.len > LONGEST_ROW_HEADER ? big_endian(row.ptr, 1) : 0;
    if (header < SHORTEST_ROW_HEADER || header > LONGEST_ROW_HEADER)
        return false;
    row = str_skip(row, header);
    return str_starts_with(row, "table") || str_starts_with(row, "index") || str_starts_with(row, "view") ||
           str_starts_with(row, "trigger");
}

static void put_number(struct buf *image, size_t at, size_t number, size_t count) {
    for (; count; number >>= 8)
        image->ptr[at + --count] = (char)(number & 0xFF);
}

void image_gather_schema(struct buf *image, size_t page_size) {
    enum { MOST_LEAVES = 64, CELL_BYTES = 5 };
    enum { CELL_COUNT_AT = 103, CELLS_AT = 105, LAST_CHILD_AT = 108, POINTERS_AT = 112 };
    size_t leaves[MOST_LEAVES];
    size_t count = 0;
    for (size_t page = 2; page <= image->len / page_size && count < MOST_LEAVES; page++) {
        if (is_schema_leaf((struct str){image->ptr + (page - 1) * page_size, page_size}))
            leaves[count++] = page;
    }
    if (!count)
        return;
    memset(image->ptr + HEADER_BYTES, 0, page_size - HEADER_BYTES);
    image->ptr[HEADER_BYTES] = INTERIOR_PAGE;
    put_number(image, LAST_CHILD_AT, leaves[--count], 4);
    put_number(image, CELL_COUNT_AT, count, 2);
    size_t cell = page_size - count * CELL_BYTES;
    put_number(image, CELLS_AT, cell, 2);
    /* Each cell is a page's number and a key, which a plain scan never reads. */
    for (size_t i = 0; i < count; i++, cell += CELL_BYTES) {
        put_number(image, POINTERS_AT + 2 * i, cell, 2);
        put_number(image, cell, leaves[i], 4);
    }
}
