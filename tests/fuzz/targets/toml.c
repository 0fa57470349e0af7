#include "fuzz/fuzz.h"

#include "base/toml.h"

#include <string.h>

void fuzz_toml(struct arena *arena, struct str input) {
    struct toml toml = toml_read(arena, scratch_file(arena, "config.toml", input));
    struct toml saved =
        toml_read(arena, scratch_file(arena, "config.toml", as_saved_on_windows(arena, input)));
    REQUIRE(toml.count <= input.len && saved.count == toml.count);
    for (size_t i = 0; i < toml.count; i++) {
        const struct toml_entry *entry = &toml.each[i];
        REQUIRE(toml_get(toml, entry->key));
        REQUIRE(strcmp(entry->key, saved.each[i].key) == 0 && strcmp(entry->value, saved.each[i].value) == 0);
    }
}
