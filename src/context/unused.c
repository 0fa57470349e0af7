#include "context/unused.h"

#include "base/clock.h"

#include <stdlib.h>
#include <string.h>

static bool is_recent(int64_t at, int64_t now) {
    return at && now - at <= (int64_t)IDLE_DAYS * DAY_MS;
}

static bool has_had_trial(const struct extension *extension, int64_t now) {
    return extension->conversations >= TRIAL_CONVERSATIONS &&
           now - extension->first_loaded_at >= (int64_t)TRIAL_DAYS * DAY_MS;
}

/* Returns false for one that is best left as it is. */
static bool choose_remedy(struct extension *extension, bool others_were_tried, int64_t now) {
    bool used_elsewhere = is_recent(extension->used_elsewhere_at, now);
    if (is_recent(extension->used_here_at, now)) {
        extension->remedy = MOVE_HERE;
        return extension->kind == EXTENSION_PERSONAL_SKILL && !used_elsewhere && others_were_tried;
    }
    extension->remedy = used_elsewhere ? OFF_HERE : OFF_EVERYWHERE;
    bool is_for_all_repositories =
        extension->kind == EXTENSION_PERSONAL_SKILL || extension->kind == EXTENSION_ACCOUNT_SKILL;
    return !used_elsewhere || !is_for_all_repositories;
}

/* What moves here saves nothing here, so it comes last. */
static int largest_first(const void *left, const void *right) {
    const struct extension *a = left;
    const struct extension *b = right;
    if ((a->remedy == MOVE_HERE) != (b->remedy == MOVE_HERE))
        return a->remedy == MOVE_HERE ? 1 : -1;
    return a->tokens != b->tokens ? COMPARE(b->tokens, a->tokens) : strcmp(a->name, b->name);
}

static void fill_group(struct arena *arena, const struct unused *unused, struct extension_group *group) {
    struct extension *members = ARENA_NEW(arena, struct extension, unused->count);
    for (size_t i = 0; i < unused->count; i++) {
        if (unused->each[i].kind == group->kind)
            members[group->count++] = unused->each[i];
    }
    group->each = members;
}

struct unused unused_find(const struct extension_host *host, const struct extension_site *site,
                          const struct traces *traces, int64_t now, bool at_once) {
    struct buf known = {0};
    host->identify(site, traces, &known);
    struct extension *found = ARENA_NEW(site->arena, struct extension, BUF_COUNT(&known, struct extension));
    struct unused unused = {.each = found, .token_usd = traces->token_usd};
    bool others_were_tried = traces->other_conversations >= (at_once ? 1 : TRIAL_CONVERSATIONS);
    for (size_t i = 0; i < BUF_COUNT(&known, struct extension); i++) {
        struct extension *each = &BUF_ITEMS(&known, struct extension)[i];
        unused.groups[each->kind].loaded += each->tokens > 0;
        if (!each->tokens || !choose_remedy(each, others_were_tried, now))
            continue;
        if (!at_once && !has_had_trial(each, now)) {
            unused.on_trial += each->remedy != MOVE_HERE;
            continue;
        }
        each->fix = host->fix(site, each);
        if (!each->fix.text)
            continue;
        unused.tokens += each->remedy == MOVE_HERE ? 0 : each->tokens;
        found[unused.count++] = *each;
    }
    buf_free(&known);
    qsort(found, unused.count, sizeof(*found), largest_first);
    for (enum extension_kind kind = 0; kind < EXTENSION_KIND_COUNT; kind++) {
        unused.groups[kind].kind = kind;
        fill_group(site->arena, &unused, &unused.groups[kind]);
        host->advise(site, &unused.groups[kind]);
    }
    return unused;
}
