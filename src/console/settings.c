#include "console/settings.h"

#include "base/json_write.h"
#include "host/host.h"
#include "host/offered.h"
#include "money/price.h"
#include "settings/memo.h"
#include "settings/schema.h"
#include "settings/settings.h"

#include <inttypes.h>

static const char *const type_names[] = {
    [SETTING_SWITCH] = "switch",   [SETTING_TEXT] = "text",
    [SETTING_FOLDERS] = "folders", [SETTING_NAMES] = "names",
    [SETTING_PRESET] = "preset",   [SETTING_HOST] = "host",
    [SETTING_MODEL] = "model",     [SETTING_ROUTE_MODEL] = "route_model",
    [SETTING_CHOICE] = "choice",   [SETTING_NUMBER] = "number",
    [SETTING_PRICE] = "price",     [SETTING_CHANCE] = "chance",
    [SETTING_FILE] = "file",       [SETTING_PROSE] = "prose",
    [SETTING_JUDGE] = "judge",     [SETTING_URL] = "url",
};

const char *console_revision_of(struct arena *arena, struct str text) {
    return arena_printf(arena, "%016" PRIx64, str_hash(text));
}

const char *console_revision(struct arena *arena, const struct paths *paths) {
    return console_revision_of(arena, memo_read(arena, paths->config));
}

static void put_keys(struct buf *out) {
    json_open_array(out, "keys");
    for (const struct setting *setting = schema; setting < schema + schema_count; setting++) {
        json_open_object(out, NULL);
        json_put_string(out, "key", setting->key);
        json_put_string(out, "type", type_names[setting->type]);
        json_put_string(out, "about", setting->about);
        json_open_array(out, "choices");
        for (size_t i = 0; i < setting->choice_count; i++) {
            if (setting->choices[i])
                json_put_string(out, NULL, setting->choices[i]);
        }
        json_close_array(out);
        if (setting->type == SETTING_NUMBER) {
            json_put_integer(out, "least", setting->least);
            json_put_integer(out, "most", setting->most);
        }
        json_close_object(out);
    }
    json_close_array(out);
}

static void put_routes(struct buf *out, struct policy policy) {
    json_open_array(out, "routes");
    for (size_t i = 0; i < policy.route_count; i++) {
        json_open_object(out, NULL);
        json_put_string(out, "name", policy.routes[i].name);
        json_put_string(out, "model", or_else(policy.routes[i].model, "inherit"));
        json_put_string(out, "effort", effort_names[policy.routes[i].effort]);
        json_close_object(out);
    }
    json_close_array(out);
}

static void put_presets(struct buf *out, struct arena *arena, const struct settings *settings) {
    json_open_array(out, "presets");
    for (const char *const *name = settings_preset_names(arena, settings); *name; name++) {
        json_open_object(out, NULL);
        json_put_string(out, "name", *name);
        json_put_text(out, "about",
                      json_text(arena, settings_value(settings, JSON_PATH("presets", *name, "about"))));
        put_routes(out, settings_preset(arena, settings, *name));
        json_close_object(out);
    }
    json_close_array(out);
}

/* Where the host names no price, the table's for `priced_as` is shown. */
static void put_model(struct buf *out, const char *id, const char *priced_as, struct json offer) {
    struct price price;
    if (!price_find(priced_as, &price))
        price.rates = (struct rates){.input = NAN, .output = NAN};
    json_open_object(out, NULL);
    json_put_string(out, "id", id);
    json_put_number(out, "input", json_number(json_get(offer, "input"), price.rates.input));
    json_put_number(out, "output", json_number(json_get(offer, "output"), price.rates.output));
    json_put_bool(out, "listed", json_bool(json_get(offer, "listed"), false));
    json_close_object(out);
}

static void put_families(struct buf *out, struct catalogue catalogue) {
    for (size_t i = 0; i < MAX_ALIASES && catalogue.aliases[i].id; i++)
        put_model(out, catalogue.aliases[i].request, catalogue_priced_as(&catalogue, catalogue.aliases[i].id),
                  (struct json){0});
}

static void put_models(struct buf *out, struct arena *arena, const struct paths *paths) {
    json_open_object(out, "models");
    for (const struct host *const *host = hosts; *host; host++) {
        json_open_array(out, (*host)->name);
        if ((*host)->catalogue)
            put_families(out, (*host)->catalogue(NULL));
        for (struct json_cursor each = json_walk(offered_last(arena, paths, *host)); json_next(&each);) {
            const char *id = json_string(arena, json_get(each.value, "id"));
            if (is_set(id))
                put_model(out, id, id, each.value);
        }
        json_close_array(out);
    }
    json_close_object(out);
}

static void put_judges(struct buf *out, struct arena *arena, const struct paths *paths,
                       const struct settings *settings) {
    json_open_array(out, "judges");
    for (size_t i = 0; judge_name(i); i++) {
        struct judge_settings judge;
        struct error cannot_fail;
        settings_judge(arena, settings, judge_name(i), &judge, &cannot_fail);
        json_open_object(out, NULL);
        json_put_string(out, "name", judge_name(i));
        json_put_string(out, "url", judge.url);
        json_put_string(out, "model", judge.model);
        json_put_bool(out, "needs_key", judge.service && judge.service->needs_key);
        json_put_bool(out, "has_key",
                      judge.service && judge.url &&
                          is_set(service_find_key(arena, paths, judge.service, judge.url).secret));
        json_close_object(out);
    }
    json_close_array(out);
}

/* Of a damaged file only the language is used, so that the user can read what is wrong. */
static struct str language_alone(struct arena *arena, const struct paths *paths) {
    struct json_file file;
    struct error already_reported;
    if (json_file_read(arena, paths->config, &file, &already_reported) < 0)
        return STR("{}");
    struct json language = json_at(file.root, JSON_PATH("console", "language"));
    return json_type(language) == JSON_STRING
               ? str_from(arena_printf(arena, "{\"console\":{\"language\":%.*s}}", STR_ARG(language.span)))
               : STR("{}");
}

struct str console_settings(struct arena *arena, const struct paths *paths) {
    struct buf out = {0};
    json_open_object(&out, NULL);
    /* Taken first: if the file changes in between, the next edit is refused rather than misled. */
    json_put_string(&out, "revision", console_revision(arena, paths));
    struct settings settings;
    struct error err;
    if (settings_load(arena, paths->config, &settings, &err) < 0) {
        json_put_string(&out, "error", err.message);
        json_put_raw(&out, "values", language_alone(arena, paths));
        settings = (struct settings){0};
    } else {
        json_put_raw(&out, "values", settings.file.root.span.len ? settings.file.root.span : STR("{}"));
    }
    json_put_raw(&out, "defaults", schema_defaults().span);
    put_keys(&out);
    put_presets(&out, arena, &settings);
    put_routes(&out, settings_policy(arena, &settings.file));
    put_models(&out, arena, paths);
    put_judges(&out, arena, paths, &settings);
    json_close_object(&out);
    return buf_finish_str(&out, arena);
}
