#include "judge/encoder/model_file.h"

#include <inttypes.h>
#include <string.h>

static size_t directory_end(const struct model_header *header) {
    return sizeof *header + header->section_count * sizeof(struct section);
}

static uint64_t hash_range(const struct model_header *header, size_t from, size_t to) {
    return str_hash((struct str){(const char *)header + from, to - from});
}

uint64_t model_file_checksum(const struct model_header *header) {
    return hash_range(header, offsetof(struct model_header, size), directory_end(header));
}

uint64_t model_file_id(const struct model_header *header) {
    return hash_range(header, sizeof *header, header->size);
}

static bool is_sound(const struct section *section, uint64_t file_size) {
    return section->name[sizeof section->name - 1] == '\0' && section->offset % CACHE_LINE == 0 &&
           section->offset <= file_size && section->size <= file_size - section->offset;
}

static int check(const struct model_header *header, size_t size, struct error *err) {
    if (size < sizeof *header || memcmp(header->magic, MODEL_MAGIC, sizeof header->magic) != 0)
        return fail(err, "it is not a Farebox model");
    if (header->version != MODEL_VERSION)
        return fail(err, "it has format %" PRIu32 ", and this Farebox reads format %d", header->version,
                    MODEL_VERSION);
    if (header->size != size)
        return fail(err, "it has %zu bytes instead of %" PRIu64, size, header->size);
    bool sound = header->section_count <= MODEL_MAX_SECTIONS && directory_end(header) <= size &&
                 header->checksum == model_file_checksum(header);
    for (size_t i = 0; sound && i < header->section_count; i++)
        sound = is_sound(&header->sections[i], size);
    return sound ? 0 : fail(err, "its directory is damaged");
}

const struct model_header *model_file_check(struct str bytes, struct error *err) {
    const struct model_header *header = (const void *)bytes.ptr;
    return check(header, bytes.len, err) == 0 ? header : NULL;
}

const struct section *model_file_find(const struct model_header *header, const char *name) {
    for (size_t i = 0; i < header->section_count; i++)
        if (strcmp(header->sections[i].name, name) == 0)
            return &header->sections[i];
    return NULL;
}

const void *model_file_data(const struct model_header *header, const struct section *section) {
    return (const char *)header + section->offset;
}
