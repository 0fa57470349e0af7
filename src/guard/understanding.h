#ifndef FAREBOX_GUARD_UNDERSTANDING_H
#define FAREBOX_GUARD_UNDERSTANDING_H

#include "guard/check.h"

/* Rules that name nothing to look for become questions for a judge. */

enum { MOST_ASKED_RULES = 6 };

struct rule_inquiry {
    struct inquiry inquiry;
    struct violation suspected[MOST_ASKED_RULES]; /* one for each question */
};

/** Shortlists the rules that bear most on the change. Returns false if there is nothing to ask. */
bool rule_inquiry(const struct rulebook *book, struct json muted, const struct change *change,
                  struct rule_inquiry *asked);

/** Those that the judge is confident of. */
struct violation *rule_inquiry_violations(struct arena *arena, const struct rule_inquiry *asked);

#endif
