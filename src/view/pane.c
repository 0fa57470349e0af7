/* A screen as JSON lines of spans, for an adapter to draw. docs/protocol.md has the format. */
#include "view/layout.h"

#include "base/json_write.h"
#include "view/text.h"

/* A choice is shown as it is, and comes back as a word of a command. */
static bool is_one_word(const char *choice) {
    struct buf harmless = {0};
    text_add_harmless(&harmless, str_from(choice));
    bool is_word =
        is_set(choice) && str_is(buf_str(&harmless), choice) && !str_contains(buf_str(&harmless), " ");
    buf_free(&harmless);
    return is_word;
}

static void write_control(struct buf *out, const struct span *span) {
    static const char *const kinds[] = {
        [CONTROL_BUTTON] = "run", [CONTROL_FILLER] = "fill", [CONTROL_CHOICE] = "choose"};
    const struct control *control = span->control->control;
    json_put_string(out, kinds[control->kind], control->action);
    json_put_integer(out, "width", (int64_t)span->width);
    if (control->hotkey)
        json_put_text(out, "hotkey", (struct str){&control->hotkey, 1});
    if (control->kind != CONTROL_CHOICE)
        return;
    json_open_array(out, "choices");
    for (size_t i = 0; i < control->choice_count; i++) {
        if (is_one_word(control->choices[i]))
            json_put_string(out, NULL, control->choices[i]);
    }
    json_close_array(out);
}

void view_draw_lines(struct buf *out, const char *key, const struct view *root, size_t columns) {
    static const char *const tones[TONE_COUNT] = {
        [TONE_STRONG] = "strong",   [TONE_DIM] = "dim",   [TONE_GOOD] = "good",
        [TONE_WARNING] = "warning", [TONE_BAD] = "bad",   [TONE_ACCENT] = "accent",
        [TONE_BLUE] = "blue",       [TONE_TEAL] = "teal", [TONE_VIOLET] = "violet",
    };
    struct buf laid_out = {0};
    view_lay_out(&laid_out, root, (struct canvas){.columns = columns, .controls = true, .wraps = true});
    const struct span *spans = BUF_ITEMS(&laid_out, struct span);
    json_open_array(out, key);
    for (size_t i = 0; i < BUF_COUNT(&laid_out, struct span); i++) {
        json_open_array(out, NULL);
        for (; spans[i].text; i++) {
            json_open_object(out, NULL);
            json_put_string(out, "text", spans[i].text);
            json_put_nonempty(out, "tone", tones[spans[i].tone]);
            if (spans[i].control)
                write_control(out, &spans[i]);
            json_close_object(out);
        }
        json_close_array(out);
    }
    json_close_array(out);
    buf_free(&laid_out);
}
