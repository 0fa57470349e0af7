#include "guard/rules.h"

#include "guard/rule/ban.h"

static void add_lines(struct buf *out, const char *lead, const char *lines) {
    for (struct str rest = str_from(lines); rest.len; lead = " or ") {
        struct str line = str_cut(&rest, '\n');
        line = str_skip(line, str_starts_with(line, "**/") ? 3 : 0);
        buf_printf(out, "%s%.*s", lead, STR_ARG(line));
    }
}

static void add_thing(struct buf *out, const struct ban *ban) {
    if (ban->kind == BAN_PATH) {
        const char *actions[] = {
            ban->actions & ACTION_EDIT ? "editing" : NULL, ban->actions & ACTION_CREATE ? "creating" : NULL,
            ban->actions & ACTION_DELETE ? "deleting" : NULL, ban->actions & ACTION_COMMIT ? "staging" : NULL,
            ban->actions & ACTION_READ ? "printing" : NULL};
        buf_add_choices(out, actions, COUNT(actions));
        buf_printf(out, " %s", ban->name);
    } else if (ban->kind == BAN_COMMAND) {
        buf_printf(out, "running %s", ban->name);
        if (str_contains(str_from(ban->pattern), " * ") || ban->implied)
            add_lines(out, ": ", ban->pattern);
    } else {
        buf_printf(out, "%s%s", ban->kind == BAN_IMPORT ? "importing " : "", ban->name);
    }
}

static void add_scope(struct buf *out, const struct scope *scope) {
    if (scope->languages && __builtin_popcount(scope->languages) <= 5) {
        buf_add_text(out, ", in ");
        languages_describe(out, scope->languages);
    }
    add_lines(out, ", under ", scope->within);
    buf_add_text(out, scope->only_tests ? ", in tests" : "");
    buf_add_text(out, scope->not_tests ? ", except in tests" : "");
    add_lines(out, ", except under ", scope->except);
    buf_add_text(out, scope->excusable ? ", unless a comment says why" : "");
}

const char *rule_describe(struct arena *arena, const struct rule *rule) {
    if (!rule->ban_count)
        return NULL;
    struct buf out = {0};
    for (size_t i = 0; i < rule->ban_count; i++) {
        /* Another spelling of the same thing. */
        if (i && rule->bans[i].kind == rule->bans[i - 1].kind &&
            same_text(rule->bans[i].name, rule->bans[i - 1].name) &&
            same_text(or_else(rule->bans[i].scope.within, ""), or_else(rule->bans[i - 1].scope.within, "")))
            continue;
        buf_add_text(&out, i ? "; " : "");
        add_thing(&out, &rule->bans[i]);
        add_scope(&out, &rule->bans[i].scope);
        add_lines(&out, ", near ", rule->bans[i].cues);
    }
    return buf_finish(&out, arena);
}
