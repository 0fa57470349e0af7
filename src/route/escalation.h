#ifndef FAREBOX_ROUTE_ESCALATION_H
#define FAREBOX_ROUTE_ESCALATION_H

#include "route/planner.h"

/*
 * When work turns out harder than it was judged, it moves one tier above the model that it ran on. A step
 * up writes the cache again, so each sign must be strong. Only a route whose model is auto escalates.
 */

enum trouble { TROUBLE_NONE, TROUBLE_CORRECTION, TROUBLE_FAILING_TOOLS, TROUBLE_LONG_TURN, TROUBLE_COUNT };

/** As stored, and for the user. Both are NULL for none. */
extern const struct reason_text troubles[TROUBLE_COUNT];

/** What one conversation or subagent remembers. It starts zeroed. */
struct escalation {
    enum tier floor; /* TIER_NONE unless the work has moved up */
    enum trouble trouble;
    const char *last_model; /* that answered; the caller sets it, as a compaction makes the cache forget */
    int64_t prompts_left;   /* that the floor will still hold for */
    int64_t requests;       /* since the turn began or last moved up */
    int64_t strain;         /* rises with failing tools, and falls with working ones */
};

/**
 * Call as each turn begins, with the judge's verdict in `situation`. A verdict that names no judge carries
 * on the work before it, and is no new prompt.
 */
void escalation_begin_turn(struct escalation *escalation, const struct situation *situation);

/** Call before each later request of the turn. `tools_failed`: every call of the last response failed. */
void escalation_note_request(struct escalation *escalation, bool tools_failed);

/** Whether the turn is in trouble. It is cheap, so that a situation need be made only then. */
enum trouble escalation_trouble(const struct escalation *escalation, const struct verdict *verdict);

/**
 * Answers trouble in mid-turn. Returns true, with a new `plan`, if the work moves to a stronger model than
 * that of `situation->cache`.
 */
bool escalation_step_up(struct escalation *escalation, const struct situation *situation, struct plan *plan);

/** plan_work, but never below the floor. The reason is REASON_ESCALATED where that made the difference. */
struct plan plan_escalated(const struct escalation *escalation, const struct situation *situation);

#endif
