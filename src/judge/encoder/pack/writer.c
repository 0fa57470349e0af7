#include "judge/encoder/pack/writer.h"

#include "base/file.h"

#include <string.h>

struct pending_section {
    const char *name;
    char *data;
    size_t size;
    size_t rows;
    struct pending_section *next;
};

static size_t aligned(size_t offset) {
    return offset + -offset % CACHE_LINE;
}

void *writer_add(struct writer *writer, const char *name, size_t size, size_t rows) {
    char *room = arena_alloc(writer->arena, size + CACHE_LINE, 1);
    struct pending_section *section = ARENA_NEW(writer->arena, struct pending_section, 1);
    *section = (struct pending_section){name, room + -(uintptr_t)room % CACHE_LINE, size, rows, NULL};
    *(writer->last ? &writer->last->next : &writer->first) = section;
    writer->last = section;
    writer->count++;
    return section->data;
}

int writer_save(const struct writer *writer, const char *path, struct error *err) {
    if (writer->count > MODEL_MAX_SECTIONS)
        return fail(err, "a model can have at most %d sections", MODEL_MAX_SECTIONS);
    size_t offset = sizeof(struct model_header) + writer->count * sizeof(struct section);
    size_t size = offset;
    for (const struct pending_section *pending = writer->first; pending; pending = pending->next)
        size = aligned(size) + pending->size;

    struct model_header *header = arena_alloc(writer->arena, size, 1);
    *header = (struct model_header){.version = MODEL_VERSION, .size = size};
    memcpy(header->magic, MODEL_MAGIC, sizeof header->magic);
    for (const struct pending_section *pending = writer->first; pending; pending = pending->next) {
        struct section *section = &header->sections[header->section_count++];
        *section = (struct section){.offset = aligned(offset), .size = pending->size, .rows = pending->rows};
        size_t length = strlen(pending->name);
        if (length >= sizeof section->name)
            return fail(err, "the name %s is longer than %zu bytes", pending->name, sizeof section->name - 1);
        memcpy(section->name, pending->name, length + 1);
        memcpy((char *)header + section->offset, pending->data, pending->size);
        offset = section->offset + section->size;
    }
    header->id = model_file_id(header);
    header->checksum = model_file_checksum(header);
    return file_replace(path, (struct str){(const char *)header, size}, 0644, err);
}
