/*
 * Codex runs a hook once config.toml has its hash, as hooks.state."FILE:EVENT:GROUP:HANDLER".trusted_hash.
 * The hash is of the hook's settings and not of the program, so it outlasts an upgrade. Only Codex writes it.
 */
#include "host/codex/codex.h"

#include "base/file.h"
#include "base/json_write.h"
#include "base/path.h"

#include <sha2.h>

static void put_text_if_there(struct arena *arena, struct buf *out, struct json object, const char *key) {
    json_put_nonempty(out, key, json_string(arena, json_get(object, key)));
}

/* Of compact JSON with its keys in order. */
static const char *hash_of(struct arena *arena, const struct codex_hook *hook) {
    enum { USUAL_TIMEOUT_S = 600 };
    struct buf out = {0};
    json_open_object(&out, NULL);
    json_put_string(&out, "event_name", hook->event);
    json_open_array(&out, "hooks");
    json_open_object(&out, NULL);
    json_put_bool(&out, "async", json_bool(json_get(hook->handler, "async"), false));
    put_text_if_there(arena, &out, hook->handler, "command");
    put_text_if_there(arena, &out, hook->handler, "statusMessage");
    json_put_integer(&out, "timeout", json_integer(json_get(hook->handler, "timeout"), USUAL_TIMEOUT_S));
    json_put_string(&out, "type", "command");
    json_close_object(&out);
    json_close_array(&out);
    put_text_if_there(arena, &out, hook->group, "matcher");
    json_close_object(&out);
    struct str text = buf_finish_str(&out, arena);
    char hex[SHA256_DIGEST_STRING_LENGTH];
    return arena_printf(arena, "sha256:%s", SHA256Data((const uint8_t *)text.ptr, text.len, hex));
}

static const char *state_of(struct arena *arena, struct toml config, const struct codex_hook *hook,
                            const char *member) {
    /* Codex resolves the links in CODEX_HOME, but not those in HOME. */
    const char *files[] = {
        hook->file,
        arena_printf(arena, "%s/hooks.json", path_resolve(arena, NULL, file_folder(arena, hook->file)))};
    const char *value = NULL;
    for (size_t i = 0; i < COUNT(files) && !value; i++)
        value = toml_get(config,
                         arena_printf(arena, "hooks" TOML_DOT "state" TOML_DOT "%s:%s:%d:%d" TOML_DOT "%s",
                                      files[i], hook->event, hook->group_index, hook->handler_index, member));
    return value;
}

enum trust codex_trust(struct arena *arena, struct toml config, const struct codex_hook *hook) {
    if (same_text(state_of(arena, config, hook, "enabled"), "false"))
        return TRUST_SWITCHED_OFF;
    return same_text(state_of(arena, config, hook, "trusted_hash"), hash_of(arena, hook)) ? TRUST_GIVEN
                                                                                          : TRUST_AWAITED;
}
