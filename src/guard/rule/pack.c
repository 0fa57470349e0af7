#include "guard/rules.h"

#include "guard/rule/ban.h"

#include <string.h>

/* A checksum, the number of rules, and then each struct as it lies in memory, followed by its strings. */

enum { BAN_STRINGS = 8 };

struct strings {
    const char **at[BAN_STRINGS];
};

static struct strings strings_of(struct ban *ban) {
    return (struct strings){{&ban->name, &ban->pattern, &ban->needle, &ban->allowed, &ban->instead,
                             &ban->cues, &ban->scope.within, &ban->scope.except}};
}

static void put(struct buf *out, const void *bytes, size_t size) {
    buf_add(out, (struct str){bytes, size});
}

static void put_string(struct buf *out, const char *text) {
    buf_add(out, str_from(text));
    buf_add_char(out, '\0');
}

struct str rules_pack(struct arena *arena, struct rule_list list) {
    struct buf out = {0};
    uint64_t sum = 0;
    put(&out, &sum, sizeof sum);
    put(&out, &list.count, sizeof list.count);
    for (size_t i = 0; i < list.count; i++) {
        const struct rule *rule = &list.rules[i];
        put(&out, rule, sizeof *rule);
        put_string(&out, rule->words);
        for (size_t j = 0; j < rule->ban_count; j++) {
            struct ban ban = rule->bans[j];
            put(&out, &ban, sizeof ban);
            for (size_t k = 0; k < BAN_STRINGS; k++)
                put_string(&out, *strings_of(&ban).at[k]);
        }
    }
    sum = str_mix(0, str_skip(buf_str(&out), sizeof sum));
    memcpy(out.ptr, &sum, sizeof sum);
    return buf_finish_str(&out, arena);
}

static bool take(struct str *rest, void *bytes, size_t size) {
    if (rest->len < size)
        return false;
    memcpy(bytes, rest->ptr, size);
    *rest = str_skip(*rest, size);
    return true;
}

static bool take_string(struct str *rest, const char **text) {
    *text = rest->ptr;
    size_t length = rest->len;
    return str_cut(rest, '\0').len < length;
}

static bool take_rule(struct arena *arena, struct str *rest, struct rule *rule) {
    if (!take(rest, rule, sizeof *rule) || !take_string(rest, &rule->words) ||
        rule->ban_count > rest->len / sizeof(struct ban))
        return false;
    struct ban *bans = ARENA_NEW(arena, struct ban, rule->ban_count);
    rule->bans = bans;
    for (size_t i = 0; i < rule->ban_count; i++) {
        if (!take(rest, &bans[i], sizeof *bans))
            return false;
        for (size_t k = 0; k < BAN_STRINGS; k++)
            if (!take_string(rest, strings_of(&bans[i]).at[k]))
                return false;
    }
    return true;
}

bool rules_unpack(struct arena *arena, struct str bytes, struct rule_list *list) {
    uint64_t sum;
    size_t count;
    if (!take(&bytes, &sum, sizeof sum) || sum != str_mix(0, bytes) || !take(&bytes, &count, sizeof count) ||
        count > bytes.len / sizeof(struct rule))
        return false;
    struct str rest = {arena_copy(arena, bytes), bytes.len};
    struct rule *rules = ARENA_NEW(arena, struct rule, count);
    for (size_t i = 0; i < count; i++)
        if (!take_rule(arena, &rest, &rules[i]))
            return false;
    *list = (struct rule_list){rules, count};
    return true;
}
