#include "route/grades.h"

#include "guard/shell/options.h"
#include "money/model_id.h"

#include <ctype.h>
#include <math.h>

/* A provider's whole range has old and special models, whose prices say nothing of how they code. */
enum { SHORT_LIST = 12 };

/* The first three are in the order of the tiers. */
enum grade { GRADE_LIGHT, GRADE_STANDARD, GRADE_HEAVY, GRADE_DEARER, GRADE_UNFIT, GRADE_UNKNOWN };

static struct str next_run(struct str *rest, int (*belongs)(int)) {
    size_t start = 0;
    while (start < rest->len && !belongs((unsigned char)rest->ptr[start]))
        start++;
    size_t end = start;
    while (end < rest->len && belongs((unsigned char)rest->ptr[end]))
        end++;
    struct str run = str_slice(*rest, start, end);
    *rest = str_skip(*rest, end);
    return run;
}

static bool has_word(const char *model, const char *words) {
    for (struct str rest = model_core_id(model); rest.len;) {
        struct str word = next_run(&rest, isalpha);
        if (word.len && word_is_in(word, words))
            return true;
    }
    return false;
}

static enum grade grade_of(const char *model) {
    if (has_word(model,
                 "nano tiny chat cyber law healthcare audio realtime tts image embedding search research "
                 "guard free highspeed"))
        return GRADE_UNFIT;
    if (has_word(model, "fable mythos astra") || (has_word(model, "gpt o") && has_word(model, "pro")))
        return GRADE_DEARER;
    if (has_word(model, "haiku mini luna lite air small"))
        return GRADE_LIGHT;
    if (has_word(model, "flash"))
        return has_word(model, "gemini") ? GRADE_STANDARD : GRADE_LIGHT;
    if (has_word(model, "sonnet terra medium plus"))
        return GRADE_STANDARD;
    return has_word(model, "opus sol pro max large") ? GRADE_HEAVY : GRADE_UNKNOWN;
}

/* "claude-haiku-4-5" gives 4.05. Longer numbers are dates or sizes. */
static double version_of(const char *model) {
    double version = 0;
    double scale = 1;
    for (struct str rest = model_core_id(model); rest.len;) {
        struct str digits = next_run(&rest, isdigit);
        if (!digits.len || digits.len > 2)
            break;
        version += scale * (double)json_integer((struct json){digits}, 0);
        scale /= 100;
    }
    return version;
}

static bool same_maker(const char *a, const char *b) {
    struct str first = model_core_id(a);
    struct str second = model_core_id(b);
    return model_compare(next_run(&first, isalpha), next_run(&second, isalpha)) == 0;
}

static bool is_short(struct offers offers) {
    return offers.count <= SHORT_LIST || offers.each->listed;
}

static const struct offer *newest_of(struct offers offers, const char *own_model, enum grade grade) {
    const struct offer *best = NULL;
    for (const struct offer *offer = offers.each; offer < offers.each + offers.count; offer++) {
        if (isnan(offer->rank) || !same_maker(offer->id, own_model) || grade_of(offer->id) != grade)
            continue;
        if (same_text(offer->id, own_model))
            return offer;
        double newer_by = best ? version_of(offer->id) - version_of(best->id) : 1;
        if (newer_by > 0 || (newer_by == 0 && offer->rank < best->rank))
            best = offer;
    }
    return best;
}

/* The dearest, or the cheapest, of those whose ranks lie strictly between two others. */
static const struct offer *by_price(struct offers offers, double above, double below, bool dearest) {
    const struct offer *best = NULL;
    for (const struct offer *offer = offers.each; offer < offers.each + offers.count; offer++) {
        enum grade grade = grade_of(offer->id);
        bool fits = offer->listed || (grade != GRADE_UNFIT && grade != GRADE_DEARER);
        if (fits && offer->rank > above && offer->rank < below && (!dearest || grade != GRADE_LIGHT) &&
            (!best || (dearest ? offer->rank > best->rank : offer->rank < best->rank)))
            best = offer;
    }
    return best;
}

void grade_offers(struct offers offers, const char *own_model, const struct offer *tiers[TIER_COUNT]) {
    double own_rank = NAN;
    for (size_t i = 0; i < offers.count; i++)
        own_rank = same_text(offers.each[i].id, own_model) ? offers.each[i].rank : own_rank;
    /* A model that its maker gives no grade, such as gpt-5.5, is the flagship of its day. */
    bool own_is_heavy = grade_of(own_model) == GRADE_UNKNOWN;
    for (enum tier tier = TIER_LIGHT; tier <= (own_is_heavy ? TIER_STANDARD : TIER_HEAVY); tier++)
        tiers[tier] =
            tiers[tier] ? tiers[tier] : newest_of(offers, own_model, (enum grade)(tier - TIER_LIGHT));
    if (is_short(offers)) {
        if (!tiers[TIER_HEAVY])
            tiers[TIER_HEAVY] = by_price(offers, own_rank, INFINITY, true);
        double top = tiers[TIER_HEAVY] ? tiers[TIER_HEAVY]->rank : own_rank;
        if (!tiers[TIER_LIGHT])
            tiers[TIER_LIGHT] = by_price(offers, -1, top, false);
        if (!tiers[TIER_STANDARD] && tiers[TIER_LIGHT])
            tiers[TIER_STANDARD] = by_price(offers, tiers[TIER_LIGHT]->rank, top, true);
    }
    tiers[TIER_LIGHT] = tiers[TIER_LIGHT] ? tiers[TIER_LIGHT] : tiers[TIER_STANDARD];
}
