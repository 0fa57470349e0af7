#include "context/extension.h"

#include "base/file.h"
#include "base/path.h"

struct sighting *sightings_note(struct sightings *sightings, enum piece piece, struct str name, bool used) {
    /* Looking back only so far keeps the time linear. The ledger merges whatever is repeated. */
    enum { LOOK_BACK = 32, LONGEST_NAME = 256 };
    name = str_head(name, LONGEST_NAME);
    size_t count = BUF_COUNT(&sightings->all, struct sighting);
    for (size_t back = 1; back <= count && back <= LOOK_BACK; back++) {
        struct sighting *seen = &BUF_ITEMS(&sightings->all, struct sighting)[count - back];
        if (seen->piece == piece && seen->used == used && str_is(name, seen->name) &&
            (used || seen->at == sightings->at)) {
            seen->at = sightings->at > seen->at ? sightings->at : seen->at;
            return seen;
        }
    }
    BUF_PUSH(&sightings->all, struct sighting, piece, arena_copy(sightings->arena, name), used,
             .at = sightings->at);
    return &BUF_ITEMS(&sightings->all, struct sighting)[count];
}

bool marks_have(const char *marks, struct str word) {
    for (struct str rest = str_from(marks); rest.len;) {
        if (str_equal(str_cut(&rest, ' '), word))
            return true;
    }
    return false;
}

void sighting_mark(struct arena *arena, struct sighting *sighting, struct str word) {
    enum { MOST_BYTES = 4096 };
    if (word.len && str_from(sighting->marks).len + word.len < MOST_BYTES &&
        !marks_have(sighting->marks, word))
        sighting->marks = arena_printf(arena, "%s%.*s ", or_else(sighting->marks, ""), STR_ARG(word));
}

static const char *before(struct arena *arena, struct str path, struct str marker) {
    size_t at = str_find(path, marker);
    return at < path.len ? arena_copy(arena, str_slice(path, 0, at)) : NULL;
}

const char *extension_repository(struct arena *arena, const char *folder) {
    const char *top = paths_repository(arena, folder);
    struct buf link = {0};
    struct error is_a_folder;
    file_read(arena_printf(arena, "%s/.git", top), SETTINGS_LIMIT, &link, &is_a_folder);
    struct str target = buf_finish_str(&link, arena);
    str_cut(&target, ':');
    const char *main_tree = before(arena, str_trim(target), STR("/.git/worktrees/"));
    return main_tree ? path_resolve(arena, top, main_tree) : top;
}
