/* on, off and resume. */
#include "cli/command.h"

#include "base/json_write.h"
#include "session/session.h"

static int control_conversation(struct call *call, enum session_control control,
                                struct session_controls *now) {
    if (call_may_change(call) < 0)
        return -1;
    return session_control(call->core, call->arena, call->event, control, now, &call->err);
}

/* Switching on here lifts every entry that covers this folder. */
static void edit_off_in(struct call *call, struct settings_edit *edit, const char *repository, bool on) {
    struct buf list = {0};
    json_open_array(&list, NULL);
    for (struct json_cursor entry = json_walk(json_get(edit->file.root, "off_in")); json_next(&entry);) {
        const char *root = json_string(call->arena, entry.value);
        if (!same_text(root, repository) && !(on && paths_contain(call->arena, root, call_folder(call))))
            json_put_string(&list, NULL, root);
    }
    if (!on)
        json_put_string(&list, NULL, repository);
    json_close_array(&list);
    settings_set(edit, "off_in", buf_finish(&list, call->arena));
}

static int change(struct call *call, bool on, const char **scope) {
    if (call->word_count && !same_text(call->words[0], "here"))
        return fail(&call->err, "unexpected \"%.60s\"; use --here for this repository", call->words[0]);
    if (call->word_count && call->event) {
        struct session_controls now;
        *scope = " in this conversation";
        return control_conversation(call, on ? SESSION_ON : SESSION_OFF, &now);
    }
    struct settings_edit edit = call_edit(call);
    if (call->word_count || call_option(call, "--here")) {
        const char *repository = paths_repository(call->arena, call_folder(call));
        *scope =
            arena_printf(call->arena, " in %s", paths_shorten(call->arena, &call->core->paths, repository));
        edit_off_in(call, &edit, repository, on);
    } else {
        settings_set(&edit, "enabled", on ? "true" : "false");
    }
    return settings_commit(&edit);
}

static int run_off(struct call *call) {
    const char *scope = "";
    if (change(call, false, &scope) < 0)
        return COMMAND_FAILED;
    view_flag(call->report, "enabled", NULL, false,
              arena_printf(call->arena,
                           "Farebox is off%s: nothing is judged or routed. The accounts are still kept.",
                           scope));
    return COMMAND_DONE;
}

static int run_on(struct call *call) {
    const char *scope = "";
    const char *prefix = call_prefix(call);
    struct settings settings;
    struct session_controls conversation = {0};
    if (change(call, true, &scope) < 0 || call_settings(call, &settings) < 0 ||
        (call->event && control_conversation(call, SESSION_LOOK, &conversation) < 0))
        return COMMAND_FAILED;
    view_flag(
        call->report, "enabled", NULL, settings.enabled,
        arena_printf(call->arena, "Farebox is on%s, with the preset %s.", scope, settings.policy.preset));
    if (!settings.enabled)
        view_line(call->report, TONE_WARNING, "But it is off everywhere until `%s on`.", prefix);
    if (settings_off_in(call->arena, &settings, call_folder(call)))
        view_line(call->report, TONE_WARNING, "But it is off in this repository until `%s on --here`.",
                  prefix);
    if (conversation.off)
        view_line(call->report, TONE_WARNING, "But it is off in this conversation until `/route on here`.");
    if (same_text(settings.policy.preset, "inherit") && !settings.policy.customised)
        view_line(call->report, TONE_DIM, "That preset only watches. To route: %s preset auto", prefix);
    return COMMAND_DONE;
}

static int run_resume(struct call *call) {
    struct session_controls now;
    if (control_conversation(call, SESSION_RESUME, &now) < 0)
        return COMMAND_FAILED;
    view_flag(call->report, "resumed", NULL, true,
              "The routes choose the model and effort again, from the next prompt.");
    if (now.off)
        view_line(call->report, TONE_WARNING,
                  "But Farebox is off in this conversation until `/route on here`.");
    return COMMAND_DONE;
}

static const struct command_option options[] = {{"--here", NULL, "Only in this repository"}, {0}};

const struct command command_on = {
    "on", "[--here]", "Switch on", run_on, ANYWHERE, .most_words = 1, .options = options,
};

const struct command command_off = {
    "off",
    "[--here]",
    "Stop judging and routing (`/route off here`: in one conversation)",
    run_off,
    ANYWHERE,
    .most_words = 1,
    .options = options,
};

const struct command command_resume = {
    "resume", NULL, "Route again after your own /model or /effort", run_resume, .place = IN_HOST,
};
