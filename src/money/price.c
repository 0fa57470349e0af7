#include "money/price.h"

#include "base/embedded.h"

#include <ctype.h>
#include <math.h>
#include <string.h>

static struct str without_date(struct str id) {
    enum { DATE_DIGITS = 8 };
    size_t digits = 0;
    while (digits < id.len && isdigit((unsigned char)id.ptr[id.len - digits - 1]))
        digits++;
    return digits == DATE_DIGITS && id.len > digits ? str_slice(id, 0, id.len - digits - 1) : id;
}

struct str model_core_id(const char *model) {
    struct str id = str_from(model);
    id = str_cut(&id, '[');
    size_t start = str_find(id, STR("claude-"));
    if (start == id.len)
        return id;
    id = str_skip(id, start);
    id = str_cut(&id, ':');
    id = str_cut(&id, '@');
    if (str_ends_with(id, "-v1") || str_ends_with(id, "-v2"))
        id.len -= strlen("-v1");
    return without_date(id);
}

/* OpenRouter writes 4.5 where Anthropic writes 4-5. */
static int folded(char c) {
    return c == '.' ? '-' : tolower((unsigned char)c);
}

static bool same_core_id(struct str a, struct str b) {
    if (a.len != b.len)
        return false;
    for (size_t i = 0; i < a.len; i++) {
        if (folded(a.ptr[i]) != folded(b.ptr[i]))
            return false;
    }
    return true;
}

bool model_same(const char *a, const char *b) {
    return same_core_id(model_core_id(a), model_core_id(b));
}

/* The tests check that the file is valid JSON, so no event pays for that. */
static struct json table(const char *key) {
    return json_get((struct json){str_trim(embedded_file("src/money/prices.json"))}, key);
}

static struct rates read_rates(struct json entry) {
    static const char *const keys[] = {"input", "output", "read", "write_5m", "write_1h"};
    struct json found[COUNT(keys)];
    json_get_all(entry, keys, found, COUNT(keys));
    return (struct rates){json_number(found[0], NAN), json_number(found[1], NAN), json_number(found[2], NAN),
                          json_number(found[3], NAN), json_number(found[4], NAN)};
}

bool price_find(const char *model, struct price *price) {
    struct str id = model_core_id(model);
    for (struct json_cursor entry = json_walk(table("models")); json_next(&entry);) {
        if (!same_core_id(id, str_slice(entry.key.span, 1, entry.key.span.len - 1)))
            continue;
        struct json large = json_get(entry.value, "large");
        *price = (struct price){
            .rates = read_rates(entry.value),
            .large_rates = read_rates(large),
            .large_over = json_integer(json_get(large, "over"), INT64_MAX),
            .window = json_integer(json_get(entry.value, "window"), 0),
            .fast_multiplier = json_number(table("fast_multiplier"), NAN),
            .us_only_multiplier = json_number(table("us_only_multiplier"), NAN),
            .web_search_usd = json_number(table("web_search_usd"), NAN),
            .effort_keeps_cache = json_bool(json_get(entry.value, "effort_keeps_cache"), false),
        };
        return true;
    }
    return false;
}

double price_apply(const struct price *price, const struct usage *usage) {
    bool large = !usage->is_sum && usage_prompt_tokens(usage) > price->large_over;
    const struct rates *rates = large ? &price->large_rates : &price->rates;
    double usd = ((double)usage->input * rates->input + (double)usage->output * rates->output +
                  (double)usage->cache_read * rates->read + (double)usage->write_5m * rates->write_5m +
                  (double)usage->write_1h * rates->write_1h) /
                 1e6;
    usd *= (usage->fast ? price->fast_multiplier : 1) * (usage->us_only ? price->us_only_multiplier : 1);
    return usd + (double)usage->web_searches * price->web_search_usd;
}

uint64_t price_fingerprint(void) {
    return str_hash(embedded_file("src/money/prices.json"));
}

double price_request(const char *model, const struct usage *usage) {
    struct price price;
    return price_find(model, &price) ? price_apply(&price, usage) : NAN;
}
