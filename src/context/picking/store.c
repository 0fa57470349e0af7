#include "context/picking/store.h"

#include "base/buf.h"
#include "base/map.h"
#include "settings/memo.h"

enum { OTHERS_KEPT = 1024, ENTRY_BYTES = sizeof(uint64_t) + sizeof(struct profile) + sizeof(struct detail) };

/* The file is the count, then all keys, all profiles and all details, so that a pick touches few pages. */
struct store store_open(struct arena *arena, const struct paths *paths, const struct encoder *encoder) {
    uint64_t model = encoder_id(encoder);
    struct store store = {
        .path = memo_path(arena, paths, "roster", (struct str){(const char *)&model, sizeof(model)})};
    struct str file = memo_map(arena, store.path);
    const uint64_t *count = (const void *)file.ptr;
    if (file.len % ENTRY_BYTES != sizeof(*count) || *count != file.len / ENTRY_BYTES)
        return store;
    store.count = *count;
    store.keys = count + 1;
    store.profiles = (const void *)(store.keys + store.count);
    store.details = (const void *)(store.profiles + store.count);
    return store;
}

static struct known_entry entry_at(const struct store *store, size_t index) {
    return (struct known_entry){store->keys[index], &store->profiles[index], &store->details[index]};
}

void store_find(const struct store *store, struct known_entry *known, size_t count) {
    struct map places = {0};
    for (size_t i = 0; i < store->count; i++)
        map_put(&places, store->keys[i], (void *)&store->keys[i]);
    for (size_t i = 0; i < count; i++) {
        const uint64_t *key = map_get(&places, known[i].key);
        if (key && store->profiles[key - store->keys].terms.count <= MOST_TERMS)
            known[i] = entry_at(store, (size_t)(key - store->keys));
    }
    map_free(&places);
}

static void keep_once(struct buf *kept, struct map *seen, struct known_entry entry) {
    if (!entry.detail || map_get(seen, entry.key))
        return;
    map_put(seen, entry.key, seen);
    BUF_PUSH(kept, struct known_entry, entry.key, entry.profile, entry.detail);
}

void store_save(const struct store *store, const struct known_entry *known, size_t count) {
    struct buf kept = {0};
    struct map seen = {0};
    for (size_t i = 0; i < count; i++)
        keep_once(&kept, &seen, known[i]);
    for (size_t i = 0; i < store->count && seen.count < count + OTHERS_KEPT; i++)
        keep_once(&kept, &seen, entry_at(store, i));

    const struct known_entry *entries = BUF_ITEMS(&kept, struct known_entry);
    struct buf file = {0};
    buf_reserve(&file, sizeof(uint64_t) + seen.count * ENTRY_BYTES);
    BUF_PUSH(&file, uint64_t, seen.count);
    for (size_t i = 0; i < seen.count; i++)
        BUF_PUSH(&file, uint64_t, entries[i].key);
    for (size_t i = 0; i < seen.count; i++)
        buf_add(&file, (struct str){(const char *)entries[i].profile, sizeof(struct profile)});
    for (size_t i = 0; i < seen.count; i++)
        buf_add(&file, (struct str){(const char *)entries[i].detail, sizeof(struct detail)});
    struct arena arena = {0};
    memo_write(&arena, store->path, buf_str(&file));
    arena_free(&arena);
    buf_free(&file);
    buf_free(&kept);
    map_free(&seen);
}
