#ifndef FAREBOX_COACH_SIGNALS_H
#define FAREBOX_COACH_SIGNALS_H

#include "base/memory.h"

/* Where the work stands, as tool calls and prompts have shown it. */

/** What one successful tool call did. */
struct deed {
    enum deed_kind {
        DEED_NONE,
        DEED_COMMIT,
        DEED_PULL_REQUEST,
        DEED_PLAN,
        DEED_WRITE,
        DEED_EDIT,
        DEED_LOOK, /* a read or a search */
        DEED_TODOS,
        DEED_TASK_OPENED,
        DEED_TASK_CLOSED,
        DEED_KIND_COUNT
    } kind;
    const char *subject; /* a file's path, or a task's id */
    int64_t amount;      /* the tokens that were read, or the todos that are open */
};

struct signals {
    enum deed_kind delivery; /* a commit or a pull request, until the next prompt */
    const char *plan;        /* the path of one that is written and not yet started */
    const char *handoff;     /* the path of an auto-handoff, until the next prompt */
    int64_t todos;
    const char *tasks;   /* the ids of the open ones, each between < and > */
    int64_t corrections; /* in a row */
    int64_t explored_tokens;
};

/** Tasks are shared with subagents. Nothing else that those do counts. */
void signals_note_deed(struct arena *arena, struct signals *signals, const struct deed *deed, bool by_agent);

/** `correction` is the judge's probability that the prompt corrects the last turn. */
void signals_note_prompt(struct signals *signals, double correction);

void signals_note_compaction(struct signals *signals);

/** The todos and tasks that are not done. */
int64_t signals_open_steps(const struct signals *signals);

/** Whether so many are open that the work counts as half done. */
bool signals_mid_plan(const struct signals *signals);

/** What a shell command that succeeded did, given what it printed. */
struct deed deed_of_command(struct arena *arena, struct str line, struct str output);

#endif
