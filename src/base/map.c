#include "base/map.h"

#include "base/memory.h"

#include <stdlib.h>
#include <string.h>

struct map_slot {
    uint64_t key;
    void *value;
};

static struct map_slot *slot_for(const struct map *map, uint64_t key) {
    size_t at = (size_t)((key * 0x9E3779B97F4A7C15U) >> 32);
    for (;; at++) {
        struct map_slot *slot = &map->slots[at & (map->capacity - 1)];
        if (!slot->value || slot->key == key)
            return slot;
    }
}

void *map_get(const struct map *map, uint64_t key) {
    return map->capacity ? slot_for(map, key)->value : NULL;
}

static void grow(struct map *map) {
    struct map larger = {.capacity = map->capacity ? 2 * map->capacity : 16, .count = map->count};
    larger.slots = memory_resize(NULL, larger.capacity, sizeof(*larger.slots));
    memset(larger.slots, 0, larger.capacity * sizeof(*larger.slots));
    for (size_t i = 0; i < map->capacity; i++) {
        if (map->slots[i].value)
            *slot_for(&larger, map->slots[i].key) = map->slots[i];
    }
    free(map->slots);
    *map = larger;
}

void map_put(struct map *map, uint64_t key, void *value) {
    if (2 * (map->count + 1) > map->capacity)
        grow(map);
    struct map_slot *slot = slot_for(map, key);
    map->count += !slot->value;
    *slot = (struct map_slot){key, value};
}

void map_free(struct map *map) {
    free(map->slots);
    *map = (struct map){0};
}
