#ifndef FAREBOX_CLI_MANUAL_H
#define FAREBOX_CLI_MANUAL_H

#include "base/buf.h"

/** Adds farebox(1), in roff, from the table of commands. */
void manual_write(struct buf *out);

#endif
