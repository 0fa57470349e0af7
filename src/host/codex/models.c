/* The models that Codex offers, found without running it. */
#include "host/codex/codex.h"

#include "base/json_file.h"
#include "base/json_write.h"
#include "base/path.h"
#include "route/lineup.h"
#include "settings/settings.h"

/* What 0.177.4 lists until it has fetched an account's own catalogue. */
static const char *const bundled[] = {
    "gpt-6.3-astra", "gpt-6.2-sol", "gpt-6.2-astra", "gpt-6.1-terra", "gpt-6.1-sol",  "gpt-6-astra",
    "gpt-6-sol",     "gpt-6-luna",  "gpt-5.6-sol",   "gpt-5.6-terra", "gpt-5.6-luna", "gpt-5.5",
};

static bool is_openai(struct toml config, const char *provider) {
    return same_text(or_else(provider, or_else(toml_get(config, "model_provider"), "openai")), "openai");
}

static void put_model(struct buf *out, const char *id, struct json levels) {
    json_open_object(out, NULL);
    json_put_string(out, "id", id);
    if (levels.span.len)
        json_put_raw(out, "levels", levels.span);
    json_close_object(out);
}

static void put_catalogue(struct arena *arena, const struct paths *paths, struct toml config,
                          struct buf *out) {
    enum { SLUG, VISIBILITY, LEVELS };
    static const char *const keys[] = {"slug", "visibility", "supported_reasoning_levels"};
    const char *path = or_else(toml_get(config, "model_catalog_json"), "models_cache.json");
    struct json_file file;
    struct error unreadable;
    struct json models = {0};
    if (json_file_read(arena, path_resolve(arena, codex_folder(arena, paths), path), &file, &unreadable) == 0)
        models = json_get(file.root, "models");
    for (struct json_cursor model = json_walk(models); json_next(&model);) {
        struct json found[COUNT(keys)];
        json_get_all(model.value, keys, found, COUNT(keys));
        if (json_is(found[VISIBILITY], "list"))
            put_model(out, json_string(arena, found[SLUG]), found[LEVELS]);
    }
    for (size_t i = 0; !models.span.len && i < COUNT(bundled); i++)
        put_model(out, bundled[i], (struct json){0});
}

struct json codex_models(struct arena *arena, const struct paths *paths, const char *provider) {
    struct toml config = codex_config(arena, paths);
    struct buf out = {0};
    json_open_array(&out, NULL);
    if (is_openai(config, provider))
        put_catalogue(arena, paths, config, &out);
    struct settings settings;
    struct error reported_by_session;
    bool has_tiers = settings_load(arena, paths->config, &settings, &reported_by_session) == 0;
    for (enum tier tier = TIER_LIGHT; has_tiers && tier <= TIER_HEAVY; tier++) {
        struct lineup_request request = {codex_host.name, .policy = &settings.policy,
                                         .settings = settings.file.root};
        const char *named = lineup_tier_choice(arena, &request, tier);
        if (is_set(named))
            put_model(&out, named, (struct json){0});
    }
    json_close_array(&out);
    return (struct json){buf_finish_str(&out, arena)};
}

bool codex_model_has_effort(struct json models, const char *model, enum effort effort) {
    const char *name = effort_level_name(effort);
    for (struct json_cursor each = json_walk(models); name && is_set(model) && json_next(&each);) {
        struct json levels = json_get(each.value, "levels");
        if (!json_is(json_get(each.value, "id"), model) || !levels.span.len)
            continue;
        bool has = false;
        for (struct json_cursor level = json_walk(levels); json_next(&level);)
            has |= json_is(json_get(level.value, "effort"), name);
        return has;
    }
    return true;
}

struct json codex_known_models(struct arena *arena, const struct paths *paths, const char **own_model) {
    struct toml config = codex_config(arena, paths);
    if (!is_openai(config, NULL))
        return (struct json){0};
    struct json models = codex_models(arena, paths, NULL);
    struct json_cursor first = json_walk(models);
    *own_model = or_else(toml_get(config, "model"),
                         json_next(&first) ? json_string(arena, json_get(first.value, "id")) : NULL);
    return models;
}
