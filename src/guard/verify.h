#ifndef FAREBOX_GUARD_VERIFY_H
#define FAREBOX_GUARD_VERIFY_H

#include "guard/change.h"
#include "guard/shell.h"

/* The verify gate's questions. */

/** Whether a turn's last reply says that the work is done or works, and does not own up to being unchecked.
 */
bool reply_claims_done(struct arena *arena, struct str reply);

/** Whether the command runs tests, a build or a type check, and neither its `output` nor `failed` shows a
 * failure. */
bool command_verifies(const struct shell_script *script, struct str output, bool failed);

/**
 * Whether code has changed with no passing test or build since, once one more call has run. Prose does not
 * count, nor do scratch files outside `project`.
 */
bool unverified_after(struct arena *arena, const char *project, bool unverified, const struct change *change,
                      struct str output, bool failed);

#endif
