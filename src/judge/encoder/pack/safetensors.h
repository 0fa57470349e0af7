#ifndef FAREBOX_JUDGE_ENCODER_PACK_SAFETENSORS_H
#define FAREBOX_JUDGE_ENCODER_PACK_SAFETENSORS_H

#include "base/json.h"

/** A matrix. The last dimension gives the columns and the others the rows, so a vector is one row. */
struct tensor {
    float *values;
    size_t rows;
    size_t columns;
};

struct safetensors_entry {
    const char *name;
    struct json description;
    bool was_read;
};

/** A mapped file of tensors. A zeroed one is empty. */
struct safetensors {
    const char *path;
    struct str file;
    struct str data;
    struct safetensors_entry *entries;
    size_t count;
};

/** Call safetensors_close even if this fails. */
int safetensors_open(struct arena *arena, const char *path, struct safetensors *file, struct error *err);
void safetensors_close(struct safetensors *file);

/** Returns NULL if there is no such tensor. */
struct safetensors_entry *safetensors_find(const struct safetensors *file, const char *name);

/** Reads F32, F16, or I8 times the rows' scales in "NAME.scale". Every value must be finite. */
int safetensors_read(struct arena *arena, struct safetensors *file, const char *name, struct tensor *tensor,
                     struct error *err);

/** The same, but fails for any other shape. */
int safetensors_read_shaped(struct arena *arena, struct safetensors *file, const char *name, size_t rows,
                            size_t columns, float **values, struct error *err);

#endif
