#ifndef FAREBOX_LAUNCH_NEEDS_H
#define FAREBOX_LAUNCH_NEEDS_H

#include "base/memory.h"
#include "judge/question.h"

/**
 * Whether a prompt may need a service that only an MCP server reaches. `outside` is the finding on
 * question_needs_outside, and `servers` names the user's, ending with NULL. Doubt counts as yes.
 */
bool may_need_service(struct arena *arena, struct str prompt, const struct finding *outside,
                      const char *const *servers);

#endif
