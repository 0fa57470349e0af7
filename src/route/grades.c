#include "route/grades.h"

#include "base/json.h"
#include "money/model_id.h"

#include <ctype.h>
#include <math.h>
#include <string.h>

/* A provider's whole range has old and special models, whose prices say nothing of how they code. */
enum { SHORT_LIST = 12 };

/* The first three are in the order of the tiers. */
enum grade { GRADE_LIGHT, GRADE_STANDARD, GRADE_HEAVY, GRADE_DEARER, GRADE_UNFIT, GRADE_UNKNOWN };

/* What a word in a model's name says. */
enum sign { UNFIT = 1, DEARER = 2, LIGHT = 4, STANDARD = 8, HEAVY = 16, FLASH = 32, PRO = 64 };

static const struct {
    unsigned signs;
    const char *words;
} vocabulary[] = {
    {UNFIT,
     " nano tiny micro chat cyber law legal healthcare audio realtime tts image embedding search research"
     " guard safeguard decision decisions robotics vision omni highspeed ultraspeed free batch tee "},
    {DEARER, " fable mythos astra "},
    {LIGHT, " haiku mini luna lite air small "},
    {FLASH, " flash "},
    {STANDARD, " sonnet terra medium plus "},
    {HEAVY, " opus sol max large big "},
    {HEAVY | PRO, " pro "},
};

struct graded {
    const struct offer *offer;
    enum grade grade;
    double version;
    bool is_kin; /* of the own model's maker */
};

struct range {
    struct offers offers;
    const struct graded *each;
    size_t count;
};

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

static unsigned signs_of(struct str word) {
    char spaced[16] = " ";
    if (word.len < 3 || word.len > sizeof(spaced) - 3)
        return 0;
    for (size_t i = 0; i < word.len; i++)
        spaced[1 + i] = (char)tolower((unsigned char)word.ptr[i]);
    spaced[1 + word.len] = ' ';
    for (size_t i = 0; i < COUNT(vocabulary); i++) {
        if (strstr(vocabulary[i].words, spaced))
            return vocabulary[i].signs;
    }
    return 0;
}

/* A gateway's aliases, such as "small" and "large", name no maker, and so are of one family. */
static struct str maker_of(struct str name) {
    struct str first = next_run(&name, isalpha);
    return signs_of(first) ? str_slice(first, 0, 0) : first;
}

static enum grade grade_of(struct str name) {
    struct str maker = maker_of(name);
    unsigned signs = 0;
    while (name.len)
        signs |= signs_of(next_run(&name, isalpha));
    if (signs & UNFIT)
        return GRADE_UNFIT;
    if (signs & DEARER || (signs & PRO && (str_is(maker, "gpt") || str_is(maker, "o"))))
        return GRADE_DEARER;
    if (signs & LIGHT || (signs & FLASH && !str_is(maker, "gemini")))
        return GRADE_LIGHT;
    if (signs & (STANDARD | FLASH))
        return GRADE_STANDARD;
    return signs & HEAVY ? GRADE_HEAVY : GRADE_UNKNOWN;
}

/* "claude-haiku-4-5" gives 4.05. Longer numbers are dates, and those before a "b" are sizes. */
static double version_of(struct str name) {
    double version = 0;
    double scale = 1;
    for (struct str digits; (digits = next_run(&name, isdigit)).len; scale /= 100) {
        if (digits.len > 2 || str_starts_with(name, "b"))
            break;
        version += scale * (double)json_integer((struct json){digits}, 0);
    }
    return version;
}

static bool is_few(struct offers offers, const struct offer *offer) {
    return offer->listed || offers.count <= SHORT_LIST;
}

struct str grade_maker(const char *model) {
    return maker_of(model_core_id(model));
}

bool offer_may_be_graded(struct offers offers, const struct offer *offer, struct str own_maker) {
    struct str id = str_from(offer->id);
    return is_few(offers, offer) || !own_maker.len || str_find(id, own_maker) < id.len;
}

bool offer_is_handpicked(struct offers offers, const struct offer *offer) {
    if (offer->listed || !is_few(offers, offer))
        return offer->listed;
    enum grade grade = grade_of(model_core_id(offer->id));
    return grade != GRADE_UNFIT && grade != GRADE_DEARER;
}

/* Of two that are as new and as cheap, the plainer name is no preview or snapshot. */
static bool is_better(const struct graded *a, const struct graded *b) {
    if (!b || a->version != b->version)
        return !b || a->version > b->version;
    if (islessgreater(a->offer->rank, b->offer->rank))
        return a->offer->rank < b->offer->rank;
    return strlen(a->offer->id) < strlen(b->offer->id);
}

static const struct offer *newest_of(struct range range, const struct offer *own, enum grade grade) {
    const struct graded *best = NULL;
    for (const struct graded *each = range.each; each < range.each + range.count; each++) {
        const struct offer *offer = each->offer;
        if (!each->is_kin || each->grade != grade)
            continue;
        if (offer == own)
            return offer;
        bool comparable = isnan(own->rank) ? model_same_provider(offer->id, own->id) : !isnan(offer->rank);
        if (comparable && is_better(each, best))
            best = each;
    }
    return best ? best->offer : NULL;
}

/* The dearest, or the cheapest, of those whose ranks lie strictly between two others. */
static const struct offer *by_price(struct range range, double above, double below, bool dearest) {
    const struct graded *best = NULL;
    for (const struct graded *each = range.each; each < range.each + range.count; each++) {
        double rank = each->offer->rank;
        if (!(rank > above && rank < below) || (dearest && each->grade == GRADE_LIGHT) ||
            !offer_is_handpicked(range.offers, each->offer))
            continue;
        if (!best ||
            (rank == best->offer->rank ? is_better(each, best) : dearest == (rank > best->offer->rank)))
            best = each;
    }
    return best ? best->offer : NULL;
}

static struct range range_of(struct arena *arena, struct offers offers, struct str maker) {
    struct graded *each = ARENA_NEW(arena, struct graded, offers.count);
    size_t count = 0;
    for (size_t i = 0; i < offers.count; i++) {
        if (!offer_may_be_graded(offers, offers.each[i], maker))
            continue;
        struct str name = model_core_id(offers.each[i]->id);
        bool is_kin = model_compare(maker_of(name), maker) == 0;
        if (is_kin || is_few(offers, offers.each[i]))
            each[count++] = (struct graded){offers.each[i], grade_of(name), version_of(name), is_kin};
    }
    return (struct range){offers, each, count};
}

void grade_offers(struct arena *arena, struct offers offers, const struct offer *own, bool ceiling,
                  const struct offer *tiers[TIER_COUNT]) {
    struct str own_name = model_core_id(own->id);
    struct range range = range_of(arena, offers, maker_of(own_name));
    enum grade own_grade = grade_of(own_name);
    for (enum tier tier = TIER_LIGHT; tier <= TIER_HEAVY; tier++) {
        enum grade grade = (enum grade)(tier - TIER_LIGHT);
        /* A model that its maker gives no grade, such as gpt-5.5, is the flagship of its day. */
        bool is_own = grade == GRADE_HEAVY && own_grade == GRADE_UNKNOWN;
        bool may_be_dearer = ceiling && isnan(own->rank) && (grade >= own_grade || own_grade == GRADE_UNFIT);
        if (!tiers[tier] && !is_own && !may_be_dearer)
            tiers[tier] = newest_of(range, own, grade);
    }
    if (!tiers[TIER_HEAVY])
        tiers[TIER_HEAVY] = by_price(range, own->rank, INFINITY, true);
    double top = tiers[TIER_HEAVY] ? tiers[TIER_HEAVY]->rank : own->rank;
    if (!tiers[TIER_LIGHT])
        tiers[TIER_LIGHT] =
            by_price(range, -1, tiers[TIER_STANDARD] ? tiers[TIER_STANDARD]->rank : top, false);
    if (!tiers[TIER_STANDARD] && tiers[TIER_LIGHT])
        tiers[TIER_STANDARD] = by_price(range, tiers[TIER_LIGHT]->rank, top, true);
    tiers[TIER_LIGHT] = tiers[TIER_LIGHT] ? tiers[TIER_LIGHT] : tiers[TIER_STANDARD];
}
