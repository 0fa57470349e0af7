#ifndef FAREBOX_HOST_CLAUDE_CLAUDE_H
#define FAREBOX_HOST_CLAUDE_CLAUDE_H

#include "host/host.h"

/* The parts of claude_host. */

/** The versions from which Claude Code can do each thing, as host_version_number gives them. */
enum {
    CLAUDE_LOADS_PLUGIN_FOLDERS = 2001157,
    CLAUDE_LOADS_MODS = 2001286,
    CLAUDE_HAS_HAIKU_5 = 2001296,
    CLAUDE_STEPS_TAKE_ALIASES = 2001317,
    CLAUDE_CONTINUES_ON_ANY_MODEL = 2001358,
    CLAUDE_KEEPS_HELD_PROMPTS = 2001358, /* or some time after 2.1.286 */
};

const char *claude_folder(struct arena *arena, const struct paths *paths);

/** The value of a flag that the running Claude Code was started with, or NULL. */
const char *claude_flag(struct arena *arena, const struct event *event, const char *flag);

struct prompt claude_read_prompt(struct arena *arena, struct str text);
/** False for a local command, a notification, or another conversation's message. */
bool claude_is_typed_for_model(struct arena *arena, struct str text);
struct agent_definition claude_agent_definition(struct arena *arena, const struct paths *paths,
                                                const struct event *spawn);
struct agent_note claude_agent_note(struct arena *arena, const char *transcript, const char *agent);

extern const struct tool_form claude_tools[];
struct deed claude_read_deed(struct arena *arena, const struct tool_form *forms,
                             const struct tool_call *call);

const char *claude_project_of(struct arena *arena, const char *folder);
void claude_add_instructions(struct rulebook *book, const char *folder);

struct skills claude_find_skills(struct arena *arena, const struct paths *paths, const char *folder);
/** An entry is "- NAME: ABOUT" or "- NAME (ALIAS): ABOUT", and may go on. False for a line that starts none.
 */
bool claude_listing_entry(struct str line, struct str *name, struct str *alias);
struct skills claude_read_listing(struct arena *arena, struct str listing);
const char *claude_write_listing(struct arena *arena, struct skills skills);

bool claude_read_hook(struct arena *arena, const struct paths *paths, struct json payload,
                      struct event *event);
void claude_write_hook(struct buf *out, struct json payload, const struct event *event,
                       const struct answer *answer);

struct host_gauge claude_read_gauge(struct arena *arena, struct json payload, struct event *event);

struct host_gauge claude_read_facts(struct json facts);
struct breakdown claude_read_breakdown(struct arena *arena, struct json facts);

extern const struct extension_host claude_extensions;

const char *claude_latest_transcript(struct arena *arena, const struct paths *paths, const char *repository);
const char *claude_originals_folder(struct arena *arena, const struct paths *paths,
                                    const struct event *event);
int claude_erase_originals(struct arena *arena, const struct paths *paths, struct error *err);

int claude_check_settings(struct arena *arena, const struct paths *paths, struct error *err);
void claude_plan_adapter(struct installation *plan);
void claude_diagnose(struct checkup *checkup);

#endif
