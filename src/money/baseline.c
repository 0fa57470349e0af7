#include "money/baseline.h"

#include "money/forecast.h"

/* A host compacts short of its window, and Claude Code has been seen to at this size of a million. */
enum { HOST_MARGIN_TOKENS = 33000, HOST_MOST_TOKENS = 367000 };

static int64_t within(int64_t value, int64_t least, int64_t most) {
    value = value > most ? most : value;
    return value < least ? least : value;
}

static int64_t cached_by(const struct usage *usage) {
    return usage_prompt_tokens(usage) - usage->input;
}

static void set_writes(struct usage *usage, int64_t tokens, int64_t lifetime_ms) {
    struct usage writes = cache_usage(tokens, 0, lifetime_ms);
    usage->write_5m = writes.write_5m;
    usage->write_1h = writes.write_1h;
}

/* Returns whether the context would have been replaced without us too. */
static bool follow_context(struct baseline *baseline, const struct steered_request *request) {
    const struct cuts *cuts = &request->cuts;
    int64_t before = usage_prompt_tokens(&baseline->sent);
    int64_t now = usage_prompt_tokens(request->sent.usage);
    /* The host's own summary, or a rewind. */
    bool replaced = cuts->asked || (!cuts->count && 3 * now < 2 * before);
    if (replaced) {
        baseline->uncut_tokens = 0;
        return true;
    }
    /* A compaction's own figures are estimates, and what it makes the agent read again comes back. */
    int64_t cut = within(cuts->unasked_tokens, 0, before + baseline->sent.output - now);
    baseline->uncut_tokens += within(cut - cuts->count * REREAD_TOKENS, 0, cut);
    int64_t window = request->own_window ? request->own_window : UNKNOWN_WINDOW_TOKENS;
    if (now + baseline->uncut_tokens > within(window - HOST_MARGIN_TOKENS, 0, HOST_MOST_TOKENS))
        baseline->uncut_tokens = 0;
    return false;
}

static bool we_changed_cache(const struct baseline *baseline, const struct steered_request *request) {
    const struct watched_request *last = &baseline->watch.last;
    bool effort_changed = !same_text(request->sent.effort, last->effort);
    return request->cuts.count || !model_same(request->sent.model, last->model) ||
           (effort_changed && (request->effort_routed || baseline->effort_routed));
}

struct usage baseline_usage(struct baseline *baseline, const struct steered_request *request) {
    struct cache_watch *watch = &baseline->watch;
    int64_t was_cached = cached_by(&baseline->sent) + baseline->uncut_tokens;
    int64_t lifetime_ms = cache_lifetime_ms(&(struct cache){.lifetime_ms = watch->lifetime_ms});
    bool warm = !follow_context(baseline, request) && watch->last.usage &&
                request->sent.at - watch->last.at < lifetime_ms &&
                model_same(request->own_model, baseline->own_model);
    bool ours = warm && we_changed_cache(baseline, request);
    struct rebuild rebuild;
    bool rebuilt = rebuild_find(watch, &request->sent, &rebuild);

    struct usage usage = *request->sent.usage;
    int64_t cached = cached_by(&usage) + baseline->uncut_tokens;
    if (warm && (ours || !rebuilt))
        usage.cache_read += baseline->uncut_tokens;
    if (ours)
        usage.cache_read = within(was_cached, usage.cache_read, cached);
    if (ours || baseline->uncut_tokens)
        set_writes(&usage, cached - usage.cache_read, watch->lifetime_ms);

    baseline->sent = *request->sent.usage;
    watch->last.usage = &baseline->sent;
    baseline->own_model = request->own_model;
    baseline->effort_routed = request->effort_routed;
    return usage;
}

struct usage baseline_rereading(const struct baseline *baseline, const struct cuts *cuts) {
    return cache_usage(cuts->count * REREAD_TOKENS, 0, baseline->watch.lifetime_ms);
}
