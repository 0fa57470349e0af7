#ifndef FAREBOX_CLI_PREVIEW_H
#define FAREBOX_CLI_PREVIEW_H

#include "cli/command.h"

/** A prompt to decide on as if it opened a conversation. Nothing is recorded. */
struct preview {
    struct subject subject;
    const char *route;
    const char *own_model;             /* NULL for the conversation's in /route, and else the heavy tier's */
    const struct catalogue *catalogue; /* NULL for the conversation's in /route, and else Claude Code's */
};

/** Where the settings route nothing, the decision is auto's and is marked as not applied. */
int preview_decision(struct call *call, const struct settings *settings, const struct preview *preview,
                     struct decision_entry *decision);

/** Says why decisions were not applied, if they were not. */
void preview_footnote(struct call *call, const struct settings *settings,
                      const struct decision_entry *decision);

#endif
