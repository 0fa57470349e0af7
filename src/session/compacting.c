#include "session/exchange.h"

#include "base/json_write.h"
#include "context/compaction.h"
#include "context/recital.h"
#include "route/timing.h"
#include "session/originals.h"
#include "view/format.h"

/* A model's summary is seldom shorter. */
enum { SUMMARY_TOKENS = 1000 };

const char *const trigger_names[TRIGGER_COUNT] = {
    [TRIGGER_ASKED] = "asked", [TRIGGER_HOST] = "host",         [TRIGGER_TURN_END] = "turn_end",
    [TRIGGER_COLD] = "cold",   [TRIGGER_MID_TURN] = "mid_turn", [TRIGGER_AHEAD] = "ahead",
};

static bool is_unasked(const struct event *event) {
    return event->trigger == TRIGGER_TURN_END || event->trigger == TRIGGER_COLD ||
           event->trigger == TRIGGER_MID_TURN;
}

void renew_originals(struct exchange *x) {
    const char *folder = x->event->host->originals_folder(x->arena, &x->core->paths, x->event);
    if (folder)
        originals_renew(folder);
}

/* Such a host keeps its latest messages, and may offer less than the least budget. It would summarise that.
 */
static bool replaces_summary(const struct event *event) {
    return event->trigger == TRIGGER_HOST && event->as_text;
}

/* Nothing is written for a result that is over its budget. */
static int compact_and_set_aside(struct exchange *x, struct compaction *result, struct recital *recital,
                                 struct error *err) {
    const struct event *event = x->event;
    struct compaction_job job = {event->messages, event->text,
                                 event->host->originals_folder(x->arena, &x->core->paths, event),
                                 .tools = event->host->tools};
    if (!job.folder)
        return fail(err, "the conversation has no transcript to keep the originals beside");
    if (event->as_text)
        job.messages = recital_unfold(x->arena, job.folder, job.messages);
    if (compact(x->arena, &job, result, err) < 0)
        return -1;
    if (replaces_summary(event) && result->tokens_after >= result->tokens_before &&
        result->tokens_after > SUMMARY_TOKENS) {
        job.budget_tokens = result->tokens_before / 2;
        if (compact(x->arena, &job, result, err) < 0)
            return -1;
    }
    if (!result->within_budget)
        return 0;
    if (event->as_text && (recital_write(x->arena, &job, result, recital, err) < 0 ||
                           originals_write(x->arena, job.folder, recital->file, err) < 0))
        return -1;
    if (result->file.text.len && originals_write(x->arena, job.folder, result->file, err) < 0)
        return -1;
    originals_tie(x->arena, &x->core->paths, job.folder, event->transcript);
    return 0;
}

static const char *messages_json(struct arena *arena, const struct compaction *result) {
    struct buf out = {0};
    json_open_array(&out, NULL);
    for (size_t i = 0; i < result->message_count; i++) {
        const struct kept_message *kept = &result->messages[i];
        json_open_object(&out, NULL);
        json_put_integer(&out, "source", (int64_t)kept->source);
        if (kept->changed)
            json_put_raw(&out, "message", kept->json);
        json_close_object(&out);
    }
    json_close_array(&out);
    return buf_finish(&out, arena);
}

/* The compactor sees only the messages. The last response gave the size of the whole. */
static struct compaction_entry whole_context(const struct exchange *x, const struct compaction *result) {
    int64_t measured = x->loop->cache.tokens;
    int64_t prefix = is_set(x->event->agent) ? 0 : x->conversation->prefix_tokens;
    int64_t unseen = measured > result->tokens_before ? measured - result->tokens_before : 0;
    /* A host that takes a summary also keeps its latest messages, which it has not sent. */
    if (!prefix || (unseen && (unseen < prefix || x->event->as_text)))
        prefix = unseen;
    return (struct compaction_entry){
        .cause = trigger_names[x->event->trigger],
        .tokens_before = unseen ? measured : prefix + result->tokens_before,
        .tokens_after = prefix + result->tokens_after,
    };
}

static const char *notice_of(const struct exchange *x, const struct compaction_entry *entry) {
    static const char *const occasions[TRIGGER_COUNT] = {
        [TRIGGER_TURN_END] = " between turns",
        [TRIGGER_COLD] = " while the cache was cold",
        [TRIGGER_MID_TURN] = " in a long turn",
    };
    return arena_printf(
        x->arena, "compacted%s%s: %s to about %s tokens, with no summary",
        is_set(x->event->agent) ? " a subagent" : "", or_else(occasions[x->event->trigger], ""),
        format_tokens(x->arena, entry->tokens_before), format_tokens(x->arena, entry->tokens_after));
}

/* A summary costs money and loses the exact words, so it is never the result of Farebox's own idea. */
static void give_up(struct exchange *x, const char *why) {
    if (is_unasked(x->event)) {
        x->answer.skip = why;
        x->conversation->retry_after = x->conversation->prompts + PROMPTS_BEFORE_RETRY;
        return;
    }
    x->answer.notice = arena_printf(x->arena, "%s, so %s summarises instead", why, x->event->host->title);
    x->loop->compacted_tokens = 0;
}

static bool is_worthwhile(const struct event *event, const struct compaction *result) {
    return event->trigger == TRIGGER_ASKED || result->tokens_after < result->tokens_before ||
           (replaces_summary(event) && result->tokens_after <= SUMMARY_TOKENS);
}

void on_compact(struct exchange *x) {
    if (!x->active || x->settings.policy.compaction == COMPACTION_OFF) {
        x->answer.skip = is_unasked(x->event) ? "compaction is off" : NULL;
        return;
    }
    if (x->event->trigger == TRIGGER_AHEAD) {
        x->answer.skip = "there is no summary to prepare";
        return;
    }
    if (!is_set(x->event->agent))
        catch_up(x);
    struct compaction result;
    struct recital recital = {0};
    struct error err;
    if (compact_and_set_aside(x, &result, &recital, &err) < 0) {
        journal_failure(x->journal, "compaction", err.message);
        give_up(x, arena_copy(x->arena, str_from(err.message)));
    } else if (!result.within_budget) {
        give_up(x, "too much must be kept word for word");
    } else if (!is_worthwhile(x->event, &result)) {
        give_up(x, "nothing can be set aside");
    } else {
        struct compaction_entry entry = whole_context(x, &result);
        journal_compaction(x->journal, &entry);
        x->answer.summary = recital.text.ptr;
        x->answer.messages = x->event->as_text ? NULL : messages_json(x->arena, &result);
        x->answer.notice = notice_of(x, &entry);
        x->loop->compacted_tokens = entry.tokens_after;
        on_compacted(x);
    }
}

void on_compacted(struct exchange *x) {
    if (!is_set(x->event->agent))
        coach_compaction(x);
    cache_note_compaction(&x->loop->cache, x->event->at);
    if (x->active && x->settings.policy.compaction != COMPACTION_OFF && x->event->host->lost_words)
        x->answer.context = x->event->host->lost_words(x->arena, x->event->transcript);
    if (!is_set(x->event->agent))
        x->conversation->retry_after = 0;
}
