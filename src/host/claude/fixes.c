/* How each kind of extension is turned off. Farebox only says so. */
#include "host/claude/extensions.h"

#include "base/file.h"
#include "base/json_write.h"

#include <string.h>

#define LOCAL_SETTINGS ".claude/settings.local.json"

static bool is_typeable(const char *text) {
    for (; *text; text++) {
        if ((unsigned char)*text < ' ' || *text == '\x7f')
            return false;
    }
    return true;
}

static const char *word(struct arena *arena, const char *text) {
    static const char plain[] = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789-_./@:";
    if (*text && !text[strspn(text, plain)])
        return text;
    struct buf quoted = {0};
    buf_add_shell_quoted(&quoted, text);
    return buf_finish(&quoted, arena);
}

static const char *path_word(const struct extension_site *site, const char *path) {
    const char *shortened = paths_shorten(site->arena, site->paths, path);
    return shortened == path ? word(site->arena, path)
                             : arena_printf(site->arena, "~/%s", word(site->arena, shortened + strlen("~/")));
}

static struct fix in_host(const char *action, const char *command) {
    return (struct fix){action, command, command};
}

/* A "!" that is put in the box does not start shell mode, so the agent is asked. */
static struct fix in_shell(struct arena *arena, const char *action, const char *command) {
    return (struct fix){action, command, arena_printf(arena, "Run this command: %s", command)};
}

static struct fix move(const struct extension_site *site, const struct extension *skill) {
    struct arena *arena = site->arena;
    const char *claude = claude_folder(arena, site->paths);
    const char *from = arena_printf(arena, "%s/%s", claude, skill->place);
    struct str rest = str_from(skill->place);
    struct str kind = str_cut(&rest, '/');
    /* The archive is as deep as the folder, so a relative link still leads where it did. */
    const char *to = arena_printf(arena, "%s/%.*s-archive/%.*s", claude, STR_ARG(kind), STR_ARG(rest));
    if (skill->remedy == MOVE_HERE) {
        struct stat link;
        to = arena_printf(arena, "%s/.claude/%s", site->folder, skill->place);
        if (file_exists(to) || lstat(from, &link) < 0 || S_ISLNK(link.st_mode))
            return (struct fix){0};
    }
    const char *folder = path_word(site, file_folder(arena, to));
    return in_shell(
        arena, skill->remedy == MOVE_HERE ? "Move here" : "Archive",
        arena_printf(arena, "mkdir -p %s && mv -n %s %s/", folder, path_word(site, from), folder));
}

static void add_plugins_off(struct buf *out, const struct extension *plugins, size_t count) {
    const char *separator = "{ \"enabledPlugins\": { ";
    for (size_t i = 0; i < count; i++) {
        buf_add_text(out, separator);
        json_add_quoted(out, str_from(plugins[i].name));
        buf_add_text(out, ": false");
        separator = ", ";
    }
    buf_add_text(out, " } }");
}

static struct fix fix_of(const struct extension_site *site, const struct extension *extension) {
    struct arena *arena = site->arena;
    const char *name = extension->name;
    if (!is_typeable(name) || !is_typeable(site->folder) || name[0] == '-')
        return (struct fix){0};
    if (extension->kind == EXTENSION_PERSONAL_SKILL)
        return move(site, extension);
    if (extension->kind == EXTENSION_ACCOUNT_SKILL)
        return (struct fix){.text = "switch it off on claude.ai"};
    if (extension->kind == EXTENSION_PLUGIN && extension->remedy == OFF_HERE)
        return in_shell(arena, "Off here",
                        arena_printf(arena, "claude plugin disable --scope local %s", word(arena, name)));
    if (extension->kind == EXTENSION_PLUGIN)
        return in_host("Turn off", arena_printf(arena, "/plugin disable %s", name));
    /* Its menu serves where the name is not known for sure, or would mean every server. */
    bool can_be_named = extension->place && !same_text(name, "all");
    return in_host("Off here", can_be_named ? arena_printf(arena, "/mcp disable %s", name) : "/mcp");
}

static void advise_on_servers(const struct extension_site *site, struct extension_group *group) {
    struct buf removals = {0};
    for (size_t i = 0; i < group->count; i++) {
        /* A project's own list is shared with others, who may use it. */
        if (group->each[i].remedy == OFF_EVERYWHERE && !same_text(group->each[i].place, "project"))
            buf_printf(&removals, "%sclaude mcp remove --scope %s %s", removals.len ? "\n" : "",
                       group->each[i].place, word(site->arena, group->each[i].name));
    }
    group->title = "MCP servers";
    group->advice = removals.len
                        ? "/mcp turns one off for this repository alone. Those that no repository uses "
                          "can be removed altogether:"
                        : "/mcp turns one off for this repository alone.";
    group->setting = buf_finish(&removals, site->arena);
}

static void advise(const struct extension_site *site, struct extension_group *group) {
    struct buf setting = {0};
    switch (group->kind) {
    case EXTENSION_SERVER:
        advise_on_servers(site, group);
        return;
    case EXTENSION_CONNECTOR:
        group->title = "claude.ai connectors";
        group->advice = "They come with your account, and load in every repository.";
        if (group->count == group->loaded) {
            group->advice = "This repository uses none of your connectors. This, in " LOCAL_SETTINGS
                            ", keeps them all out of it:";
            buf_add_text(&setting, "{ \"disableClaudeAiConnectors\": true }");
        }
        break;
    case EXTENSION_PLUGIN:
        group->title = "Plugins";
        group->advice =
            "A plugin's hooks run unseen, so check that you do not keep one for those. Its servers "
            "go with it. This, in " LOCAL_SETTINGS ", turns them all off here:";
        add_plugins_off(&setting, group->each, group->count);
        break;
    case EXTENSION_PERSONAL_SKILL:
        group->title = "Personal skills and commands";
        group->advice = "Every repository loads these. Moving one back restores it.";
        break;
    default:
        group->title = "claude.ai skills";
        group->advice = "No repository uses these. Their switches are on claude.ai, under Customize.";
        if (2 * group->count > group->loaded) {
            group->advice = arena_printf(site->arena,
                                         "%s Or stop syncing them all, the ones you use too, with this in "
                                         "your own settings.json:",
                                         group->advice);
            buf_add_text(&setting, "{ \"syncClaudeAiSkills\": false }");
        }
    }
    group->setting = buf_finish(&setting, site->arena);
}

const struct extension_host claude_extensions = {
    claude_sight_event, claude_sight_line, claude_identify, fix_of, advise, claude_server_names};
