#include "coach/handoff_writing.h"

#include "base/clock.h"
#include "base/embedded.h"
#include "base/file.h"
#include "base/front_matter.h"
#include "base/json_write.h"
#include "coach/handoffs.h"
#include "money/model_id.h"
#include "money/price.h"

enum { WRITING_LIMIT_MS = 5 * MINUTE_MS };

static const char *own_model(const struct event *event, const struct vitals *v) {
    return catalogue_model(&v->catalogue, or_else(event->own_model, v->conversation->own_model)).id;
}

/* Left to itself the host asks its own model, which under routing may not hold the cache. */
static const char *writing_model(const struct event *event, const struct vitals *v) {
    return !event->host->continues_on_any_model ||
                   event->host->continues_on_any_model(v->conversation->host_version)
               ? v->model
               : own_model(event, v);
}

bool handoff_would_be_warm(const struct event *event, const struct vitals *vitals) {
    return vitals->warm_for_ms && model_same(writing_model(event, vitals), vitals->cache.model);
}

/* The plugin's command is the same request, made as a turn of the conversation. */
static const char *instructions(struct arena *arena, struct str focus) {
    struct str text = str_trim(front_matter_body(embedded_file("adapters/claude/commands/handoff.md")));
    text.len = str_find(text, STR("$ARGUMENTS"));
    return arena_printf(arena, "%.*s%.*s", STR_ARG(text), STR_ARG(focus));
}

void handoff_ask(const struct handoff_writer *writer, struct str focus) {
    const struct vitals *v = writer->vitals;
    const char *model = writing_model(writer->event, v);
    struct buf *out = &writer->relay->requests;
    json_open_object(out, NULL);
    json_put_bool(out, "continues", true);
    if (!model_same(model, own_model(writer->event, v)))
        json_put_string(out, "model", catalogue_model_again(&v->catalogue, model).request);
    /* On some models another effort would miss the cache. */
    json_put_nonempty(out, "effort", effort_level_name(v->conversation->main.answered_effort));
    json_put_string(out, "prompt", instructions(writer->journal->arena, focus));
    json_put_integer(out, "timeout_ms", WRITING_LIMIT_MS);
    json_close_object(out);
}

static void account_for(const struct handoff_writer *w, struct json result, struct written_handoff *written) {
    const struct vitals *v = w->vitals;
    struct usage usage = usage_from_json(json_get(result, "usage"));
    written->model =
        or_else(json_string(w->journal->arena, json_get(result, "model")), own_model(w->event, v));
    written->estimated = usage.output && !usage_prompt_tokens(&usage);
    written->asked_at = v->now - json_integer(json_get(result, "delay_ms"), 0);
    if (written->estimated) {
        int64_t read =
            cache_readable(&v->cache, written->model, v->conversation->prefix_tokens, written->asked_at);
        int64_t output = usage.output;
        usage = cache_usage(v->context_tokens, read, v->lifetime_ms);
        usage.output = output;
    }
    written->usd = price_request(written->model, &usage);
    written->read_cache =
        model_same(written->model, v->cache.model) && 2 * usage.cache_read > v->cache.tokens;
    if (usage.output || usage_prompt_tokens(&usage))
        journal_request(w->journal, &(struct request_entry){.purpose = "handoff",
                                                            .folder = w->event->folder,
                                                            .model = written->model,
                                                            .usage = usage});
}

int handoff_take(const struct handoff_writer *writer, struct written_handoff *written, struct error *err) {
    struct arena *arena = writer->journal->arena;
    struct relay *relay = writer->relay;
    *written = (struct written_handoff){0};
    struct json result = json_next(&relay->results) ? relay->results.value : (struct json){0};
    account_for(writer, result, written);
    const char *cause = json_string(arena, json_get(result, "cause"));
    if (is_set(cause))
        return fail(err, "no handoff was written: the request failed (%.200s)", cause);
    written->path =
        handoff_keep(arena, writer->paths, writer->event, json_text(arena, json_get(result, "text")), err);
    return written->path ? 0 : -1;
}

void handoff_renew_cache(struct cache *cache, const struct written_handoff *written) {
    if (written->read_cache && written->asked_at > cache->used_at)
        cache->used_at = written->asked_at;
}

/* Models put a fence around a document even when told not to. */
static struct str unfenced(struct str reply) {
    if (!str_starts_with(reply, "```") || !str_ends_with(reply, "```"))
        return reply;
    str_cut(&reply, '\n');
    str_cut_last(&reply, '\n');
    return str_trim(reply);
}

const char *handoff_keep(struct arena *arena, const struct paths *paths, const struct event *event,
                         struct str reply, struct error *err) {
    struct str note = unfenced(str_trim(reply));
    if (!note.len || note.len >= SETTINGS_LIMIT) {
        error_set(err, "no handoff was saved: the model's reply was %s", note.len ? "over 4 MiB" : "empty");
        return NULL;
    }
    struct shelf shelf = shelf_open(arena, paths, event->host, event->at);
    const char *repository = paths_repository_name(arena, or_else(event->folder, "."));
    const char *path = shelf_save(&shelf, repository, event->session, note, err);
    return path ? paths_shorten(arena, paths, path) : NULL;
}
