#ifndef FAREBOX_BROWSER_PILOT_EVIDENCE_H
#define FAREBOX_BROWSER_PILOT_EVIDENCE_H

#include "browser/pilot/goal.h"
#include "browser/pilot/sight.h"

/* What a page shows of whether a step took effect. */

/** The lines of `now` that `before` lacked. */
struct str evidence_news(const struct sight *before, const struct sight *now);

/** Each gives the page's own words for what is wrong, or nothing. */
struct str evidence_of_broken_page(const struct sight *sight);
struct str evidence_of_refusal(const struct sight *before, const struct sight *now);
struct str evidence_of_no_results(struct str text);

/** Whether the site has turned to asking who the visitor is. */
bool evidence_of_sign_in(const struct sight *before, const struct sight *now);
bool evidence_of_success(struct str news);
bool evidence_of_waiting(const struct sight *sight);

/** The lines that give the fact that `part` asks for; empty if none does. */
struct str evidence_of_fact(const struct sight *sight, const struct part *part);

#endif
