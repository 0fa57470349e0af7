#ifndef FAREBOX_MCP_TOOL_H
#define FAREBOX_MCP_TOOL_H

#include "launch/launcher.h"
#include "mcp/rpc.h"
#include "settings/paths.h"
#include "settings/settings.h"

#include <stdatomic.h>

/** What a tool knows of where it is. */
struct mcp_site {
    struct arena *arena;
    const struct paths *paths;
    struct settings settings;
    const struct launcher *caller;
};

/** One call of a tool, on a thread of its own. */
struct mcp_call {
    struct mcp_site site;
    const struct mcp_tool *tool;
    struct rpc_address from;
    struct json arguments;
    struct json progress_token; /* absent unless progress was asked for */
    int64_t started_us;
    int64_t next_progress_s;
    atomic_bool cancelled;
};

struct mcp_tool {
    const char *name;
    const char *description;
    const char *schema; /* of its arguments, as JSON on one line */
    /** One that is not is neither listed nor run. */
    bool (*is_usable)(const struct mcp_site *site);
    /** Writes its text for the model, which says what went wrong if it returns false. */
    bool (*run)(struct mcp_call *call, struct buf *text);
};

extern const struct mcp_tool browser_task_tool;
extern const struct mcp_tool delegate_light_tool;

/** A running tool must ask this often: it also reports progress. `call` is a struct mcp_call. */
bool mcp_call_may_go_on(void *call);

/** Runs the tool and sends its result, unless the call has been cancelled. */
void mcp_call_answer(struct mcp_call *call);

#endif
