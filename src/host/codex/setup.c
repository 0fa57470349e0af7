/* Hooks in the user's hooks.json. A plugin would have to be approved again with each new program. */
#include "host/codex/codex.h"

#include "base/json_write.h"
#include "host/checkup.h"
#include "host/install.h"
#include "host/usual.h"

/* Changing a hook that is installed makes every user approve it again. So none has a matcher. */
static const struct {
    const char *name;
    const char *label; /* in the record of approvals */
    int timeout_s;
} events[] = {
    {"SessionStart", "session_start", 2},
    {"UserPromptSubmit", "user_prompt_submit", 5},
    {"PreToolUse", "pre_tool_use", 5},
    {"PostToolUse", "post_tool_use", 2},
    {"Stop", "stop", 2},
    {"SubagentStop", "subagent_stop", 2},
    {"SessionEnd", "session_end", 2},
};

#define VERB "hook codex"

static const char *hooks_path(struct arena *arena, const struct paths *paths) {
    return arena_printf(arena, "%s/hooks.json", codex_folder(arena, paths));
}

int codex_check_settings(struct arena *arena, const struct paths *paths, struct error *err) {
    struct json_file file;
    struct json strict;
    struct error cause;
    if (json_file_read(arena, hooks_path(arena, paths), &file, err) < 0)
        return -1;
    if (!str_trim(file.text).len || json_parse(file.text, &strict, &cause) == 0)
        return 0;
    return fail(err,
                "%s: %s. Codex ignores this file until it is plain JSON, with no comment or byte-order mark; "
                "mend it and try again",
                file.path, cause.message);
}

void codex_plan_adapter(struct installation *plan) {
    for (size_t i = 0; i < COUNT(events); i++) {
        struct buf value = {0};
        buf_add_text(&value, "{\"hooks\": [{\"type\": \"command\", \"command\": ");
        json_add_quoted(&value, str_from(installation_command(plan, VERB)));
        buf_printf(&value, ", \"timeout\": %d}]}", events[i].timeout_s);
        installation_add(plan, (struct item){ITEM_SETTING, hooks_path(plan->arena, plan->paths),
                                             buf_finish_str(&value, plan->arena),
                                             arena_printf(plan->arena, "Codex's %s hook", events[i].name),
                                             .setting = {&json_dialect, "codex",
                                                         JSON_PATH("hooks", events[i].name), true}});
    }
}

static bool find_ours(struct arena *arena, struct json groups, struct codex_hook *hook) {
    for (struct json_cursor group = json_walk(groups); json_next(&group); hook->group_index++) {
        hook->group = group.value;
        hook->handler_index = 0;
        for (struct json_cursor each = json_walk(json_get(group.value, "hooks")); json_next(&each);
             hook->handler_index++) {
            hook->handler = each.value;
            if (str_ends_with(json_text(arena, json_get(each.value, "command")), "/farebox' " VERB))
                return true;
        }
    }
    return false;
}

static void check_approval(struct checkup *checkup, struct toml config) {
    const char *subject = "Codex hooks";
    struct arena *arena = checkup->arena;
    struct json_file file;
    struct error reported_with_settings;
    if (json_file_read(arena, hooks_path(arena, checkup->paths), &file, &reported_with_settings) < 0)
        return;
    struct buf names[TRUST_COUNT] = {0};
    for (size_t i = 0; i < COUNT(events); i++) {
        struct codex_hook hook = {file.path, .event = events[i].label};
        if (!find_ours(arena, json_at(file.root, JSON_PATH("hooks", events[i].name)), &hook))
            continue;
        struct buf *list = &names[codex_trust(arena, config, &hook)];
        buf_printf(list, "%s%s", list->len ? ", " : "", events[i].name);
    }
    const char *awaited = buf_finish(&names[TRUST_AWAITED], arena);
    const char *off = buf_finish(&names[TRUST_SWITCHED_OFF], arena);
    const char *given = buf_finish(&names[TRUST_GIVEN], arena);
    if (is_set(awaited))
        checkup_add(checkup, subject, HEALTH_PROBLEM,
                    "awaiting your approval, and not run until then: %s. Start `codex` and trust them, or "
                    "type /hooks there",
                    awaited);
    if (is_set(off))
        checkup_add(checkup, subject, HEALTH_PROBLEM,
                    "switched off: %s. Type /hooks in Codex to switch them on", off);
    if (is_set(given) && !is_set(awaited) && !is_set(off))
        checkup_add(checkup, subject, HEALTH_OK, "approved");
}

void codex_diagnose(struct checkup *checkup) {
    struct arena *arena = checkup->arena;
    struct str said = usual_version(checkup, &codex_host);
    if (said.len)
        checkup_add(checkup, codex_host.title, HEALTH_OK, "%s", arena_copy(arena, str_cut_last(&said, ' ')));
    const char *folder = codex_folder(arena, checkup->paths);
    checkup_encodings(checkup, folder, 1, ".toml");
    checkup_encodings(checkup, arena_printf(arena, "%s/skills", folder), 1, "/SKILL.md");
    struct toml config = codex_config(arena, checkup->paths);
    if (same_text(or_else(toml_get(config, "features" TOML_DOT "hooks"),
                          toml_get(config, "features" TOML_DOT "codex_hooks")),
                  "false"))
        checkup_add(checkup, "Codex settings", HEALTH_PROBLEM,
                    "hooks are disabled; run `codex features enable hooks`");
    check_approval(checkup, config);
    struct json_cursor models = json_walk(codex_models(arena, checkup->paths, NULL, NULL));
    if (!json_next(&models))
        checkup_add(checkup, "Codex models", HEALTH_NOTE,
                    "none is known for your provider, so subagents keep theirs; set hosts.codex.light to one "
                    "that Codex lists");
}
