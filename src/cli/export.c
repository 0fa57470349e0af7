#include "cli/history.h"

#include "base/clock.h"
#include "base/path.h"
#include "export/collector.h"
#include "export/files.h"
#include "export/headers.h"
#include "view/format.h"

#include <stdlib.h>
#include <strings.h>

/** Where the options say that the records go. With no path and no url, it is standard output. */
struct target {
    const char *path;
    bool appends;
    const char *url;
    const char *cursor; /* its name; NULL if everything is exported */
    bool csv;
    int64_t patience_ms;
};

static struct json export_setting(const struct settings *settings, const char *key) {
    return settings_value(settings, JSON_PATH("export", key));
}

static int read_collector(struct call *call, const struct settings *settings, struct target *target) {
    enum { MOST_S = DAY_MS / SECOND_MS };
    const char *url = call_option(call, "--otlp");
    if (!url && !is_set(url = json_string(call->arena, export_setting(settings, "url"))))
        return fail(&call->err,
                    "--send needs a collector: run `farebox config export.url URL`, or use --otlp");
    if (!http_url_is_plain(str_from(url)))
        return fail(&call->err, "--otlp needs an http or https address with no password or query");
    if (target->csv)
        return fail(&call->err, "a collector takes OTLP, not CSV");
    char *end = NULL;
    long seconds = strtol(or_else(call_option(call, "--retry"), "15"), &end, 10);
    if (*end || seconds < 0 || seconds > MOST_S)
        return fail(&call->err, "--retry needs a number of seconds from 0 to %d", MOST_S);
    target->patience_ms = seconds * SECOND_MS;
    target->url = collector_logs_url(call->arena, url);
    target->cursor = or_else(target->cursor, target->url);
    return 0;
}

static int read_file(struct call *call, const char *path, struct target *target) {
    if (!is_set(path))
        return fail(&call->err, "the file's name is empty");
    if (target->cursor)
        return fail(&call->err, "--cursor is not for files: --append keeps a cursor for each by itself");
    target->path = path_resolve(call->arena, ".", path);
    target->cursor = target->appends ? target->path : NULL;
    target->csv |= strcasecmp(str_tail(str_from(path), 4).ptr, ".csv") == 0 && !call->json;
    return 0;
}

static int read_target(struct call *call, const struct settings *settings, struct target *target) {
    const char *output = call_option(call, "--output");
    const char *append = call_option(call, "--append");
    const char *name = call_option(call, "--cursor");
    int collectors = !!call_option(call, "--otlp") + !!call_option(call, "--send");
    *target = (struct target){.appends = append, .csv = call_option(call, "--csv")};
    if (!!output + !!append + collectors > 1)
        return fail(&call->err, "choose one of --output, --append, --otlp and --send");
    if (target->csv && call->json)
        return fail(&call->err, "choose --csv or --json");
    if (name && !*name)
        return fail(&call->err, "--cursor needs a name");
    if (!collectors && call_option(call, "--retry"))
        return fail(&call->err, "--retry is for --otlp and --send");
    target->cursor = name ? arena_printf(call->arena, "the cursor \"%s\"", name) : NULL;
    if (collectors)
        return read_collector(call, settings, target);
    return append || (output && !same_text(output, "-")) ? read_file(call, append ? append : output, target)
                                                         : 0;
}

static int read_export(struct call *call, const struct settings *settings, struct export *export) {
    const char *only = call_option(call, "--only");
    *export = (struct export){
        call->arena,
        &call->core->paths,
        {!only || same_text(only, "requests"), !only || same_text(only, "decisions")},
        json_string(call->arena, export_setting(settings, "user")),
        json_string(call->arena, export_setting(settings, "team")),
        .names_repositories = json_bool(export_setting(settings, "repositories"), false),
    };
    return export->wanted[FEED_REQUESTS] || export->wanted[FEED_DECISIONS]
               ? 0
               : fail(&call->err, "--only takes requests or decisions");
}

/* A file that is replaced has no use for a cursor, but takes its lock. */
static int open_cursor(struct call *call, const struct target *target, struct cursor *cursor) {
    const char *name = or_else(target->cursor, target->path);
    if (name && cursor_open(cursor, call->arena, &call->core->paths, name, &call->err) < 0)
        return -1;
    return target->cursor && cursor_load(cursor, &call->err) < 0 && !call_option(call, "--restart") ? -1 : 0;
}

static struct destination *open_destination(struct call *call, const struct target *target,
                                            struct cursor *cursor, struct collector *collector) {
    if (target->url) {
        *collector =
            (struct collector){{.cursor = cursor},
                               call->arena,
                               target->url,
                               collector_headers(call->arena, &call->core->paths, target->url, &call->err),
                               .patience_ms = target->patience_ms};
        return collector->headers ? destination_collector(collector) : NULL;
    }
    if (target->appends)
        return destination_appending(call->arena, target->csv, target->path, cursor, &call->err);
    return target->path
               ? destination_replacing(call->arena, target->csv, target->path, &call->err)
               : destination_stdout(call->arena, target->csv, target->cursor ? cursor : NULL, &call->err);
}

static void report(struct call *call, const struct target *target, const struct export *export,
                   const struct collector *collector) {
    view_text(call->report, "destination", "exported to", or_else(target->url, target->path));
    view_count(call->report, "requests", "requests", export->delivered[FEED_REQUESTS]);
    view_count(call->report, "decisions", "decisions", export->delivered[FEED_DECISIONS]);
    if (target->url)
        view_count(call->report, "rejected", "rejected", collector->rejected);
    if (collector->remark)
        view_text(call->report, "remark", "it says", collector->remark);
    if (collector->rejected)
        view_line(call->report, TONE_WARNING,
                  "Rejected records are not sent again; --restart sends everything.");
}

static int run(struct call *call) {
    struct settings settings;
    struct target target;
    struct export export;
    if (call_settings(call, &settings) < 0 || read_target(call, &settings, &target) < 0 ||
        read_export(call, &settings, &export) < 0)
        return COMMAND_FAILED;
    struct cursor cursor = {.lock = -1};
    struct collector collector = {0};
    struct ledger *ledger = call_history(call, NULL);
    struct destination *destination = ledger && open_cursor(call, &target, &cursor) == 0
                                          ? open_destination(call, &target, &cursor, &collector)
                                          : NULL;
    int status = destination ? 0 : -1;
    if (status == 0 && target.cursor && call_option(call, "--restart")) {
        cursor.position = (struct position){0};
        status = cursor_save(&cursor, &call->err);
    }
    if (status == 0)
        status = export_run(&export, ledger, destination, &call->err);
    if (destination && destination->close)
        destination->close(destination);
    cursor_close(&cursor);
    if (status < 0 && collector.rejected)
        error_prefix(&call->err, "after the collector rejected %s",
                     format_count(call->arena, collector.rejected, "record"));
    if (status < 0)
        return COMMAND_FAILED;
    if (target.url || target.path)
        report(call, &target, &export, &collector);
    return collector.rejected ? COMMAND_FOUND_PROBLEMS : COMMAND_DONE;
}

static const struct command_option options[] = {
    {"--csv", NULL, "Write CSV, not JSON lines; a file named *.csv implies it"},
    {"--only", "KIND", "Only requests, or only decisions"},
    {"-o, --output", "FILE", "Replace FILE with everything"},
    {"--append", "FILE", "Add to FILE what is new or changed since the last time"},
    {"--otlp", "URL", "Send what is new or changed to an OpenTelemetry collector"},
    {"--send", NULL, "The same, to the collector in the setting export.url"},
    {"--cursor", "NAME", "Give only what is new or changed since the last export of that name"},
    {"--restart", NULL, "Start the cursor again from the beginning"},
    {"--retry", "SECONDS", "How long to keep trying a collector that is busy or away (15)"},
    {0},
};

const struct command command_export = {
    "export",
    NULL,
    "Write requests and decisions as JSON lines or CSV, or send them as OTLP",
    run,
    IN_TERMINAL,
    .options = options,
    .runs_once = true,
};
