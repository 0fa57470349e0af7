#ifndef FAREBOX_JUDGE_ENCODER_MODEL_FILE_H
#define FAREBOX_JUDGE_ENCODER_MODEL_FILE_H

#include "judge/encoder/weights.h"

/* The model file: a header, a directory of named sections, then their bytes, ready to use in place. */

_Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "the model file is little-endian");

#define MODEL_MAGIC "FAREBOX\x1a"
enum { MODEL_VERSION = 3, MODEL_MAX_SECTIONS = 1024 };

#define SECTION_SLOTS "vocabulary.slots"
#define SECTION_PIECES "vocabulary.pieces"
#define SECTION_WORDS "words"
#define SECTION_BASE "stack.base"
#define SECTION_JUDGE "stack.judge" /* absent if there was no adapter */
#define HEAD_PREFIX "head."

struct section {
    char name[72];   /* padded with NULs */
    uint64_t offset; /* a multiple of CACHE_LINE */
    uint64_t size;
    uint64_t rows; /* of a head; the layers of a stack */
};

struct model_header {
    char magic[8];
    uint32_t version;
    uint32_t section_count;
    uint64_t checksum; /* of what follows, to the end of the directory */
    uint64_t size;
    uint64_t id;
    struct section sections[];
};

/** The right values for a header's `checksum` and `id`. The directory must lie within the file. */
uint64_t model_file_checksum(const struct model_header *header);
uint64_t model_file_id(const struct model_header *header);

/** Checks the header and the directory, reading nothing else. Every section then lies within `bytes`. */
const struct model_header *model_file_check(struct str bytes, struct error *err);

/** Returns NULL if there is no such section. */
const struct section *model_file_find(const struct model_header *header, const char *name);
const void *model_file_data(const struct model_header *header, const struct section *section);

#endif
