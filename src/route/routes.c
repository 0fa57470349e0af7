#include "route/routes.h"

#include <string.h>
#include <strings.h>

const char *const on_doubt_names[ON_DOUBT_COUNT] = {"fallback", "block"};

const char *const compaction_mode_names[COMPACTION_MODE_COUNT] = {"off", "asked", "planned"};

const char *const effort_names[EFFORT_COUNT] = {"inherit", "auto", "low", "medium", "high", "xhigh", "max"};

enum effort effort_from_json(struct json value) {
    int index = json_index(value, effort_names, EFFORT_COUNT);
    return index < 0 ? EFFORT_INHERIT : (enum effort)index;
}

const char *effort_level_name(enum effort effort) {
    return effort >= EFFORT_LOW ? effort_names[effort] : NULL;
}

bool route_name_is_valid(struct str name) {
    static const char *const fixed[] = {"main", "plan", "workflow", "teammate"};
    return str_index(name, fixed, COUNT(fixed)) >= 0 ||
           (str_starts_with(name, "sub:") && !str_is(name, "sub:"));
}

static struct route *find(const struct policy *policy, const char *name) {
    for (size_t i = 0; i < policy->route_count; i++) {
        if (strcasecmp(policy->routes[i].name, name) == 0)
            return &policy->routes[i];
    }
    return NULL;
}

void policy_add_routes(struct arena *arena, struct policy *policy, struct json routes) {
    size_t room = policy->route_count;
    for (struct json_cursor member = json_walk(routes); json_next(&member);)
        room++;
    struct route *list = ARENA_NEW(arena, struct route, room);
    if (policy->route_count)
        memcpy(list, policy->routes, policy->route_count * sizeof(*list));
    policy->routes = list;

    for (struct json_cursor member = json_walk(routes); json_next(&member);) {
        const char *name = json_string(arena, member.key);
        struct route *route = find(policy, name);
        if (!route) {
            route = &list[policy->route_count++];
            route->name = name;
        }
        struct json model = json_get(member.value, "model");
        struct json effort = json_get(member.value, "effort");
        if (json_type(model) == JSON_STRING)
            route->model = json_is(model, "inherit") ? NULL : json_string(arena, model);
        if (json_type(effort) == JSON_STRING)
            route->effort = effort_from_json(effort);
    }
}

static const char *parent_of(const char *name) {
    if (same_text(name, "main") || same_text(name, "sub:*"))
        return NULL;
    return same_text(name, "plan") ? "main" : "sub:*";
}

struct route policy_own_route(const struct policy *policy, const char *name) {
    const struct route *set = find(policy, name);
    return set ? *set : (struct route){.name = name};
}

bool route_same_choice(struct route a, struct route b) {
    return same_text(or_else(a.model, ""), or_else(b.model, "")) && a.effort == b.effort;
}

bool route_is_main_loop(const char *name) {
    return same_text(name, "main") || same_text(name, "plan");
}

struct route policy_route(const struct policy *policy, const char *name) {
    struct route route = {.name = name};
    for (; name; name = parent_of(name)) {
        const struct route *set = find(policy, name);
        if (set && !route.model)
            route.model = set->model;
        if (set && route.effort == EFFORT_INHERIT)
            route.effort = set->effort;
    }
    return route;
}

bool policy_delegates(const struct policy *policy) {
    for (size_t i = 0; i < BUCKET_COUNT; i++) {
        if (policy->delegate[i] != TIER_NONE)
            return true;
    }
    return false;
}
