#include "coach/away.h"

#include "base/clock.h"
#include "context/compaction.h"
#include "money/price.h"

/* Round assumptions of what the model writes. */
enum { HANDOFF_TOKENS = 1500, SUMMARY_TOKENS = 4000 };

static double writing_usd(const struct vitals *v, int64_t tokens) {
    struct usage usage = {.output = tokens};
    *(v->warm_for_ms ? &usage.cache_read : &usage.input) = v->context_tokens;
    return price_request(catalogue_priced_as(&v->catalogue, v->model), &usage);
}

static double return_usd(const struct vitals *v, int64_t kept_tokens) {
    int64_t tokens = vitals_prefix_tokens(v) + kept_tokens;
    return vitals_cold_usd(v, vitals_next_model(v), tokens < v->context_tokens ? tokens : v->context_tokens);
}

static double compacted_return_usd(const struct vitals *v) {
    return return_usd(v, compaction_budget(v->context_tokens - vitals_prefix_tokens(v)));
}

static struct way start_afresh(const struct vitals *v) {
    if (!v->warm_for_ms)
        return (struct way){"clear", "Clear", "Start the next task with none of this.", "/clear",
                            .return_usd = return_usd(v, 0)};
    return (struct way){"handoff",
                        "Hand off, then clear",
                        "/handoff notes the plan, the decisions and the open steps. Then /rename, so that "
                        "you can find this conversation, and /clear.",
                        "/handoff",
                        writing_usd(v, HANDOFF_TOKENS),
                        .return_usd = return_usd(v, HANDOFF_TOKENS)};
}

static struct way compact_first(const struct vitals *v) {
    struct way way = {"compact", "Compact now", .command = "/compact"};
    if (vitals_compacts_verbatim(v)) {
        way.how = "Farebox keeps your exact words and sets old output aside, with no request.";
        way.return_usd = compacted_return_usd(v);
        return way;
    }
    way.how = v->warm_for_ms ? "A summary reads everything, which is cheap only while warm. Say what to keep."
                             : "The summary reads everything at the full price.";
    way.now_usd = writing_usd(v, SUMMARY_TOKENS);
    way.return_usd = return_usd(v, SUMMARY_TOKENS);
    return way;
}

static struct way resume_from_summary(const struct vitals *v) {
    struct vitals later = *v;
    later.warm_for_ms = 0;
    return (struct way){"summary", "Resume from a summary",
                        "On Pro and Max, resuming after a long break offers this. It is written cold.",
                        .return_usd = writing_usd(&later, SUMMARY_TOKENS) + return_usd(v, SUMMARY_TOKENS)};
}

static struct way keep_warm(const struct vitals *v) {
    double read_usd = vitals_warm_usd(v, v->model, v->context_tokens);
    return (struct way){
        "keep_warm",
        "Keep it warm",
        "Send a word before each expiry. It suits hours, not a night, and uses a plan's limits.",
        .now_usd = read_usd * HOUR_MS / (double)v->lifetime_ms,
        .hourly = true,
        .return_usd = read_usd};
}

static struct way do_nothing(const struct vitals *v) {
    struct way way = {"leave", v->warm_for_ms ? "Just leave" : "Carry on",
                      "The next prompt writes it all to the cache again.",
                      .return_usd = return_usd(v, v->context_tokens)};
    if (vitals_compacts_unasked(v)) {
        way.how = "Farebox compacts by itself once the cache has expired, if that pays.";
        way.return_usd = compacted_return_usd(v);
    }
    return way;
}

struct ways ways_to_leave(const struct vitals *vitals) {
    struct ways ways = {.model = vitals_next_model(vitals)};
    if (!vitals->cache.tokens)
        return ways;
    ways.items[ways.count++] = start_afresh(vitals);
    ways.items[ways.count++] = compact_first(vitals);
    if (vitals->warm_for_ms) {
        ways.items[ways.count++] = resume_from_summary(vitals);
        ways.items[ways.count++] = keep_warm(vitals);
    }
    ways.items[ways.count++] = do_nothing(vitals);
    return ways;
}
