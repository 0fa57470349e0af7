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

/** All that differs from one coding agent to another. */
struct host {
    const char *name;
    const char *title;
    const struct history_format *history;
    const struct extension_host *extensions; /* may be NULL */

    /** `version` is unset when it is not known. */
    struct catalogue (*catalogue)(const char *version);
    struct prompt (*read_prompt)(struct arena *arena, struct str text);
    /** Whether a prompt that is held stays in its box, pictures and all. */
    bool (*keeps_held_prompt)(const char *version);
    struct launch (*launch)(struct arena *arena, const struct event *event);
    struct agent_definition (*agent_definition)(struct arena *arena, const struct paths *paths,
                                                const struct event *spawn);
    struct agent_note (*agent_note)(struct arena *arena, const char *transcript, const char *agent);

    /** Each returns false for a call of another kind. */
    bool (*read_change)(struct arena *arena, const struct tool_call *call, struct change *change);
    bool (*read_brief)(struct arena *arena, const struct tool_call *call, struct brief *brief);
    struct deed (*read_deed)(struct arena *arena, const struct tool_call *call);
    /** The root of the project that `folder`, which has its links resolved, is in. */
    const char *(*project_of)(struct arena *arena, const char *folder);
    /** Adds the instruction files of one folder, or for NULL those that hold everywhere. */
    void (*add_instructions)(struct rulebook *book, const char *folder);

    /** Those in files that a conversation started in `folder` would be offered, in the order of their names.
     */
    struct skills (*find_skills)(struct arena *arena, const struct paths *paths, const char *folder);

    /** The host's list of them for the model. One with no description is only named. */
    struct skills (*read_listing)(struct arena *arena, struct str listing);
    const char *(*write_listing)(struct arena *arena, struct skills skills);
    /** Unset for a call that loads none. */
    const char *(*called_skill)(struct arena *arena, const struct tool_call *call);
    /** The tool that loads a deferred one's schema. */
    const char *tool_finder;
    bool (*can_defer)(const char *tool);

    /** Fills in `event` and returns true, or returns false for a payload that Farebox has no use for. */
    bool (*read_hook)(struct arena *arena, struct json payload, struct event *event);
    /** Writes nothing for an empty answer. */
    void (*write_hook)(struct buf *out, struct json payload, const struct event *event,
                       const struct answer *answer);

    /** Fills in where the conversation is, and its model and effort. */
    struct host_gauge (*read_gauge)(struct arena *arena, struct json payload, struct event *event);

    /** The same from an adapter's `facts`. */
    struct host_gauge (*read_facts)(struct json facts);
    struct breakdown (*read_breakdown)(struct arena *arena, struct json facts);

    /** Of the conversation last active in `repository` or the current folder; NULL if there is none. Its name
     * is its id. */
    const char *(*latest_transcript)(struct arena *arena, const struct paths *paths, const char *repository);

    /** Where the agent can read what a compaction set aside. NULL if `transcript` gives no such place. */
    const char *(*originals_folder)(struct arena *arena, const char *transcript);
    int (*erase_originals)(struct arena *arena, const struct paths *paths, struct error *err);

    const char *(*handoffs_folder)(struct arena *arena, const struct paths *paths);
    /** Whether a side request that continues the conversation can go to another model than its own. */
    bool (*continues_on_any_model)(const char *version);

    bool (*is_present)(struct arena *arena, const struct paths *paths);
    /** Fails if the host could not read its own settings. */
    int (*check_settings)(struct arena *arena, const struct paths *paths, struct error *err);
    void (*plan_adapter)(struct installation *plan);
    void (*diagnose)(struct checkup *checkup);
};

extern const struct host claude_host;

/** Ends with NULL. */
extern const struct host *const hosts[];

const struct host *host_named(const char *name, struct error *err);

#endif
