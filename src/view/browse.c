#include "view/browse.h"

#include "base/json_write.h"

#include <math.h>

enum { MOST_CONTROLS = 60, MOST_CHOICES = 20, LONGEST_TEXT = 8000, LONGEST_URL = 2000, LONGEST_LABEL = 120 };

static const char *const operation_words[OP_COUNT] = {
    [OP_CLICK] = "click",   [OP_TYPE] = "type",     [OP_PRESS] = "press",
    [OP_SELECT] = "select", [OP_SCROLL] = "scroll", [OP_BACK] = "back",
    [OP_WAIT] = "wait",     [OP_DONE] = "done",     [OP_BLOCKED] = "blocked",
};
static const char *const kind_words[WIDGET_KIND_COUNT] = {
    [WIDGET_LINK] = "link",         [WIDGET_BUTTON] = "button", [WIDGET_FIELD] = "field",
    [WIDGET_PASSWORD] = "password", [WIDGET_SELECT] = "select", [WIDGET_CHECKBOX] = "checkbox",
    [WIDGET_RADIO] = "radio",
};

static const char *clipped(struct arena *arena, struct str text, size_t most) {
    struct str head = str_head(text, most);
    return arena_printf(arena, "%.*s%s", STR_ARG(head), head.len < text.len ? "…" : "");
}

static void add_cell(struct view *row, const char *key, const char *label, struct str text) {
    view_text(row, key, label, clipped(row->arena, text, LONGEST_LABEL))->fit = FIT_CUT;
}

static void add_steps(struct view *root, const struct browser_result *result) {
    struct view *table = view_table(root, "steps", result->step_count ? "Steps" : NULL);
    for (const struct browser_step *step = result->steps; step < result->steps + result->step_count; step++) {
        struct view *row = view_row(table);
        double ms = round((double)step->delay_us / 1000);
        view_text(row, "operation", "Action", operation_words[step->operation]);
        add_cell(row, "target", "Target", str_from(step->target));
        add_cell(row, "value", "Value", str_from(step->value));
        view_text(row, "judge", "Judge", or_else(step->judge, ""));
        view_number(row, "confidence", "Sure", round(step->confidence * 1000) / 1000,
                    arena_printf(root->arena, "%.0f%%", step->confidence * 100));
        view_number(row, "ms", "Time", ms, arena_printf(root->arena, "%.0f ms", ms));
    }
}

static void add_control(struct view *table, const struct widget *widget) {
    struct arena *arena = table->arena;
    struct view *row = view_row(table);
    view_text(row, "kind", "Kind", kind_words[widget->kind]);
    add_cell(row, "name", "Name", widget->name.len ? widget->name : widget->hints);
    add_cell(row, "value", "Value", widget->value);
    view_text(row, "state", "State",
              widget->disabled   ? "disabled"
              : widget->covered  ? "covered"
              : widget->invalid  ? "invalid"
              : widget->chosen   ? "chosen"
              : widget->required ? "required"
                                 : "");
    add_cell(row, "context", "Near", widget->context);
    if (widget->kind == WIDGET_LINK)
        view_datum(row, "url", clipped(arena, widget->address, (size_t)2 * LONGEST_LABEL));
    if (!widget->option_count)
        return;
    struct buf options = {0};
    json_open_array(&options, NULL);
    for (size_t i = 0; i < widget->option_count && i < MOST_CHOICES; i++)
        json_put_string(&options, NULL, clipped(arena, widget->options[i], LONGEST_LABEL / 2));
    json_close_array(&options);
    view_json(row, "options", NULL, buf_finish(&options, arena), NULL);
}

enum rank { RANK_DIALOG, RANK_INPUT, RANK_CONTENT, RANK_OTHER, RANK_COUNT };

static enum rank rank_of(const struct widget *widget) {
    if (widget->region == REGION_DIALOG)
        return RANK_DIALOG;
    if (widget->kind != WIDGET_LINK)
        return RANK_INPUT;
    return widget->region == REGION_MAIN ? RANK_CONTENT : RANK_OTHER;
}

/* Those that matter most are kept, in the page's order. */
static void add_controls(struct view *root, const struct page *page) {
    size_t room[RANK_COUNT] = {0};
    size_t shown = 0;
    for (enum rank rank = 0; rank < RANK_COUNT; rank++) {
        for (size_t i = 0; i < page->widget_count && shown < MOST_CONTROLS; i++) {
            bool fits = rank_of(&page->widgets[i]) == rank;
            room[rank] += fits;
            shown += fits;
        }
    }
    struct view *table = view_table(root, "controls", shown ? "Controls" : NULL);
    for (size_t i = 0; i < page->widget_count; i++) {
        size_t *left = &room[rank_of(&page->widgets[i])];
        if (*left) {
            --*left;
            add_control(table, &page->widgets[i]);
        }
    }
    size_t more = page->widget_count - shown;
    view_number(root, "more_controls", NULL, (double)more,
                more ? arena_printf(root->arena, "and %zu more", more) : NULL);
}

void browse_view(struct view *root, const struct browser_result *result) {
    struct arena *arena = root->arena;
    view_text(root, "status", "Status", result->done ? "done" : "blocked")->tone =
        result->done ? TONE_GOOD : TONE_WARNING;
    view_text(root, "reason", "Reason", clipped(arena, str_from(result->reason), LONGEST_URL));
    view_text(root, "url", "Address", clipped(arena, result->page.url, LONGEST_URL));
    view_text(root, "title", "Title", clipped(arena, result->page.title, LONGEST_LABEL));
    view_number(root, "usd", "Cost", result->usd,
                isnan(result->usd) ? "unpriced" : arena_printf(arena, "$%.4f", result->usd));
    add_steps(root, result);
    const char *text = clipped(arena, result->text, LONGEST_TEXT);
    view_datum(root, "text", text);
    struct view *lines = view_group(root, NULL, is_set(text) ? "Text" : NULL);
    for (struct str rest = str_from(text); rest.len;)
        view_paragraph(lines, TONE_PLAIN, arena_copy(arena, str_cut(&rest, '\n')));
    if (!result->done)
        add_controls(root, &result->page);
}
