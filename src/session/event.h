#ifndef FAREBOX_SESSION_EVENT_H
#define FAREBOX_SESSION_EVENT_H

#include "guard/tools.h"
#include "ledger/entries.h"

/* What happens in a conversation, the same for every host. docs/protocol.md describes each. */

enum event_kind {
    EVENT_START,
    EVENT_COMPACT,
    EVENT_COMPACTED,
    EVENT_IDLE,
    EVENT_SEND,
    EVENT_PROMPT,
    EVENT_PICK,
    EVENT_SKILLS,
    EVENT_SPAWN,
    EVENT_DISPATCHED,
    EVENT_TOOL,
    EVENT_TOOL_DONE,
    EVENT_STEP,
    EVENT_USAGE,
    EVENT_REFUSED,
    EVENT_STOP,
    EVENT_REPLY,
    EVENT_MODEL_CHANGED,
    EVENT_EFFORT_CHANGED,
    EVENT_COMMAND,
    EVENT_END,
    EVENT_KIND_COUNT
};

enum agent_kind { AGENT_SUBAGENT, AGENT_FORK, AGENT_WORKFLOW, AGENT_TEAMMATE, AGENT_KIND_COUNT };

/** Why a compaction runs. TRIGGER_AHEAD is a host preparing one that it may never use. */
enum trigger {
    TRIGGER_ASKED,
    TRIGGER_HOST,
    TRIGGER_TURN_END,
    TRIGGER_COLD,
    TRIGGER_MID_TURN,
    TRIGGER_AHEAD,
    TRIGGER_COUNT
};

extern const char *const trigger_names[TRIGGER_COUNT];

/** Where a lesson could be shown. */
enum display { DISPLAY_NONE, DISPLAY_TOAST, DISPLAY_BAND, DISPLAY_COUNT };

struct spawn {
    enum agent_kind kind;
    const char *type;
    const char *parent; /* the agent that started it; unset for the conversation */
    struct str description;
    const char *called_model; /* as named in the call */
    enum effort called_effort;
    bool has_history; /* it starts with its parent's, and can be routed all the same */
    bool is_sealed;   /* its brief is encrypted */
};

/** Texts that an event lacks are unset. */
struct event {
    enum event_kind kind;
    const struct host *host;
    int64_t at;
    int64_t received_us; /* on clock_ticks_us */

    const char *host_version;
    const char *session;
    const char *cleared_session; /* that this one replaces */
    const char *folder;
    const char *transcript;
    const char *agent; /* unset for the conversation itself */
    const char *turn;
    int64_t step; /* within the turn, from 0 */

    struct str text;
    struct str previous_reply;
    struct json results;    /* of doing so, when the event comes the second time */
    const char *own_model;  /* the conversation's */
    const char *model;      /* what this request would use, or what answered */
    int64_t context_tokens; /* of a conversation that starts with a past */
    int64_t idle_ms;        /* since its last response */
    struct json messages;   /* to compact */
    struct json models;     /* that the user has enabled in the host */
    const char *lineup;     /* what was made of those: see route/lineup.h */
    struct json tools;      /* that the model could call */
    struct str listing;     /* of skills, as the host would send it */
    struct spawn spawn;
    struct run_entry run;
    struct json facts;    /* what the host says of the conversation, as it spells it */
    int64_t columns;      /* of the band or pane that a command is drawn in; 0 for text */
    int64_t text_columns; /* that the host has for that text; unknown unless positive */
    struct tool_call call;
    struct usage usage;
    double usd; /* what the host says that the response cost; 0 if it does not */
    const char *cause;

    enum effort effort;
    bool effort_is_least; /* a step's is below "low", so any of Farebox's would raise it */
    enum display display;
    enum trigger trigger;
    bool from_hook; /* from a command hook, which cannot see or change requests */
    bool can_ask;   /* the adapter can call the host's model */
    bool at_once;   /* an agent's model must be named as it is started */
    bool as_text;   /* the host takes a summary, and no messages */
    bool plan_mode;
    bool by_user;      /* typed, rather than sent by a program or another conversation */
    bool background;   /* the response left a command running */
    bool goes_on;      /* the response called tools, so the turn is not over */
    bool tools_failed; /* every call of the response before this step did */
    bool routed;       /* the request was sent to the model that Farebox named */
    bool attended;     /* someone is at the terminal */
    bool busy;         /* the user is typing, or something runs in the background */
    bool interrupted;  /* the turn was cut short */
    bool remote;       /* the prompt was not typed in a box that it could stay in */
    bool attachments;  /* it has pictures or documents */
    bool can_draw;     /* the adapter has panes */
    bool sent_back;    /* a hook has already kept this turn from ending */
};

/** Zeroed, it tells the host to carry on as it would have. */
struct answer {
    const char *model;
    enum effort effort;
    const char *own_model; /* the conversation's, where the host has it wrong */
    const char *ask;       /* JSON: requests for the adapter to make, before it sends the event again */
    const char *context;   /* for the model, beside the prompt or the call's result */
    const char *notice;    /* for the user alone */
    const char *toast;     /* the same, for a moment */
    const char *deny;      /* for the model: why a call is not made, or a turn does not end */
    const char *confirm;   /* for the user: why a call needs their consent */
    const char *messages;  /* JSON: what a compaction keeps */
    const char *summary;   /* the same as one text */
    const char *skip;      /* why no compaction is to run, not even the host's */
    const char *compact;   /* the trigger of one for the adapter to start */
    const char *hold;      /* why the prompt stays in its box */
    const char *defer;     /* JSON: the tools whose schemas load only when asked for */
    const char *listing;   /* of skills, in place of the host's */
    bool pick;             /* EVENT_PICK is due before the prompt goes */
    bool refill;           /* the host empties the box all the same */
    int64_t wake_ms;       /* until EVENT_IDLE is due, if nothing happens first */
};

#endif
