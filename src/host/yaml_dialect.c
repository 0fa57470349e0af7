/* A name in a list in a YAML file. libyaml finds the places, and the text around them is kept. */
#include "host/setting.h"

#include <assert.h>
#include <yaml.h>

enum { INDENT = 2 };

/* A file, and how far the setting's keys lead into it. */
struct walk {
    struct setting_file *file;
    struct str text; /* after any byte-order mark, as libyaml's marks are */
    yaml_document_t document;
    size_t depth;          /* the keys that were found */
    yaml_node_t *key;      /* the last of them, if any */
    yaml_node_t *value;    /* its value, or the root; NULL in a file with none */
    bool in_flow;          /* the value lies between braces */
    bool is_shared;        /* through an alias or a merge, so it cannot be changed here alone */
    yaml_node_item_t *own; /* the name's place in the list */
};

/* Marks count characters. */
static size_t offset_of(const struct walk *w, yaml_mark_t mark) {
    return str_head(w->text, mark.index).len;
}

static size_t line_start(struct str text, size_t at) {
    while (at && text.ptr[at - 1] != '\n')
        at--;
    return at;
}

static size_t next_line(struct str text, size_t at) {
    return at + str_slice(text, at, at + str_find(str_skip(text, at), STR("\n")) + 1).len;
}

static struct str scalar_of(const yaml_node_t *node) {
    return node->type == YAML_SCALAR_NODE
               ? (struct str){(const char *)node->data.scalar.value, node->data.scalar.length}
               : (struct str){0};
}

static bool is_null(const yaml_node_t *node) {
    static const char *const spellings[] = {"", "~", "null", "Null", "NULL"};
    return !node || (node->type == YAML_SCALAR_NODE && node->data.scalar.style == YAML_PLAIN_SCALAR_STYLE &&
                     str_index(scalar_of(node), spellings, COUNT(spellings)) >= 0);
}

static bool is_flow(const yaml_node_t *node) {
    return node->type == YAML_MAPPING_NODE ? node->data.mapping.style == YAML_FLOW_MAPPING_STYLE
                                           : node->data.sequence.style == YAML_FLOW_SEQUENCE_STYLE;
}

/* Of two keys that are the same, the last counts. */
static const yaml_node_pair_t *pair_named(struct walk *w, const char *name) {
    const yaml_node_pair_t *found = NULL;
    for (const yaml_node_pair_t *pair = w->value->data.mapping.pairs.start;
         pair < w->value->data.mapping.pairs.top; pair++) {
        if (str_is(scalar_of(yaml_document_get_node(&w->document, pair->key)), name))
            found = pair;
    }
    return found;
}

static void follow(struct walk *w, struct json_path path, const char *name) {
    w->value = yaml_document_get_root_node(&w->document);
    for (; w->depth < path.count && w->value && w->value->type == YAML_MAPPING_NODE; w->depth++) {
        const yaml_node_pair_t *pair = pair_named(w, path.keys[w->depth]);
        w->is_shared |= pair ? pair->value < pair->key : pair_named(w, "<<") != NULL;
        if (!pair)
            return;
        w->in_flow = is_flow(w->value);
        w->key = yaml_document_get_node(&w->document, pair->key);
        w->value = yaml_document_get_node(&w->document, pair->value);
    }
    if (w->depth < path.count || !w->value || w->value->type != YAML_SEQUENCE_NODE)
        return;
    for (yaml_node_item_t *item = w->value->data.sequence.items.start;
         item < w->value->data.sequence.items.top; item++) {
        if (str_is(scalar_of(yaml_document_get_node(&w->document, *item)), name))
            w->own = item;
    }
}

/* Delete the document unless this fails. */
static int walk_to(struct walk *w, struct setting_file *file, struct json_path path, const char *name,
                   struct error *err) {
    *w = (struct walk){file, .text = str_without_bom(file->text)};
    yaml_parser_t parser;
    if (!yaml_parser_initialize(&parser))
        return fail(err, "%s: out of memory", file->path);
    yaml_parser_set_input_string(&parser, (const unsigned char *)(w->text.len ? w->text.ptr : ""),
                                 w->text.len);
    yaml_parser_set_encoding(&parser, YAML_UTF8_ENCODING);
    int status = yaml_parser_load(&parser, &w->document)
                     ? 0
                     : fail(err, "%s: line %zu: %s", file->path, parser.problem_mark.line + 1,
                            or_else(parser.problem, "it is not YAML"));
    yaml_parser_delete(&parser);
    if (status == 0)
        follow(w, path, name);
    return status;
}

static enum item_state state_of(const struct walk *w, struct json_path path) {
    if (w->own)
        return ITEM_IN_PLACE;
    yaml_node_type_t wanted = w->depth < path.count ? YAML_MAPPING_NODE : YAML_SEQUENCE_NODE;
    return !w->is_shared && (is_null(w->value) || w->value->type == wanted) ? ITEM_MISSING : ITEM_FOREIGN;
}

/* The offsets are those of the walk, so of two splices the later one in the file must come first. */
static void splice(struct walk *w, size_t from, size_t to, const char *added) {
    struct str text = w->file->text;
    size_t mark = text.len - str_without_bom(text).len;
    w->file->text =
        str_from(arena_printf(w->file->arena, "%.*s%s%.*s", STR_ARG(str_slice(text, 0, mark + from)), added,
                              STR_ARG(str_skip(text, mark + to))));
}

/* Whole lines for the missing keys and the name. */
static void insert_lines(struct walk *w, size_t at, size_t column, struct json_path path, const char *name) {
    const char *newline = str_contains(w->text, "\r\n") ? "\r\n" : "\n";
    struct buf lines = {0};
    if (at && w->text.ptr[at - 1] != '\n')
        buf_add_text(&lines, newline);
    for (size_t i = w->depth; i < path.count; i++, column += INDENT)
        buf_printf(&lines, "%*s%s:%s", (int)column, "", path.keys[i], newline);
    buf_printf(&lines, "%*s- %s%s", (int)column, "", name, newline);
    splice(w, at, at, buf_finish(&lines, w->file->arena));
}

/* What goes first between a collection's brackets. */
static const char *flow_entry(struct arena *arena, struct json_path path, size_t depth, const char *name) {
    if (depth == path.count)
        return name;
    return arena_printf(arena, depth + 1 == path.count ? "%s: [%s]" : "%s: {%s}", path.keys[depth],
                        flow_entry(arena, path, depth + 1, name));
}

static size_t indent_from(struct str text, size_t line) {
    for (struct str rest = str_skip(text, line); rest.len;) {
        struct str whole = str_cut(&rest, '\n');
        struct str words = str_trim(whole);
        if (words.len && words.ptr[0] != '#')
            return (size_t)(words.ptr - whole.ptr);
    }
    return 0;
}

static void replace_null(struct walk *w, struct json_path path, const char *name) {
    struct arena *arena = w->file->arena;
    size_t from = w->value ? offset_of(w, w->value->start_mark) : 0;
    size_t to = w->value ? offset_of(w, w->value->end_mark) : 0;
    if (w->in_flow) {
        splice(w, from, to,
               arena_printf(arena, w->depth == path.count ? "[%s]" : "{%s}",
                            flow_entry(arena, path, w->depth, name)));
        return;
    }
    insert_lines(w, w->key ? next_line(w->text, to) : w->text.len,
                 w->key ? w->key->start_mark.column + INDENT : 0, path, name);
    splice(w, from - (from && from < to && w->text.ptr[from - 1] == ' '), to, "");
}

static void insert(struct walk *w, struct json_path path, const char *name) {
    struct arena *arena = w->file->arena;
    if (is_null(w->value)) {
        replace_null(w, path, name);
        return;
    }
    size_t start = offset_of(w, w->value->start_mark);
    size_t end = offset_of(w, w->value->end_mark);
    bool is_list = w->value->type == YAML_SEQUENCE_NODE;
    if (is_flow(w->value)) {
        size_t inside = start + str_find(str_skip(w->text, start), is_list ? STR("[") : STR("{")) + 1;
        bool has_more = is_list ? w->value->data.sequence.items.start < w->value->data.sequence.items.top
                                : w->value->data.mapping.pairs.start < w->value->data.mapping.pairs.top;
        splice(w, inside, inside,
               arena_printf(arena, "%s%s", flow_entry(arena, path, w->depth, name), has_more ? ", " : ""));
    } else if (w->key) {
        size_t below = next_line(w->text, offset_of(w, w->key->end_mark));
        insert_lines(w, below, indent_from(w->text, below), path, name);
    } else {
        insert_lines(w, end, w->value->start_mark.column, path, name);
    }
}

/* An item goes with its line, unless that has a comment, or with its comma. */
static void erase_item(struct walk *w) {
    const yaml_node_t *item = yaml_document_get_node(&w->document, *w->own);
    size_t from = offset_of(w, item->start_mark);
    size_t to = offset_of(w, item->end_mark);
    struct str after = str_trim(str_skip(w->text, to));
    if (!is_flow(w->value)) {
        size_t end = next_line(w->text, to);
        splice(w, line_start(w->text, from), str_trim(str_slice(w->text, to, end)).len ? to : end, "");
    } else if (str_starts_with(after, ",")) {
        splice(w, from, (size_t)(after.ptr - w->text.ptr) + 1 + str_starts_with(after, ", "), "");
    } else {
        struct str before = str_slice(w->text, 0, from);
        splice(w, from - (str_ends_with(before, ", ") ? 2 : 0), to, "");
    }
}

/* Only a key that has its line to itself. */
static void erase_bare_key(struct walk *w, struct json_path path) {
    if (w->depth < path.count || !w->key || !is_null(w->value))
        return;
    size_t from = line_start(w->text, offset_of(w, w->key->start_mark));
    size_t to = next_line(w->text, from);
    if (str_is(str_trim(str_slice(w->text, from, to)),
               arena_printf(w->file->arena, "%s:", path.keys[path.count - 1])))
        splice(w, from, to, "");
}

static const char *name_in(struct arena *arena, const struct host_setting *setting, struct str value) {
    assert(setting->in_list);
    (void)setting;
    return json_string(arena, (struct json){value});
}

static int state(const struct setting_file *file, const struct host_setting *setting, struct str value,
                 struct error *err) {
    struct walk w;
    struct setting_file read = *file;
    if (walk_to(&w, &read, setting->key, name_in(file->arena, setting, value), err) < 0)
        return -1;
    enum item_state found = state_of(&w, setting->key);
    yaml_document_delete(&w.document);
    return (int)found;
}

static int add(struct setting_file *file, const struct host_setting *setting, struct str value,
               struct error *err) {
    const char *name = name_in(file->arena, setting, value);
    struct walk w;
    if (walk_to(&w, file, setting->key, name, err) < 0)
        return -1;
    if (state_of(&w, setting->key) == ITEM_MISSING)
        insert(&w, setting->key, name);
    yaml_document_delete(&w.document);
    /* YAML has more layouts than these, and none may be broken. */
    if (state(file, setting, value, err) != ITEM_IN_PLACE)
        return fail(err,
                    "%s is laid out in a way that Farebox cannot add to; add %s to the list '%s' yourself",
                    file->path, name, setting->key.keys[setting->key.count - 1]);
    return 0;
}

static int take_out(struct setting_file *file, const struct host_setting *setting, struct str value,
                    struct error *err) {
    const char *name = name_in(file->arena, setting, value);
    /* What held nothing else goes too. */
    for (struct json_path path = setting->key; path.count;) {
        struct walk w;
        if (walk_to(&w, file, path, name, err) < 0)
            return -1;
        if (w.own) {
            erase_item(&w);
        } else {
            erase_bare_key(&w, path);
            path.count--;
        }
        yaml_document_delete(&w.document);
    }
    return 0;
}

const struct dialect yaml_dialect = {state, add, take_out};
