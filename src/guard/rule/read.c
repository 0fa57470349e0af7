#include "guard/rules.h"

#include "guard/rule/clause.h"
#include "guard/rule/limit.h"
#include "guard/rule/tagged.h"

#include <string.h>

enum { MOST_BANS = 64, MOST_CHOICES = 8 };

static const char *on_one_line(struct arena *arena, struct str text) {
    struct buf line = {0};
    for (size_t i = 0; i < text.len; i++) {
        bool blank = (unsigned char)text.ptr[i] <= ' ';
        if (!blank || (line.len && line.ptr[line.len - 1] != ' '))
            buf_add_char(&line, (char)(blank ? ' ' : text.ptr[i]));
    }
    return buf_finish(&line, arena);
}

static void *kept(struct arena *arena, struct buf *items) {
    void *copy = arena_alloc(arena, items->len + 1, 1);
    if (items->len)
        memcpy(copy, items->ptr, items->len);
    buf_free(items);
    return copy;
}

static bool has_exceptions(const struct ban *ban, struct str program) {
    for (struct str rest = str_from(ban->allowed); rest.len;) {
        struct str allowed = str_cut(&rest, '\n');
        if (str_starts_with(allowed, "-") || str_equal(str_cut(&allowed, ' '), program))
            return true;
    }
    return is_set(ban->scope.within) || is_set(ban->scope.except);
}

static bool is_named_with_exceptions(struct rule_list list, struct str command) {
    struct str words = command;
    struct str program = str_cut(&words, ' ');
    for (size_t i = 0; i < list.count; i++)
        for (size_t j = 0; j < list.rules[i].ban_count; j++) {
            const struct ban *ban = &list.rules[i].bans[j];
            if (ban->kind == BAN_COMMAND && !ban->implied &&
                (str_is(command, ban->pattern) || str_is(program, ban->pattern)) &&
                has_exceptions(ban, program))
                return true;
        }
    return false;
}

/* Where "never npm, except in docs/" stands beside "use pnpm", its exceptions hold. */
static void yield_to_named(struct arena *arena, struct rule_list list, struct ban *implied) {
    const char *left = "";
    for (struct str rest = str_from(implied->pattern); rest.len;) {
        struct str command = str_cut(&rest, '\n');
        if (!is_named_with_exceptions(list, command))
            left = with_line(arena, left, command);
    }
    implied->pattern = left;
}

struct rule_list rules_read(struct arena *arena, struct str markdown, struct judge *judge) {
    struct tagging tagging = {.judge = judge};
    struct buf rules = {0};
    struct ban *implied[MOST_CHOICES];
    size_t implied_count = 0;
    for (const struct statement *statement = statements_read(arena, markdown); statement;
         statement = statement->next) {
        struct buf found = {0};
        clauses_ban(arena, statement, &found);
        limits_ban(arena, statement, &found);
        if (!found.len)
            tagged_ban(arena, &tagging, statement, &found);
        size_t count = BUF_COUNT(&found, struct ban) < MOST_BANS ? BUF_COUNT(&found, struct ban) : MOST_BANS;
        if (!count && !is_instruction(statement))
            continue;
        struct ban *bans = kept(arena, &found);
        for (size_t i = 0; i < count && implied_count < MOST_CHOICES; i++)
            if (bans[i].implied)
                implied[implied_count++] = &bans[i];
        BUF_PUSH(&rules, struct rule, statement->words.at->line, on_one_line(arena, statement->text), bans,
                 count);
    }
    struct rule_list list = {.count = BUF_COUNT(&rules, struct rule)};
    list.rules = kept(arena, &rules);
    for (size_t i = 0; i < implied_count; i++)
        yield_to_named(arena, list, implied[i]);
    return list;
}

bool rule_is_settled(const struct rule *rule) {
    for (size_t i = 0; i < rule->ban_count; i++)
        if (!is_set(rule->bans[i].cues))
            return true;
    return false;
}
