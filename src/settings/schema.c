#include "settings/schema.h"

#include "base/embedded.h"
#include "base/json_write.h"
#include "coach/modes.h"
#include "guard/modes.h"
#include "judge/remote.h"
#include "launch/launcher.h"
#include "route/routes.h"

#include <ctype.h>
#include <string.h>

#define CHOICES(names) .choices = (names), .choice_count = COUNT(names)

static const char *const languages[] = {"auto", "en", "zh"};
static const char *const themes[] = {"auto", "light", "dark"};

const struct setting schema[] = {
    {"enabled", SETTING_SWITCH, .about = "Judge and route; the accounts are kept either way"},
    {"preset", SETTING_PRESET, .about = "The preset in use"},
    {"ceiling", SETTING_SWITCH, .about = "auto never picks a model dearer than the conversation's own"},
    {"notices", SETTING_SWITCH, .about = "Show a routed: line for each decision"},
    {"keep_prompt_text", SETTING_SWITCH, .about = "Keep each prompt's start, up to 120 characters"},
    {"compaction", SETTING_CHOICE, "Verbatim compaction, in place of the preset's choice",
     CHOICES(compaction_mode_names)},
    {"rules.mode", SETTING_CHOICE, "What a broken rule does, in place of the preset's choice",
     CHOICES(rule_mode_names)},
    {"rules.ask", SETTING_SWITCH, .about = "Send edits to a judge, for the rules that need understanding"},
    {"rules.muted.NAME", SETTING_TEXT, .about = "A rule that is not checked; `rules mute` adds one"},
    {"briefs", SETTING_SWITCH,
     .about = "Send an incomplete brief back once, in place of the preset's choice"},
    {"verify", SETTING_SWITCH, .about = "Send back a claim of being done that no test or build supports"},
    {"band", SETTING_SWITCH, .about = "Show the band above the prompt"},
    {"cold_guard", SETTING_CHOICE, "What a send onto a large, cold cache does", CHOICES(cold_guard_names)},
    {"ttl", SETTING_CHOICE, "The cache's lifetime in minutes, in place of what usage shows",
     CHOICES(ttl_names)},
    {"next_move", SETTING_SWITCH, .about = "Advise when to clear, compact or hand off"},
    {"learn.enabled", SETTING_SWITCH, .about = "Show short lessons from the conversation's own numbers"},
    {"learn.muted.NAME", SETTING_SWITCH, .about = "A topic that is not taught; `learn mute` adds one"},
    {"handoffs.enabled", SETTING_SWITCH, .about = "Count open handoffs in the band"},
    {"handoffs.auto", SETTING_SWITCH, .about = "Have a handoff written before the cache goes cold"},
    {"tools.most", SETTING_NUMBER, "The most tools that are picked for a request", .least = 1, .most = 200},
    {"tools.subset", SETTING_SWITCH,
     .about = "Defer unpicked tools and trim the skill list; unset, only when lean"},
    {"tools.always", SETTING_NAMES, .about = "Tools that a subset never defers"},
    {"tools.min_probability", SETTING_CHANCE, .about = "The chance that a tool needs, to be picked"},
    {"skills.min_confidence", SETTING_CHANCE, .about = "The chance of being right that a skill needs"},
    {"skills.veto", SETTING_SWITCH, .about = "A request that looks mechanical counts against every skill"},
    {"skills.gate", SETTING_CHANCE,
     .about = "The chance of not being mechanical that a request needs, for any skill"},
    {"hints", SETTING_SWITCH, .about = "Give the agent a line on the skill or approach that a prompt needs"},
    {"off_in", SETTING_FOLDERS, .about = "Repositories where Farebox is off"},
    {"routes.ROUTE.model", SETTING_ROUTE_MODEL, .about = "A route's model, in place of the preset's"},
    {"routes.ROUTE.effort", SETTING_CHOICE, "A route's effort, in place of the preset's",
     CHOICES(effort_names)},
    {"tiers.TIER.host", SETTING_HOST, .about = "The host that the tier's model belongs to"},
    {"tiers.TIER.model", SETTING_MODEL, .about = "The tier's model, in place of the host's usual one"},
    {"tiers.TIER.effort", SETTING_CHOICE, "The tier's effort; auto follows the bucket",
     CHOICES(effort_names)},
    {"tiers.TIER.min_effort", SETTING_CHOICE, "The least effort that auto gives in the tier",
     CHOICES(effort_names)},
    {"hosts.HOST.TIER", SETTING_MODEL, .about = "The tier's model in that host, as PROVIDER/MODEL"},
    {"hosts.HOST.providers", SETTING_NAMES, .about = "Other providers that a conversation there may move to"},
    {"hosts.HOST.agents", SETTING_NAMES, .about = "The only agents that Farebox acts for there"},
    {"models.MODEL.allowed", SETTING_SWITCH,
     .about = "Whether work may be routed to a model that a host offers"},
    {"models.MODEL.about", SETTING_PROSE, .about = "What the model is good for, to choose a subagent's by"},
    {"subagents.instructions", SETTING_PROSE, .about = "How to choose a subagent's model, in your words"},
    {"subagents.fallback", SETTING_ROUTE_MODEL, .about = "A subagent's model when none can be chosen"},
    {"subagents.on_doubt", SETTING_CHOICE, "Whether such a subagent falls back or is blocked",
     CHOICES(on_doubt_names)},
    {"usage_log.enabled", SETTING_SWITCH, .about = "Write a line of JSON for each response"},
    {"usage_log.file", SETTING_FILE, .about = "Where, in place of usage.jsonl in the data folder"},
    {"usage_log.retain", SETTING_NUMBER, "How many conversations it keeps; 0 for all", .least = 0,
     .most = 1000000},
    {"console.language", SETTING_CHOICE, "The web console's language; auto is the browser's",
     CHOICES(languages)},
    {"console.theme", SETTING_CHOICE, "Its colours; auto is the system's", CHOICES(themes)},
    {"console.welcome", SETTING_SWITCH, .about = "Open its welcome page, once, on first use in Pi"},
    {"console.idle_minutes", SETTING_NUMBER, "How long it runs on when nobody uses it", .least = 1,
     .most = 1440},
    {"browser.enabled", SETTING_SWITCH, .about = "Offer the MCP tool browser_task"},
    {"browser.program", SETTING_TEXT, .about = "The browser to drive, if not the first one found"},
    {"browser.profile", SETTING_TEXT, .about = "A profile's folder to use and keep, in place of a fresh one"},
    {"browser.visible", SETTING_SWITCH, .about = "Show the browser's window"},
    {"browser.steps", SETTING_NUMBER, "The most steps of a browser task", .least = 1, .most = 200},
    {"browser.seconds", SETTING_NUMBER, "The most time for one", .least = 1, .most = 3600},
    {"browser.sites", SETTING_NAMES, .about = "Hosts that any browser task may visit"},
    {"export.url", SETTING_URL, .about = "The OpenTelemetry collector that `export --send` sends to"},
    {"export.user", SETTING_TEXT, .about = "Your name in exported records"},
    {"export.team", SETTING_TEXT, .about = "Your team's name in them"},
    {"export.repositories", SETTING_SWITCH, .about = "Put each repository's name in them"},
    {"judge.name", SETTING_JUDGE, .about = "Who judges; any but built-in is sent your prompts"},
    {"judge.second_opinion", SETTING_CHOICE, "When the built-in judge asks the host's small model",
     CHOICES(second_opinion_names)},
    /* The hooks' and adapters' own deadlines allow for the most. */
    {"judge.timeout_ms", SETTING_NUMBER, "How long to wait for another judge", .least = 50, .most = 4000},
    {"judge.message_characters", SETTING_NUMBER, "The most of a prompt that is sent to one", .least = 100,
     .most = 60000},
    {"judge.reply_characters", SETTING_NUMBER, "The most of the previous reply that is sent", .least = 0,
     .most = 4000},
    {"judges.JUDGE.url", SETTING_URL, .about = "An outside judge's address"},
    {"judges.JUDGE.model", SETTING_TEXT, .about = "The model to ask it for"},
    {"presets.NAME.about", SETTING_TEXT, .about = "What a preset of your own is for"},
    {"presets.NAME.routes.ROUTE.model", SETTING_ROUTE_MODEL, .about = "Its model for a route"},
    {"presets.NAME.routes.ROUTE.effort", SETTING_CHOICE, "Its effort for a route", CHOICES(effort_names)},
    {"presets.NAME.compaction", SETTING_CHOICE, "When it compacts verbatim", CHOICES(compaction_mode_names)},
    {"presets.NAME.delegate.BUCKET", SETTING_CHOICE, "The tier that it delegates a bucket to",
     CHOICES(tier_names)},
    {"prices.MODEL.input", SETTING_PRICE, .about = "Your price for input, in dollars per million tokens"},
    {"prices.MODEL.output", SETTING_PRICE, .about = "Your price for output"},
    {"prices.MODEL.read", SETTING_PRICE, .about = "Your price for cache reads"},
    {"prices.MODEL.write_5m", SETTING_PRICE, .about = "Your price for writes to the 5-minute cache"},
    {"prices.MODEL.write_1h", SETTING_PRICE, .about = "Your price for writes to the 1-hour cache"},
    {"prices.MODEL.window", SETTING_NUMBER, "The model's context window, in tokens", .least = 1000,
     .most = 100000000},
};
const size_t schema_count = COUNT(schema);

/* The tests check that the file is valid, so no event pays for that. */
struct json schema_defaults(void) {
    return (struct json){str_trim(embedded_file("src/settings/defaults.json"))};
}

/* ---- Keys ---- */

static bool could_be_model_id(struct str name) {
    for (size_t i = 0; i < name.len; i++) {
        unsigned char c = (unsigned char)name.ptr[i];
        if (!isalnum(c) && (!c || !strchr("-_.:/@[]~", c)))
            return false;
    }
    return name.len > 0;
}

static bool part_matches(struct str pattern, const char *key) {
    if (str_is(pattern, "ROUTE"))
        return route_name_is_valid(str_from(key));
    if (str_is(pattern, "TIER"))
        return tier_named(key) != TIER_NONE;
    const struct service *service = NULL;
    struct error ignored;
    if (str_is(pattern, "HOST"))
        return launcher_named(key, &ignored) != NULL;
    if (str_is(pattern, "JUDGE"))
        return service_named(key, &service, &ignored) == 0 && service;
    if (str_is(pattern, "MODEL"))
        return could_be_model_id(str_from(key));
    if (str_is(pattern, "BUCKET"))
        return same_text(key, "bulk") || same_text(key, "standard") || same_text(key, "hard");
    return str_is(pattern, "NAME") ? is_set(key) : str_is(pattern, key);
}

/* Returns the first setting at or under `path`, and what remains of its key. */
static const struct setting *match(struct json_path path, struct str *remainder) {
    for (size_t i = 0; i < schema_count; i++) {
        *remainder = str_from(schema[i].key);
        size_t depth = 0;
        while (depth < path.count && remainder->len &&
               part_matches(str_cut(remainder, '.'), path.keys[depth]))
            depth++;
        if (depth == path.count)
            return &schema[i];
    }
    return NULL;
}

static const char *dotted(struct arena *arena, struct json_path path) {
    struct buf key = {0};
    for (size_t i = 0; i < path.count; i++)
        buf_printf(&key, "%s%s", i ? "." : "", path.keys[i]);
    return buf_finish(&key, arena);
}

static int fail_unknown(struct arena *arena, struct json_path path, struct error *err) {
    const char *key = dotted(arena, path);
    struct str expected = {0};
    do
        path.count--;
    while (!match(path, &expected));
    if (str_starts_with(expected, "ROUTE"))
        return fail(err, "unknown route \"%s\"; use " ROUTE_NAMES, path.keys[path.count]);
    if (str_starts_with(expected, "MODEL"))
        return fail(err, "a model's id holds only letters, digits and -_.:/@[]~");
    return fail(err, "unknown setting \"%s\"; `farebox config --keys` lists them", key);
}

const struct setting *schema_find(struct arena *arena, const char *key, struct json_path *path,
                                  struct error *err) {
    *path = (struct json_path){0};
    struct str rest = str_from(key);
    do {
        /* An agent type or a model's id may hold dots, so it runs to the last one. */
        bool holds_dots =
            str_starts_with(rest, "sub:") ||
            (path->count == 1 && (same_text(path->keys[0], "prices") || same_text(path->keys[0], "models")));
        size_t len = str_find(rest, STR("."));
        for (size_t at = len + 1; at < rest.len && holds_dots; at++)
            len = rest.ptr[at] == '.' ? at : len;
        path->keys[path->count++] = arena_copy(arena, str_slice(rest, 0, len));
        rest = str_skip(rest, len + 1);
    } while (rest.len && path->count < COUNT(path->keys));
    const struct setting *setting = match(*path, &rest);
    if (!setting)
        (void)fail_unknown(arena, *path, err);
    else if (rest.len)
        error_set(err, "\"%s\" is a group; name one setting in it, such as %s", key, setting->key);
    return rest.len ? NULL : setting;
}

/* ---- Values ---- */

int schema_choice(struct json value, const char *const *names, size_t count) {
    return json_type(value) == JSON_NUMBER ? str_index(value.span, names, count)
                                           : json_index(value, names, count);
}

static int check_choice(struct arena *arena, struct json value, const char *const *names, size_t count,
                        struct error *err) {
    if (schema_choice(value, names, count) >= 0)
        return 0;
    struct buf choices = {0};
    buf_add_choices(&choices, names, count);
    return fail(err, "use %s", buf_finish(&choices, arena));
}

static int check_preset(struct arena *arena, const struct json_file *file, struct json value,
                        struct error *err) {
    const char *name = json_string(arena, value);
    struct json groups[] = {json_get(schema_defaults(), "presets"), json_get(file->root, "presets")};
    if (json_get(groups[0], name).span.len || json_get(groups[1], name).span.len)
        return 0;
    struct buf names = {0};
    for (size_t i = 0; i < COUNT(groups); i++) {
        for (struct json_cursor preset = json_walk(groups[i]); json_next(&preset);) {
            buf_add_text(&names, names.len ? ", " : "");
            json_add_text(&names, preset.key);
        }
    }
    return fail(err, "the presets are %s", buf_finish(&names, arena));
}

/* Real ids have a digit or a separator, so a plain word that is no alias is a slip of the hand. */
static bool looks_like_model_id(struct str name) {
    bool plain_word = true;
    for (size_t i = 0; i < name.len; i++)
        plain_word &= isalpha((unsigned char)name.ptr[i]) != 0;
    return could_be_model_id(name) && !plain_word;
}

static int check_model(struct arena *arena, struct json value, bool for_route, struct error *err) {
    static const char *const names[] = {"haiku", "sonnet", "opus",     "fable", "inherit",
                                        "auto",  "light",  "standard", "heavy"};
    enum { ALIASES = 4 };
    if (looks_like_model_id(json_text(arena, value)) ||
        check_choice(arena, value, names, for_route ? COUNT(names) : ALIASES, err) == 0)
        return 0;
    return fail(err, "%s, or a model's full id", arena_copy(arena, str_from(err->message)));
}

static int check_folders(struct arena *arena, struct json value, struct error *err) {
    bool valid = json_type(value) == JSON_ARRAY;
    for (struct json_cursor item = json_walk(value); valid && json_next(&item);)
        valid = str_starts_with(json_text(arena, item.value), "/");
    return valid ? 0 : fail(err, "use a list of full paths, such as [\"/srv/app\"]");
}

static int check_names(struct json value, struct error *err) {
    bool valid = json_type(value) == JSON_ARRAY;
    for (struct json_cursor item = json_walk(value); valid && json_next(&item);)
        valid = json_type(item.value) == JSON_STRING;
    return valid ? 0 : fail(err, "use a list of names, such as [\"Bash\", \"Read\"]");
}

static int check_number(const struct setting *setting, struct json value, struct error *err) {
    int64_t number = json_integer(value, -1);
    return number >= setting->least && number <= setting->most
               ? 0
               : fail(err, "use a number from %d to %d", setting->least, setting->most);
}

static int check_price(struct json value, struct error *err) {
    enum { MOST_USD = 10000 };
    double usd = json_number(value, -1);
    return usd >= 0 && usd <= MOST_USD
               ? 0
               : fail(err, "use dollars per million tokens, as a number from 0 to %d", MOST_USD);
}

static int check_prose(struct arena *arena, struct json value, struct error *err) {
    enum { MOST_CHARACTERS = 4000 };
    struct str text = json_text(arena, value);
    return json_type(value) == JSON_STRING && str_head(text, MOST_CHARACTERS).len == text.len
               ? 0
               : fail(err, "use text in double quotes, of at most %d characters", MOST_CHARACTERS);
}

static int check_type(struct arena *arena, const struct json_file *file, const struct setting *setting,
                      struct json value, struct error *err) {
    const struct service *service = NULL;
    switch (setting->type) {
    case SETTING_SWITCH:
        return json_type(value) == JSON_BOOL ? 0 : fail(err, "use true or false");
    case SETTING_TEXT:
        return json_type(value) == JSON_STRING ? 0 : fail(err, "use text in double quotes");
    case SETTING_FOLDERS:
        return check_folders(arena, value, err);
    case SETTING_NAMES:
        return check_names(value, err);
    case SETTING_PRESET:
        return check_preset(arena, file, value, err);
    case SETTING_HOST:
        return launcher_named(json_string(arena, value), err) ? 0 : -1;
    case SETTING_MODEL:
    case SETTING_ROUTE_MODEL:
        return check_model(arena, value, setting->type == SETTING_ROUTE_MODEL, err);
    case SETTING_CHOICE:
        return check_choice(arena, value, setting->choices, setting->choice_count, err);
    case SETTING_NUMBER:
        return check_number(setting, value, err);
    case SETTING_PRICE:
        return check_price(value, err);
    case SETTING_CHANCE:
        return json_number(value, -1) >= 0 && json_number(value, -1) <= 1
                   ? 0
                   : fail(err, "use a number from 0 to 1");
    case SETTING_FILE:
        return str_starts_with(json_text(arena, value), "/") || str_starts_with(json_text(arena, value), "~/")
                   ? 0
                   : fail(err, "use a path that starts with / or ~/");
    case SETTING_PROSE:
        return check_prose(arena, value, err);
    case SETTING_JUDGE:
        return service_named(json_string(arena, value), &service, err);
    case SETTING_URL:
        return http_url_is_plain(json_text(arena, value))
                   ? 0
                   : fail(err, "use an http or https address with no password or query");
    }
    return 0;
}

int schema_check_value(struct arena *arena, const struct json_file *file, const struct setting *setting,
                       struct json value, struct error *err) {
    enum { SHOWN_CHARACTERS = 60 };
    if (check_type(arena, file, setting, value, err) == 0)
        return 0;
    if (setting->type == SETTING_URL) /* it may hold a key, which must not reach a log */
        return fail_within(err, "the url is not valid");
    const char *last_dot = strrchr(setting->key, '.');
    return fail_within(err, "%.*s is not valid for %s", STR_ARG(str_head(value.span, SHOWN_CHARACTERS)),
                       last_dot ? last_dot + 1 : setting->key);
}

int schema_parse_value(struct arena *arena, const struct json_file *file, const struct setting *setting,
                       const char *typed, struct str *json, struct error *err) {
    if (setting->type == SETTING_SWITCH && (same_text(typed, "on") || same_text(typed, "off")))
        typed = same_text(typed, "on") ? "true" : "false";
    struct json value;
    bool is_text = setting->type != SETTING_SWITCH && setting->type != SETTING_FOLDERS &&
                   setting->type != SETTING_NAMES && setting->type != SETTING_NUMBER &&
                   setting->type != SETTING_PRICE && setting->type != SETTING_CHANCE;
    if (is_text || json_parse(str_from(typed), &value, err) < 0) {
        struct buf quoted = {0};
        json_add_quoted(&quoted, str_from(typed));
        value.span = str_from(buf_finish(&quoted, arena));
    }
    *json = value.span;
    return schema_check_value(arena, file, setting, value, err);
}

static int check_group(struct arena *arena, const struct json_file *file, struct json group,
                       struct json_path path, struct error *err) {
    path.count++;
    for (struct json_cursor member = json_walk(group); json_next(&member);) {
        path.keys[path.count - 1] = json_string(arena, member.key);
        struct str remainder;
        const struct setting *setting = match(path, &remainder);
        int status = 0;
        if (!setting)
            status = fail_unknown(arena, path, err);
        else if (remainder.len == 0)
            status = schema_check_value(arena, file, setting, member.value, err);
        else if (json_type(member.value) != JSON_OBJECT)
            status = fail(err, "%s must be an object in { }", dotted(arena, path));
        else if (check_group(arena, file, member.value, path, err) < 0)
            return -1;
        if (status < 0) {
            json_file_locate_error(file, member.key, err);
            return -1;
        }
    }
    return 0;
}

int schema_check(struct arena *arena, const struct json_file *file, struct error *err) {
    return check_group(arena, file, file->root, (struct json_path){0}, err);
}
