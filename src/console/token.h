#ifndef FAREBOX_CONSOLE_TOKEN_H
#define FAREBOX_CONSOLE_TOKEN_H

#include "base/error.h"
#include "settings/paths.h"

/*
 * The token begins every address of the console. Other users can read a command line, so a browser is
 * started on a ticket instead, which the server trades for the token once. A ticket is an owner-only file,
 * so any process of the user's can issue one.
 */

#define TICKET_PART "open"

const char *token_new(struct arena *arena, struct error *err);

/** The time taken does not depend on where they differ. */
bool token_matches(const char *token, struct str given);

const char *ticket_issue(struct arena *arena, const struct paths *paths, struct error *err);
/** True once, and only soon after it was issued. */
bool ticket_redeem(struct arena *arena, const struct paths *paths, struct str ticket);
void tickets_void(struct arena *arena, const struct paths *paths);

#endif
