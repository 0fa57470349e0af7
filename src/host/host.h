#ifndef FAREBOX_HOST_HOST_H
#define FAREBOX_HOST_HOST_H

#include "coach/signals.h"
#include "context/breakdown.h"
#include "context/picking.h"
#include "guard/brief.h"
#include "guard/change.h"
#include "history/format.h"
#include "route/planner.h"
#include "session/event.h"
#include "settings/paths.h"

#include <math.h>

/** A prompt without the host's markup. */
struct prompt {
    struct str words;          /* empty for a notification, a shell command or a command's output */
    const char *finished_task; /* the id of the background task that a notification is about */
};

/** What flags and variables the host was started with. */
struct launch {
    const char *model;
    bool effort_set; /* by the user */
    bool is_nested;  /* under a host that `farebox start` began, whose variables it has only inherited */
    enum started started;
};

struct agent_definition {
    bool names_model;
    bool names_effort;
    bool left_alone; /* the host runs it in a way that takes no model from Farebox */
};

/** What a host keeps about an agent that it has started. What it lacks is unset. */
struct agent_note {
    const char *type;
    const char *task;
};

/** What a host tells its status line. Figures that it leaves out are NAN, and counts and times 0. */
struct host_gauge {
    const char *prompt; /* changes with each turn */
    double total_usd;
    int64_t context_tokens;
    double context_percent;
    int64_t window_tokens;
    int64_t compacts_at; /* tokens */
    int64_t cache_expires_at;
    int64_t cache_lifetime_ms;
    double five_hour_percent;
    double seven_day_percent;
};

/** The skills that a model may load, each under the name that it would call. */
struct skills {
    const struct roster_entry *each;
    size_t count;
};

/** Only a subscription has limits, and its dollars are not what is paid. */
static inline bool host_gauge_is_subscription(const struct host_gauge *gauge) {
    return !isnan(gauge->five_hour_percent) || !isnan(gauge->seven_day_percent);
}

struct installation;
struct checkup;
struct rulebook;

/** All that differs from one coding agent to another. usual.h has what several of them share. */
struct host {
    const char *name; /* also its program's */
    const char *title;
    const struct history_format *history;
    const struct tool_form *tools;
    const char *agent_tool;  /* that starts a subagent on a named model; NULL if none can */
    const char *tool_finder; /* that loads a deferred tool; NULL if none can be deferred */
    bool places_tools_once;  /* for a session, and itself keeps naming the deferred ones */

    struct prompt (*read_prompt)(struct arena *arena, struct str text);
    struct launch (*launch)(struct arena *arena, const struct event *event);
    struct deed (*read_deed)(struct arena *arena, const struct tool_form *forms,
                             const struct tool_call *call);

    /** The root of the project that `folder`, which has its links resolved, is in. */
    const char *(*project_of)(struct arena *arena, const char *folder);
    /** Adds the instruction files of one folder, or for NULL those that hold everywhere. */
    void (*add_instructions)(struct rulebook *book, const char *folder);

    /** The host's list of skills for the model. One with no description is only named. */
    struct skills (*read_listing)(struct arena *arena, struct str listing);
    const char *(*write_listing)(struct arena *arena, struct skills skills);

    /** Where the agent can read what a compaction set aside. NULL if the event gives no such place. */
    const char *(*originals_folder)(struct arena *arena, const struct paths *paths,
                                    const struct event *event);

    /** Its folder of settings, whose being there shows that the host is. */
    const char *(*folder)(struct arena *arena, const struct paths *paths);
    void (*plan_adapter)(struct installation *plan);
    void (*diagnose)(struct checkup *checkup);

    /* All that follows may be NULL. */

    const char *after_init;      /* what is left for the user to do */
    const char *route_prefix;    /* begins a prompt that stands for /route, where no command can be added */
    const char *clear_command;   /* where it is not /clear */
    const char *compact_command; /* where it is not /compact */
    bool takes_any_model;        /* of its provider's, whether it lists that or not */
    bool only_hooks;             /* it has no adapter, so its conversations keep their models */
    bool welcomes;               /* its first attended start opens the console's welcome page */
    const struct extension_host *extensions;
    /** Its `models` and the one that it would start on, if it need not be run to know; else absent. */
    struct json (*known_models)(struct arena *arena, const struct paths *paths, const char **own_model);
    /** Exact words to give back once the host has summarised the conversation, or NULL. */
    const char *(*lost_words)(struct arena *arena, const char *transcript);
    /** For a host with models of its own; the others' adapters offer theirs. `version` may be unset. */
    struct catalogue (*catalogue)(const char *version);
    /** Whether a prompt that is held stays in its box, pictures and all. */
    bool (*keeps_held_prompt)(const char *version);
    struct agent_definition (*agent_definition)(struct arena *arena, const struct paths *paths,
                                                const struct event *spawn);
    struct agent_note (*agent_note)(struct arena *arena, const char *transcript, const char *agent);
    /** Those in files that a conversation started in `folder` would be offered, by name. */
    struct skills (*find_skills)(struct arena *arena, const struct paths *paths, const char *folder);
    /** Without it, every tool that is not among `tools` can be. */
    bool (*can_defer)(const char *tool);
    /** For the verify gate, from the transcript. Without it, the calls are followed as they end. */
    bool (*work_is_unverified)(const char *transcript, const char *project);

    /** Fills in `event` and returns true, or returns false for a payload that Farebox has no use for. */
    bool (*read_hook)(struct arena *arena, const struct paths *paths, struct json payload,
                      struct event *event);
    /** Writes nothing for an empty answer. */
    void (*write_hook)(struct buf *out, struct json payload, const struct event *event,
                       const struct answer *answer);

    /** Fills in where the conversation is, and its model and effort. */
    struct host_gauge (*read_gauge)(struct arena *arena, struct json payload, struct event *event);
    /** The same from an adapter's `facts`. */
    struct host_gauge (*read_facts)(struct json facts);
    struct breakdown (*read_breakdown)(struct arena *arena, struct json facts);

    /** Of the conversation last active in `repository` or the current folder, or NULL. Its name is its id. */
    const char *(*latest_transcript)(struct arena *arena, const struct paths *paths, const char *repository);
    int (*erase_originals)(struct arena *arena, const struct paths *paths, struct error *err);
    /** Whether a side request that continues the conversation can go to another model than its own. */
    bool (*continues_on_any_model)(const char *version);
    /** Fails if the host could not read its own settings. */
    int (*check_settings)(struct arena *arena, const struct paths *paths, struct error *err);
};

extern const struct host claude_host, pi_host, opencode_host, hermes_host, codex_host;

/** Ends with NULL. */
extern const struct host *const hosts[];

const struct host *host_named(const char *name, struct error *err);

/** "2.1.358" gives 2001358; anything that is not a version gives 0. */
long host_version_number(const char *text);

bool host_is_present(struct arena *arena, const struct paths *paths, const struct host *host);
int host_check_settings(struct arena *arena, const struct paths *paths, const struct host *host,
                        struct error *err);

/** The models that the event's conversation, or with `for_agents` its subagents, may use. */
struct catalogue host_catalogue(struct arena *arena, const struct event *event, bool for_agents);

/** Farebox's own `text`, with the host's commands in place of /clear and /compact. */
const char *host_wording(struct arena *arena, const struct host *host, const char *text);

struct host_gauge host_facts(const struct event *event);
/** Of a host that has told nothing. */
extern const struct host_gauge host_gauge_unknown;

#endif
