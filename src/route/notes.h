#ifndef FAREBOX_ROUTE_NOTES_H
#define FAREBOX_ROUTE_NOTES_H

#include "route/routes.h"

/* What the user has written about models: `models.MODEL.about` and `subagents.instructions`. */

/** A description, or a part of the instructions that names one model. */
struct note {
    const char *model;
    struct str topic; /* the work that it speaks of; empty if it names none */
    enum tier tier;   /* that it calls the model fit for; or TIER_NONE */
    bool is_instruction;
    bool forbids;    /* "never use it for ..." */
    bool is_narrow;  /* "only for ...", so ordinary work is beyond it */
    bool is_default; /* "use it for everything else" */
};

struct notes {
    const struct note *each;
    size_t count;
};

/** A model's entry in `models` of config.json, by its whole id or by the last part of that. */
struct json notes_entry(struct json described, const char *model);

/** Whether `text` has the last part of the model's id, as a whole word and in any case. */
bool notes_mention(struct str text, const char *model);

/** Each returns the start of `rest`, and leaves what follows in it. A clause ends at a comma, "and" or "but".
 */
struct str notes_next_sentence(struct str *rest);
struct str notes_next_clause(struct str *rest);

/** `models` ends with NULL. The instructions may also call one by a word that only its id has. */
struct notes notes_read(struct arena *arena, const char *const *models, struct json described,
                        struct str instructions);

#endif
