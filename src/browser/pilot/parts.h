#ifndef FAREBOX_BROWSER_PILOT_PARTS_H
#define FAREBOX_BROWSER_PILOT_PARTS_H

#include "browser/pilot/form.h"
#include "browser/pilot/pilot.h"
#include "browser/pilot/target.h"

/* The next move for each kind of part. parts.c opens and finds, acts.c fills in forms, sending.c sends them,
 * and moves.c does the rest. */

#define SETTLES \
    "\\A(?:save|apply|update|go|filter|sort|set|change|ok|done|show|search|confirm (?:my )?\\w+s)\\b"

static inline struct action click(size_t widget) {
    return (struct action){OP_CLICK, widget, .value = {0}};
}

struct next_move part_follow(struct pilot *pilot, const struct part *part, struct target target);

struct next_move part_act(struct pilot *pilot, struct part *part);
struct next_move part_submit(struct pilot *pilot, struct part *part);
struct next_move part_fill(struct pilot *pilot, struct part *part, const struct filling *filling);
struct next_move part_send_form(struct pilot *pilot, size_t button);
bool has_unsent_form(const struct pilot *pilot);
/** The first word that neither a control took nor the page says, or NULL. */
const struct word *unaccounted_word(const struct pilot *pilot, const struct part *part,
                                    const struct filling *filling);

struct next_move part_turn_page(struct pilot *pilot, struct part *part);
struct next_move part_answer_dialog(struct pilot *pilot, struct part *part);
struct next_move part_await(struct pilot *pilot, struct part *part);
struct next_move part_go_back(struct pilot *pilot, struct part *part);
struct next_move part_press(struct pilot *pilot, struct part *part);
struct next_move part_scroll(struct pilot *pilot, struct part *part);

#endif
