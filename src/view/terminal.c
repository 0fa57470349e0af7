#include "view/layout.h"

#include "view/text.h"

void view_draw_text(struct buf *out, const struct view *root, struct canvas canvas) {
    static const char *const codes[TONE_COUNT] = {
        [TONE_STRONG] = "1",   [TONE_DIM] = "2",   [TONE_GOOD] = "32",
        [TONE_WARNING] = "33", [TONE_BAD] = "31",  [TONE_ACCENT] = "38;5;173",
        [TONE_BLUE] = "34",    [TONE_TEAL] = "36", [TONE_VIOLET] = "35",
    };
    struct buf spans = {0};
    view_lay_out(&spans, root, canvas);
    for (size_t i = 0; i < BUF_COUNT(&spans, struct span); i++) {
        const struct span *span = &BUF_ITEMS(&spans, struct span)[i];
        while (!span->text && out->len && out->ptr[out->len - 1] == ' ')
            buf_truncate(out, out->len - 1);
        if (canvas.colour && codes[span->tone])
            buf_printf(out, "\033[%sm%s\033[0m", codes[span->tone], span->text);
        else
            buf_add_text(out, span->text ? span->text : "\n");
    }
    buf_free(&spans);
}
