#ifndef FAREBOX_HOST_CLAUDE_EXTENSIONS_H
#define FAREBOX_HOST_CLAUDE_EXTENSIONS_H

#include "host/claude/claude.h"

/* The parts of claude_extensions. */

/** What a connector's name starts with: in its tools' names, and in /mcp. */
#define CONNECTOR_PREFIX "claude_ai_"
#define CONNECTOR_TITLE "claude.ai "
#define ACCOUNT_SKILL_PREFIX "anthropic-skills:"

/** A server's name as its tools' names spell it. */
struct str claude_wire_name(struct arena *arena, struct str server);
/** The desktop app names a connector by such an id. */
bool claude_is_connector_id(struct str server);

/** A count in the breakdown; 0 for one that makes no sense. */
int64_t claude_tokens_of(struct json row, const char *key);

/** Where no tools are deferred all are sent, whatever their `isLoaded` says. */
bool claude_defers_tools(struct json breakdown);

void claude_sight_event(struct sightings *sightings, const struct event *event);
struct line_context claude_sight_line(struct sightings *sightings, struct arena *scratch, struct str line);
const char *const *claude_server_names(const struct extension_site *site);
void claude_identify(const struct extension_site *site, const struct traces *traces, struct buf *extensions);

#endif
