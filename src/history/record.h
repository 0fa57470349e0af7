#ifndef FAREBOX_HISTORY_RECORD_H
#define FAREBOX_HISTORY_RECORD_H

#include "money/usage.h"

enum record_kind {
    RECORD_OTHER,
    RECORD_RESPONSE,   /* a response, or one more sighting of it */
    RECORD_PROMPT,     /* that the user sent to the conversation itself */
    RECORD_WAKING,     /* what else starts a turn: a notification, or an agent's brief */
    RECORD_COMPACTION, /* with the usage of the request for its summary, if no response has that */
    RECORD_REFUSAL,    /* the provider answered with an error */
    RECORD_TOTAL,   /* what a model has used so far, of all that shares the key; its growth is what counts */
    RECORD_DAMAGED, /* valid JSON, with a value that the host would never write */
};

/** In rising order of precedence: one call that worked is progress. */
enum tool_outcome { TOOLS_UNSEEN, TOOLS_FAILED, TOOLS_WORKED };

/** One conversation, or one of its agents: a run of requests that share a cache. */
struct thread_name {
    struct str session;
    struct str agent; /* empty for the conversation itself */
    struct str folder;
    struct str project; /* empty to have it made from the folder */
    bool mixed;         /* its requests do not follow from one another, so a lost cache cannot be seen */
};

/** The thread for a conversation's requests that use none of its caches. */
static inline struct thread_name side_calls_of(struct thread_name thread) {
    thread.agent = STR("side calls");
    thread.mixed = true;
    return thread;
}

/** One thing that happened, the same for every host. What the host does not say is left zero. */
struct record {
    enum record_kind kind;
    /** From str_mix. Records of one host with equal keys are one, in whatever file or conversation. */
    uint64_t key;
    int64_t at;
    bool is_copy; /* in a fork, so that the original has the better claim to it */
    struct thread_name thread;
    struct str model;
    struct str effort;
    struct usage usage;
    double host_usd;              /* the host's own figure for a response, if it is above zero */
    const struct outlay *ceiling; /* of a total: that of all models together */
    struct str id;                /* of its line */
    bool plan_mode;               /* of a prompt */
    enum tool_outcome outcome;    /* of a line of results, which is RECORD_OTHER */
    struct str command;           /* a prompt's slash command, with the slash */
    struct str detail;            /* a command's arguments, or a refusal's cause */
    struct json content;          /* for history_format.text, as few callers need it */
    int64_t locator;              /* of a prompt in a database, for history_format.prompt_in_database */
    const struct record *next;    /* another request that the same line reports */
};

#endif
