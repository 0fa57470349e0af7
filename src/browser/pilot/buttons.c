#include "browser/pilot/target.h"

/* The buttons that a goal need not name: a dialog's answers, and what sends a form. */

#define ACCEPTS \
    "\\b(?:accept|allow|agree|ok(?:ay)?|yes|confirm|got it|continue|proceed|understood|acknowledge)\\b"
#define DECLINES                                                              \
    "\\b(?:reject|decline|refuse|deny|no|cancel|(?:necessary|essential)|not " \
    "now|later|keep|stay|back|nah|never ?mind)\\b"
#define CLOSES "\\b(?:close|dismiss|skip|got it)\\b|\\A\\s*(?:x|×|✕|✖)\\s*\\z"

static size_t answer_score(const struct sight *sight, const struct widget *widget, struct str wording,
                           bool in_banner) {
    bool no = says(widget->name, DECLINES) && !says(widget->name, "\\A(?:yes\\b|cancel \\w)");
    bool closes = says(widget->name, CLOSES);
    bool yes = !no && says(widget->name, ACCEPTS);
    if (says(wording, DECLINES))
        return no ? 3 : closes && !(in_banner && yes);
    if (in_banner && says(wording, "\\b(?:only|just|except|but)\\b") && !says(widget->name, "\\bonly\\b"))
        return 0;
    if (says(wording, ACCEPTS))
        return yes ? 3 : !no && !closes && widget->kind == WIDGET_BUTTON && !in_banner;
    return closes ? 3 : no ? 2 : yes && (in_banner || !says(sight->page.dialog, "\\?"));
}

size_t target_in_dialog(const struct sight *sight, struct str wording) {
    struct words words = words_of(sight->arena, wording);
    size_t found = NO_WIDGET;
    size_t best = 0;
    for (size_t i = 0; i < sight->count; i++) {
        const struct widget *widget = sight->controls[i].widget;
        bool in_banner = says(widget->context, "cookie|consent") || says(widget->name, "cookie");
        if (!widget_is_clickable(widget) || widget->covered || widget->disabled ||
            (widget->region != REGION_DIALOG && !(in_banner && widget->kind == WIDGET_BUTTON)))
            continue;
        size_t score = answer_score(sight, widget, wording, in_banner);
        score += score ? words_shared(sight->controls[i].name, words, WEIGHT_PLAIN) : 0;
        if (score > best) {
            best = score;
            found = i;
        }
    }
    return found;
}

bool target_follows_field(const struct sight *sight, size_t button) {
    const struct widget *widget = &sight->page.widgets[button];
    const struct widget *field = button ? widget - 1 : widget;
    bool is_filled =
        field->kind == WIDGET_PASSWORD ? field->chosen : field->kind == WIDGET_FIELD && field->value.len;
    return is_filled && !widget->form && !widget->opens_form && !field->form &&
           field->region == widget->region && !widget_is_search_box(field) &&
           says(widget->name,
                "\\A(?!(?:close|copy|reset|undo|edit|generate|browse|help|delete|remove)\\b)[a-z]{2,}\\z");
}

size_t target_submitting(const struct sight *sight, int form, struct words words) {
    size_t found = NO_WIDGET;
    size_t best = 0;
    for (size_t i = 0; i < sight->count; i++) {
        const struct control *control = &sight->controls[i];
        const struct widget *widget = control->widget;
        if (widget->kind != WIDGET_BUTTON || widget->form != form ||
            (widget->covered && sight->page.dialog.len && !form))
            continue;
        size_t score = 4 * words_shared(control->name, words, WEIGHT_PLAIN) + (widget->submits ? 2 : 0) +
                       (control->name.count > 1 &&
                        words_shared(control->name, words, WEIGHT_SOFT) == control->name.count) +
                       says(widget->name, "\\A(?:submit|save|apply|update|ok|go|continue|next|done|send)\\b");
        score += !score && target_follows_field(sight, i);
        if (says(widget->name, "\\A(?:cancel|reset form|clear|(?:go )?back|show|hide|forgot)\\b") &&
            !(widget->submits && says(widget->name, "\\Ashow\\b(?! pass)")) &&
            !words_include(words, &control->name.at[0]))
            score = 0;
        score = score ? 8 * score + words_shared(words, control->context, WEIGHT_EXACT) : 0;
        if (score > best) {
            best = score;
            found = i;
        }
    }
    return found;
}
