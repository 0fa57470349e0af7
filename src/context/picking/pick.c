/*
 * gist.c reads the request, topics.c places it, and evidence.c scores it against what roster.c knows of each
 * entry. Here the scores become a choice.
 */

#include "context/picking/evidence.h"

#include "base/map.h"
#include "context/picking/words.h"
#include "judge/vector.h"

#include <ctype.h>
#include <math.h>

enum { SKILL_CANDIDATES = 6, SPARE_TOOL_CANDIDATES = 36, LONG_REQUEST_TERMS = 12, SHORT_REQUEST_WORDS = 8 };

/* Outside these chances of the likeliest skill, another judge is not worth its price. */
static const float close_from = 0.15f, close_to = 0.9f;

static const struct request *request_of(struct arena *arena, const struct roster *roster, struct str text) {
    struct request *request = ARENA_NEW(arena, struct request, 1);
    gist_of_request(roster->encoder, text, &request->gist);
    topics_fit(&request->gist, &request->fits);
    request->doubts[DOUBT_ALWAYS] = 1;
    request->doubts[DOUBT_BEST_TOPIC] = request->fits.best;
    request->doubts[DOUBT_TOPIC_CHANCE] = request->fits.best_chance;
    request->doubts[DOUBT_LENGTH] = log1pf(fminf((float)request->gist.terms.count, LONG_REQUEST_TERMS)) / 2;
    return request;
}

/* This never sees the roster, so that naming a skill in "open docs/threat-model.md" cannot outweigh it. */
static float chance_of_real_work(const struct picking_heads *heads, const struct request *request) {
    const struct gist *gist = &request->gist;
    float meaning = 0;
    for (size_t i = 0; i < ENCODER_WIDTH; i++)
        meaning += heads->veto_meaning[i] * (float)gist->whole.values[i];
    /* The first word, most often the verb, has a slot of its own as well. */
    float spelling = heads->veto_spellings[gist->spellings[0] / SPELLING_SLOTS % SPELLING_SLOTS];
    for (size_t i = 0; i < gist->spelling_count; i++)
        spelling += heads->veto_spellings[gist->spellings[i] % SPELLING_SLOTS];
    float veto = dot(heads->veto, request->doubts, DOUBT_COUNT) + meaning * gist->whole.scale +
                 spelling / sqrtf(fmaxf((float)gist->spelling_count, SHORT_REQUEST_WORDS));
    return 1 / (1 + expf(veto));
}

/** Writes the entries of the `most` best candidates, each name once, and returns how many. */
static size_t best_entries(struct arena *arena, const struct roster *roster,
                           const struct candidates *candidates, size_t most, size_t *entries) {
    size_t *order = ARENA_NEW(arena, size_t, candidates->count);
    size_t ranked = largest_first(candidates->scores, candidates->count, order, candidates->count);
    size_t count = 0;
    struct map names = {0};
    for (size_t i = 0; i < ranked && count < most; i++) {
        size_t entry = candidates->entries[order[i]];
        uint64_t name = str_hash(roster->entries[entry].name);
        if (!map_get(&names, name))
            entries[count++] = entry;
        map_put(&names, name, order);
    }
    map_free(&names);
    return count;
}

/* A roster may list one skill twice, as when a project and its user both have it. */
static float chance_of_name(const struct roster *roster, const struct candidates *candidates, size_t entry) {
    float chance = 0;
    for (size_t i = 0; i < candidates->count; i++)
        if (str_equal(roster->entries[candidates->entries[i]].name, roster->entries[entry].name))
            chance += candidates->scores[i];
    return chance;
}

bool is_slash_command(struct str request) {
    struct str name = str_skip(request, 1);
    for (size_t i = 0; i < name.len && !isspace((unsigned char)name.ptr[i]); i++) {
        if (name.ptr[i] == '/')
            return false;
    }
    return str_starts_with(request, "/");
}

static int skill_asked_for(const struct roster *roster, struct str request) {
    enum { OPENING_CHARACTERS = 300 }; /* further on, the words may be pasted */
    struct str name = words_asking_for_skill(str_head(request, OPENING_CHARACTERS));
    for (size_t i = 0; name.len && i < roster->count; i++) {
        if (words_match(name, roster->entries[i].name))
            return (int)i;
    }
    return NO_SKILL;
}

struct skill_pick pick_skill(struct arena *scratch, const struct roster *roster, struct str request,
                             const struct pick_thresholds *thresholds) {
    struct skill_pick pick = {.skill = skill_asked_for(roster, request)};
    if (pick.skill != NO_SKILL)
        return (struct skill_pick){pick.skill, .shortlist = {(size_t)pick.skill}, .shortlist_count = 1,
                                   .chance = 1};
    if (!roster->count || !roster->encoder)
        return pick;
    const struct picking_heads *heads = picking_heads();
    const struct request *asked = request_of(scratch, roster, request);
    if (!asked->gist.terms.count)
        return pick;
    struct candidates candidates = evidence_weigh(scratch, roster, asked, &heads->skill, SKILL_CANDIDATES);
    candidates.scores[candidates.count] = dot(heads->skill.none, asked->doubts, DOUBT_COUNT);
    softmax(candidates.scores, candidates.count + 1);
    pick.shortlist_count = best_entries(scratch, roster, &candidates, SKILL_SHORTLIST, pick.shortlist);
    float real_work = chance_of_real_work(heads, asked);
    if (real_work < thresholds->gate)
        return pick;
    float chance =
        (thresholds->without_veto ? 1 : real_work) * chance_of_name(roster, &candidates, pick.shortlist[0]);
    if (chance >= (thresholds->skill_chance > 0 ? thresholds->skill_chance : heads->least_chance))
        pick.skill = (int)pick.shortlist[0];
    pick.chance = chance;
    pick.is_close = chance >= close_from && chance < close_to;
    return pick;
}

size_t pick_tools(struct arena *scratch, const struct roster *roster, struct str request, size_t most,
                  const struct pick_thresholds *thresholds, size_t *picked) {
    most = most < roster->count ? most : roster->count;
    struct candidates candidates = evidence_weigh(scratch, roster, request_of(scratch, roster, request),
                                                  &picking_heads()->tool, most + SPARE_TOOL_CANDIDATES);
    if (thresholds->tool_chance > 0 && candidates.count) {
        softmax(candidates.scores, candidates.count);
        size_t likely = 0;
        for (size_t i = 0; i < candidates.count; i++)
            likely += candidates.scores[i] >= thresholds->tool_chance;
        most = likely < most ? likely : most;
    }
    return most ? best_entries(scratch, roster, &candidates, most, picked) : 0;
}
