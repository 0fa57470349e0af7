#include "mcp/tool.h"

#include "base/clock.h"
#include "base/job.h"
#include "launch/light.h"

#include <math.h>
#include <string.h>

/* All that is returned stays in the caller's context. */
enum { REPORT_BYTES = 16 * 1024, ASIDE_BYTES = 4 * 1024, GIT_LIMIT_S = 10 };

static const struct launcher *host_of(const struct mcp_site *site) {
    return light_elsewhere(site->arena, &site->settings.policy, site->caller);
}

static bool is_usable(const struct mcp_site *site) {
    return host_of(site) != NULL;
}

static int run_program(struct mcp_call *call, const struct invocation *invocation, double limit_s,
                       size_t kept_bytes, struct job_result *result, struct error *err) {
    struct arena *arena = call->site.arena;
    struct job job = {
        .argv = invocation->argv,
        .environment = invocation_environment(arena, invocation),
        .limit_ms = llround(limit_s * SECOND_MS),
        .kept_bytes = kept_bytes,
        .may_go_on = mcp_call_may_go_on,
        .context = call,
    };
    return job_run(arena, &job, result, err);
}

static bool succeeded(const struct job_result *result) {
    return result->ending == JOB_EXITED && result->code == 0;
}

static void add_stream(struct buf *text, struct job_stream stream, size_t most_bytes, const char *if_empty) {
    size_t extra = stream.end.len > most_bytes ? stream.end.len - most_bytes : 0;
    if (stream.dropped_bytes + extra)
        buf_printf(text, "[the first %zu bytes are left out]\n", stream.dropped_bytes + extra);
    struct str end = str_skip(stream.end, extra);
    buf_add(text, str_trim(end).len ? end : str_from(if_empty));
    if (!str_ends_with(buf_str(text), "\n"))
        buf_add_char(text, '\n');
}

static void add_report(struct buf *text, const char *host, const struct job_result *result, double limit_s) {
    if (result->ending == JOB_TIMED_OUT)
        buf_printf(text, "%s timed out after %g s and was stopped. Its work may be half done.\n\n", host,
                   limit_s);
    else if (!succeeded(result))
        buf_printf(text, "%s failed with %s %d.\n\n", host,
                   result->ending == JOB_SIGNALLED ? "signal" : "exit status", result->code);
    add_stream(text, result->output, REPORT_BYTES, "(no report)");
    if (result->errors.end.len && !(succeeded(result) && str_trim(result->output.end).len)) {
        buf_add_text(text, "\nStandard error:\n");
        add_stream(text, result->errors, ASIDE_BYTES, "");
    }
}

static void add_git_status(struct mcp_call *call, struct buf *text) {
    struct invocation git = {
        (const char *[]){"git", "--no-optional-locks", "-c", "color.status=false", "status", "--short", NULL},
        (const char *[]){NULL}};
    struct job_result result;
    struct error err;
    buf_add_text(text, "\ngit status:\n");
    if (run_program(call, &git, GIT_LIMIT_S, ASIDE_BYTES, &result, &err) < 0)
        buf_printf(text, "%s\n", err.message);
    else if (succeeded(&result))
        add_stream(text, result.output, ASIDE_BYTES, "(clean)");
    else
        add_stream(text, result.errors, ASIDE_BYTES, "(git gave no answer)");
}

static int read_arguments(struct mcp_call *call, const char **task, double *limit_s, struct error *err) {
    struct str text = str_trim(json_text(call->site.arena, json_get(call->arguments, "task")));
    struct json limit = json_get(call->arguments, "timeout_seconds");
    *task = arena_copy(call->site.arena, text);
    *limit_s = json_type(limit) > JSON_NULL ? json_number(limit, 0) : USUAL_DELEGATION_S;
    if (!text.len || strlen(*task) < text.len)
        return fail(err, "`task` must be text that says what to do");
    if (text.len > (size_t)PROMPT_LIMIT_KIB * 1024)
        return fail(err, "`task` is over %d KiB; put the rest in a file, and name that", PROMPT_LIMIT_KIB);
    if (!(*limit_s >= 1 && *limit_s <= LONGEST_DELEGATION_S))
        return fail(err, "`timeout_seconds` must be a number from 1 to %d", LONGEST_DELEGATION_S);
    return 0;
}

static int delegate(struct mcp_call *call, struct buf *text, struct job_result *result, struct error *err) {
    const struct policy *policy = &call->site.settings.policy;
    const struct launcher *host = launcher_of_tier(policy, TIER_LIGHT);
    struct order order = {.seat = light_seat(call->site.arena, call->site.paths, &call->site.settings, host),
                          .delegated = true};
    double limit_s = 0;
    if (read_arguments(call, &order.prompt, &limit_s, err) < 0)
        return -1;
    struct invocation invocation = launcher_invocation(call->site.arena, host, &order);
    if (run_program(call, &invocation, limit_s, REPORT_BYTES, result, err) < 0)
        return -1;
    add_report(text, host->title, result, limit_s);
    if (!call->cancelled)
        add_git_status(call, text);
    return 0;
}

static bool run(struct mcp_call *call, struct buf *text) {
    struct job_result result;
    struct error err;
    if (delegate(call, text, &result, &err) == 0)
        return succeeded(&result);
    buf_add_text(text, err.message);
    return false;
}

const struct mcp_tool delegate_light_tool = {
    .name = "delegate_light",
    .description =
        "Hands a mechanical job of many steps (renames, repeated edits, lint fixes, searches) to a much "
        "cheaper coding agent, which works in this folder. Returns its report and git status. It knows "
        "nothing of this conversation, so name the paths and how to check the result. Not for design or "
        "debugging.",
    .schema = "{\"type\":\"object\",\"required\":[\"task\"],\"properties\":{"
              "\"task\":{\"type\":\"string\",\"description\":\"The whole brief\"},"
              "\"timeout_seconds\":{\"type\":\"number\",\"minimum\":1,\"maximum\":3600,\"default\":600}}}",
    .is_usable = is_usable,
    .run = run,
};
