#include "cli/command.h"

#include "cli/file_rows.h"
#include "host/install.h"

static int uninstall(struct call *call, struct installation *plan) {
    const struct paths *paths = plan->paths;
    if (installation_add_program(plan, &call->err) < 0)
        return COMMAND_FAILED;
    for (const struct host *const *host = hosts; *host; host++)
        (*host)->plan_adapter(plan);
    installation_adopt(plan);
    if (!plan->recorded) {
        view_flag(call->report, "uninstalled", NULL, false, "Farebox is not installed.");
        return COMMAND_DONE;
    }
    struct view *table = view_table(call->report, "removed", "To remove");
    struct file_rows rows = {0};
    for (const struct item *item = plan->recorded; item; item = item->next) {
        if (item->kind == ITEM_FOLDER || !installation_owns(plan, item))
            continue;
        struct view *row = view_row(table);
        struct view *path = view_text(row, "path", NULL, item->path);
        path->text =
            arena_printf(call->arena, "%s%s", item->kind == ITEM_SETTING ? "what Farebox added to " : "",
                         paths_shorten(call->arena, paths, item->path));
        file_rows_fold(&rows, plan, item, row, path);
    }
    int go_ahead = call_option(call, "--yes") ? 1 : call_confirm(call, "Go ahead?", false);
    if (go_ahead <= 0)
        return go_ahead < 0 ? COMMAND_FAILED : fail(&call->err, "nothing was changed");
    if (installation_remove(plan, &call->err) < 0)
        return COMMAND_FAILED;
    view_flag(call->report, "uninstalled", NULL, true,
              "Farebox is uninstalled. Restart any conversation that is open.");
    view_line(call->report, TONE_PLAIN,
              "One that you resume starts on the model that it was last routed to; /model changes that.");
    view_line(call->report, TONE_DIM, "Your settings and ledger stay, in %s and %s.",
              paths_shorten(call->arena, paths, paths->config),
              paths_shorten(call->arena, paths, paths->data));
    return COMMAND_DONE;
}

static int run(struct call *call) {
    struct installation plan;
    int status = installation_begin(call->arena, &call->core->paths, &plan, &call->err) < 0
                     ? COMMAND_FAILED
                     : uninstall(call, &plan);
    installation_end(&plan);
    return status;
}

static const struct command_option options[] = {{"--yes", NULL, "Go ahead without asking"}, {0}};

const struct command command_uninstall = {
    "uninstall", NULL, "Remove all that init installed", run, IN_TERMINAL, .options = options,
};
