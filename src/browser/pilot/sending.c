#include "browser/pilot/parts.h"

#include "browser/pilot/guards.h"

/* A form may come with a box ticked for what the goal says to go without. */
static bool is_ticked_unwanted(const struct pilot *pilot, const struct control *box) {
    if (box->widget->kind != WIDGET_CHECKBOX || !box->widget->chosen ||
        says(pilot->goal.forbidden, LEAVES_ALONE))
        return false;
    static const char mail[] = "newsletter|marketing|mailing|promotion|\\boffers\\b";
    struct words banned = words_of(pilot->arena, pilot->goal.forbidden);
    return words_shared(banned, box->name, WEIGHT_PLAIN) > 1 ||
           (says(pilot->goal.forbidden, mail) && says(box->widget->name, mail));
}

struct next_move part_send_form(struct pilot *pilot, size_t button) {
    const struct sight *sight = pilot->sight;
    const struct widget *pressed = &sight->page.widgets[button];
    for (size_t i = 0; i < sight->count && pressed->form && pressed->submits; i++) {
        const struct widget *widget = &sight->page.widgets[i];
        if (widget->form == pressed->form && widget->required && widget->kind == WIDGET_FIELD &&
            !widget->value.len && !widget->disabled)
            return move_stop(pilot, true, "the goal gives no value for \"%.*s\"", STR_ARG(widget->name));
        if (widget->form == pressed->form && is_ticked_unwanted(pilot, &sight->controls[i]))
            return move_expecting(pilot, EXPECT_NOTHING, click(i));
    }
    pilot->filled = NULL;
    pilot->owes_submit = false;
    return move_expecting(pilot, EXPECT_EFFECT, click(button));
}

bool has_unsent_form(const struct pilot *pilot) {
    return pilot->filled && str_equal(pilot->filled->page.url, pilot->sight->page.url);
}

struct next_move part_settle(struct pilot *pilot) {
    size_t button =
        has_unsent_form(pilot) ? target_submitting(pilot->sight, pilot->form, (struct words){0}) : NO_WIDGET;
    if (button == NO_WIDGET && has_unsent_form(pilot))
        button = target_submitting(pilot->sight, pilot->form, pilot->filled_by);
    bool is_held_back = says(pilot->goal.forbidden, "submit|send|sav|appl");
    if (button != NO_WIDGET && !is_held_back &&
        (pilot->owes_submit || says(pilot->sight->page.widgets[button].name, SETTLES)))
        return part_send_form(pilot, button);
    /* What was typed into a dialog that an earlier step raised counts for nothing until it is answered. */
    if (has_unsent_form(pilot) && !is_held_back && pilot->goal.parts[0].kind == PART_ACT &&
        says(pilot->sight->page.dialog, "\\bconfirm")) {
        button = target_in_dialog(pilot->sight, STR("confirm"));
        return button == NO_WIDGET ? move_stop(pilot, true, "the dialog has no button to confirm")
                                   : part_send_form(pilot, button);
    }
    if (pilot->owes_submit && !is_held_back)
        return move_stop(pilot, true, "the form has no button to send it");
    if (has_unsent_form(pilot) && !is_held_back &&
        says(pilot->sight->page.text, "\\b(?:unsaved|unpublished) changes")) {
        button = sight_named(pilot->sight, "\\A(?:save|publish|apply)\\b");
        return button == NO_WIDGET ? move_stop(pilot, true, "the page says that the change is unsaved")
                                   : part_send_form(pilot, button);
    }
    return move_of(OP_DONE, NO_WIDGET, STR(""));
}

struct next_move part_submit(struct pilot *pilot, struct part *part) {
    struct words words = words_of(pilot->arena, part->text);
    size_t button = target_submitting(pilot->sight, pilot->form, words);
    if (button == NO_WIDGET || !pilot->filled)
        button = sight_named(pilot->sight, "\\A(?:submit|save|apply|send)\\b");
    return button == NO_WIDGET ? move_stop(pilot, true, "no button fits \"%.*s\"", STR_ARG(part->text))
                               : part_send_form(pilot, button);
}
