#ifndef FAREBOX_HISTORY_RECORD_H
#define FAREBOX_HISTORY_RECORD_H

#include "money/usage.h"

enum record_kind {
    RECORD_OTHER,
    RECORD_RESPONSE, /* a response, or one block of it: hosts repeat the id and the usage */
    RECORD_REFUSAL,  /* the provider answered with an error */
    RECORD_COMPACTION,
    RECORD_MODEL_CHANGE, /* by the user; `model` is as typed, or empty if it was picked from a list */
};

/** One line of a transcript, the same for every host. Texts that the line lacks are empty. */
struct record {
    enum record_kind kind;
    int64_t at;
    const char *response_id;
    const char *session;
    const char *agent;
    bool in_subagent;
    const char *folder;
    const char *model;
    const char *effort;
    struct usage usage;
    const char *error;
    struct json content; /* for transcript_format.visible_text, as few callers need it */
};

/** One host's transcripts. */
struct transcript_format {
    void (*read_line)(struct arena *arena, struct json line, struct record *record);
    struct str (*visible_text)(struct arena *arena, const struct record *record);
    /** The folder that holds the files of a conversation's subagents. */
    const char *(*subagent_folder)(struct arena *arena, const char *transcript);
};

extern const struct transcript_format claude_transcripts;

#endif
