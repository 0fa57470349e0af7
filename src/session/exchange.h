#ifndef FAREBOX_SESSION_EXCHANGE_H
#define FAREBOX_SESSION_EXCHANGE_H

#include "history/transcript.h"
#include "host/host.h"
#include "money/rebuild.h"
#include "session/journal.h"
#include "session/state.h"
#include "settings/settings.h"

/** One event on its way to an answer: what the handlers in this folder share. */
struct exchange {
    struct core *core;
    struct arena *arena;
    const struct event *event;
    struct journal *journal;
    struct settings settings;
    bool settings_are_sound;
    bool active; /* Farebox is on for this conversation */
    struct state state;
    struct conversation *conversation;
    struct loop *loop; /* of the event's agent, or the conversation's own */
    struct catalogue catalogue;
    const struct recollection *past; /* see recalled() */
    int64_t opinion_delay_us;        /* spent by the adapter between the event's two comings */
    struct answer answer;
};

/* recall.c: what went on while Farebox was not listening. */
const struct recollection *recalled(struct exchange *x);
void catch_up(struct exchange *x);

/* weighing.c: asking the judges. Returns false if the event must come again with a second opinion. */
bool weigh(struct exchange *x, const struct subject *subject, struct verdict *verdict);
/** The built-in judge alone. */
struct verdict weigh_here(struct exchange *x, const struct subject *subject);

/* dispatching.c: a subagent's model, among those that a host offers. */
bool dispatch_applies(const struct exchange *x);
/** In place of weigh. Also returns false if the subagent is denied. */
bool dispatch(struct exchange *x, const struct subject *brief, struct verdict *verdict);

/* judging.c: what the work is. */
void on_prompt(struct exchange *x);
/** The built-in judge's word on a prompt that has yet to go. Nothing is recorded. */
struct verdict foresee_verdict(struct exchange *x);
void on_spawn(struct exchange *x);
void on_reply(struct exchange *x);

/* routing.c: where it goes. */
const char *route_name(const struct exchange *x);
struct situation situation_of(struct exchange *x, const struct verdict *verdict);
/** Of a subagent that is not to start. */
void record_block(struct exchange *x, const struct verdict *verdict);
/** The plan that the loop's next turn would get. Nothing is changed. */
struct plan foresee_plan(const struct loop *loop, const struct situation *situation);
void on_step(struct exchange *x);
void route_without_adapter(struct exchange *x);
/** Tells the model to hand the waiting work to a subagent, if that is the cheapest way to do it. */
void offer_delegation(struct exchange *x);
void route_by_delegation(struct exchange *x, const struct verdict *verdict);

/* watching.c: what a turn shows as it runs. */
/** Returns true if the loop's plan has moved up, in the `situation` that it fills in. */
bool watch_for_trouble(struct exchange *x, struct situation *situation);
/** Whether the response paid again for much of the loop's cache. Call it before watch_effort. */
bool lost_cache(const struct exchange *x, const char *model, struct rebuild *rebuild);
/** Call before the loop's cache notes the response of `model`. */
void watch_effort(struct exchange *x, const char *model);
bool effort_loses_cache(const struct exchange *x);

/* compacting.c: shortening the context. */
void on_compact(struct exchange *x);
void on_compacted(struct exchange *x);
/** A host deletes files by their age, and what was set aside must last as long as the transcript. */
void renew_originals(struct exchange *x);

/* pausing.c: whether to do so unasked, and all else that happens in a pause. */
/**
 * Asks for EVENT_IDLE in `ms` at the latest. The earliest wish wins and the others are forgotten, so wish
 * from both begin_pause and on_idle, and expect to be woken early.
 */
void wake_within(struct exchange *x, int64_t ms);
void between_requests(struct exchange *x);
void begin_pause(struct exchange *x);
void on_idle(struct exchange *x);
void note_signs_of_work(struct exchange *x);
void on_send(struct exchange *x);
/** on_prompt. A command hook has no EVENT_SEND, so there the guard comes first. */
void on_submit(struct exchange *x);

/* handing_off.c: notes for a fresh conversation. */
void handoffs_hear_prompt(struct exchange *x, struct str words);
void handoffs_hear_call(struct exchange *x);
/** Saves the reply and returns true, if the turn was asked for a handoff. */
bool handoffs_take_reply(struct exchange *x);
/** In a pause: has one written, or wishes to be woken for that. Returns true if the event must come again. */
bool hand_off_if_due(struct exchange *x);

/* picking.c: the skill and the tools that it needs. */
/** Call once on_prompt has answered. */
void pick_for_prompt(struct exchange *x);
void on_pick(struct exchange *x);
void add_context(struct exchange *x, const char *line);

/* roster.c */
struct skills known_skills(struct exchange *x);
/** A listing that is not whole adds to the one before. */
void remember_listing(struct exchange *x, struct skills listed, bool is_whole);
struct roster *open_roster(struct exchange *x, struct skills skills, int budget_ms);

/* hinting.c */
/** The words of the event's prompt; empty for a slash command. */
struct str request_of(struct exchange *x);
bool hints_are_due(struct exchange *x);
void give_hints(struct exchange *x);
/** Embeds the roster while no prompt is waiting. */
void prepare_hints(struct exchange *x);
/** Call it for every event, before its handler. */
void watch_hints(struct exchange *x);

/* trimming.c */
/** Also repeats the conversation's choice, for an adapter that has missed it. */
bool tools_are_due(struct exchange *x);
void choose_tools(struct exchange *x);
void tools_hear_compaction(struct exchange *x);
void tools_hear_request(struct exchange *x);
void on_skills(struct exchange *x);
/** For a conversation that is new to Farebox but has a past: a fork must send what its origin did. */
void trim_as_origin(struct exchange *x);

/* sighting.c: which extensions it loads and uses. */
void sight_extensions(struct exchange *x);

/* coaching.c: what the user might do better. */
void on_tool_done(struct exchange *x);
void coach_prompt(struct exchange *x, double correction);
/* Call these two before the cache notes the change. */
void coach_response(struct exchange *x, const char *model);
void coach_compaction(struct exchange *x);
void coach_turn_end(struct exchange *x);
void coach_pause(struct exchange *x);
/** The guard's `message`, with its Why in learn mode. */
const char *with_cold_lesson(struct exchange *x, const char *message);
/** Call once an auto-handoff that cost `usd` is at `path`. */
void coach_handoff_saved(struct exchange *x, const char *path, double usd);

/* guarding.c: whether it may go ahead. */
void on_tool(struct exchange *x);
/** Notes a call that has ended, for the verify gate. */
void follow_work(struct exchange *x);
void on_stop(struct exchange *x);

/* briefing.c. Returns true if the call is denied. */
bool send_brief_back(struct exchange *x);

/* outcome.c: what came of it. */
void on_usage(struct exchange *x);
void on_refused(struct exchange *x);
void on_dispatched(struct exchange *x);

#endif
