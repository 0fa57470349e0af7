#include "host/claude/claude.h"

#include "guard/shell/options.h"

#include <stdio.h>
#include <string.h>

enum treatment {
    MACHINERY, /* at the start, the whole message is the host's; elsewhere it is dropped */
    DROPPED,   /* with its content */
    UNWRAPPED, /* its content is the user's */
};

static const struct tag {
    const char *name;
    enum treatment treatment;
} tags[] = {
    {"task-notification", MACHINERY},     {"bash-input", MACHINERY},
    {"bash-stdout", MACHINERY},           {"bash-stderr", MACHINERY},
    {"local-command-stdout", DROPPED},    {"local-command-stderr", DROPPED},
    {"local-command-caveat", DROPPED},    {"system-reminder", DROPPED},
    {"user-prompt-submit-hook", DROPPED}, {"ide_opened_file", DROPPED},
    {"ide_selection", DROPPED},           {"ide_diagnostics", DROPPED},
    {"command-message", DROPPED},         {"command-name", UNWRAPPED},
    {"command-args", UNWRAPPED},          {"pasted_content", UNWRAPPED},
    {"teammate-message", UNWRAPPED},
};

/* Returns the known tag that `text` starts with, opening or closing, and its length. */
static const struct tag *tag_at(struct str text, size_t *len) {
    enum { LONGEST_TAG = 256 };
    text = str_slice(text, 0, LONGEST_TAG);
    struct str name = str_skip(text, str_starts_with(text, "</") ? 2 : 1);
    for (size_t i = 0; name.len && i < COUNT(tags); i++) {
        if (name.ptr[0] != tags[i].name[0] || !str_starts_with(name, tags[i].name))
            continue;
        struct str after = str_skip(name, strlen(tags[i].name));
        *len = str_find(text, STR(">")) + 1;
        if ((str_starts_with(after, ">") || str_starts_with(after, " ")) && *len <= text.len)
            return &tags[i];
    }
    return NULL;
}

static size_t end_of_block(struct str text, const struct tag *tag) {
    char closer[64];
    snprintf(closer, sizeof(closer), "</%s>", tag->name);
    size_t at = str_find(text, str_from(closer));
    return at < text.len ? at + strlen(closer) : 0;
}

static const char *task_id(struct arena *arena, struct str notification) {
    struct str id = str_skip(notification, str_find(notification, STR("<task-id>")) + strlen("<task-id>"));
    return or_else(arena_copy(arena, str_cut(&id, '<')), "unknown");
}

struct prompt claude_read_prompt(struct arena *arena, struct str text) {
    text = str_trim(text);
    if (str_starts_with(text, "!"))
        return (struct prompt){0};
    struct buf words = {0};
    bool never_closed[COUNT(tags)] = {0}; /* so that no closer is looked for twice in vain */
    size_t copied = 0;
    for (size_t at = 0; (at += str_find(str_skip(text, at), STR("<"))) < text.len; at++) {
        size_t len = 0;
        struct str rest = str_skip(text, at);
        const struct tag *tag = tag_at(rest, &len);
        if (!tag)
            continue;
        buf_add(&words, str_slice(text, copied, at));
        copied = at;
        if (tag->treatment == MACHINERY && str_trim(buf_str(&words)).len == 0) {
            buf_free(&words);
            return (struct prompt){.finished_task = tag == &tags[0] ? task_id(arena, rest) : NULL};
        }
        if (tag->treatment != UNWRAPPED) {
            len = never_closed[tag - tags] || rest.ptr[1] == '/' ? 0 : end_of_block(rest, tag);
            never_closed[tag - tags] |= len == 0 && rest.ptr[1] != '/';
        }
        copied += len;
        at += len ? len - 1 : 0;
    }
    if (!words.ptr)
        return (struct prompt){.words = text};
    buf_add(&words, str_skip(text, copied));
    size_t len = words.len;
    return (struct prompt){.words = str_trim((struct str){buf_finish(&words, arena), len})};
}

bool claude_is_typed_for_model(struct arena *arena, struct str text) {
    static const char local_commands[] =
        "/add-dir /agents /clear /compact /config /context /cost /doctor /effort /exit /export /help /hooks "
        "/login /logout /mcp /memory /model /new /permissions /plugin /quit /rename /reset /resume /rewind "
        "/route /status /tasks /theme /usage";
    static const char *const envelopes[] = {"<cross-session-message", "<teammate-message", "<agent-message",
                                            "<channel ", "<wake "};
    /* A line that says who is writing may come before the envelope. */
    struct str rest = str_trim(text);
    struct str first = str_cut(&rest, '\n');
    for (size_t i = 0; i < COUNT(envelopes); i++) {
        if (str_starts_with(first, envelopes[i]) || str_starts_with(str_trim(rest), envelopes[i]))
            return false;
    }
    struct str words = claude_read_prompt(arena, text).words;
    return words.len && !word_is_in(str_trim(str_cut(&words, ' ')), local_commands);
}
