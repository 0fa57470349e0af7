#include "base/toml.h"

#include "base/file.h"
#include "base/json.h"
#include "base/lines.h"

#include <string.h>

/* Every entry has a copy of its table's key, so this keeps memory in step with the file. */
enum { LONGEST_KEY = 8192, MOST_DEPTH = 32 };

struct reader {
    struct arena *arena;
    const char *at; /* the text ends with a NUL */
    struct buf key;
    struct buf entries;
    size_t tables;
};

static void skip_blanks(struct reader *r) {
    for (r->at += strspn(r->at, " \t\r\n"); *r->at == '#'; r->at += strspn(r->at, " \t\r\n"))
        r->at += strcspn(r->at, "\n");
}

static bool take(struct reader *r, char mark) {
    skip_blanks(r);
    bool there = *r->at == mark;
    r->at += there;
    return there;
}

/* A string, or else all before one of `ends`. NULL if there is neither. */
static const char *read_word(struct reader *r, const char *ends) {
    skip_blanks(r);
    const char *start = r->at;
    char quote = *start;
    if (quote != '"' && quote != '\'') {
        r->at += strcspn(start, ends);
        return r->at > start ? arena_copy(r->arena, str_trim((struct str){start, (size_t)(r->at - start)}))
                             : NULL;
    }
    size_t marks = start[1] == quote && start[2] == quote ? 3 : 1;
    for (r->at += marks; *r->at && strncmp(r->at, start, marks) != 0;)
        r->at += 1 + (quote == '"' && r->at[0] == '\\' && r->at[1]);
    if (!*r->at)
        return NULL;
    while (*r->at == quote)
        r->at++;
    struct str spelled = {start, (size_t)(r->at - start)};
    struct json string;
    struct error not_json;
    if (quote == '"' && json_parse(spelled, &string, &not_json) == 0)
        return json_string(r->arena, string);
    return arena_copy(r->arena, str_slice(spelled, marks, spelled.len - marks));
}

/* Adds its parts to the reader's key. */
static bool read_key(struct reader *r) {
    do {
        const char *part = read_word(r, ".=]\n");
        if (!part || r->key.len + strlen(part) > LONGEST_KEY)
            return false;
        buf_printf(&r->key, "%s%s", r->key.len ? TOML_DOT : "", part);
    } while (take(r, '.'));
    return true;
}

static bool read_pair(struct reader *r, size_t table, int depth);

static bool read_value(struct reader *r, size_t table, int depth) {
    bool is_list = take(r, '[');
    if (is_list || take(r, '{')) {
        table = is_list ? table : ++r->tables;
        for (; !take(r, is_list ? ']' : '}'); take(r, ',')) {
            if (depth == MOST_DEPTH || !(is_list ? read_value : read_pair)(r, table, depth + 1))
                return false;
        }
        return true;
    }
    const char *value = read_word(r, ",]}#\n");
    if (value)
        BUF_PUSH(&r->entries, struct toml_entry, arena_copy(r->arena, buf_str(&r->key)), value, table);
    return value != NULL;
}

static bool read_pair(struct reader *r, size_t table, int depth) {
    size_t outer = r->key.len;
    bool read = read_key(r) && take(r, '=') && read_value(r, table, depth);
    buf_truncate(&r->key, outer);
    return read;
}

static bool read_header(struct reader *r) {
    bool of_list = take(r, '[');
    buf_truncate(&r->key, 0);
    return read_key(r) && take(r, ']') && (!of_list || take(r, ']'));
}

struct toml toml_read(struct arena *arena, const char *path) {
    struct buf text = {0};
    struct error unreadable;
    file_read(path, SETTINGS_LIMIT, &text, &unreadable);
    struct reader r = {arena, .at = lines_normalised(arena, buf_finish_str(&text, arena)).ptr};
    size_t table = 0;
    for (bool going = true; going;) {
        bool is_header = take(&r, '[');
        table = is_header ? ++r.tables : table;
        going = is_header ? read_header(&r) : read_pair(&r, table, 0);
    }
    buf_free(&r.key);
    size_t count = BUF_COUNT(&r.entries, struct toml_entry);
    return (struct toml){buf_finish_items(&r.entries, arena), count};
}

const char *toml_get(struct toml toml, const char *key) {
    for (size_t i = 0; i < toml.count; i++) {
        if (same_text(toml.each[i].key, key))
            return toml.each[i].value;
    }
    return NULL;
}
