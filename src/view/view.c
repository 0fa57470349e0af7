#include "view/view.h"

#include "base/json_write.h"
#include "view/text.h"

#include <inttypes.h>
#include <math.h>

struct view *view_root(struct arena *arena) {
    struct view *root = ARENA_NEW(arena, struct view, 1);
    root->arena = arena;
    return root;
}

static struct view *add(struct view *parent, enum view_kind kind, const char *key, const char *label) {
    struct view *node = view_root(parent->arena);
    node->kind = kind;
    node->key = key;
    node->label = label;
    *(parent->last ? &parent->last->next : &parent->first) = node;
    parent->last = node;
    return node;
}

struct view *view_group(struct view *parent, const char *key, const char *heading) {
    return add(parent, VIEW_GROUP, key, heading);
}

struct view *view_table(struct view *parent, const char *key, const char *heading) {
    return add(parent, VIEW_TABLE, key, heading);
}

struct view *view_strip(struct view *parent) {
    struct view *strip = view_group(parent, NULL, NULL);
    strip->one_line = true;
    return strip;
}

struct view *view_row(struct view *table) {
    return add(table, VIEW_ROW, NULL, NULL);
}

struct view *view_json(struct view *parent, const char *key, const char *label, const char *json,
                       const char *text) {
    struct view *node = add(parent, VIEW_VALUE, key, label);
    node->json = json;
    node->text = text;
    return node;
}

struct view *view_text(struct view *parent, const char *key, const char *label, const char *text) {
    struct buf json = {0};
    json_put_string(&json, NULL, text);
    return view_json(parent, key, label, buf_finish(&json, parent->arena), text ? text : "-");
}

struct view *view_number(struct view *parent, const char *key, const char *label, double number,
                         const char *text) {
    struct buf json = {0};
    json_put_number(&json, NULL, number);
    struct view *node = view_json(parent, key, label, buf_finish(&json, parent->arena), text);
    node->numeric = true;
    return node;
}

struct view *view_count(struct view *parent, const char *key, const char *label, int64_t count) {
    const char *digits = arena_printf(parent->arena, "%" PRId64, count);
    struct view *node = view_json(parent, key, label, digits, label ? digits : NULL);
    node->numeric = true;
    return node;
}

struct view *view_flag(struct view *parent, const char *key, const char *label, bool flag, const char *text) {
    return view_json(parent, key, label, flag ? "true" : "false", text);
}

struct view *view_datum(struct view *parent, const char *key, const char *text) {
    struct view *node = view_text(parent, key, NULL, text);
    node->text = NULL;
    return node;
}

struct view *view_line(struct view *parent, enum tone tone, const char *format, ...) {
    struct buf text = {0};
    va_list args;
    va_start(args, format);
    buf_vprintf(&text, format, args);
    va_end(args);
    struct view *node = view_json(parent, NULL, NULL, NULL, buf_finish(&text, parent->arena));
    node->tone = tone;
    return node;
}

struct view *view_paragraph(struct view *parent, enum tone tone, const char *text) {
    struct view *node = view_line(parent, tone, "%s", text);
    node->fit = FIT_WRAP;
    return node;
}

struct view *view_bar(struct view *row, double value, double most) {
    struct view *node = view_json(row, NULL, NULL, NULL, "");
    node->fit = FIT_BAR;
    node->tone = TONE_GOOD;
    node->share = value > 0 && most > 0 ? fmin(value / most, 1) : 0;
    return node;
}

struct view *view_meter(struct view *parent) {
    struct view *meter = view_strip(parent);
    meter->fit = FIT_BAR;
    return meter;
}

static struct view *controlled(struct view *node, struct control control) {
    node->text = text_harmless(node->arena, str_from(node->text));
    *(node->control = ARENA_NEW(node->arena, struct control, 1)) = control;
    return node;
}

struct view *view_button(struct view *parent, const char *text, const char *command) {
    return controlled(view_json(parent, NULL, NULL, NULL, text),
                      (struct control){CONTROL_BUTTON, .action = command});
}

struct view *view_switch(struct view *parent, const char *key, const char *label, bool on,
                         const char *command) {
    struct view *node = view_flag(parent, key, label, on, on ? "● on " : "○ off");
    node->tone = on ? TONE_ACCENT : TONE_DIM;
    const char *action = arena_printf(parent->arena, "%s %s", command, on ? "off" : "on");
    return controlled(node, (struct control){CONTROL_BUTTON, .action = action});
}

struct view *view_filler(struct view *parent, const char *text, const char *prompt) {
    return controlled(view_json(parent, NULL, NULL, NULL, text),
                      (struct control){CONTROL_FILLER, .action = prompt});
}

struct view *view_choice(struct view *parent, const char *key, const char *label, const char *value,
                         const char *command, const char *const *choices, size_t count) {
    return controlled(view_text(parent, key, label, value),
                      (struct control){CONTROL_CHOICE, command, .choices = choices, .choice_count = count});
}
