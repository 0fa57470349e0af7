#ifndef FAREBOX_CLI_UNUSED_H
#define FAREBOX_CLI_UNUSED_H

#include "cli/command.h"
#include "context/unused.h"

struct findings {
    struct traces traces;
    struct unused unused;
    const char *delay; /* why there is nothing in `unused` yet */
};

/**
 * Brings the record of extensions up to date, and reads it for this repository. For a pane, history is
 * searched by another process, and the pane is drawn again until that is done.
 */
int call_unused(struct call *call, bool in_pane, bool at_once, struct findings *findings);

#endif
