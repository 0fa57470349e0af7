#ifndef FAREBOX_SESSION_STATE_H
#define FAREBOX_SESSION_STATE_H

#include "coach/handoff_state.h"
#include "coach/lessons.h"
#include "coach/signals.h"
#include "context/hints.h"
#include "ledger/entries.h"
#include "settings/draft.h"

/*
 * What is remembered of a conversation between events. It lives in small files, not in a process,
 * because hooks, a restarted child and a resumed conversation must all find it.
 */

/** What is known of a loop's latest task, besides its verdict. */
struct assignment {
    const char *hash;
    const char *candidates; /* JSON, where a judge has given odds on them */
    struct preference preference;
    enum doubt_cause doubt;
};

/** One tool loop: the conversation's own, or an agent's. */
struct loop {
    const char *route; /* an agent's; unset for one whose start was not seen */
    const char *type;  /* the name of the agent at work in it, if the host has given one */
    bool model_named;
    bool effort_named;
    struct verdict started_by; /* an agent's: the conversation's work at the time */
    struct assignment assignment;
    struct run_entry run;

    struct verdict waiting; /* on the prompts that the next turn will answer */
    bool waiting_is_stale;  /* a running turn may have taken them in already */
    bool undecided;         /* a second opinion was asked for, and has not come */
    bool waiting_delegated; /* the model has been told to hand them to a subagent */
    int64_t waiting_tokens;
    int64_t waiting_delay_us;

    const char *turn;
    struct verdict work;
    struct plan plan;      /* fixed until the turn ends */
    const char *own_model; /* what the host would have used for it */
    struct escalation escalation;
    bool mismatch_told;
    struct cache cache;
    int64_t compacted_tokens; /* the context that a compaction left, until a response measures it */
    int64_t cached_tokens;    /* of the last request's prompt */
    enum effort answered_effort;
    const char *described_skills; /* in its trimmed listing, each followed by a space */
    int64_t listing_mark;         /* of the listing that was trimmed */
    const char *shadow_model;     /* where auto would have left the cache */
    double spent_usd;             /* an agent's, in learn mode */
};

/** Of any of a conversation's loops. */
struct last_request {
    const char *route;
    const char *model;
    enum effort effort;
    enum reason reason;
    const char *bucket; /* unset if the work was not judged */
    double hit_rate;    /* of the conversation's own last request */
};

struct conversation {
    const char *host_version;
    const char *own_model;
    const char *lineup;         /* see route/lineup.h */
    const char *restored_model; /* what the host takes for the own model, wrongly: see recall.c */
    int64_t own_model_at;       /* when the host last said what it is */
    enum effort usual_effort;   /* the host's, when the user has not changed it */
    enum started started;
    bool off;
    bool model_pinned;
    bool effort_pinned;
    bool launch_pin_lifted;
    struct draft draft;
    bool plan_mode;
    bool effort_loses_cache;
    bool caught_up; /* since it was started or resumed */
    bool digest_is_current;
    bool adapter_alive;
    bool adapter_draws;
    bool adapter_started;         /* and the command hook has yet to see the start */
    int64_t adapter_prompts;      /* that the adapter has handled and the command hook has yet to see */
    struct verdict background;    /* the last work that left a command running */
    int64_t prompts;              /* that the user has sent */
    int64_t prompt_at;            /* when the last of them went */
    int64_t retry_after;          /* that many prompts, since an unasked compaction came to nothing */
    int64_t cold_told_for;        /* the cache's last use, when a send was last held or warned of */
    const char *blocked;          /* marks of the latest changes that a rule has stopped */
    const char *briefs_sent_back; /* see briefing.c */
    bool rules_fault_told;
    bool shortfall_told;
    bool unverified; /* the turn has changed code, and no test or build has passed since */
    struct handoff_state handoff;
    int64_t extensions_mark; /* of the loads last recorded */
    bool interrupted;        /* its last turn */
    int64_t working_at;      /* the last sign that hooks had of a turn; 0 once it has ended */
    struct signals signals;
    struct lessons lessons;
    struct hint_watch hints;
    bool trims;                 /* its tools and skill listings, as settled at its first prompt */
    const char *deferred_tools; /* JSON */
    int64_t compacts_at;        /* the host's threshold, in tokens */
    struct last_request last_request;
    int64_t prefix_tokens; /* of its first request */
    struct {
        const char *prompt;
        bool known;
        double before_usd;
        double total_usd;
    } meter; /* see gauge.c */
    struct loop main;
};

/** The files of one conversation. It is locked from state_open to state_close. */
struct state {
    struct arena *arena;
    const char *stem;
    int fd;
    bool locked;
    struct str saved;
    struct conversation conversation;
};

/** A missing or damaged file gives a new conversation. */
int state_open(struct arena *arena, const char *folder, const char *host, const char *session,
               struct state *state, struct error *err);

/** Lets other processes at the conversation during a long wait. It is saved first, and read again after. */
void state_release(struct state *state);
void state_retake(struct state *state);

/** Saves what has changed. */
int state_close(struct state *state, struct error *err);

/** Zeroed for an agent that is not known. */
struct loop state_agent(const struct state *state, const char *agent);
int state_save_agent(const struct state *state, const char *agent, const struct loop *loop,
                     struct error *err);

/** The digest of the last reply, with the hash of the text that it was made from. */
struct saved_reply {
    uint64_t text_hash;
    struct reply_digest digest;
};

bool state_reply(const struct state *state, struct saved_reply *reply);
int state_save_reply(const struct state *state, const struct saved_reply *reply, struct error *err);

/** Erases all that conversations have left, but for the user's own choices in each: off, model and effort. */
int state_erase_all(struct arena *arena, const char *folder, struct error *err);

/** Deletes what conversations left more than 30 days ago. It looks once a day, and then returns true. */
bool state_sweep(struct arena *arena, const char *folder, int64_t now);

#endif
