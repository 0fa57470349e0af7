#include "context/picking.h"

#include "judge/embedding.h"

struct roster {
    struct judge *judge;
    const struct roster_entry *entries;
    size_t count;
    const struct embedding *vectors;
};

struct roster *roster_open(struct arena *arena, const struct paths *paths, struct judge *judge,
                           const struct roster_entry *entries, size_t count, int budget_ms) {
    (void)budget_ms;
    struct str *texts = ARENA_NEW(arena, struct str, count);
    for (size_t i = 0; i < count; i++)
        texts[i] = str_from(
            arena_printf(arena, "%.*s: %.*s", STR_ARG(entries[i].name), STR_ARG(entries[i].description)));
    struct roster *roster = ARENA_NEW(arena, struct roster, 1);
    *roster = (struct roster){judge, entries, count, embeddings_kept(arena, paths, judge, texts, count)};
    return roster;
}

const struct roster_entry *roster_entry(const struct roster *roster, size_t index) {
    return &roster->entries[index];
}

static size_t rank(struct arena *scratch, const struct roster *roster, struct str request, size_t most,
                   size_t *picked, float *best) {
    struct embedding asked;
    if (!request.len || !roster->vectors || !embedding_of(roster->judge, request, &asked))
        return 0;
    float *scores = ARENA_NEW(scratch, float, roster->count);
    for (size_t i = 0; i < roster->count; i++)
        scores[i] = embedding_likeness(&asked, &roster->vectors[i]);
    size_t count = 0;
    for (; count < most && count < roster->count; count++) {
        size_t top = 0;
        for (size_t i = 0; i < roster->count; i++)
            top = scores[i] > scores[top] ? i : top;
        *best = count ? *best : scores[top];
        picked[count] = top;
        scores[top] = -2;
    }
    return count;
}

struct skill_pick pick_skill(struct arena *scratch, const struct roster *roster, struct str request) {
    struct skill_pick pick = {0};
    float best = 0;
    pick.shortlist_count = rank(scratch, roster, request, SKILL_SHORTLIST, pick.shortlist, &best);
    pick.skill = best > 0.36f ? (int)pick.shortlist[0] : NO_SKILL;
    pick.is_close = best > 0.25f && best < 0.45f;
    return pick;
}

size_t pick_tools(struct arena *scratch, const struct roster *roster, struct str request, size_t most,
                  size_t *picked) {
    float best;
    return rank(scratch, roster, request, most, picked, &best);
}
