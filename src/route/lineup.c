#include "route/lineup.h"

#include "base/json_file.h"
#include "base/json_write.h"
#include "money/price.h"
#include "route/grades.h"
#include "route/notes.h"

#include <math.h>

/* With the own model, a judge can be asked about them all. */
enum { MOST_MODELS = MAX_OUTCOMES - 1 };

enum { ID, LISTED, INPUT, OUTPUT, READ, WRITE, WINDOW, MEMBER_COUNT };

struct enabled {
    struct offer offer; /* first, so that one leads to the other */
    struct json said[MEMBER_COUNT];
    bool for_main;
    bool for_agents;
    bool noted; /* the user has described it, or mentioned it in the instructions */
};

struct making {
    struct arena *arena;
    const struct lineup_request *request;
    const char *chosen[TIER_COUNT];
    const char *fallback;
    struct enabled *enabled;
    size_t count;
    struct buf lineup;
    struct buf prices;
};

const char *lineup_tier_choice(struct arena *arena, const struct lineup_request *request, enum tier tier) {
    const struct tier_choice *shared = &request->policy->tiers[tier];
    const char *here =
        json_string(arena, json_at(request->settings, JSON_PATH("hosts", request->host, tier_names[tier])));
    return or_else(here, same_text(shared->host, request->host) ? shared->model : NULL);
}

static double rate(const struct enabled *model, size_t member) {
    return json_number(model->said[member], 0);
}

/* A host gives 0 for a model of a subscription, which is then ranked by what its API would cost. */
static double rank_of(const struct enabled *model, bool user_has_prices) {
    double said = rate(model, OUTPUT);
    struct price price;
    if ((said <= 0 || user_has_prices) && price_find(model->offer.id, &price) &&
        (said <= 0 || price.users_own))
        return price.rates.output;
    return said > 0 ? said : NAN;
}

static bool route_names(const struct policy *policy, const char *id, bool main_loop) {
    for (const struct route *route = policy->routes; route < policy->routes + policy->route_count; route++) {
        if (same_text(route->model, id) && route_is_main_loop(route->name) == main_loop)
            return true;
    }
    return false;
}

static bool is_model_name(const char *name) {
    return is_set(name) && !same_text(name, "auto") && tier_named(name) == TIER_NONE &&
           tier_of_alias(name) == TIER_NONE;
}

/* A setting for every host is meant for this one too if it gives a provider. */
static const char *tier_choice(const struct making *m, enum tier tier) {
    const struct tier_choice *shared = &m->request->policy->tiers[tier];
    bool is_whole = !is_set(shared->host) && is_set(shared->model) && model_provider(shared->model).len;
    return or_else(lineup_tier_choice(m->arena, m->request, tier), is_whole ? shared->model : NULL);
}

static void add_unlisted_choices(const struct making *m, struct buf *all) {
    struct str provider = model_provider(m->request->own_model);
    for (enum tier tier = TIER_LIGHT; tier <= TIER_HEAVY; tier++) {
        const char *id = m->chosen[tier];
        if (!is_model_name(id))
            continue;
        if (!model_provider(id).len)
            id = arena_printf(m->arena, "%.*s/%s", STR_ARG(provider), id);
        bool is_new =
            model_same_provider(id, m->request->own_model) &&
            json_bool(json_get(notes_entry(json_get(m->request->settings, "models"), id), "allowed"), true);
        for (size_t i = 0; i < BUF_COUNT(all, struct enabled); i++)
            is_new &= !same_text(BUF_ITEMS(all, struct enabled)[i].offer.id, id);
        if (is_new)
            BUF_PUSH(all, struct enabled, {id, NAN, .listed = true}, .for_main = true, .for_agents = true);
    }
}

static void read_enabled(struct making *m) {
    static const char *const keys[MEMBER_COUNT] = {"id",   "listed", "input", "output",
                                                   "read", "write",  "window"};
    const struct lineup_request *request = m->request;
    struct json providers = json_at(request->settings, JSON_PATH("hosts", request->host, "providers"));
    struct json described = json_get(request->settings, "models");
    struct str instructions =
        json_text(m->arena, json_at(request->settings, JSON_PATH("subagents", "instructions")));
    struct buf all = {0};
    for (struct json_cursor each = json_walk(request->models); json_next(&each);) {
        struct enabled model = {0};
        json_get_all(each.value, keys, model.said, MEMBER_COUNT);
        const char *id = json_string(m->arena, model.said[ID]);
        struct json entry = notes_entry(described, id);
        if (!is_set(id) ||
            (!json_bool(json_get(entry, "allowed"), true) && !same_text(id, request->own_model)))
            continue;
        bool named = model_same_provider(id, request->own_model) ||
                     str_index(str_from(id), m->chosen, TIER_COUNT) >= 0;
        for (struct json_cursor provider = json_walk(providers); !named && json_next(&provider);)
            named = str_equal(json_text(m->arena, provider.value), model_provider(id));
        model.offer = (struct offer){id, NAN, .listed = json_bool(model.said[LISTED], false)};
        model.for_main = named || route_names(request->policy, id, true);
        /* Many providers have a model of one name, so that alone names none of them. */
        model.for_agents = named || model.offer.listed || route_names(request->policy, id, false) ||
                           same_text(id, m->fallback) ||
                           json_get(json_get(described, id), "about").span.len ||
                           (str_contains(instructions, id) && notes_mention(instructions, id));
        if (!model.for_main && !model.for_agents)
            continue;
        model.noted = json_get(entry, "about").span.len || notes_mention(instructions, id);
        buf_add(&all, (struct str){(const char *)&model, sizeof(model)});
    }
    if (request->takes_any_model)
        add_unlisted_choices(m, &all);
    m->count = BUF_COUNT(&all, struct enabled);
    m->enabled = buf_finish_items(&all, m->arena);
}

static bool is_for(const struct enabled *model, bool for_agents) {
    return for_agents ? model->for_agents : model->for_main;
}

/* Ranks those whose ranks will be asked for, as looking one up is slow. */
static struct offers offers_for(const struct making *m, bool for_agents) {
    struct offers offers = {ARENA_NEW(m->arena, const struct offer *, m->count), 0};
    for (const struct enabled *model = m->enabled; model < m->enabled + m->count; model++) {
        if (is_for(model, for_agents))
            offers.each[offers.count++] = &model->offer;
    }
    struct str maker = grade_maker(m->request->own_model);
    bool user_has_prices = json_get(m->request->settings, "prices").span.len;
    for (struct enabled *model = m->enabled; model < m->enabled + m->count; model++) {
        if (is_for(model, for_agents) && isnan(model->offer.rank) &&
            offer_may_be_graded(offers, &model->offer, maker))
            model->offer.rank = rank_of(model, user_has_prices);
    }
    return offers;
}

/* A name with a provider means that provider's, and no other's. One without means the own one's first. */
static const struct offer *offer_named(const struct making *m, struct offers offers, const char *name) {
    if (!is_model_name(name))
        return NULL;
    const struct offer *alike = NULL;
    bool is_bare = !model_provider(name).len;
    for (size_t i = 0; i < offers.count; i++) {
        const struct offer *offer = offers.each[i];
        if (same_text(offer->id, name))
            return offer;
        if (is_bare && (!alike || !model_same_provider(alike->id, m->request->own_model)) &&
            model_same(offer->id, name))
            alike = offer;
    }
    return alike;
}

/* In the form of the user's own prices. A host gives 0 for a rate that it does not know. */
static void put_price(struct buf *prices, const struct enabled *model) {
    json_open_object(prices, model->offer.id);
    if (rate(model, OUTPUT) > 0) {
        double input = rate(model, INPUT);
        json_put_number(prices, "input", input);
        json_put_number(prices, "output", rate(model, OUTPUT));
        json_put_number(prices, "read", rate(model, READ) > 0 ? rate(model, READ) : input);
        json_put_number(prices, "write_5m", rate(model, WRITE) > 0 ? rate(model, WRITE) : input);
        json_put_number(prices, "write_1h", rate(model, WRITE) > input ? 2 * input : input);
    }
    json_put_integer(prices, "window", json_integer(model->said[WINDOW], 0));
    json_close_object(prices);
}

static void put_offer(struct making *m, const struct offer *offer) {
    if (!offer)
        return;
    json_put_string(&m->lineup, NULL, offer->id);
    if (!str_contains(buf_str(&m->prices), arena_printf(m->arena, "\"%s\":", offer->id)))
        put_price(&m->prices, (const struct enabled *)offer);
}

/* Those that the user has written of come first. The others must be comparable with the own model. */
static void put_candidates(struct making *m, struct offers offers, const struct offer *own) {
    size_t room = MOST_MODELS;
    for (int noted = 1; noted >= 0; noted--) {
        for (size_t i = 0; i < offers.count && room; i++) {
            const struct offer *offer = offers.each[i];
            bool comparable = !m->request->policy->ceiling || offer->rank <= own->rank;
            if (((const struct enabled *)offer)->noted != noted ||
                !(noted || (comparable && offer_is_handpicked(offers, offer))))
                continue;
            put_offer(m, offer);
            room--;
        }
    }
}

/* On the cheapest of several models there is nowhere to go, and nothing is amiss. */
static bool is_stranded(struct offers offers, const struct offer *own, const struct offer *const *tiers) {
    for (enum tier tier = TIER_LIGHT; tier <= TIER_HEAVY; tier++) {
        if (tiers[tier] && tiers[tier] != own)
            return false;
    }
    for (size_t i = 0; i < offers.count; i++) {
        if (offers.each[i]->rank > own->rank)
            return false;
    }
    return true;
}

static const char *shortfall(const struct making *m, struct offers offers, const struct offer *own,
                             const struct offer *const *tiers) {
    const char *host = m->request->host;
    for (enum tier tier = TIER_LIGHT; tier <= TIER_HEAVY; tier++) {
        if (is_model_name(m->chosen[tier]) && !offer_named(m, offers, m->chosen[tier]))
            return arena_printf(
                m->arena,
                "%s, the %s tier's model, is not on offer beside %s; enable it in the host, or "
                "run `farebox config hosts.%s.%s PROVIDER/MODEL`",
                m->chosen[tier], tier_names[tier], own->id, host, tier_names[tier]);
    }
    if (!is_stranded(offers, own, tiers))
        return NULL;
    return arena_printf(m->arena,
                        "no price or name shows a model cheaper than %s, so all work stays on it; run "
                        "`farebox config hosts.%s.light PROVIDER/MODEL`",
                        own->id, host);
}

/* The three tiers, and then the own model, those that settings name, and a subagent's other candidates. */
static void put_models(struct making *m, bool for_agents) {
    const struct policy *policy = m->request->policy;
    struct offers offers = offers_for(m, for_agents);
    struct enabled unlisted = {.offer.id = m->request->own_model};
    unlisted.offer.rank = rank_of(&unlisted, true);
    const struct offer *own = offer_named(m, offers, m->request->own_model);
    own = own ? own : &unlisted.offer;
    const struct offer *tiers[TIER_COUNT] = {0};
    unsigned chosen = 0;
    for (enum tier tier = TIER_LIGHT; tier <= TIER_HEAVY; tier++) {
        const struct tier_choice *shared = &policy->tiers[tier];
        tiers[tier] =
            offer_named(m, offers, or_else(m->chosen[tier], is_set(shared->host) ? NULL : shared->model));
        chosen |= tiers[tier] ? 1U << tier : 0;
    }
    grade_offers(m->arena, offers, own, policy->ceiling, tiers);
    json_open_object(&m->lineup, for_agents ? "agents" : "main");
    json_put_integer(&m->lineup, "chosen", chosen);
    json_put_nonempty(&m->lineup, "shortfall", shortfall(m, offers, own, tiers));
    json_open_array(&m->lineup, "models");
    for (enum tier tier = TIER_LIGHT; tier <= TIER_HEAVY; tier++)
        put_offer(m, tiers[tier] ? tiers[tier] : own);
    put_offer(m, own);
    for (size_t i = 0; i < policy->route_count; i++)
        put_offer(m, offer_named(m, offers, policy->routes[i].model));
    if (for_agents) {
        put_offer(m, offer_named(m, offers, m->fallback));
        put_candidates(m, offers, own);
    }
    json_close_array(&m->lineup);
    json_close_object(&m->lineup);
}

const char *lineup_make(struct arena *arena, const struct lineup_request *request) {
    struct making m = {
        arena, request,
        .fallback = json_string(arena, json_at(request->settings, JSON_PATH("subagents", "fallback")))};
    for (enum tier tier = TIER_LIGHT; tier <= TIER_HEAVY; tier++)
        m.chosen[tier] = tier_choice(&m, tier);
    price_take_hosts((struct json){0}); /* they may be another conversation's */
    read_enabled(&m);
    json_open_object(&m.lineup, NULL);
    json_open_object(&m.prices, NULL);
    put_models(&m, false);
    put_models(&m, true);
    json_close_object(&m.prices);
    json_put_raw(&m.lineup, "prices", buf_finish_str(&m.prices, arena));
    json_close_object(&m.lineup);
    return buf_finish(&m.lineup, arena);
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
    struct json part = json_get(root, for_agents ? "agents" : "main");
    catalogue.chosen_tiers = (unsigned)json_integer(json_get(part, "chosen"), 0);
    catalogue.shortfall = json_string(arena, json_get(part, "shortfall"));
    for (struct json_cursor model = json_walk(json_get(part, "models")); json_next(&model);) {
        const char *id = json_string(arena, model.value);
        BUF_PUSH(&offered, const char *, id);
        if (tier <= TIER_HEAVY)
            catalogue.tier_models[tier++] = id;
    }
    BUF_PUSH(&offered, const char *, NULL);
    catalogue.offered = (const char *const *)buf_finish_items(&offered, arena);
    return catalogue;
}
