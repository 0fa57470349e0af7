/* A line of the serve protocol, or a hook's or status line's payload, as each host reads and answers it. */
#include "fuzz/fuzz.h"

#include "base/json_write.h"
#include "host/host.h"
#include "host/protocol.h"

/* Of two equal keys the last wins, so the payload then names no transcript or folder but ours. */
static struct json confined(struct arena *arena, struct json payload) {
    static const char *const keys[] = {"transcript_path", "agent_transcript_path", "cwd"};
    struct buf out = {0};
    buf_add(&out, str_trim(str_slice(payload.span, 0, payload.span.len - 1)));
    for (size_t i = 0; i < COUNT(keys); i++)
        json_put_string(&out, keys[i], scratch_path(arena, keys[i]));
    json_close_object(&out);
    return require_json(buf_finish_str(&out, arena));
}

static void check_listing(struct arena *arena, const struct host *host, struct str listing) {
    struct skills skills = host->read_listing(arena, listing);
    for (size_t i = 0; i < skills.count; i++)
        REQUIRE(skills.each[i].name.len <= listing.len);
    host->write_listing(arena, skills);
}

static void read_further(struct arena *arena, const struct event *event) {
    const struct host *host = event->host;
    REQUIRE(event->kind < EVENT_KIND_COUNT && usage_prompt_tokens(&event->usage) >= 0);
    host->read_prompt(arena, event->text);
    host->read_deed(arena, host->tools, &event->call);
    host_facts(event);
    if (host->read_breakdown)
        host->read_breakdown(arena, event->facts);
    if (event->listing.len && host->read_listing)
        check_listing(arena, host, event->listing);
    REQUIRE(host_version_number(or_else(event->host_version, "")) >= 0);
}

static void check_hook(struct arena *arena, const struct host *host, struct json payload) {
    struct paths paths = paths_find(arena);
    struct event event = {.host = host, .from_hook = true};
    if (host->read_gauge)
        host->read_gauge(arena, payload, &(struct event){.host = host});
    if (!host->read_hook || !host->read_hook(arena, &paths, payload, &event))
        return;
    read_further(arena, &event);
    struct buf out = {0};
    host->write_hook(&out, payload, &event, &(struct answer){0});
    REQUIRE(out.len == 0);
    host->write_hook(&out, payload, &event,
                     &(struct answer){.model = "m", .context = arena_copy(arena, event.text)});
    if (!out.len)
        return;
    struct json specific = json_get(require_json(buf_finish_str(&out, arena)), "hookSpecificOutput");
    /* Only a call that starts an agent is changed, and nothing else is ever approved. */
    bool spawns = event.kind == EVENT_SPAWN;
    REQUIRE(json_is(json_get(json_get(specific, "updatedInput"), "model"), "m") == spawns);
    REQUIRE(spawns || !json_get(specific, "permissionDecision").span.len);
}

void fuzz_events(struct arena *arena, struct str input) {
    struct event event = {0};
    struct error err = {0};
    if (protocol_read(arena, input, &event, &err) == 0) {
        REQUIRE(event.host && is_set(event.session));
        read_further(arena, &event);
    } else {
        REQUIRE(is_set(err.message));
    }
    struct json payload;
    if (json_parse(input, &payload, &err) < 0 || json_type(payload) != JSON_OBJECT)
        return;
    payload = confined(arena, payload);
    for (const struct host *const *host = hosts; *host; host++)
        check_hook(arena, *host, payload);
}
