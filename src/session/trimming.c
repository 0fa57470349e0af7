/* Leaving out of requests the tools' schemas and the skills' descriptions that the work is unlikely to need.
 */
#include "session/exchange.h"

#include "base/json_write.h"
#include "context/extension.h"

/* For entries that have not been embedded. What is chosen now lasts, so it is worth a short wait. */
enum { BUDGET_MS = 300 };

/* Tools and skills are at the front of the cache, and thinking is bound to them. */
static bool has_sent_nothing(const struct loop *loop) {
    return !loop->cache.used_at && !is_set(loop->turn);
}

bool tools_are_due(struct exchange *x) {
    struct conversation *c = x->conversation;
    if (has_sent_nothing(&c->main)) {
        c->trims = x->active && x->settings.picking.trims;
        if (!c->trims && is_set(c->deferred_tools)) { /* they were carried over a /clear */
            c->deferred_tools = NULL;
            x->answer.defer = "[]";
        }
    }
    x->answer.defer = or_else(c->deferred_tools, x->answer.defer);
    return c->tools_unnamed || (c->trims && has_sent_nothing(&c->main));
}

void tools_hear_compaction(struct exchange *x) {
    struct conversation *c = x->conversation;
    if (is_set(x->event->agent) || x->event->host->places_tools_once || !is_set(c->deferred_tools))
        return;
    c->tools_unnamed = true;
    /* Some hosts announce a summary of their own before they have it. If it fails, the thinking stays. */
    c->tools_may_change |= x->event->kind == EVENT_COMPACT;
}

void tools_hear_request(struct exchange *x) {
    if (x->event->kind == EVENT_STEP && !is_set(x->event->agent))
        x->conversation->tools_may_change = false;
}

static bool is_among(struct json names, const char *name) {
    for (struct json_cursor each = json_walk(names); json_next(&each);) {
        if (json_is(each.value, name))
            return true;
    }
    return false;
}

static bool can_defer(const struct host *host, const char *tool) {
    if (host->can_defer)
        return host->can_defer(tool);
    return !same_text(tool, host->tool_finder) &&
           tool_form_of(host->tools, str_from(tool), (struct json){0})->kind == TOOL_OTHER;
}

/* None, unless the agent could get them back. */
static struct skills deferrable_tools(struct exchange *x) {
    const struct host *host = x->event->host;
    struct buf found = {0};
    bool can_find = false;
    for (struct json_cursor tool = json_walk(x->event->tools); json_next(&tool);) {
        const char *name = json_string(x->arena, json_get(tool.value, "name"));
        can_find |= same_text(name, host->tool_finder);
        if (is_set(name) && can_defer(host, name) && !is_among(x->settings.picking.always, name))
            BUF_PUSH(&found, struct roster_entry, str_from(name),
                     json_text(x->arena, json_get(tool.value, "description")));
    }
    size_t count = can_find ? BUF_COUNT(&found, struct roster_entry) : 0;
    return (struct skills){buf_finish_items(&found, x->arena), count};
}

/* The picker always fills its places, so a short roster gets few: a miss costs only one search. */
static size_t places_for(const struct exchange *x, size_t count) {
    enum { TOOLS_PER_PLACE = 10 };
    size_t places = count < TOOLS_PER_PLACE ? 1 : count / TOOLS_PER_PLACE;
    return places < x->settings.picking.most_tools ? places : x->settings.picking.most_tools;
}

static const char *unpicked_tools(struct exchange *x, struct skills tools, struct str request) {
    size_t places = places_for(x, tools.count);
    size_t *picked = ARENA_NEW(x->arena, size_t, places);
    bool *is_picked = ARENA_NEW(x->arena, bool, tools.count);
    size_t count = pick_tools(x->arena, open_roster(x, tools, BUDGET_MS), request, places,
                              &x->settings.picking.thresholds, picked);
    for (size_t i = 0; i < count; i++)
        is_picked[picked[i]] = true;
    struct buf names = {0};
    json_open_array(&names, NULL);
    for (size_t i = 0; i < tools.count; i++) {
        if (!is_picked[i])
            json_put_text(&names, NULL, tools.each[i].name);
    }
    json_close_array(&names);
    return buf_finish(&names, x->arena);
}

static struct json deferred_names(const struct conversation *c) {
    struct json names = {0};
    struct error damaged;
    json_parse(str_from(c->deferred_tools), &names, &damaged);
    return names;
}

/* A change rewrites what a compaction leaves of the cache, so "go on" must not cause one. */
static bool needs_deferred_tool(struct exchange *x, struct skills tools, struct str request) {
    struct skill_pick pick = pick_skill(x->arena, open_roster(x, tools, BUDGET_MS), request,
                                        &(struct pick_thresholds){.without_veto = true});
    return pick.skill != NO_SKILL &&
           is_among(deferred_names(x->conversation), arena_copy(x->arena, tools.each[pick.skill].name));
}

/* Claude Code names them too, but only from its second request on. A server's it has named already. */
static void name_deferred_tools(struct exchange *x) {
    struct buf list = {0};
    for (struct json_cursor each = json_walk(deferred_names(x->conversation)); json_next(&each);) {
        struct str name = json_text(x->arena, each.value);
        if (x->event->host != &claude_host || !str_starts_with(name, "mcp__"))
            buf_printf(&list, "%s%.*s", list.len ? ", " : "", STR_ARG(name));
    }
    if (list.len)
        add_context(x, arena_printf(x->arena, "These tools load through %s: %s.", x->event->host->tool_finder,
                                    list.ptr));
    buf_free(&list);
}

void choose_tools(struct exchange *x) {
    struct conversation *c = x->conversation;
    if (!tools_are_due(x))
        return;
    struct skills tools = deferrable_tools(x);
    struct str request = request_of(x);
    if (tools.count && request.len &&
        (!is_set(c->deferred_tools) ||
         (x->active && c->tools_may_change && needs_deferred_tool(x, tools, request))))
        x->answer.defer = c->deferred_tools = unpicked_tools(x, tools, request);
    name_deferred_tools(x);
    c->tools_unnamed = c->tools_may_change = false;
}

static const char *likeliest_skills(struct exchange *x, struct skills listed, struct str request) {
    struct skill_pick pick =
        pick_skill(x->arena, open_roster(x, listed, BUDGET_MS), request, &x->settings.picking.thresholds);
    struct buf names = {0};
    for (size_t i = 0; i < pick.shortlist_count; i++)
        buf_printf(&names, "%.*s ", STR_ARG(listed.each[pick.shortlist[i]].name));
    return buf_finish(&names, x->arena);
}

/* NULL if that would save nothing. */
static const char *trimmed_listing(struct exchange *x, struct skills listed, const char *described) {
    struct roster_entry *each = ARENA_NEW(x->arena, struct roster_entry, listed.count);
    for (size_t i = 0; i < listed.count; i++) {
        each[i] = listed.each[i];
        if (!marks_have(described, each[i].name))
            each[i].description = (struct str){0};
    }
    const char *listing = x->event->host->write_listing(x->arena, (struct skills){each, listed.count});
    return str_from(listing).len < x->event->listing.len ? listing : NULL;
}

void on_skills(struct exchange *x) {
    const struct event *event = x->event;
    /* A fork, and a loop that the host runs for itself, carry on from the conversation's own requests. */
    bool is_offshoot = is_set(event->agent) && (!x->loop->route || x->loop->plan.reason == REASON_FORK);
    struct loop *loop = is_offshoot ? &x->conversation->main : x->loop;
    struct skills listed = event->host->read_listing(x->arena, event->listing);
    struct str request = event->host->read_prompt(x->arena, event->text).words;
    int64_t mark = 1 + (int64_t)(str_hash(event->listing) & UINT32_MAX);
    /* No response has followed the start or the compaction, so nothing is bound to the listing yet. */
    bool is_new = !loop->cache.tokens && !is_offshoot;
    if (x->active && x->settings.picking.hints && !is_set(event->agent))
        remember_listing(x, listed, !loop->cache.used_at);
    if (is_new && x->active && x->conversation->trims && request.len && listed.count > SKILL_SHORTLIST) {
        loop->described_skills = likeliest_skills(x, listed, request);
        loop->listing_mark = mark;
    }
    /* A host may ask again about a listing that it has sent, and must get the same answer. */
    if (mark == loop->listing_mark)
        x->answer.listing = trimmed_listing(x, listed, or_else(loop->described_skills, ""));
}

void trim_as_origin(struct exchange *x) {
    const struct event *event = x->event;
    struct conversation *c = x->conversation;
    struct error ignored;
    struct ledger *ledger = event->from_hook ? NULL : core_ledger(x->core, &ignored);
    const char *session =
        ledger ? ledger_session_of(x->arena, ledger, c->main.cache.tokens, c->main.cache.used_at) : NULL;
    struct state origin;
    if (!session || same_text(session, event->session) ||
        state_open(x->arena, x->core->paths.sessions, event->host->name, session, &origin, &ignored) < 0)
        return;
    c->trims = origin.conversation.trims;
    c->deferred_tools = origin.conversation.deferred_tools;
    c->main.described_skills = origin.conversation.main.described_skills;
    c->main.listing_mark = origin.conversation.main.listing_mark;
    state_close(&origin, &ignored);
}
