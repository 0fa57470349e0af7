#ifndef FAREBOX_LEDGER_ENTRIES_H
#define FAREBOX_LEDGER_ENTRIES_H

#include "ledger/ledger.h"
#include "money/usage.h"
#include "route/dispatch.h"
#include "route/escalation.h"

/* What is written to the ledger, between ledger_begin and ledger_commit. None of it holds prompt text. */

/** When and where something happened. */
struct origin {
    int64_t at;
    const char *host;
    const char *session;
    const char *turn;
    const char *agent;
};

/** OUTCOME_ACCEPTED says only that the host has taken the task on. */
enum run_outcome { OUTCOME_UNKNOWN, OUTCOME_ACCEPTED, OUTCOME_FINISHED, OUTCOME_FAILED, OUTCOME_COUNT };

extern const char *const run_outcome_names[OUTCOME_COUNT];

/** What became of a subagent's task. */
struct run_entry {
    const char *id; /* the host's */
    enum run_outcome outcome;
};

struct decision_entry {
    const char *route;
    const char *preset;
    struct verdict verdict;
    const char *own_model;
    enum effort own_effort;
    struct plan plan;
    enum trouble trouble; /* that escalated it */
    bool applied;         /* false for what would have been done */
    bool by_hook;
    int64_t delay_us;
    const char *task;       /* its hash */
    const char *candidates; /* JSON */
    enum doubt_cause doubt;
    struct run_entry run;
};

/** The tokens are the whole context's. */
struct compaction_entry {
    const char *cause;
    int64_t tokens_before;
    int64_t tokens_after;
};

enum guard_outcome { GUARD_BLOCKED, GUARD_ASKED, GUARD_WARNED, GUARD_OUTCOME_COUNT };

struct guard_entry {
    const char *guard;
    enum guard_outcome outcome;
    const char *rule; /* its id */
};

struct failure_entry {
    const char *kind;
    const char *detail;
};

struct thread_entry {
    const char *host;
    const char *session;
    const char *agent;
    const char *folder;
    const char *project; /* unset to have it made from the folder */
    bool mixed;
};

/** How a request first came to the ledger. */
enum seen { SEEN_IN_HISTORY, SEEN_BY_HOOK, SEEN_LIVE };

struct request_entry {
    const char *model;
    const char *effort;
    struct usage usage;
    double host_usd;
    /* Of one found in a history. */
    int64_t key;
    int64_t at;
    int64_t thread;
    /* Of one seen live. */
    const char *folder;
    const char *route;
    const char *purpose;     /* unset for the conversation's own requests; else why Farebox made it */
    const char *routed_from; /* the conversation's own model, if this request went elsewhere */
    bool effort_routed;
};

struct consultation_entry {
    const char *judge;
    int64_t delay_us;
    bool failed;
};

struct refusal_entry {
    const char *model;
    const char *cause;
    int64_t until;
};

void ledger_add_decision(struct ledger *ledger, const struct origin *origin,
                         const struct decision_entry *entry);
/** Puts it with the decisions for the origin's agent. */
void ledger_note_run(struct ledger *ledger, const struct origin *origin, const struct run_entry *entry);
/** Counts the last turns of all conversations, up to `most`, and the unasked compactions since the first. */
void ledger_recent_compactions(struct ledger *ledger, int64_t most, int64_t *turns, int64_t *compactions);

void ledger_add_compaction(struct ledger *ledger, const struct origin *origin,
                           const struct compaction_entry *entry);
void ledger_add_guard(struct ledger *ledger, const struct origin *origin, const struct guard_entry *entry);
void ledger_add_failure(struct ledger *ledger, const struct origin *origin,
                        const struct failure_entry *entry);
void ledger_add_consultation(struct ledger *ledger, const struct origin *origin,
                             const struct consultation_entry *entry);
void ledger_add_refusal(struct ledger *ledger, const struct origin *origin,
                        const struct refusal_entry *entry);

int64_t ledger_thread_id(const char *host, struct str session, struct str agent);

/**
 * Marks an agent's imported requests as routed, if they are. A hook chooses before the agent has an id, so
 * its decision is the last for that model before its first request.
 */
void ledger_credit_agent(struct ledger *ledger, const struct origin *origin);
/** Returns its id. */
int64_t ledger_add_thread(struct ledger *ledger, const struct thread_entry *thread);
void ledger_add_live_request(struct ledger *ledger, const struct origin *origin,
                             const struct request_entry *entry);

/** The conversation's own model at a response that was routed away from it; NULL for any other.
 * `tokens` is the response's prompt, with or without its output. */
const char *ledger_routed_from(struct arena *arena, struct ledger *ledger, int64_t tokens, int64_t at);
/** The session in which such a response was seen live, routed or not; NULL if in none. */
const char *ledger_session_of(struct arena *arena, struct ledger *ledger, int64_t tokens, int64_t at);

/** The models to avoid at `now`; the list ends with NULL. */
const char *const *ledger_refused_models(struct arena *arena, struct ledger *ledger, const char *host,
                                         int64_t now);
void ledger_forget_refusals(struct ledger *ledger);

/** Makes reports.h count from now. Nothing is deleted. */
void ledger_reset_counters(struct ledger *ledger, int64_t now);

#endif
