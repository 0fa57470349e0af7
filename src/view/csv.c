#include "view/text.h"
#include "view/view.h"

#include "base/json.h"

#include <string.h>

/* Rows may differ in their keys, so the tree is walked twice: for the columns, then for the cells. */
struct field {
    const char *key;
    const char *json;
};

struct sheet {
    struct buf *out; /* NULL in the first walk */
    struct buf fields;
};

static void set_fields(struct sheet *sheet, const struct view *parent) {
    for (const struct view *cell = parent->first; cell; cell = cell->next) {
        if (cell->kind == VIEW_GROUP)
            set_fields(sheet, cell);
        if (cell->kind != VIEW_VALUE || !cell->key || cell->hidden & IN_CSV)
            continue;
        const char *key = parent->kind == VIEW_GROUP
                              ? arena_printf(cell->arena, "%s.%s", parent->key, cell->key)
                              : cell->key;
        size_t at = 0;
        while (at < BUF_COUNT(&sheet->fields, struct field) &&
               !same_text(BUF_ITEMS(&sheet->fields, struct field)[at].key, key))
            at++;
        if (at == BUF_COUNT(&sheet->fields, struct field))
            BUF_PUSH(&sheet->fields, struct field, .key = key);
        BUF_ITEMS(&sheet->fields, struct field)[at].json = cell->json;
    }
}

static void add_text(struct buf *out, struct arena *arena, struct json value) {
    struct buf text = {0};
    json_add_text(&text, value);
    for (struct json_cursor item = json_walk(value); json_next(&item);) {
        buf_add_text(&text, text.len ? " " : "");
        json_add_text(&text, item.value);
    }
    text_add_cell(out, buf_finish_str(&text, arena));
}

static void end_row(struct sheet *sheet, struct arena *arena) {
    for (size_t i = 0; i < BUF_COUNT(&sheet->fields, struct field); i++) {
        struct field *field = &BUF_ITEMS(&sheet->fields, struct field)[i];
        struct json value = {str_from(field->json)};
        field->json = NULL;
        if (!sheet->out)
            continue;
        buf_add_text(sheet->out, i ? "," : "");
        if (json_type(value) == JSON_STRING || json_type(value) == JSON_ARRAY)
            add_text(sheet->out, arena, value);
        else if (json_type(value) != JSON_NULL)
            buf_add(sheet->out, value.span);
    }
    if (sheet->out)
        buf_add_char(sheet->out, '\n');
}

static void add_rows(struct sheet *sheet, const struct view *node) {
    if (node->hidden & IN_CSV)
        return;
    if (node->kind == VIEW_ROW) {
        set_fields(sheet, node);
        end_row(sheet, node->arena);
        return;
    }
    for (const struct view *child = node->first; child; child = child->next)
        add_rows(sheet, child);
}

void view_draw_csv(struct buf *out, const struct view *root) {
    struct sheet sheet = {0};
    add_rows(&sheet, root);
    size_t count = BUF_COUNT(&sheet.fields, struct field);
    for (size_t i = 0; i < count; i++)
        buf_printf(out, "%s%c", BUF_ITEMS(&sheet.fields, struct field)[i].key, i + 1 < count ? ',' : '\n');
    sheet.out = out;
    add_rows(&sheet, root);
    buf_free(&sheet.fields);
}
