/* model/picking/evidence.py has the same arithmetic. */

#include "context/picking/evidence.h"

#include "judge/vector.h"

#include <assert.h>
#include <math.h>
#include <string.h>

/* Bounds the cost of comparing every word with every other. */
enum { REQUEST_KEY_WORDS = 16, TERM_SLOTS = 1024 };

static_assert(MOST_TERMS <= 64, "a bit for each");

static const float glance_term_weight = 0.15f;

/** Which of the request's terms each entry has, and what each is worth in this roster. */
struct overlap {
    uint64_t *shared;
    float rarities[MOST_TERMS];
    float total_rarity;
    float mean_length;
};

/** A hash table from a term to its bit. */
struct term_table {
    uint32_t terms[TERM_SLOTS];
    uint64_t bits[TERM_SLOTS];
};

static size_t slot_of(const struct term_table *table, uint32_t term) {
    size_t slot = term % TERM_SLOTS;
    while (table->terms[slot] && table->terms[slot] != term)
        slot = (slot + 1) % TERM_SLOTS;
    return slot;
}

static struct overlap overlap_with(struct arena *arena, const struct roster *roster,
                                   const struct terms *asked) {
    struct term_table table = {0};
    for (size_t i = 0; i < asked->count; i++) {
        size_t slot = slot_of(&table, asked->hashes[i]);
        table.terms[slot] = asked->hashes[i];
        table.bits[slot] = (uint64_t)1 << i;
    }
    struct overlap overlap = {
        .shared = ARENA_NEW(arena, uint64_t, roster->count), .total_rarity = 1, .mean_length = 1};
    float having[MOST_TERMS] = {0};
    float entries = (float)roster->count;
    for (size_t i = 0; i < roster->count; i++) {
        const struct terms *terms = &roster->known[i].profile->terms;
        uint64_t shared = 0;
        for (size_t k = 0; k < terms->count; k++)
            shared |= table.bits[slot_of(&table, terms->hashes[k])];
        for (overlap.shared[i] = shared; shared; shared &= shared - 1)
            having[__builtin_ctzll(shared)]++;
        overlap.mean_length += (float)terms->count / entries;
    }
    for (size_t i = 0; i < asked->count; i++)
        overlap.total_rarity += overlap.rarities[i] =
            logf((entries + 1) / (having[i] + 0.5f)) / logf(entries + 2);
    return overlap;
}

/** The evidence that is cheap enough to gather for every entry. */
static void glance(const struct request *request, const struct overlap *overlap,
                   const struct profile *profile, uint64_t shared, float *evidence) {
    float rarity = 0;
    for (; shared; shared &= shared - 1)
        rarity += overlap->rarities[__builtin_ctzll(shared)];
    float length = (float)profile->terms.count / overlap->mean_length;
    evidence[EVIDENCE_RARE_TERMS] = log1pf(rarity * 2.2f / (1.6f + 0.6f * length));
    evidence[EVIDENCE_TERMS_COVERED] = rarity / overlap->total_rarity;
    evidence[EVIDENCE_WHOLE] = direction_likeness(&request->gist.whole, &profile->whole);
    for (size_t i = 0; i < ENTRY_TOPICS; i++) {
        size_t topic = profile->topics.topics[i] % MOST_TOPICS; /* the store may be damaged */
        evidence[EVIDENCE_TOPIC_MEANING] += profile->topics.shares[i] * request->fits.meaning[topic];
        evidence[EVIDENCE_TOPIC_CUES] += profile->topics.shares[i] * request->fits.cues[topic];
        evidence[EVIDENCE_TOPIC_CHANCE] += profile->topics.shares[i] * request->fits.chances[topic];
    }
}

static float name_covered(const struct profile *profile, const struct terms *asked) {
    size_t count = profile->name_terms < MOST_TERMS ? profile->name_terms : MOST_TERMS;
    size_t found = 0;
    for (size_t i = 0; i < count; i++)
        for (size_t k = 0; k < asked->count; k++)
            found += profile->terms.hashes[i] == asked->hashes[k];
    return found ? (float)found / (float)count : 0;
}

static void compare_words(const struct key_words *asked, const struct key_words *offered, float *evidence) {
    size_t offered_count = offered->count < MOST_KEY_WORDS ? offered->count : MOST_KEY_WORDS;
    size_t weightiest[REQUEST_KEY_WORDS];
    size_t count = largest_first(asked->shares, asked->count, weightiest, REQUEST_KEY_WORDS);
    float nearest_asked[MOST_KEY_WORDS] = {0};
    for (size_t i = 0; i < count; i++) {
        float nearest = 0;
        for (size_t k = 0; k < offered_count; k++) {
            float likeness = direction_likeness(&asked->directions[weightiest[i]], &offered->directions[k]);
            nearest = fmaxf(nearest, likeness);
            nearest_asked[k] = fmaxf(nearest_asked[k], likeness);
        }
        evidence[EVIDENCE_REQUEST_WORDS] += asked->shares[weightiest[i]] * nearest;
    }
    evidence[EVIDENCE_ENTRY_WORDS] = dot(offered->shares, nearest_asked, offered_count);
}

static void look_closely(const struct request *request, const struct known_entry *known, float *evidence) {
    float familiarity = known->profile->topics.familiarity;
    evidence[EVIDENCE_NAME_COVERED] = name_covered(known->profile, &request->gist.terms);
    evidence[EVIDENCE_TOPIC_CHANCE] = sqrtf(evidence[EVIDENCE_TOPIC_CHANCE]);
    evidence[EVIDENCE_FAMILIARITY] = familiarity;
    evidence[EVIDENCE_FAMILIAR_WHOLE] = familiarity * evidence[EVIDENCE_WHOLE];
    evidence[EVIDENCE_FAMILIAR_MEANING] = familiarity * evidence[EVIDENCE_TOPIC_MEANING];
    evidence[EVIDENCE_FAMILIAR_CUES] = familiarity * evidence[EVIDENCE_TOPIC_CUES];
    if (!known->detail)
        return;
    evidence[EVIDENCE_NAME] = direction_likeness(&request->gist.whole, &known->detail->name);
    compare_words(&request->gist.key_words, &known->detail->key_words, evidence);
}

static float score_of(const struct ranker *ranker, const struct request *request, const float *evidence) {
    float inputs[EVIDENCE_COUNT + DOUBT_COUNT];
    memcpy(inputs, evidence, sizeof(float[EVIDENCE_COUNT]));
    memcpy(inputs + EVIDENCE_COUNT, request->doubts, sizeof(request->doubts));
    float score = dot(ranker->direct, inputs, COUNT(inputs));
    for (size_t i = 0; i < RANKER_UNITS; i++)
        score += ranker->output[i] * log1pf(expf(dot(ranker->hidden[i], inputs, COUNT(inputs))));
    return score;
}

struct candidates evidence_weigh(struct arena *arena, const struct roster *roster,
                                 const struct request *request, const struct ranker *ranker, size_t most) {
    struct overlap overlap = overlap_with(arena, roster, &request->gist.terms);
    float *rough = ARENA_NEW(arena, float, roster->count);
    for (size_t i = 0; i < roster->count; i++) {
        float evidence[EVIDENCE_COUNT] = {0};
        glance(request, &overlap, roster->known[i].profile, overlap.shared[i], evidence);
        rough[i] = evidence[EVIDENCE_WHOLE] + glance_term_weight * evidence[EVIDENCE_RARE_TERMS] +
                   topic_fit(evidence[EVIDENCE_TOPIC_MEANING], evidence[EVIDENCE_TOPIC_CUES]) / 2;
    }
    struct candidates found = {.entries = ARENA_NEW(arena, size_t, most),
                               .scores = ARENA_NEW(arena, float, most + 1)};
    found.count = largest_first(rough, roster->count, found.entries, most);
    for (size_t i = 0; i < found.count; i++) {
        const struct known_entry *known = &roster->known[found.entries[i]];
        float evidence[EVIDENCE_COUNT] = {0};
        glance(request, &overlap, known->profile, overlap.shared[found.entries[i]], evidence);
        look_closely(request, known, evidence);
        found.scores[i] = score_of(ranker, request, evidence);
    }
    return found;
}
