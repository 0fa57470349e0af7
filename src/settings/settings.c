#include "settings/settings.h"

#include "base/file.h"
#include "launch/mark.h"
#include "money/price.h"
#include "settings/paths.h"
#include "settings/schema.h"

#include <fcntl.h>
#include <float.h>
#include <math.h>
#include <stdlib.h>
#include <unistd.h>

enum { LOCK_WAIT_MS = 5000 };

struct json settings_value(const struct settings *settings, struct json_path path) {
    struct json value = json_at(settings->file.root, path);
    return value.span.len ? value : json_at(schema_defaults(), path);
}

static void take_compaction(struct policy *policy, struct json object) {
    int mode = json_index(json_get(object, "compaction"), compaction_mode_names, COMPACTION_MODE_COUNT);
    if (mode >= 0)
        policy->compaction = (enum compaction_mode)mode;
}

const char *const *settings_preset_names(struct arena *arena, const struct settings *settings) {
    struct json layers[] = {json_get(schema_defaults(), "presets"), json_get(settings->file.root, "presets")};
    struct buf names = {0};
    for (size_t i = 0; i < COUNT(layers); i++) {
        for (struct json_cursor each = json_walk(layers[i]); json_next(&each);) {
            const char *name = json_string(arena, each.key);
            if (i == 0 || !json_get(layers[0], name).span.len)
                BUF_PUSH(&names, const char *, name);
        }
    }
    BUF_PUSH(&names, const char *, NULL);
    return (const char *const *)buf_finish_items(&names, arena);
}

struct policy settings_preset(struct arena *arena, const struct settings *settings, const char *name) {
    struct policy policy = {
        .preset = name,
        .compaction = COMPACTION_ASKED,
        .ceiling = json_bool(settings_value(settings, JSON_PATH("ceiling")), true),
    };
    /* The user's entry may add to a built-in preset of the same name. */
    struct json layers[] = {json_at(schema_defaults(), JSON_PATH("presets", name)),
                            json_at(settings->file.root, JSON_PATH("presets", name))};
    for (size_t i = 0; i < COUNT(layers); i++) {
        policy_add_routes(arena, &policy, json_get(layers[i], "routes"));
        take_compaction(&policy, layers[i]);
        for (enum bucket bucket = 0; bucket < BUCKET_COUNT; bucket++) {
            struct json tier = json_at(layers[i], JSON_PATH("delegate", bucket_name(bucket)));
            if (tier.span.len)
                policy.delegate[bucket] = tier_named(json_string(arena, tier));
        }
    }
    take_compaction(&policy, settings->file.root);
    struct json own_tiers = json_get(settings->file.root, "tiers");
    struct json usual_tiers = json_get(schema_defaults(), "tiers");
    for (enum tier tier = TIER_LIGHT; tier <= TIER_HEAVY; tier++) {
        struct json own = json_get(own_tiers, tier_names[tier]);
        struct json effort = json_get(own, "effort");
        enum effort least = effort_from_json(json_get(own, "min_effort"));
        policy.tiers[tier] = (struct tier_choice){
            .host = json_string(arena, json_get(own, "host")),
            .model = json_string(arena, json_get(own, "model")),
            .effort = effort_from_json(
                effort.span.len ? effort : json_at(usual_tiers, JSON_PATH(tier_names[tier], "effort"))),
            .min_effort = least == EFFORT_AUTO ? EFFORT_INHERIT : least,
        };
    }
    return policy;
}

static struct json judge_value(const struct settings *settings, const char *key) {
    return settings_value(settings, JSON_PATH("judge", key));
}

int settings_judge(struct arena *arena, const struct settings *settings, const char *name,
                   struct judge_settings *judge, struct error *err) {
    name = name ? name : json_string(arena, judge_value(settings, "name"));
    *judge = (struct judge_settings){
        .timeout_ms = (int)json_integer(judge_value(settings, "timeout_ms"), 0),
        .message_characters = (size_t)json_integer(judge_value(settings, "message_characters"), 0),
        .reply_characters = (size_t)json_integer(judge_value(settings, "reply_characters"), 0),
        .second_opinion = (enum second_opinion)json_index(judge_value(settings, "second_opinion"),
                                                          second_opinion_names, OPINION_COUNT),
    };
    if (service_named(name, &judge->service, err) < 0)
        return fail_within(err, "unknown judge \"%.60s\"", name);
    if (judge->service) {
        struct json saved = json_at(settings->file.root, JSON_PATH("judges", name));
        judge->url = or_else(json_string(arena, json_get(saved, "url")), judge->service->url);
        judge->model = or_else(json_string(arena, json_get(saved, "model")), judge->service->model);
    }
    return 0;
}

static struct guard_settings guards_of(const struct settings *settings) {
    struct json root = settings->file.root;
    struct json rules = json_get(root, "rules");
    bool steers = !same_text(settings->policy.preset, "inherit");
    int mode = json_index(json_get(rules, "mode"), rule_mode_names, RULE_MODE_COUNT);
    return (struct guard_settings){
        .rules = mode >= 0 ? (enum rule_mode)mode
                 : steers  ? RULES_BLOCK
                           : RULES_WARN,
        .muted = json_get(rules, "muted"),
        .ask = json_bool(json_get(rules, "ask"), false),
        .briefs = json_bool(json_get(root, "briefs"), steers),
        .verify = json_bool(json_get(root, "verify"), false),
    };
}

static struct coach_settings coach_of(const struct settings *settings) {
    struct json root = settings->file.root;
    int cold_guard = json_index(json_get(root, "cold_guard"), cold_guard_names, COLD_GUARD_COUNT);
    int ttl = schema_choice(json_get(root, "ttl"), ttl_names, TTL_COUNT);
    return (struct coach_settings){
        .band = json_bool(json_get(root, "band"), true),
        .cold_guard = cold_guard < 0 ? COLD_GUARD_REFUSE : (enum cold_guard)cold_guard,
        .ttl = ttl < 0 ? TTL_AUTO : (enum ttl)ttl,
        .next_move = json_bool(json_get(root, "next_move"), true),
        .learn = json_bool(json_at(root, JSON_PATH("learn", "enabled")), false),
        .muted_topics = json_at(root, JSON_PATH("learn", "muted")),
        .handoffs = json_bool(json_at(root, JSON_PATH("handoffs", "enabled")), true),
        .auto_handoff = json_bool(json_at(root, JSON_PATH("handoffs", "auto")), false),
    };
}

static struct pick_thresholds thresholds_of(struct json root) {
    struct json skills = json_get(root, "skills");
    struct json confidence = json_get(skills, "min_confidence");
    return (struct pick_thresholds){
        .skill_chance = confidence.span.len ? fmaxf((float)json_number(confidence, 0), FLT_MIN) : 0,
        .gate = (float)json_number(json_get(skills, "gate"), 0),
        .without_veto = !json_bool(json_get(skills, "veto"), true),
        .tool_chance = (float)json_number(json_at(root, JSON_PATH("tools", "min_probability")), 0),
    };
}

static struct subagent_settings subagents_of(struct arena *arena, struct json root) {
    struct json subagents = json_get(root, "subagents");
    int on_doubt = json_index(json_get(subagents, "on_doubt"), on_doubt_names, ON_DOUBT_COUNT);
    return (struct subagent_settings){
        .described = json_get(root, "models"),
        .instructions = str_trim(json_text(arena, json_get(subagents, "instructions"))),
        .fallback = json_string(arena, json_get(subagents, "fallback")),
        .on_doubt = on_doubt < 0 ? ON_DOUBT_FALL_BACK : (enum on_doubt)on_doubt,
    };
}

struct picking_settings settings_picking(const struct settings *settings, bool is_lean) {
    struct json root = settings->file.root;
    return (struct picking_settings){
        .hints = json_bool(json_get(root, "hints"), false),
        .is_lean = is_lean,
        .trims = json_bool(json_at(root, JSON_PATH("tools", "subset")), is_lean),
        .most_tools = (size_t)json_integer(settings_value(settings, JSON_PATH("tools", "most")), 1),
        .always = settings_value(settings, JSON_PATH("tools", "always")),
        .thresholds = thresholds_of(root),
    };
}

struct policy settings_policy(struct arena *arena, const struct json_file *file) {
    const struct settings settings = {.file = *file};
    struct policy policy =
        settings_preset(arena, &settings, json_string(arena, settings_value(&settings, JSON_PATH("preset"))));
    struct json routes = json_get(file->root, "routes");
    policy_add_routes(arena, &policy, routes);
    for (struct json_cursor route = json_walk(routes); json_next(&route);) {
        struct json_cursor part = json_walk(route.value);
        policy.customised |= json_next(&part);
    }
    return policy;
}

int settings_load(struct arena *arena, const char *path, struct settings *settings, struct error *err) {
    *settings = (struct settings){0};
    if (json_file_read(arena, path, &settings->file, err) < 0 ||
        schema_check(arena, &settings->file, err) < 0)
        return -1;
    price_override(json_get(settings->file.root, "prices"));
    settings->enabled = json_bool(settings_value(settings, JSON_PATH("enabled")), true);
    settings->notices = json_bool(settings_value(settings, JSON_PATH("notices")), true);
    settings->keep_prompt_text = json_bool(settings_value(settings, JSON_PATH("keep_prompt_text")), false);
    settings->most_tools = (size_t)json_integer(settings_value(settings, JSON_PATH("tools", "most")), 0);
    settings->policy = settings_policy(arena, &settings->file);
    settings->coach = coach_of(settings);
    settings->picking = settings_picking(settings, same_text(getenv(LEAN_VARIABLE), "1"));
    settings->subagents = subagents_of(arena, settings->file.root);
    settings->guards = guards_of(settings);
    return settings_judge(arena, settings, NULL, &settings->judge, err);
}

const char *settings_off_in(struct arena *arena, const struct settings *settings, const char *folder) {
    for (struct json_cursor entry = json_walk(json_get(settings->file.root, "off_in")); json_next(&entry);) {
        const char *root = json_string(arena, entry.value);
        if (paths_contain(arena, root, folder))
            return root;
    }
    return NULL;
}

bool settings_on_in(struct arena *arena, const struct settings *settings, const char *folder) {
    return settings->enabled && !settings_off_in(arena, settings, or_else(folder, "."));
}

bool settings_on_for(const struct settings *settings, const char *host, const char *agent) {
    struct json agents = json_at(settings->file.root, JSON_PATH("hosts", host, "agents"));
    for (struct json_cursor each = json_walk(agents); is_set(agent) && json_next(&each);) {
        if (json_is(each.value, agent))
            return true;
    }
    return json_type(agents) == JSON_ABSENT;
}

const char *settings_usage_log(struct arena *arena, const struct settings *settings,
                               const struct paths *paths) {
    struct json log = json_get(settings->file.root, "usage_log");
    if (!json_bool(json_get(log, "enabled"), false))
        return NULL;
    const char *file = or_else(json_string(arena, json_get(log, "file")), paths->usage_log);
    return file[0] == '~' ? arena_printf(arena, "%s%s", paths->home, file + 1) : file;
}

struct settings_edit settings_begin(struct arena *arena, const char *path, struct error *err) {
    struct settings_edit edit = {.arena = arena, .path = path, .lock = -1, .failed = true, .err = err};
    const char *folder = file_folder(arena, path);
    if (file_make_folder(folder, err) < 0)
        return edit;
    /* The file is replaced, so the lock is on its folder. */
    edit.lock = open(folder, O_RDONLY | O_CLOEXEC);
    edit.is_locked = edit.lock >= 0 && file_lock(edit.lock, LOCK_WAIT_MS) == 0;
    if (!edit.is_locked)
        error_from_errno(err, "lock", folder);
    else
        edit.failed =
            json_file_read(arena, path, &edit.file, err) < 0 || schema_check(arena, &edit.file, err) < 0;
    return edit;
}

void settings_set(struct settings_edit *edit, const char *key, const char *value) {
    if (edit->failed)
        return;
    struct json_path path;
    struct str json;
    const struct setting *setting = schema_find(edit->arena, key, &path, edit->err);
    edit->failed = !setting ||
                   schema_parse_value(edit->arena, &edit->file, setting, value, &json, edit->err) < 0 ||
                   json_file_set(edit->arena, &edit->file, path, json, edit->err) < 0;
}

void settings_put(struct settings_edit *edit, const char *key, struct json value) {
    struct json_path path;
    const struct setting *setting = edit->failed ? NULL : schema_find(edit->arena, key, &path, edit->err);
    if (setting && json_type(value) == JSON_NULL)
        settings_remove(edit, path);
    else
        edit->failed = !setting ||
                       schema_check_value(edit->arena, &edit->file, setting, value, edit->err) < 0 ||
                       json_file_set(edit->arena, &edit->file, path, value.span, edit->err) < 0;
}

void settings_remove(struct settings_edit *edit, struct json_path path) {
    edit->failed = edit->failed || json_file_remove(edit->arena, &edit->file, path, edit->err) < 0;
}

int settings_commit(struct settings_edit *edit) {
    bool failed = edit->failed || schema_check(edit->arena, &edit->file, edit->err) < 0 ||
                  file_replace(edit->file.path, edit->file.text, 0600, edit->err) < 0;
    if (edit->lock >= 0)
        close(edit->lock);
    return failed ? -1 : 0;
}
