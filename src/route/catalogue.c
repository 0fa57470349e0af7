#include "route/catalogue.h"

#include "money/price.h"

#include <math.h>

static const struct model *family_of(const struct catalogue *catalogue, const char *name) {
    for (size_t i = 0; i < MAX_ALIASES && catalogue->aliases[i].alias; i++) {
        const struct model *family = &catalogue->aliases[i];
        if (str_contains(str_from(name), family->alias) || model_same(name, family->id))
            return family;
    }
    return NULL;
}

enum tier tier_of_alias(const char *name) {
    if (same_text(name, "haiku"))
        return TIER_LIGHT;
    if (same_text(name, "sonnet"))
        return TIER_STANDARD;
    return same_text(name, "opus") || same_text(name, "fable") ? TIER_HEAVY : TIER_NONE;
}

struct model catalogue_model(const struct catalogue *catalogue, const char *name) {
    const struct model *family = family_of(catalogue, name);
    if (family && model_same(name, family->alias))
        return *family;
    return (struct model){name, name, catalogue->offered ? name : NULL};
}

struct model catalogue_route_model(const struct catalogue *catalogue, const char *name) {
    if (!catalogue->offered)
        return catalogue_model(catalogue, name);
    enum tier tier = tier_named(name) == TIER_NONE ? tier_of_alias(name) : tier_named(name);
    if (tier != TIER_NONE)
        return catalogue_model(catalogue, catalogue->tier_models[tier]);
    /* A name with a provider means that provider's, and no other's. */
    const char *const *offered = catalogue->offered;
    while (*offered && !(model_provider(name).len ? same_text(*offered, name) : model_same(*offered, name)))
        offered++;
    return catalogue_model(catalogue, *offered);
}

struct model catalogue_model_again(const struct catalogue *catalogue, const char *id) {
    const struct model *family = family_of(catalogue, id);
    return catalogue_model(catalogue, family && model_same(id, family->id) ? family->alias : id);
}

struct model catalogue_tier_model(const struct catalogue *catalogue, const struct policy *policy,
                                  enum tier tier) {
    const struct tier_choice *choice = &policy->tiers[tier];
    bool for_this_host =
        !catalogue->offered && (!is_set(choice->host) || same_text(choice->host, catalogue->host));
    return catalogue_model(catalogue,
                           or_else(for_this_host ? choice->model : NULL, catalogue->tier_models[tier]));
}

bool catalogue_serves(const struct catalogue *catalogue, const char *id, struct model model) {
    return model_same(id, model.id) ||
           (model.alias && same_text(catalogue_alias(catalogue, id), model.alias));
}

const char *catalogue_alias(const struct catalogue *catalogue, const char *id) {
    const struct model *family = family_of(catalogue, id);
    if (catalogue->offered)
        return id;
    return family ? family->alias : NULL;
}

const char *catalogue_priced_as(const struct catalogue *catalogue, const char *id) {
    struct price price;
    const struct model *family = price_find(id, &price) ? NULL : family_of(catalogue, id);
    return family ? family->id : id;
}

double catalogue_rank(const struct catalogue *catalogue, const char *id) {
    struct price price;
    return price_find(catalogue_priced_as(catalogue, id), &price) ? price.rates.output : NAN;
}
