#ifndef FAREBOX_JUDGE_ENCODER_PACK_WRITER_H
#define FAREBOX_JUDGE_ENCODER_PACK_WRITER_H

#include "base/memory.h"
#include "judge/encoder/model_file.h"

/** The sections of a model file, gathered in an arena. Zero all but `arena` to begin. */
struct writer {
    struct arena *arena;
    struct pending_section *first;
    struct pending_section *last;
    size_t count;
};

/** Adds a section and returns its zeroed bytes, to be filled in. `name` is kept, not copied. */
void *writer_add(struct writer *writer, const char *name, size_t size, size_t rows);

/** Replaces `path` in one step, so that a running Farebox keeps the file that it has mapped. */
int writer_save(const struct writer *writer, const char *path, struct error *err);

#endif
