#include "cli/command.h"

#include "base/file.h"
#include "launch/light.h"

#include <unistd.h>

static int run(struct call *call) {
    struct settings settings;
    if (call_settings(call, &settings) < 0)
        return COMMAND_FAILED;
    const struct launcher *host = launcher_named(call->words[0], &call->err);
    if (!host || !host->define_subagent)
        return fail(&call->err, "no subagent can be defined for \"%.60s\"; use claude or opencode",
                    call->words[0]);
    struct seat seat = light_seat(call->arena, &call->core->paths, &settings, host);
    if (!seat.model)
        return fail(&call->err,
                    "the light tier has no model in %s; run `farebox config hosts.%s.light PROVIDER/MODEL`",
                    host->title, host->name);
    struct buf json = {0};
    host->define_subagent(&json, &seat);
    buf_add_char(&json, '\n');
    return file_write_fd(STDOUT_FILENO, buf_finish_str(&json, call->arena)) == 0
               ? COMMAND_DONE
               : fail_errno(&call->err, "write", "the output");
}

const struct command command_agents = {
    "agents",
    "HOST",
    "Print the light subagent for claude or opencode, as JSON",
    run,
    IN_TERMINAL,
    .least_words = 1,
    .most_words = 1,
    .streams = true,
};
