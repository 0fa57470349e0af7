#include "browser/pilot/pilot.h"

#include "browser/pilot/evidence.h"
#include "browser/pilot/guards.h"
#include "browser/pilot/target.h"

enum { MOST_WAITS = 6 };

struct next_move move_of(enum operation operation, size_t widget, struct str value) {
    return (struct next_move){{operation, widget, value}, .confidence = 1};
}

struct next_move move_stop(struct pilot *pilot, bool is_unsure, const char *format, ...) {
    struct buf reason = {0};
    va_list args;
    va_start(args, format);
    buf_vprintf(&reason, format, args);
    va_end(args);
    return (struct next_move){{OP_BLOCKED, .widget = NO_WIDGET},
                              buf_finish(&reason, pilot->arena),
                              .confidence = !is_unsure,
                              .is_unsure = is_unsure};
}

bool pilot_first_try(struct pilot *pilot, uint64_t key) {
    bool is_first = !map_get(&pilot->progress.tried, key);
    map_put(&pilot->progress.tried, key, pilot);
    return is_first;
}

static struct next_move advance(struct pilot *pilot, struct part *part) {
    struct progress *progress = &pilot->progress;
    bool is_waiting = evidence_of_waiting(pilot->sight) && progress->waits < MOST_WAITS;
    if (is_waiting && progress->expects > EXPECT_LEAD) {
        progress->waits++;
        return move_of(OP_WAIT, NO_WIDGET, STR(""));
    }
    struct str refusal = progress->referred ? evidence_of_refusal(progress->referred, pilot->sight) : STR("");
    if (refusal.len && progress->pressed && progress->pressed->kind == WIDGET_BUTTON)
        return move_stop(pilot, false, "the page says: %.*s", STR_ARG(refusal));
    struct next_move move = outcome_of(pilot, part);
    if (move.action.operation == OP_DONE && progress->is_settling) {
        progress->is_settling = false;
        progress->expects = EXPECT_NOTHING;
        move.action.operation = OP_COUNT;
    }
    if (move.action.operation == OP_COUNT)
        move = part ? part_advance(pilot, part) : part_settle(pilot);
    return move.is_unsure && part ? refer(pilot, part, move) : move;
}

/* Some controls are enabled a moment late. */
static struct next_move unless_disabled(struct pilot *pilot, struct next_move move) {
    const struct sight *sight = pilot->sight;
    if (move.action.widget == NO_WIDGET)
        return move;
    const struct widget *widget = &sight->page.widgets[move.action.widget];
    if (widget->disabled && pilot_first_try(pilot, str_mix(OP_WAIT, widget->name))) {
        pilot->progress.expects = EXPECT_NOTHING;
        return move_of(OP_WAIT, NO_WIDGET, STR(""));
    }
    return widget->disabled ? move_stop(pilot, false, "\"%.*s\" is disabled", STR_ARG(widget->name)) : move;
}

static bool is_in_the_way(const struct pilot *pilot, const struct part *part) {
    const struct sight *sight = pilot->sight;
    bool covers = false;
    for (size_t i = 0; i < sight->count; i++) {
        const struct control *control = &sight->controls[i];
        covers |= control->widget->covered;
        if (control->widget->region == REGION_DIALOG &&
            words_shared(part->words, control->name, WEIGHT_PLAIN) && part->kind != PART_FIND &&
            part->kind != PART_SEARCH)
            return false;
    }
    bool is_unasked =
        says(sight->page.dialog, "cookie|consent|newsletter|subscribe|offer|% off") || !pilot->part;
    return covers && is_unasked && pilot->progress.expects <= EXPECT_LEAD && part->kind != PART_DIALOG &&
           part->kind != PART_PRESS &&
           (!pilot->progress.pressed || pilot->progress.pressed->kind == WIDGET_LINK);
}

static struct next_move choose(struct pilot *pilot) {
    const struct goal *goal = &pilot->goal;
    if (!goal->part_count)
        return move_stop(pilot, false, "the goal names nothing to do");
    if (pilot->sight->page.refused_url.len)
        return move_stop(pilot, false, "that leads to %.*s, which is on another site",
                         STR_ARG(pilot->sight->page.refused_url));
    for (;; pilot->part++) {
        struct part *part = pilot->part < goal->part_count ? &goal->parts[pilot->part] : NULL;
        size_t closer =
            part && is_in_the_way(pilot, part) ? target_in_dialog(pilot->sight, STR("")) : NO_WIDGET;
        if (closer != NO_WIDGET && pilot_first_try(pilot, pilot->sight->print)) {
            pilot->has_cleared = true;
            return move_of(OP_CLICK, closer, STR(""));
        }
        struct next_move move = advance(pilot, part);
        if (move.action.operation != OP_DONE)
            return unless_disabled(pilot, move);
        pilot->evidence = or_else(move.reason, pilot->evidence);
        move.reason = pilot->evidence;
        if (!part)
            return move;
        map_free(&pilot->progress.tried);
        pilot->progress = (struct progress){0};
    }
}

struct next_move pilot_choose(struct pilot *pilot, const struct page *page) {
    pilot->sight = sight_of(pilot->arena, page);
    struct next_move move = choose(pilot);
    const char *objection = guard_objection(pilot->arena, &pilot->goal, page, &move.action);
    return objection ? move_stop(pilot, false, "%s", objection) : move;
}

void pilot_free(struct pilot *pilot) {
    map_free(&pilot->progress.tried);
    buf_free(&pilot->findings);
    buf_free(&pilot->history);
}

struct next_move move_done(struct pilot *pilot, const char *format, ...) {
    struct buf reason = {0};
    va_list args;
    va_start(args, format);
    buf_vprintf(&reason, format, args);
    va_end(args);
    return (struct next_move){
        {OP_DONE, .widget = NO_WIDGET}, buf_finish(&reason, pilot->arena), .confidence = 1};
}

struct next_move move_expecting(struct pilot *pilot, enum expectation expects, struct action action) {
    pilot->progress.expects = expects;
    pilot->progress.before = pilot->sight;
    pilot->progress.pressed = action.widget == NO_WIDGET ? NULL : &pilot->sight->page.widgets[action.widget];
    return (struct next_move){action, .confidence = 1};
}

const struct part *pilot_next_part(const struct pilot *pilot) {
    return pilot->part + 1 < pilot->goal.part_count ? &pilot->goal.parts[pilot->part + 1] : NULL;
}
