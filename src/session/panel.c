#include "session/panel.h"

#include "base/clock.h"
#include "host/host.h"
#include "ledger/reports.h"

/* Other judges' odds are not calibrated on our labels, so their cut-offs are not fitted but cautious. */
static const struct cutoffs remote_cutoffs = {.light = 0.15f, .standard = 0.2f, .heavy = 0.5f};

struct relay *panel_relay(struct arena *arena, const struct event *event) {
    if (!event->can_ask)
        return NULL;
    struct catalogue catalogue = host_catalogue(arena, event, false);
    struct model small = catalogue_model(&catalogue, catalogue.tier_models[TIER_LIGHT]);
    if (!is_set(small.id))
        return NULL;
    struct relay *relay = ARENA_NEW(arena, struct relay, 1);
    *relay = (struct relay){small.alias, small.id, json_type(event->results) == JSON_ARRAY,
                            .results = json_walk(event->results)};
    return relay;
}

static int ask_built_in(struct panel *panel, const struct inquiry *inquiry, struct ruling *ruling) {
    int64_t started = clock_ticks_us();
    if (judge_ask(&panel->core->judge, inquiry, &ruling->why) < 0)
        return -1;
    ruling->cutoffs = judge_cutoffs(&panel->core->judge, &inquiry->subject);
    ruling->bill.delay_us = clock_ticks_us() - started;
    return 0;
}

static bool is_paused(struct panel *panel, const char *judge) {
    struct error reported_when_writing;
    struct ledger *ledger = panel->ignores_pauses ? NULL : core_ledger(panel->core, &reported_when_writing);
    return ledger && ledger_judge_paused_until(ledger, judge) > panel->journal->origin.at;
}

static enum panel_result ask_remote(struct panel *panel, enum judge_kind kind, const struct inquiry *inquiry,
                                    struct ruling *ruling) {
    struct arena *arena = panel->journal->arena;
    /* What the adapter has already paid for is read, whatever has happened since. */
    bool already_asked = kind == JUDGE_HOST && panel->relay->has_results;
    struct str state = remote_state(arena, &panel->settings, &inquiry->subject);
    if (!state.len || (!already_asked && is_paused(panel, ruling->judge))) {
        error_set(&ruling->why, "%s",
                  state.len ? "it is paused after repeated failures" : "the text seems to hold a secret");
        return PANEL_DECLINED;
    }
    int status =
        kind == JUDGE_HOST
            ? relay_ask(arena, panel->relay, &panel->settings, state, inquiry, &ruling->bill, &ruling->why)
            : outside_ask(arena, &panel->core->http, &panel->core->paths, &panel->settings, state, inquiry,
                          &ruling->bill, &ruling->why);
    if (status < 0)
        error_prefix(&ruling->why, "%s", kind == JUDGE_HOST ? "the host's small model" : ruling->judge);
    if (status == RELAY_PENDING)
        return PANEL_PENDING;
    return status < 0 ? PANEL_FAILED : PANEL_ANSWERED;
}

static void record(const struct panel *panel, const struct ruling *ruling) {
    struct journal *journal = panel->journal;
    bool failed = ruling->result == PANEL_FAILED;
    journal_consultation(journal, &(struct consultation_entry){ruling->judge, ruling->bill.delay_us, failed});
    if (failed)
        journal_failure(journal, "judge", ruling->why.message);
    if (is_set(ruling->bill.model))
        journal_request(journal, &(struct request_entry){
                                     .purpose = arena_printf(journal->arena, "judge:%s", ruling->judge),
                                     .model = ruling->bill.model,
                                     .usage = ruling->bill.usage});
}

struct ruling panel_ask(struct panel *panel, enum judge_kind kind, const struct inquiry *inquiry) {
    struct ruling ruling = {.judge = BUILT_IN_JUDGE, .cutoffs = remote_cutoffs};
    if (kind == JUDGE_BUILT_IN) {
        ruling.result = ask_built_in(panel, inquiry, &ruling) < 0 ? PANEL_FAILED : PANEL_ANSWERED;
    } else {
        ruling.judge = kind == JUDGE_HOST ? HOST_JUDGE : panel->settings.service->name;
        ruling.result = ask_remote(panel, kind, inquiry, &ruling);
    }
    for (size_t i = 0; i < inquiry->count && ruling.result != PANEL_ANSWERED; i++)
        inquiry->findings[i] = finding_unknown(inquiry->questions[i]);
    if (ruling.result <= PANEL_FAILED && (kind != JUDGE_BUILT_IN || panel->routing))
        record(panel, &ruling);
    return ruling;
}

struct ruling panel_ask_named(struct panel *panel, const struct inquiry *inquiry) {
    if (panel->settings.service) {
        struct ruling ruling = panel_ask(panel, JUDGE_OUTSIDE, inquiry);
        if (ruling.result != PANEL_DECLINED)
            return ruling;
    }
    return panel_ask(panel, JUDGE_BUILT_IN, inquiry);
}

struct verdict ruling_verdict(const struct ruling *ruling, const struct finding *bucket) {
    return verdict_from(bucket, ruling->cutoffs, ruling->result == PANEL_ANSWERED ? ruling->judge : NULL);
}

struct verdict ruling_full_verdict(const struct ruling *ruling, const struct finding *findings) {
    struct verdict verdict = ruling_verdict(ruling, &findings[ASKS_BUCKET]);
    if (ruling->result == PANEL_ANSWERED)
        verdict_add_outlook(&verdict, findings);
    return verdict;
}
