#include "guard/rule/edit.h"

#include "base/map.h"
#include "guard/rule/cue.h"
#include "guard/rule/import.h"
#include "guard/rule/zones.h"

#define PCRE2_CODE_UNIT_WIDTH 8
#include <pcre2.h>
#include <string.h>

/* How much of a line around a match is looked at, so that one long line takes no more than linear time. */
enum { CONTEXT = 200, BLOCK = 400, SHORTEST_REASON = 8, CUED_PARTS = 3 };

struct search {
    struct edit *edit;
    const struct ban *ban;
    uint32_t zones;
    pcre2_code *regex;
    pcre2_match_data *match;
    struct map old_lines;
};

struct edit edit_of(struct arena *arena, const struct change *change) {
    struct str before = change->before;
    struct str after = change->after;
    size_t shorter = before.len < after.len ? before.len : after.len;
    size_t head = 0;
    for (size_t i = 0; i < shorter && before.ptr[i] == after.ptr[i]; i++)
        head = after.ptr[i] == '\n' ? i + 1 : head;
    size_t tail = 0;
    for (size_t i = 1; i <= shorter - head && before.ptr[before.len - i] == after.ptr[after.len - i]; i++)
        tail = after.ptr[after.len - i] == '\n' ? i - 1 : tail;
    struct edit edit = {arena,
                        change,
                        language_of(str_from(change->path), change->syntax),
                        {.text = before, .changed = str_slice(before, head, before.len - tail)},
                        {.text = after, .changed = str_slice(after, head, after.len - tail)}};
    if (edit.language->bit == IN_SHELL && edit.after.changed.len) {
        edit.before.script = shell_read(arena, before, "/");
        edit.after.script = shell_read(arena, after, "/");
    }
    return edit;
}

static struct str line_around(struct str text, size_t at) {
    size_t start = at;
    while (start > 0 && at - start < CONTEXT && text.ptr[start - 1] != '\n')
        start--;
    struct str rest = str_slice(text, start, at + CONTEXT);
    return str_cut(&rest, '\n');
}

/* The rule may recommend something that holds the banned name, as `lodash/get` holds `lodash`. */
static bool is_allowed(const struct ban *ban, struct str line) {
    for (struct str rest = str_from(ban->allowed); rest.len;) {
        struct str allowed = str_cut(&rest, '\n');
        if (allowed.len <= strlen(ban->name) || !str_contains(allowed, ban->name))
            continue;
        if (ban->kind == BAN_IMPORT && has_any_of(allowed, "/"))
            allowed.len = str_find(allowed, str_from(ban->name)) + strlen(ban->name) + 1;
        if (str_find(line, allowed) < line.len)
            return true;
    }
    return false;
}

/* A comment on the line or the one above; after a directive, more words in its own comment. */
static bool is_excused(const struct version *version, struct str line, size_t from, size_t to) {
    size_t start = (size_t)(line.ptr - version->text.ptr);
    size_t above = start ? (size_t)(line_around(version->text, start - 1).ptr - version->text.ptr) : 0;
    size_t commented = 0;
    for (size_t i = above; i < start + line.len; i++)
        commented += version->zones[i] == ZONE_COMMENT && (i < from || i >= to);
    return commented >= SHORTEST_REASON || str_starts_with(str_skip(version->text, to), "[") ||
           str_starts_with(str_skip(version->text, to), "(#");
}

static size_t indent_of(struct str line) {
    return (size_t)(str_trim(line).ptr - line.ptr);
}

/* The nearest line above that is indented less, if it is close. */
static struct str header_of(struct str text, struct str line) {
    size_t start = (size_t)(line.ptr - text.ptr);
    for (struct str rest = str_slice(text, start > BLOCK ? start - BLOCK : 0, start); rest.len;) {
        struct str above = str_cut_last(&rest, '\n');
        if (str_trim(above).len && indent_of(above) < indent_of(line))
            return above;
    }
    return STR("");
}

/* By the end of the path, the line, the head of its block, or the first line of a block that it opens. */
static bool is_cued(const struct search *s, struct str text, struct str line) {
    const char *cues = s->ban->cues;
    if (!is_set(cues))
        return true;
    struct str path = str_from(s->edit->change->path);
    struct str folders = path;
    for (int i = 0; i < CUED_PARTS; i++)
        str_cut_last(&folders, '/');
    struct str next = str_slice(str_skip(text, (size_t)(line.ptr - text.ptr) + line.len + 1), 0, CONTEXT);
    bool opens = has_any_of(str_tail(str_trim(line), 1), "{(:[");
    return cues_appear(cues, line) || cues_appear(cues, str_skip(path, folders.len)) ||
           cues_appear(cues, header_of(text, line)) || (opens && cues_appear(cues, str_cut(&next, '\n')));
}

/* Returns the line of the next match from `*at` that counts; its `ptr` is NULL if there is none. */
static struct str next_match(struct search *s, struct version *version, size_t *at) {
    struct str text = version->text;
    while (*at < text.len &&
           pcre2_match(s->regex, (PCRE2_SPTR)text.ptr, text.len, *at, 0, s->match, NULL) >= 0) {
        const size_t *found = pcre2_get_ovector_pointer(s->match);
        *at = found[1] > *at ? found[1] : *at + 1;
        if (!version->zones)
            version->zones = zones_of(s->edit->arena, text, s->edit->language, s->edit->change->partial);
        struct str line = line_around(text, found[0]);
        /* JSON and Terraform put names in quotes. */
        bool is_quoted_name = s->edit->language->bit & (IN_DATA | IN_TERRAFORM) && found[0] &&
                              text.ptr[found[0] - 1] == '"' && version->zones[found[0]] == ZONE_STRING;
        if ((is_quoted_name ? ZONE_CODE | ZONE_STRING : version->zones[found[0]]) & s->zones &&
            !is_allowed(s->ban, line) && is_cued(s, text, line) &&
            !(s->ban->scope.excusable && is_excused(version, line, found[0], found[1])))
            return line;
    }
    return (struct str){0};
}

/* Returns where the first line with a new match starts, or NULL if there are no more matches than before. */
static const char *find_addition(struct search *s) {
    int64_t surplus = 0;
    struct str line;
    for (size_t at = 0; (line = next_match(s, &s->edit->before, &at)).ptr; surplus--)
        map_put(&s->old_lines, str_hash(str_trim(line)), s);
    const char *fresh = NULL;
    const char *last = NULL;
    for (size_t at = 0; (line = next_match(s, &s->edit->after, &at)).ptr; surplus++) {
        last = line.ptr;
        if (!fresh && !map_get(&s->old_lines, str_hash(str_trim(line))))
            fresh = line.ptr;
    }
    if (surplus <= 0)
        return NULL;
    return fresh ? fresh : last;
}

bool edit_adds(struct edit *edit, const struct ban *ban, int64_t *line) {
    if (!edit->after.changed.len || (is_set(ban->needle) && !str_contains(edit->after.changed, ban->needle)))
        return false;
    struct search s = {.edit = edit, .ban = ban, .zones = ban->zones};

    const char *pattern = ban->pattern;
    if (ban->kind == BAN_IMPORT)
        pattern = import_pattern(edit->arena, ban, str_from(edit->change->path), edit->language, &s.zones);
    int problem;
    size_t offset;
    s.regex = pattern ? pcre2_compile((PCRE2_SPTR)pattern, PCRE2_ZERO_TERMINATED, PCRE2_MULTILINE, &problem,
                                      &offset, NULL)
                      : NULL;
    if (!s.regex)
        return false;
    s.match = pcre2_match_data_create(1, NULL);
    const char *added = s.match ? find_addition(&s) : NULL;
    *line = 1;
    for (const char *c = edit->after.text.ptr; added && c < added; c++)
        *line += *c == '\n';
    pcre2_match_data_free(s.match);
    pcre2_code_free(s.regex);
    map_free(&s.old_lines);
    return added != NULL;
}
