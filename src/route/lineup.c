#include "route/lineup.h"

#include "base/json_file.h"
#include "base/json_write.h"
#include "money/price.h"
#include "route/grades.h"

#include <math.h>

static struct str provider_of(const char *model) {
    struct str id = str_from(model);
    size_t slash = str_find(id, STR("/"));
    return str_slice(id, 0, slash < id.len ? slash : 0);
}

const char *lineup_tier_choice(struct arena *arena, const struct lineup_request *request, enum tier tier) {
    const struct tier_choice *shared = &request->policy->tiers[tier];
    const char *here =
        json_string(arena, json_at(request->settings, JSON_PATH("hosts", request->host, tier_names[tier])));
    return or_else(here, same_text(shared->host, request->host) ? shared->model : NULL);
}

static bool is_priced_by_host(struct json said) {
    return json_number(json_get(said, "output"), 0) > 0;
}

static double rank_of(const char *id, struct json said) {
    struct price price;
    bool known = price_find(id, &price);
    if (is_priced_by_host(said) && !(known && price.users_own))
        return json_number(json_get(said, "output"), 0);
    return known ? price.rates.output : NAN;
}

struct offers lineup_offers(struct arena *arena, const struct lineup_request *request, bool for_agents) {
    struct json providers = json_at(request->settings, JSON_PATH("hosts", request->host, "providers"));
    struct json described = json_get(request->settings, "models");
    const char *chosen[TIER_COUNT] = {0};
    for (enum tier tier = TIER_LIGHT; tier <= TIER_HEAVY; tier++)
        chosen[tier] = lineup_tier_choice(arena, request, tier);
    struct buf all = {0};
    for (struct json_cursor model = json_walk(request->models); json_next(&model);) {
        const char *id = json_string(arena, json_get(model.value, "id"));
        bool listed = json_bool(json_get(model.value, "listed"), false);
        bool named = str_equal(provider_of(id), provider_of(request->own_model)) || (listed && for_agents) ||
                     str_index(str_from(id), chosen, TIER_COUNT) >= 0;
        for (struct json_cursor provider = json_walk(providers); !named && json_next(&provider);)
            named = str_equal(json_text(arena, provider.value), provider_of(id));
        bool allowed = same_text(id, request->own_model) ||
                       json_bool(json_at(described, JSON_PATH(id, "allowed")), true);
        if (is_set(id) && named && allowed)
            BUF_PUSH(&all, struct offer, id, model.value, rank_of(id, model.value), listed);
    }
    size_t count = BUF_COUNT(&all, struct offer);
    return (struct offers){buf_finish_items(&all, arena), count};
}

/* A name with a provider means that provider's, and no other's. */
static const struct offer *offer_named(struct offers offers, const char *name) {
    const struct offer *alike = NULL;
    for (const struct offer *offer = offers.each; is_set(name) && offer < offers.each + offers.count;
         offer++) {
        if (same_text(offer->id, name))
            return offer;
        if (!alike && !provider_of(name).len && model_same(offer->id, name))
            alike = offer;
    }
    return alike;
}

/* In the form of the user's own prices. A host gives 0 for a rate that it does not know. */
static void put_price(struct buf *prices, const struct offer *offer) {
    struct json said = offer->said;
    if (!is_priced_by_host(said) && !json_get(said, "window").span.len)
        return;
    json_open_object(prices, offer->id);
    if (is_priced_by_host(said)) {
        double input = json_number(json_get(said, "input"), 0);
        double read = json_number(json_get(said, "read"), 0);
        double write = json_number(json_get(said, "write"), 0);
        json_put_number(prices, "input", input);
        json_put_number(prices, "output", json_number(json_get(said, "output"), 0));
        json_put_number(prices, "read", read > 0 ? read : input);
        json_put_number(prices, "write_5m", write > 0 ? write : input);
        json_put_number(prices, "write_1h", write > input ? 2 * input : input);
    }
    json_put_integer(prices, "window", json_integer(json_get(said, "window"), 0));
    json_close_object(prices);
}

struct writing {
    struct buf lineup;
    struct buf prices;
};

static void put_offer(struct arena *arena, struct writing *w, const struct offer *offer) {
    json_put_string(&w->lineup, NULL, offer->id);
    if (!str_contains(buf_str(&w->prices), arena_printf(arena, "\"%s\":", offer->id)))
        put_price(&w->prices, offer);
}

/* The three tiers, and then the own model and those that routes name. */
static void put_models(struct arena *arena, struct writing *w, const struct lineup_request *request,
                       bool for_agents) {
    struct offers offers = lineup_offers(arena, request, for_agents);
    const struct offer *found = offer_named(offers, request->own_model);
    const struct offer own = found ? *found : (struct offer){.id = request->own_model};
    const struct offer *tiers[TIER_COUNT] = {0};
    for (enum tier tier = TIER_LIGHT; tier <= TIER_HEAVY; tier++) {
        const struct tier_choice *shared = &request->policy->tiers[tier];
        tiers[tier] = offer_named(offers, or_else(lineup_tier_choice(arena, request, tier),
                                                  is_set(shared->host) ? NULL : shared->model));
    }
    grade_offers(offers, request->own_model, tiers);
    json_open_array(&w->lineup, for_agents ? "agents" : "main");
    for (enum tier tier = TIER_LIGHT; tier <= TIER_HEAVY; tier++)
        put_offer(arena, w, tiers[tier] ? tiers[tier] : &own);
    put_offer(arena, w, &own);
    for (size_t i = 0; i < request->policy->route_count; i++) {
        const struct offer *named = offer_named(offers, request->policy->routes[i].model);
        if (named)
            put_offer(arena, w, named);
    }
    json_close_array(&w->lineup);
}

const char *lineup_make(struct arena *arena, const struct lineup_request *request) {
    struct writing w = {0};
    json_open_object(&w.lineup, NULL);
    json_open_object(&w.prices, NULL);
    put_models(arena, &w, request, false);
    put_models(arena, &w, request, true);
    json_close_object(&w.prices);
    json_put_raw(&w.lineup, "prices", buf_finish_str(&w.prices, arena));
    json_close_object(&w.lineup);
    return buf_finish(&w.lineup, arena);
}

struct catalogue lineup_catalogue(struct arena *arena, const char *lineup, bool for_agents) {
    struct json root;
    struct error none_yet;
    if (json_parse(str_from(lineup), &root, &none_yet) < 0)
        root = (struct json){0};
    price_take_hosts(json_get(root, "prices"));
    struct catalogue catalogue = {0};
    struct buf offered = {0};
    enum tier tier = TIER_LIGHT;
    for (struct json_cursor model = json_walk(json_get(root, for_agents ? "agents" : "main"));
         json_next(&model);) {
        const char *id = json_string(arena, model.value);
        BUF_PUSH(&offered, const char *, id);
        if (tier <= TIER_HEAVY)
            catalogue.tier_models[tier++] = id;
    }
    BUF_PUSH(&offered, const char *, NULL);
    catalogue.offered = (const char *const *)buf_finish_items(&offered, arena);
    return catalogue;
}
