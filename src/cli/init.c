#include "cli/command.h"

#include "base/file.h"
#include "base/process.h"
#include "cli/file_rows.h"
#include "cli/judge_setup.h"
#include "cli/replay.h"
#include "host/install.h"
#include "settings/schema.h"

static bool is_wanted(struct call *call, const struct host *host) {
    const char *named = call_option(call, "--host");
    return named ? same_text(named, host->name) : host_is_present(call->arena, &call->core->paths, host);
}

static int plan_hosts(struct call *call, struct installation *plan) {
    const char *named = call_option(call, "--host");
    if (named && !host_named(named, &call->err))
        return -1;
    struct buf titles = {0};
    int status = 0;
    for (const struct host *const *host = hosts; *host && status == 0; host++) {
        if (!is_wanted(call, *host))
            continue;
        buf_printf(&titles, "%s%s", titles.len ? ", " : "", (*host)->title);
        status = host_check_settings(call->arena, plan->paths, *host, &call->err);
        (*host)->plan_adapter(plan);
    }
    const char *found = buf_finish(&titles, call->arena);
    if (!*found)
        return fail(&call->err, "no coding agent was found; install Claude Code, Pi, OpenCode, Hermes or "
                                "Codex, or add `--host claude` to "
                                "set one up all the same");
    view_text(call->report, "hosts", NULL, found)->text =
        arena_printf(call->arena, "Setting Farebox up for %s.", found);
    return status;
}

static bool offered(const struct call *call, const struct item *item) {
    bool declined =
        call_option(call, "--no-statusline") && same_text(item->setting.key.keys[0], "statusLine");
    return item_needs_consent(item) && item->state == ITEM_MISSING && !declined;
}

static const char *setting_text(struct arena *arena, const struct item *item) {
    struct buf text = {0};
    for (size_t i = 0; i < item->setting.key.count; i++)
        buf_printf(&text, "\"%s\": ", item->setting.key.keys[i]);
    buf_printf(&text, item->setting.in_list ? "[..., %.*s]" : "%.*s", STR_ARG(item->content));
    return buf_finish(&text, arena);
}

static int offer_settings(struct call *call, struct installation *plan) {
    for (const struct item *item = plan->planned; item; item = item->next) {
        if (!offered(call, item))
            continue;
        if (!call_option(call, "--yes")) {
            view_line(call->report, TONE_PLAIN, "For %s, this would be added to %s:", item->about,
                      paths_shorten(call->arena, plan->paths, item->path));
            view_line(call->report, TONE_DIM, "  %s", setting_text(call->arena, item));
            if (call_confirm(call, "Add it?", true) <= 0)
                continue;
        }
        if (installation_apply(plan, item, &call->err) < 0)
            return -1;
    }
    return 0;
}

/* Returns how many changes the plan holds. */
static size_t show_plan(struct call *call, const struct installation *plan, const char *preset) {
    static const char *const verbs[] = {
        [ITEM_MISSING] = "create", [ITEM_DIFFERENT] = "update", [ITEM_FOREIGN] = "leave"};
    struct view *table = view_table(call->report, "changes", "Changes");
    struct file_rows rows[COUNT(verbs)] = {0};
    size_t changes = 0;
    for (const struct item *item = plan->planned; item; item = item->next) {
        bool setting = item->kind == ITEM_SETTING;
        bool asks = item_needs_consent(item);
        if (item->state == ITEM_IN_PLACE || (asks && !offered(call, item)))
            continue;
        changes += item->state != ITEM_FOREIGN && !asks;
        struct view *row = view_row(table);
        const char *adding = call_option(call, "--yes") || !asks ? "add to" : "offer";
        view_text(row, "action", NULL, setting ? adding : verbs[item->state]);
        struct view *path = view_text(row, "path", NULL, item->path);
        path->text = paths_shorten(call->arena, plan->paths, item->path);
        file_rows_fold(&rows[item->state], plan, item, row, path);
        view_text(row, "about", NULL, item->state == ITEM_FOREIGN ? "something else is there" : item->about)
            ->tone = TONE_DIM;
        if (setting && !asks)
            view_line(call->report, TONE_DIM, "In %s: %s",
                      paths_shorten(call->arena, plan->paths, item->path), setting_text(call->arena, item));
    }
    if (preset) {
        struct view *row = view_row(table);
        view_text(row, "action", NULL, "set");
        view_text(row, "path", NULL, plan->paths->config)->text =
            paths_shorten(call->arena, plan->paths, plan->paths->config);
        view_text(row, "about", NULL, arena_printf(call->arena, "the preset %s", preset))->tone = TONE_DIM;
    }
    if (changes == 0)
        view_line(call->report, TONE_PLAIN, "Everything is already in place.");
    return changes;
}

/* Offered once: a "no" is saved too. With nobody to ask, the preset stays inherit. */
static const char *offer_auto(struct call *call, const struct settings *settings) {
    if (call_option(call, "--yes") || json_get(settings->file.root, "preset").span.len)
        return NULL;
    view_line(call->report, TONE_PLAIN,
              "The auto preset sends each prompt and subagent to the cheapest model that is up to it,");
    view_line(call->report, TONE_PLAIN,
              "never to a dearer one than you run now. Without it Farebox only watches.");
    int answer = call_confirm(call, "Use auto?", true);
    if (answer < 0)
        return NULL;
    return answer ? "auto" : "inherit";
}

static void show_outcome(struct call *call, const struct installation *plan,
                         const struct settings *settings) {
    struct view *outcome = view_group(call->report, NULL, NULL);
    const char *preset = settings->policy.preset;
    view_text(outcome, "preset", NULL, preset)->text = arena_printf(
        call->arena,
        "Farebox is set up, with the preset %s. Start a new conversation; /route shows what it does.",
        preset);
    if (same_text(preset, "inherit") && !settings->policy.customised)
        view_line(outcome, TONE_PLAIN, "That preset only watches. To route: farebox preset auto");
    if (settings->policy.customised)
        view_line(outcome, TONE_PLAIN, "The routes that you set still apply; `farebox preset %s` drops them.",
                  preset);
    for (const struct host *const *host = hosts; *host; host++) {
        if ((*host)->after_init && is_wanted(call, *host))
            view_paragraph(outcome, TONE_WARNING, (*host)->after_init);
    }
    if (!process_find(call->arena, "farebox"))
        view_line(outcome, TONE_WARNING, "To run farebox by name, add ~/.local/bin to PATH.");
    struct judge installed = {.model_path = plan->model};
    struct error err;
    if (!judge_model(&installed, &err))
        view_line(outcome, TONE_WARNING, "Only fixed routes will work, as %s.", err.message);
    judge_close(&installed);
}

static int refresh(struct call *call, struct installation *plan) {
    for (const struct command_option *option = call->command->options; option->name; option++) {
        if (!same_text(option->name, "--refresh") && call_option(call, option->name))
            return fail(&call->err, "--refresh cannot go with %s", option->name);
    }
    if (installation_refresh(plan, &call->err) < 0)
        return COMMAND_FAILED;
    view_text(call->report, "version", NULL, FAREBOX_VERSION)->text =
        "The installed files are those of Farebox " FAREBOX_VERSION ".";
    return COMMAND_DONE;
}

static int install(struct call *call, struct installation *plan) {
    if (call_option(call, "--refresh"))
        return refresh(call, plan);
    const char *preset = call_option(call, "--preset");
    struct settings settings;
    if (call_settings(call, &settings) < 0 || (preset && call_check_preset(call, &settings, preset) < 0) ||
        installation_add_program(plan, &call->err) < 0 || plan_hosts(call, plan) < 0 ||
        installation_check(plan, &call->err) < 0)
        return COMMAND_FAILED;
    installation_add_origin(plan);
    size_t changes = show_plan(call, plan, preset);
    struct judge_setup judge;
    if (judge_setup_plan(call, &settings, &judge) < 0)
        return COMMAND_FAILED;
    if (call_option(call, "--dry-run")) {
        view_flag(call->report, "dry_run", NULL, true, "That was a dry run: nothing was changed.");
        return COMMAND_DONE;
    }
    int go_ahead = (changes || judge.judge.service) && !call_option(call, "--yes")
                       ? call_confirm(call, "Go ahead?", false)
                       : 1;
    if (go_ahead <= 0)
        return go_ahead < 0 ? COMMAND_FAILED : fail(&call->err, "nothing was changed");
    if (judge_setup_ask(call, &judge) < 0 || installation_apply(plan, NULL, &call->err) < 0 ||
        judge_setup_save(call, &judge) < 0)
        return COMMAND_FAILED;

    preset = preset ? preset : offer_auto(call, &settings);
    if (preset) {
        struct settings_edit edit = call_edit(call);
        settings_set(&edit, "preset", preset);
        if (settings_commit(&edit) < 0 || call_settings(call, &settings) < 0)
            return COMMAND_FAILED;
    }
    if (offer_settings(call, plan) < 0)
        return COMMAND_FAILED;
    show_outcome(call, plan, &settings);
    /* A long history takes seconds to replay, and nobody need wait for that to begin. */
    if (!call->json && call_print(call) < 0)
        return COMMAND_FAILED;
    replay_last_month(call, &settings);
    return COMMAND_DONE;
}

static int run(struct call *call) {
    struct installation plan;
    int status = installation_begin(call->arena, &call->core->paths, &plan, &call->err) < 0
                     ? COMMAND_FAILED
                     : install(call, &plan);
    installation_end(&plan);
    return status;
}

static const struct command_option options[] = {
    {"--yes", NULL, "Go ahead without asking"},
    {"--dry-run", NULL, "Show the plan and change nothing"},
    {"--refresh", NULL, "Only bring what is installed up to this version, unasked"},
    {"--preset", "NAME", "Use this preset"},
    {"--host", "HOST", "Set up claude, pi, opencode, hermes or codex, found or not"},
    {"--no-statusline", NULL, "Do not add a status line where there is none"},
    {"--judge", "NAME", "Send prompts to typesafe, openrouter, laya, system-one or openai; or built-in"},
    {"--url", "URL", "That judge's address"},
    {"--model", "MODEL", "The model to ask it for"},
    {0},
};

const struct command command_init = {
    "init", NULL,        "Install Farebox and set up the coding agents on this machine",
    run,    IN_TERMINAL, .options = options,
};
