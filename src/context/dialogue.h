#ifndef FAREBOX_CONTEXT_DIALOGUE_H
#define FAREBOX_CONTEXT_DIALOGUE_H

#include "base/json.h"
#include "context/stub.h"
#include "guard/tools.h"

/* A conversation as one list of blocks, which is what every stage of compaction works on. */

enum block_kind {
    BLOCK_TYPED,  /* by the user */
    BLOCK_NOTICE, /* from the host, in the user's role */
    BLOCK_REPLY,
    BLOCK_CALL,
    BLOCK_RESULT,
    BLOCK_THINKING,
    BLOCK_MEDIA, /* or anything else that a rewritten message cannot hold */
    BLOCK_STUB,  /* these two are from an earlier compaction */
    BLOCK_DIGEST,
};

/** A call's standing goes for its result too. */
enum standing {
    STANDING_ORDINARY,
    STANDING_STALE,
    STANDING_UNRESOLVED,
    STANDING_RELAYING, /* output that ends with the user's words. From here on, it is always kept */
    STANDING_ESSENTIAL,
};

enum fate { FATE_GONE, FATE_EXCERPT, FATE_WHOLE };

struct block {
    enum block_kind kind;
    struct json json;
    size_t message;
    size_t turn;             /* how many prompts there have been */
    struct str text;         /* a call's is its input, a field to a line */
    struct str words;        /* typed text, without what the host wrapped around it */
    struct str earlier_stub; /* if an earlier compaction left only this excerpt; not part of `text` */
    int64_t tokens;

    struct block *partner; /* a call's result and a result's call; NULL if it has none */
    struct json id;
    struct str tool;
    const struct tool_form *form; /* of a call */
    struct json input;
    bool failed;
    bool has_media;

    enum standing standing;
    struct name **names; /* each once */
    size_t name_count;

    enum fate fate;
    struct str excerpt;
    int64_t kept_tokens;
    struct line_range lines; /* where it was set aside */
};

struct message {
    struct json json;
    bool from_user;
    struct block *blocks;
    size_t block_count;
};

struct dialogue {
    struct message *messages;
    size_t message_count;
    struct block *blocks;
    size_t block_count;
    size_t turns;
    int64_t tokens;
    int64_t thinking_tokens; /* among those */
};

int dialogue_read(struct arena *arena, struct json messages, const struct tool_form *tools,
                  struct dialogue *dialogue, struct error *err);

/** A call without its result, a result without its call, or empty text: the API refuses each. */
bool block_is_unsound(const struct block *block);

/** A step is a notice, a reply, or a call with its result. */
static inline bool block_leads_step(const struct block *block) {
    return block->kind == BLOCK_NOTICE || block->kind == BLOCK_REPLY || block->kind == BLOCK_CALL;
}

/** Whether it leads a step that is not kept yet, and may be. */
static inline bool block_is_candidate(const struct block *block) {
    return block_leads_step(block) && block->fate == FATE_GONE && block->standing != STANDING_STALE;
}

/** The end of `text`, if the host has put there something that the user typed in the middle of a turn. */
struct str relayed_from_user(struct str text);

/** The tokens that it costs besides its text. */
int64_t block_overhead(const struct block *block);

#endif
