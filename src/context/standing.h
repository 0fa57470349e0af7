#ifndef FAREBOX_CONTEXT_STANDING_H
#define FAREBOX_CONTEXT_STANDING_H

#include "context/dialogue.h"

/** Gives each block its standing, from what the tools did afterwards. */
void standing_assign(struct arena *arena, struct dialogue *dialogue);

/** Every file that a call changed, in this conversation or before an earlier compaction: a line each. */
struct str changed_files(struct arena *arena, const struct dialogue *dialogue);

#endif
