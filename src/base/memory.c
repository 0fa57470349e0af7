#include "base/memory.h"

#include "base/buf.h"

#include <stdalign.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* The fuzzers set it to 0, so that AddressSanitizer sees where each allocation ends. */
#ifndef ARENA_BLOCK_SIZE
#define ARENA_BLOCK_SIZE 16384
#endif

struct arena_block {
    struct arena_block *older;
    size_t used;
    size_t size;
    alignas(max_align_t) char bytes[];
};

struct arena_loan {
    struct arena_loan *older;
    struct str bytes;
    void (*release)(struct str bytes);
};

int memory_exhausted_status = EXIT_FAILURE;

static _Noreturn void exhausted(void) {
    if (memory_exhausted_status != 0)
        fputs("farebox: out of memory\n", stderr);
    _Exit(memory_exhausted_status);
}

static size_t total_size(size_t count, size_t size) {
    size_t total = 0;
    if (__builtin_mul_overflow(count, size, &total) || total > SIZE_MAX / 4)
        exhausted();
    return total;
}

void *memory_resize(void *old, size_t count, size_t size) {
    size_t total = total_size(count, size);
    void *resized = realloc(old, total ? total : 1);
    if (!resized)
        exhausted();
    return resized;
}

static void *take(struct arena *arena, size_t size) {
    struct arena_block *block = arena->newest;
    size_t start = block ? (block->used + alignof(max_align_t) - 1) & ~(alignof(max_align_t) - 1) : 0;
    if (!block || start + size > block->size) {
        size_t block_size = size > ARENA_BLOCK_SIZE ? size : ARENA_BLOCK_SIZE;
        block = memory_resize(NULL, 1, sizeof(*block) + block_size);
        *block = (struct arena_block){.older = arena->newest, .size = block_size};
        arena->newest = block;
        start = 0;
    }
    block->used = start + size;
    return block->bytes + start;
}

void *arena_alloc(struct arena *arena, size_t count, size_t size) {
    size_t total = total_size(count, size);
    return memset(take(arena, total), 0, total);
}

char *arena_copy(struct arena *arena, struct str text) {
    char *copy = take(arena, text.len + 1);
    if (text.len)
        memcpy(copy, text.ptr, text.len);
    copy[text.len] = '\0';
    return copy;
}

char *arena_printf(struct arena *arena, const char *format, ...) {
    struct buf text = {0};
    va_list args;
    va_start(args, format);
    buf_vprintf(&text, format, args);
    va_end(args);
    return buf_finish(&text, arena);
}

void arena_adopt(struct arena *arena, struct str bytes, void (*release)(struct str bytes)) {
    struct arena_loan *loan = take(arena, sizeof(*loan));
    *loan = (struct arena_loan){arena->loans, bytes, release};
    arena->loans = loan;
}

static void release_loans(struct arena *arena) {
    for (; arena->loans; arena->loans = arena->loans->older)
        arena->loans->release(arena->loans->bytes);
}

void arena_reset(struct arena *arena) {
    release_loans(arena);
    struct arena_block *kept = arena->newest;
    if (!kept || kept->size > ARENA_BLOCK_SIZE) {
        arena_free(arena);
        return;
    }
    arena_free(&(struct arena){.newest = kept->older});
    kept->older = NULL;
    kept->used = 0;
}

void arena_free(struct arena *arena) {
    release_loans(arena);
    while (arena->newest) {
        struct arena_block *older = arena->newest->older;
        free(arena->newest);
        arena->newest = older;
    }
}
