/* The models that Codex offers, found without running it. */
#include "host/codex/codex.h"

#include "base/file.h"
#include "base/json_write.h"
#include "base/path.h"
#include "guard/shell/options.h"
#include "history/rollout.h"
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

struct listed_model {
    const char *id;
    struct json levels;
};

/* Returns a buffer of struct listed_model. The cache is of OpenAI's models, whoever serves the conversation.
 */
static struct buf read_catalogue(struct arena *arena, const struct paths *paths, struct toml config,
                                 bool of_openai) {
    enum { SLUG, VISIBILITY, LEVELS };
    static const char *const keys[] = {"slug", "visibility", "supported_reasoning_levels"};
    const char *path =
        or_else(toml_get(config, "model_catalog_json"), of_openai ? "models_cache.json" : NULL);
    /* It holds each model's instructions, a megabyte in all, so it is not copied. */
    static const struct json_want wants[] = {WANT("models", 0), {0}};
    struct str file = {0};
    struct error unreadable;
    struct json root;
    struct json models = {0};
    if (path && file_map(path_resolve(arena, codex_folder(arena, paths), path), &file, &unreadable) == 0 &&
        json_parse_picking(str_without_bom(file), wants, &models, &root, &unreadable) < 0)
        models = (struct json){0};
    struct buf listed = {0};
    for (struct json_cursor model = json_walk(models); json_next(&model);) {
        struct json found[COUNT(keys)];
        json_get_all(model.value, keys, found, COUNT(keys));
        if (json_is(found[VISIBILITY], "list"))
            BUF_PUSH(&listed, struct listed_model, json_string(arena, found[SLUG]),
                     {str_from(arena_copy(arena, found[LEVELS].span))});
    }
    for (size_t i = 0; !models.span.len && i < COUNT(bundled); i++)
        BUF_PUSH(&listed, struct listed_model, .id = bundled[i]);
    file_unmap(file);
    return listed;
}

static void read_users_tiers(struct arena *arena, const struct paths *paths, const char *named[TIER_COUNT]) {
    struct settings settings;
    struct error reported_elsewhere;
    if (settings_load(arena, paths->config, &settings, &reported_elsewhere) < 0)
        return;
    struct lineup_request request = {codex_host.name, .policy = &settings.policy,
                                     .settings = settings.file.root};
    for (enum tier tier = TIER_LIGHT; tier <= TIER_HEAVY; tier++)
        named[tier] = lineup_tier_choice(arena, &request, tier);
}

/* Another version lists other models. The agent cannot get round a hook that goes on naming one of those. */
static const char *refusals_in(struct arena *arena, const char *transcript) {
    struct rollout_tail tail = rollout_open(transcript);
    struct buf names = {0};
    for (struct json line; (line = rollout_previous(&tail, "\"output\":\"Unknown model `")).span.len;) {
        struct str said = json_text(arena, json_get(json_get(line, "payload"), "output"));
        str_cut(&said, '`');
        buf_add(&names, str_cut(&said, '`'));
        buf_add_char(&names, ' ');
    }
    rollout_close(&tail);
    return buf_finish(&names, arena);
}

struct json codex_models(struct arena *arena, const struct paths *paths, const char *provider,
                         const char *transcript) {
    struct toml config = codex_config(arena, paths);
    bool of_openai = is_openai(config, provider);
    const char *named[TIER_COUNT] = {0};
    if (!of_openai)
        read_users_tiers(arena, paths, named);
    const char *refused = refusals_in(arena, transcript);
    struct buf listed = read_catalogue(arena, paths, config, of_openai);
    struct buf out = {0};
    json_open_array(&out, NULL);
    for (size_t i = 0; i < BUF_COUNT(&listed, struct listed_model); i++) {
        struct listed_model model = BUF_ITEMS(&listed, struct listed_model)[i];
        struct str id = str_from(model.id);
        if (word_is_in(id, refused) || (!of_openai && str_index(id, named, TIER_COUNT) < 0))
            continue;
        json_open_object(&out, NULL);
        json_put_text(&out, "id", id);
        if (model.levels.span.len)
            json_put_raw(&out, "levels", model.levels.span);
        json_close_object(&out);
    }
    json_close_array(&out);
    buf_free(&listed);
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
    struct json models = codex_models(arena, paths, NULL, NULL);
    struct json_cursor first = json_walk(models);
    *own_model = or_else(toml_get(config, "model"),
                         json_next(&first) ? json_string(arena, json_get(first.value, "id")) : NULL);
    return models;
}
