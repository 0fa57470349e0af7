#include "cli/command.h"

#include "mcp/server.h"

static int run(struct call *call) {
    const char *name = call_option(call, "--host");
    const struct launcher *caller = name ? launcher_named(name, &call->err) : NULL;
    if (name && !caller)
        return fail_within(&call->err, "unknown host \"%.60s\"", name);
    mcp_serve(&call->core->paths, caller);
    return COMMAND_DONE;
}

static const struct command_option options[] = {
    {"--host", "HOST", "The host that runs it (default: the one that the client says it is)"},
    {0},
};

const struct command command_mcp = {
    "mcp",           NULL, "Serve MCP on standard input and output", run, IN_TERMINAL, .options = options,
    .streams = true,
};
