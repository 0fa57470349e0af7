#include "view/view.h"

#include "base/json_write.h"

static void draw(struct buf *out, const struct view *node);

static void draw_children(struct buf *out, const struct view *node) {
    for (const struct view *child = node->first; child; child = child->next) {
        if (child->hidden & IN_JSON)
            continue;
        if (child->key || child->kind == VIEW_ROW)
            draw(out, child);
        else if (child->kind == VIEW_GROUP) /* it is only a paragraph of the screen */
            draw_children(out, child);
    }
}

static void draw(struct buf *out, const struct view *node) {
    if (node->kind == VIEW_VALUE) {
        json_put_raw(out, node->key, str_from(node->json));
    } else if (node->kind == VIEW_TABLE) {
        json_open_array(out, node->key);
        draw_children(out, node);
        json_close_array(out);
    } else {
        json_open_object(out, node->key);
        draw_children(out, node);
        json_close_object(out);
    }
}

void view_draw_json(struct buf *out, const struct view *root) {
    draw(out, root);
    buf_add_char(out, '\n');
}
