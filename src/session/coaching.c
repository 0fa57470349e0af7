#include "session/exchange.h"

#include "coach/observations.h"

static bool is_teaching(const struct exchange *x) {
    return x->active && x->settings.coach.learn;
}

static struct observer observer_of(struct exchange *x) {
    return (struct observer){x->arena, vitals_of(x->arena, &x->settings, x->conversation, x->event),
                             &x->conversation->lessons};
}

/* What cannot be counted is not shown, or it would be shown for ever. */
static bool count_showing(struct exchange *x, struct showings *showings, enum topic topic) {
    struct error err;
    if (showings_add(showings, topic, x->event->at, &err) == 0)
        return true;
    journal_failure(x->journal, "state", err.message);
    return false;
}

static void show_best_lesson(struct exchange *x) {
    struct lessons *lessons = &x->conversation->lessons;
    if (x->event->display == DISPLAY_NONE || !lessons_have_news(lessons))
        return;
    struct showings showings = showings_read(x->arena, x->core->paths.data);
    const struct lesson *best = lessons_offer(lessons, &x->settings.coach, &showings, x->event->at);
    if (!best || !count_showing(x, &showings, best->topic))
        return;
    const struct topic_text *topic = &topics[best->topic];
    lessons->explains = showings.of[best->topic].times == 1;
    if (x->event->display == DISPLAY_BAND)
        lessons->card = best->topic;
    else
        x->answer.toast =
            arena_printf(x->arena, "%s. %s%s%s", topic->title, best->fact, lessons->explains ? " " : "",
                         lessons->explains ? host_wording(x->arena, x->event->host, topic->explanation) : "");
}

const char *with_cold_lesson(struct exchange *x, const char *message) {
    const struct coach_settings *settings = &x->settings.coach;
    if (!settings->learn || topic_is_muted(settings, TOPIC_COLD_GUARD))
        return message;
    struct showings showings = showings_read(x->arena, x->core->paths.data);
    if (!showings_allow(&showings, TOPIC_COLD_GUARD, x->event->at) ||
        !count_showing(x, &showings, TOPIC_COLD_GUARD))
        return message;
    /* What an adapter shows of a hold is a single line. */
    return arena_printf(x->arena, "%s%sWhy: %s", message, x->event->from_hook ? "\n\n" : " ",
                        topics[TOPIC_COLD_GUARD].explanation);
}

void coach_prompt(struct exchange *x, double correction) {
    signals_note_prompt(&x->conversation->signals, correction);
    lessons_note_prompt(&x->conversation->lessons);
}

void on_tool_done(struct exchange *x) {
    follow_work(x);
    if (x->event->call.failed)
        return;
    struct deed deed = x->event->host->read_deed(x->arena, x->event->host->tools, &x->event->call);
    if (deed.kind == DEED_PLAN || deed.kind == DEED_WRITE)
        deed.subject = paths_shorten(x->arena, &x->core->paths, deed.subject);
    signals_note_deed(x->arena, &x->conversation->signals, &deed, is_set(x->event->agent));
}

void coach_response(struct exchange *x, const char *model) {
    if (!is_teaching(x))
        return;
    const struct event *event = x->event;
    struct observer observer = observer_of(x);
    struct response response = {model, effort_level_name(event->effort), &event->usage};
    if (is_set(event->agent)) {
        observe_agent_response(&observer, &response, x->loop->route, &x->loop->spent_usd);
        return;
    }
    /* What was just written was billed at the lifetime that it shows. */
    int64_t lifetime_ms = usage_cache_lifetime_ms(&event->usage);
    observer.vitals.lifetime_ms = lifetime_ms ? lifetime_ms : observer.vitals.lifetime_ms;
    struct rebuild rebuild;
    observe_response(&observer, &response, lost_cache(x, model, &rebuild) ? &rebuild : NULL);
}

void coach_turn_end(struct exchange *x) {
    if (!is_teaching(x) || x->answer.deny)
        return;
    if (x->event->from_hook) {
        recalled(x);
        catch_up(x);
    }
    struct observer observer = observer_of(x);
    observe_turn_end(&observer);
    coach_pause(x);
}

void coach_pause(struct exchange *x) {
    if (!is_teaching(x) || x->event->display == DISPLAY_NONE)
        return;
    struct observer observer = observer_of(x);
    int64_t wait_ms = observe_pause(&observer);
    if (wait_ms)
        wake_within(x, wait_ms);
    show_best_lesson(x);
}

void coach_compaction(struct exchange *x) {
    if (is_teaching(x)) {
        struct observer observer = observer_of(x);
        observe_compaction(&observer, x->loop->compacted_tokens);
        show_best_lesson(x);
    }
    signals_note_compaction(&x->conversation->signals);
}

void coach_handoff_saved(struct exchange *x, const char *path, double usd) {
    x->conversation->signals.handoff = paths_shorten(x->arena, &x->core->paths, path);
    if (!is_teaching(x))
        return;
    struct observer observer = observer_of(x);
    observe_handoff(&observer, x->conversation->signals.handoff, usd);
    show_best_lesson(x);
}
