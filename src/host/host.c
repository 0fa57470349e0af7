#include "host/host.h"

#include "base/file.h"
#include "base/process.h"
#include "route/lineup.h"

#include <stdlib.h>
#include <string.h>

const struct host *const hosts[] = {&claude_host, &pi_host, &opencode_host, &hermes_host, &codex_host, NULL};

const struct host *host_named(const char *name, struct error *err) {
    struct buf known = {0};
    const struct host *found = NULL;
    for (const struct host *const *host = hosts; *host && !found; host++) {
        found = same_text(name, (*host)->name) ? *host : NULL;
        buf_printf(&known, "%s%s", known.len ? ", " : "", (*host)->name);
    }
    if (!found)
        error_set(err, "unknown host \"%.60s\"; use %s", name, known.ptr);
    buf_free(&known);
    return found;
}

bool host_is_present(struct arena *arena, const struct paths *paths, const struct host *host) {
    return process_find(arena, host->name) || file_exists(host->folder(arena, paths)) ||
           file_exists(arena_printf(arena, "%s/.%s.json", paths->home, host->name));
}

int host_check_settings(struct arena *arena, const struct paths *paths, const struct host *host,
                        struct error *err) {
    return host->check_settings ? host->check_settings(arena, paths, err) : 0;
}

struct catalogue host_catalogue(struct arena *arena, const struct event *event, bool for_agents) {
    if (event->host->catalogue)
        return event->host->catalogue(event->host_version);
    struct catalogue catalogue = lineup_catalogue(arena, event->lineup, for_agents);
    catalogue.host = event->host->name;
    catalogue.agent_tool = event->host->agent_tool;
    return catalogue;
}

/* Within a path, the same letters are no command. */
static const char *respelled(struct arena *arena, const char *text, const char *usual, const char *command) {
    if (!command || !text)
        return text;
    struct buf out = {0};
    for (struct str rest = str_from(text); rest.len;) {
        bool starts_word = rest.ptr == text || rest.ptr[-1] == ' ';
        bool is_command =
            starts_word && str_starts_with(rest, usual) && strchr(" .,:;", rest.ptr[strlen(usual)]);
        buf_add(&out, is_command ? str_from(command) : str_slice(rest, 0, 1));
        rest = str_skip(rest, is_command ? strlen(usual) : 1);
    }
    return buf_finish(&out, arena);
}

const char *host_wording(struct arena *arena, const struct host *host, const char *text) {
    return respelled(arena, respelled(arena, text, "/clear", host->clear_command), "/compact",
                     host->compact_command);
}

const struct host_gauge host_gauge_unknown = {
    .total_usd = NAN, .context_percent = NAN, .five_hour_percent = NAN, .seven_day_percent = NAN};

struct host_gauge host_facts(const struct event *event) {
    return event->host->read_facts ? event->host->read_facts(event->facts) : host_gauge_unknown;
}

long host_version_number(const char *text) {
    enum { PARTS = 3, PART_LIMIT = 1000 };
    long version = 0;
    for (int part = 0; part < PARTS; part++) {
        char *end = NULL;
        long number = strtol(or_else(text, ""), &end, 10);
        if (!is_set(text) || end == text || number < 0 || (part + 1 < PARTS && *end != '.'))
            return 0;
        version = version * PART_LIMIT + (number < PART_LIMIT ? number : PART_LIMIT - 1);
        text = end + 1;
    }
    return version;
}
