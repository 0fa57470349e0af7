#include "judge/encoder/pack/safetensors.h"

#include "base/file.h"

#include <math.h>
#include <string.h>

/* Each type's numbers take 1 << type bytes. */
enum type { TYPE_I8, TYPE_F16, TYPE_F32 };
static const char *const type_names[] = {"I8", "F16", "F32"};

int safetensors_open(struct arena *arena, const char *path, struct safetensors *file, struct error *err) {
    *file = (struct safetensors){.path = path};
    if (file_map(path, &file->file, err) < 0)
        return -1;
    uint64_t header_size = UINT64_MAX;
    if (file->file.len >= sizeof header_size)
        memcpy(&header_size, file->file.ptr, sizeof header_size);
    struct str rest = str_skip(file->file, sizeof header_size);
    struct json header;
    if (header_size > rest.len || json_parse(str_slice(rest, 0, header_size), &header, err) < 0 ||
        json_type(header) != JSON_OBJECT)
        return fail(err, "%s is not a safetensors file", path);
    file->data = str_skip(rest, header_size);

    size_t members = 0;
    for (struct json_cursor member = json_walk(header); json_next(&member);)
        members++;
    file->entries = ARENA_NEW(arena, struct safetensors_entry, members);
    for (struct json_cursor member = json_walk(header); json_next(&member);)
        if (!json_is(member.key, "__metadata__"))
            file->entries[file->count++] = (struct safetensors_entry){.name = json_string(arena, member.key),
                                                                      .description = member.value};
    return 0;
}

void safetensors_close(struct safetensors *file) {
    file_unmap(file->file);
    *file = (struct safetensors){0};
}

struct safetensors_entry *safetensors_find(const struct safetensors *file, const char *name) {
    for (size_t i = 0; i < file->count; i++)
        if (strcmp(file->entries[i].name, name) == 0)
            return &file->entries[i];
    return NULL;
}

static float from_half(uint16_t bits) {
    int exponent = bits >> 10 & 0x1F;
    int fraction = bits & 0x3FF;
    if (exponent == 0x1F)
        return NAN;
    float size = exponent ? ldexpf((float)(0x400 | fraction), exponent - 25) : ldexpf((float)fraction, -24);
    return bits & 0x8000 ? -size : size;
}

static float decode(enum type type, const char *bytes) {
    if (type == TYPE_I8)
        return (float)(int8_t)*bytes;
    if (type == TYPE_F16) {
        uint16_t half;
        memcpy(&half, bytes, sizeof half);
        return from_half(half);
    }
    float single;
    memcpy(&single, bytes, sizeof single);
    return single;
}

/** Returns false unless the tensor has from 1 to `limit` numbers. */
static bool read_shape(struct json shape, size_t limit, struct tensor *tensor) {
    *tensor = (struct tensor){.rows = 1, .columns = 1};
    for (struct json_cursor item = json_walk(shape); json_next(&item);) {
        int64_t length = json_integer(item.value, 0);
        tensor->rows *= tensor->columns;
        if (length < 1 || (uint64_t)length > limit / tensor->rows)
            return false;
        tensor->columns = (size_t)length;
    }
    return true;
}

static struct str read_span(struct str data, struct json offsets) {
    size_t ends[2] = {0};
    struct json_cursor item = json_walk(offsets);
    for (size_t i = 0; i < COUNT(ends) && json_next(&item); i++)
        ends[i] = (size_t)json_integer(item.value, 0);
    return str_slice(data, ends[0], ends[1]);
}

static int scale_rows(struct arena *arena, struct safetensors *file, const char *name, struct tensor *tensor,
                      struct error *err) {
    struct tensor scales;
    if (safetensors_read(arena, file, arena_printf(arena, "%s.scale", name), &scales, err) < 0)
        return -1;
    if (scales.rows * scales.columns != tensor->rows)
        return fail(err, "%s: %s.scale must have one number for each of %zu rows", file->path, name,
                    tensor->rows);
    for (size_t i = 0; i < tensor->rows * tensor->columns; i++)
        tensor->values[i] *= scales.values[i / tensor->columns];
    return 0;
}

int safetensors_read(struct arena *arena, struct safetensors *file, const char *name, struct tensor *tensor,
                     struct error *err) {
    struct safetensors_entry *entry = safetensors_find(file, name);
    if (!entry)
        return fail(err, "%s has no tensor %s", file->path, name);
    entry->was_read = true;
    int type = json_index(json_get(entry->description, "dtype"), type_names, COUNT(type_names));
    if (type < 0)
        return fail(err, "%s: %s must be F32, F16 or I8", file->path, name);
    struct str bytes = read_span(file->data, json_get(entry->description, "data_offsets"));
    if (!read_shape(json_get(entry->description, "shape"), bytes.len, tensor) ||
        (tensor->rows * tensor->columns) << type != bytes.len)
        return fail(err, "%s: the data of %s does not fit its shape", file->path, name);

    size_t count = tensor->rows * tensor->columns;
    tensor->values = ARENA_NEW(arena, float, count);
    for (size_t i = 0; i < count; i++) {
        tensor->values[i] = decode((enum type)type, bytes.ptr + (i << type));
        if (!isfinite(tensor->values[i]))
            return fail(err, "%s: %s has a value that is not finite", file->path, name);
    }
    return type == TYPE_I8 ? scale_rows(arena, file, name, tensor, err) : 0;
}

int safetensors_read_shaped(struct arena *arena, struct safetensors *file, const char *name, size_t rows,
                            size_t columns, float **values, struct error *err) {
    struct tensor tensor;
    if (safetensors_read(arena, file, name, &tensor, err) < 0)
        return -1;
    if (tensor.rows != rows || tensor.columns != columns)
        return fail(err, "%s: %s is %zu by %zu, but must be %zu by %zu", file->path, name, tensor.rows,
                    tensor.columns, rows, columns);
    *values = tensor.values;
    return 0;
}
