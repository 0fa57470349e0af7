#include "launch/invocation.h"

#include "base/process.h"
#include "launch/mark.h"
#include "view/text.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#ifdef __APPLE__
extern char **environ;
#endif

static struct str name_of(const char *variable) {
    return (struct str){variable, strcspn(variable, "=")};
}

static bool is_replaced(const struct invocation *invocation, struct str name) {
    for (const char *const *variable = invocation->variables; *variable; variable++) {
        if (str_equal(name, name_of(*variable)))
            return true;
    }
    return getenv(START_VARIABLE) && (str_is(name, START_VARIABLE) || str_is(name, LEAN_VARIABLE));
}

const char *const *invocation_environment(struct arena *arena, const struct invocation *invocation) {
    struct buf all = {0};
    for (char **variable = environ; *variable; variable++) {
        if (!is_replaced(invocation, name_of(*variable)))
            BUF_PUSH(&all, const char *, *variable);
    }
    for (const char *const *variable = invocation->variables; *variable; variable++)
        BUF_PUSH(&all, const char *, *variable);
    BUF_PUSH(&all, const char *, NULL);
    return (const char *const *)buf_finish_items(&all, arena);
}

static bool shows_as_it_is(const char *word) {
    struct buf shown = {0};
    text_add_harmless(&shown, str_from(word));
    bool same = str_is(buf_str(&shown), word);
    buf_free(&shown);
    return same;
}

static void add_escaped(struct buf *out, const char *word) {
    buf_add_text(out, "$'");
    for (const unsigned char *c = (const unsigned char *)word; *c; c++) {
        if (*c == '\n')
            buf_add_text(out, "\\n");
        else if (*c < ' ' || *c > '~' || strchr("'\\!", *c))
            buf_printf(out, "\\%03o", *c);
        else
            buf_add_char(out, (char)*c);
    }
    buf_add_char(out, '\'');
}

static void add_word(struct buf *out, const char *word) {
    static const char plain[] = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789-_.,/:=";
    if (*word && *word != '=' && !word[strspn(word, plain)])
        buf_add_text(out, word);
    else if (shows_as_it_is(word))
        buf_add_shell_quoted(out, word);
    else
        add_escaped(out, word);
}

const char *invocation_text(struct arena *arena, const struct invocation *invocation) {
    struct buf line = {0};
    for (const char *const *variable = invocation->variables; *variable; variable++) {
        struct str name = name_of(*variable);
        buf_printf(&line, "%.*s=", STR_ARG(name));
        add_word(&line, *variable + name.len + 1);
        buf_add_char(&line, ' ');
    }
    for (const char *const *word = invocation->argv; *word; word++) {
        add_word(&line, *word);
        buf_add_text(&line, word[1] ? " " : "");
    }
    return buf_finish(&line, arena);
}

int invocation_execute(struct arena *arena, const struct invocation *invocation, struct error *err) {
    const char *name = invocation->argv[0];
    const char *program = process_find(arena, name);
    if (!program)
        return fail(err, "%s is not on PATH; install it, or name another host in tiers.TIER.host", name);
    execve(program, (char *const *)invocation->argv,
           (char *const *)invocation_environment(arena, invocation));
    return fail_errno(err, "run", name);
}
