#ifndef FAREBOX_BASE_MAP_H
#define FAREBOX_BASE_MAP_H

#include "base/str.h"

/** From 64-bit keys, such as ids and hashes, to pointers. A zeroed one is empty. */
struct map {
    struct map_slot *slots;
    size_t capacity;
    size_t count;
};

/** NULL if `key` is absent. */
void *map_get(const struct map *map, uint64_t key);
/** `value` must not be NULL. */
void map_put(struct map *map, uint64_t key, void *value);
void map_free(struct map *map);

#endif
