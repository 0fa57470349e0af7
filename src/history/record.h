#ifndef FAREBOX_HISTORY_RECORD_H
#define FAREBOX_HISTORY_RECORD_H

#include "money/usage.h"

enum record_kind {
    RECORD_OTHER,
    RECORD_RESPONSE, /* a response, or one more sighting of it */
    RECORD_PROMPT,   /* that the user sent to the conversation itself */
    RECORD_COMPACTION,
    RECORD_REFUSAL, /* the provider answered with an error */
    RECORD_DAMAGED, /* valid JSON, with a value that the host would never write */
};

/** One conversation, or one of its agents: a run of requests that share a cache. */
struct thread_name {
    struct str session;
    struct str agent; /* empty for the conversation itself */
    struct str folder;
    struct str project; /* empty to have it made from the folder */
    bool mixed;         /* its requests do not follow from one another, so a lost cache cannot be seen */
};

/** One thing that happened, the same for every host. What the host does not say is left zero. */
struct record {
    enum record_kind kind;
    /** From str_mix. Records of one host with equal keys are one, in whatever file or conversation. */
    uint64_t key;
    int64_t at;
    struct thread_name thread;
    struct str model;
    struct str effort;
    struct usage usage;
    double host_usd;     /* the host's own figure for a response, if it is above zero */
    struct str command;  /* a prompt's slash command, with the slash */
    struct str detail;   /* a command's arguments, or a refusal's cause */
    struct json content; /* for history_format.text, as few callers need it */
    int64_t locator;     /* of a prompt in a database, for history_format.prompt_in_database */
};

#endif
