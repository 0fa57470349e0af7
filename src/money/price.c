#include "money/price.h"

#include "money/price_table.h"

#include <math.h>
#include <pthread.h>
#include <stdatomic.h>

static struct rates read_rates(struct json entry) {
    static const char *const keys[] = {"input", "output", "read", "write_5m", "write_1h"};
    struct json found[COUNT(keys)];
    json_get_all(entry, keys, found, COUNT(keys));
    return (struct rates){json_number(found[0], NAN), json_number(found[1], NAN), json_number(found[2], NAN),
                          json_number(found[3], NAN), json_number(found[4], NAN)};
}

static double given_or(double rate, double fallback) {
    return isnan(rate) ? fallback : rate;
}

/* `rates`, with those that are NAN taken from `fallback`. */
static struct rates rates_or(struct rates rates, struct rates fallback) {
    return (struct rates){given_or(rates.input, fallback.input), given_or(rates.output, fallback.output),
                          given_or(rates.read, fallback.read), given_or(rates.write_5m, fallback.write_5m),
                          given_or(rates.write_1h, fallback.write_1h)};
}

static bool has_a_rate(struct rates rates) {
    return !isnan(rates.input) || !isnan(rates.output) || !isnan(rates.read) || !isnan(rates.write_5m) ||
           !isnan(rates.write_1h);
}

/* ---- The user's prices, and the host's ---- */

struct override {
    struct str name;
    struct rates rates; /* NAN where not set */
    int64_t window;     /* 0 if not set */
};

static struct overrides {
    struct arena arena;
    struct str source; /* the JSON that they were read from */
    struct override *items;
    size_t count;
    uint64_t digest;
} users, hosts;
static _Atomic uint64_t overrides_version;
static pthread_mutex_t overrides_lock = PTHREAD_MUTEX_INITIALIZER;

static struct overrides read_overrides(struct json prices) {
    struct overrides all = {0};
    all.source = str_from(arena_copy(&all.arena, prices.span));
    size_t members = 0;
    for (struct json_cursor member = json_walk(prices); json_next(&member);)
        members++;
    all.items = ARENA_NEW(&all.arena, struct override, members);

    /* The digest is of the values, so that respacing the file prices nothing again. */
    struct buf values = {0};
    for (struct json_cursor member = json_walk(prices); json_next(&member);) {
        struct override own = {str_from(json_string(&all.arena, member.key)), read_rates(member.value),
                               json_integer(json_get(member.value, "window"), 0)};
        if (!has_a_rate(own.rates) && !own.window)
            continue;
        all.items[all.count++] = own;
        buf_add(&values, own.name);
        buf_add(&values, (struct str){(const char *)&own.rates, sizeof(own.rates)});
        buf_add(&values, (struct str){(const char *)&own.window, sizeof(own.window)});
    }
    all.digest = str_hash(buf_str(&values));
    buf_free(&values);
    return all;
}

static void replace(struct overrides *layer, struct json prices) {
    pthread_mutex_lock(&overrides_lock);
    if (!layer->source.ptr || !str_equal(layer->source, prices.span)) {
        arena_free(&layer->arena);
        *layer = read_overrides(prices);
        atomic_store(&overrides_version, users.digest + 2 * hosts.digest);
    }
    pthread_mutex_unlock(&overrides_lock);
}

void price_override(struct json prices) {
    replace(&users, prices);
}

void price_take_hosts(struct json prices) {
    replace(&hosts, prices);
}

/* Each value comes from the fullest of the model's names that sets it. */
static struct override values_in(const struct overrides *layer, const char *model) {
    struct override own = {.rates = {NAN, NAN, NAN, NAN, NAN}};
    pthread_mutex_lock(&overrides_lock);
    for (struct model_names names = model_names(model); layer->count && model_next_name(&names);) {
        /* Backwards, as the last of two equal keys wins. */
        for (size_t i = layer->count; i-- > 0;) {
            const struct override *item = &layer->items[i];
            if (model_compare(names.name, item->name) != 0)
                continue;
            own.rates = rates_or(own.rates, item->rates);
            own.window = own.window ? own.window : item->window;
        }
    }
    pthread_mutex_unlock(&overrides_lock);
    return own;
}

uint64_t price_fingerprint(void) {
    pthread_mutex_lock(&overrides_lock);
    uint64_t digest = users.count ? users.digest : 0;
    pthread_mutex_unlock(&overrides_lock);
    return price_table_digest() ^ digest;
}

/* ---- Looking up ---- */

/* Open weights on the user's own machine do not cost what their maker charges. */
static bool runs_locally(const char *model) {
    static const char *const runners[] = {"ollama", "lmstudio", "llama.cpp", "vllm"};
    struct str rest = str_from(model);
    return str_index(str_cut(&rest, '/'), runners, COUNT(runners)) >= 0;
}

static struct json listed_entry(const char *model) {
    struct json entry = {0};
    if (runs_locally(model))
        return entry;
    for (struct model_names names = model_names(model); !entry.span.len && model_next_name(&names);)
        entry = price_table_entry(names.name);
    return entry;
}

/* Reads what `entry` says besides its own rates, over what `price` holds. */
static void read_terms(struct json entry, struct price *price) {
    static const char *const keys[] = {"window",         "fast_multiplier",    "us_only_multiplier",
                                       "web_search_usd", "effort_keeps_cache", "tiers"};
    struct json found[COUNT(keys)];
    json_get_all(entry, keys, found, COUNT(keys));
    price->window = json_integer(found[0], price->window);
    price->fast_multiplier = json_number(found[1], price->fast_multiplier);
    price->us_only_multiplier = json_number(found[2], price->us_only_multiplier);
    price->web_search_usd = json_number(found[3], price->web_search_usd);
    price->effort_keeps_cache = json_bool(found[4], price->effort_keeps_cache);
    for (struct json_cursor tier = json_walk(found[5]);
         price->tier_count < PRICE_MOST_TIERS && json_next(&tier);)
        price->tiers[price->tier_count++] =
            (struct size_tier){json_integer(json_get(tier.value, "over"), 0), read_rates(tier.value)};
}

/* The shares of the input price that are commonest among the makers. */
static struct rates usual_cache_rates(double input) {
    return (struct rates){NAN, NAN, .read = input / 10, .write_5m = input * 1.25, .write_1h = input * 2};
}

static bool look_up(const char *model, struct price *price) {
    struct override own = values_in(&users, model);
    struct override said = values_in(&hosts, model);
    bool users_own = has_a_rate(own.rates);
    own.window = own.window ? own.window : said.window;
    struct json entry = listed_entry(model);
    struct rates rates = rates_or(rates_or(own.rates, said.rates),
                                  entry.span.len ? read_rates(entry) : usual_cache_rates(own.rates.input));
    if (isnan(rates.input) || isnan(rates.output))
        return false;
    *price = (struct price){
        .rates = rates, .users_own = users_own, .hosts_own = !users_own && has_a_rate(said.rates)};
    read_terms(price_table_defaults(), price);
    read_terms(entry, price);
    for (size_t i = 0; i < price->tier_count; i++)
        price->tiers[i].rates = rates_or(own.rates, price->tiers[i].rates);
    if (own.window)
        price->window = own.window;
    return true;
}

/* The planner asks about the same few models many times for each decision. */
bool price_find(const char *model, struct price *price) {
    static _Thread_local struct {
        uint64_t key;
        bool found;
        struct price price;
    } recent[32];
    uint64_t key = str_mix(atomic_load(&overrides_version), str_from(model));
    size_t slot = key % COUNT(recent);
    if (recent[slot].key != key)
        recent[slot].found = look_up(model, &recent[slot].price);
    recent[slot].key = key;
    *price = recent[slot].price;
    return recent[slot].found;
}

double price_apply(const struct price *price, const struct usage *usage) {
    const struct rates *rates = &price->rates;
    for (size_t i = 0; i < price->tier_count && !usage->is_sum; i++) {
        if (usage_prompt_tokens(usage) > price->tiers[i].over)
            rates = &price->tiers[i].rates;
    }
    double usd = ((double)usage->input * rates->input + (double)usage->output * rates->output +
                  (double)usage->cache_read * rates->read + (double)usage->write_5m * rates->write_5m +
                  (double)usage->write_1h * rates->write_1h) /
                 1e6;
    usd *= (usage->fast ? price->fast_multiplier : 1) * (usage->us_only ? price->us_only_multiplier : 1);
    return usd + (double)usage->web_searches * price->web_search_usd;
}

double price_request(const char *model, const struct usage *usage) {
    struct price price;
    return price_find(model, &price) ? price_apply(&price, usage) : NAN;
}
