/* model/picking/topics.py has the same arithmetic. */

#include "context/picking/topics.h"

#include "judge/vector.h"

#include <math.h>

static const float cue_weight = 0.7f;
static const float sharpness = 10;
static const float unseen_rarity = 9; /* keeps one cue in a short text from counting as certain */
static const float familiar_from = 0.4f, familiar_at = 0.8f;

float topic_fit(float meaning, float cues) {
    return meaning + cue_weight * cues;
}

static const struct cue *first_cue_from(const struct picking_heads *heads, uint32_t term) {
    size_t low = 0;
    for (size_t high = heads->cue_count; low < high;) {
        size_t middle = (low + high) / 2;
        if (heads->cues[middle].term < term)
            low = middle + 1;
        else
            high = middle;
    }
    return heads->cues + low;
}

void topics_fit(const struct gist *gist, struct topic_fits *fits) {
    const struct picking_heads *heads = picking_heads();
    *fits = (struct topic_fits){0};
    float squares = unseen_rarity;
    for (size_t i = 0; i < gist->terms.count; i++) {
        uint32_t term = gist->terms.hashes[i];
        float rarity = 0;
        for (const struct cue *cue = first_cue_from(heads, term);
             cue < heads->cues + heads->cue_count && cue->term == term; cue++) {
            fits->cues[cue->topic] += cue->weight;
            rarity = cue->rarity;
        }
        squares += rarity * rarity;
    }
    for (size_t i = 0; i < heads->topic_count; i++) {
        fits->meaning[i] = direction_likeness(&gist->whole, &heads->topics[i]);
        fits->cues[i] /= sqrtf(squares);
        float fit = topic_fit(fits->meaning[i], fits->cues[i]);
        fits->chances[i] = sharpness * fit;
        fits->best = fmaxf(fits->best, fit);
    }
    softmax(fits->chances, heads->topic_count);
    for (size_t i = 0; i < heads->topic_count; i++)
        fits->best_chance = fmaxf(fits->best_chance, fits->chances[i]);
}

struct entry_topics topics_of_entry(const struct gist *gist) {
    struct topic_fits fits;
    topics_fit(gist, &fits);
    struct entry_topics found = {
        .familiarity = fminf(fmaxf((fits.best - familiar_from) / (familiar_at - familiar_from), 0), 1)};
    size_t likeliest[ENTRY_TOPICS];
    largest_first(fits.chances, MOST_TOPICS, likeliest, ENTRY_TOPICS);
    float total = 0;
    for (size_t i = 0; i < ENTRY_TOPICS; i++)
        total += fits.chances[likeliest[i]];
    for (size_t i = 0; i < ENTRY_TOPICS; i++) {
        found.topics[i] = (uint16_t)likeliest[i];
        found.shares[i] = fits.chances[likeliest[i]] / total;
    }
    return found;
}
