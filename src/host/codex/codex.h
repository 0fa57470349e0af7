#ifndef FAREBOX_HOST_CODEX_CODEX_H
#define FAREBOX_HOST_CODEX_CODEX_H

#include "base/toml.h"
#include "host/host.h"

/* The parts of codex_host. */

const char *codex_folder(struct arena *arena, const struct paths *paths);
/** The user's config.toml. */
struct toml codex_config(struct arena *arena, const struct paths *paths);

bool codex_read_hook(struct arena *arena, const struct paths *paths, struct json payload,
                     struct event *event);
void codex_write_hook(struct buf *out, struct json payload, const struct event *event,
                      const struct answer *answer);

/**
 * Those that a subagent can be started on, as in docs/protocol.md. Of any provider but OpenAI they are only
 * the user's tiers. An unset `provider` is config.toml's, and `transcript` may be unset too.
 */
struct json codex_models(struct arena *arena, const struct paths *paths, const char *provider,
                         const char *transcript);
/** False if `models` show that Codex would refuse the pair. */
bool codex_model_has_effort(struct json models, const char *model, enum effort effort);
struct json codex_known_models(struct arena *arena, const struct paths *paths, const char **own_model);

struct skills codex_find_skills(struct arena *arena, const struct paths *paths, const char *folder);

const char *codex_lost_words(struct arena *arena, const char *transcript);

int codex_check_settings(struct arena *arena, const struct paths *paths, struct error *err);
void codex_plan_adapter(struct installation *plan);
void codex_diagnose(struct checkup *checkup);

enum trust { TRUST_GIVEN, TRUST_AWAITED, TRUST_SWITCHED_OFF, TRUST_COUNT };

/** One of the hooks in `file`, which is in the list `hooks` of a `group` in the list of its event. */
struct codex_hook {
    const char *file;
    const char *event; /* as in "pre_tool_use" */
    struct json group;
    struct json handler;
    int group_index;
    int handler_index;
};

enum trust codex_trust(struct arena *arena, struct toml config, const struct codex_hook *hook);

#endif
