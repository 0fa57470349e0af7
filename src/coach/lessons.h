#ifndef FAREBOX_COACH_LESSONS_H
#define FAREBOX_COACH_LESSONS_H

#include "coach/topics.h"

/* The lessons that one conversation has earned since its last prompt. observations.h finds them. */

struct lesson {
    enum topic topic; /* TOPIC_NONE ends a list */
    const char *fact; /* with the conversation's own numbers */
    double usd;       /* at stake, by which they are ranked */
    bool offered;     /* it has had its chance of the card */
};

enum { MOST_LESSONS = 6 };

/** What the last prompt has cost so far, its subagents included. Unpriced requests are left out. */
struct prompt_bill {
    double usd;
    double heavy_usd; /* on Opus or Fable */
    double heavy_as_standard_usd;
    const char *heavy_model;
    int64_t agents;
    double agents_usd;
    double dearest_agent_usd;
    const char *dearest_agent; /* its route and model */
};

struct lessons {
    struct lesson earned[MOST_LESSONS];
    enum topic card; /* the one of them that is up */
    bool explains;   /* the card's topic is new to the user */
    struct prompt_bill bill;

    /* So that what lasts is taught once. */
    int64_t fullness_marks;
    enum topic advised;
    bool planning;
    bool exploration_noted;
};

/** Keeps the list costliest first, with one lesson of each topic. */
void lessons_add(struct lessons *lessons, enum topic topic, double usd, const char *fact);

/**
 * Drops the new lessons that are muted or not due, and returns the costliest of the others, or NULL.
 * The rest are kept, but never offered again.
 */
const struct lesson *lessons_offer(struct lessons *lessons, const struct coach_settings *settings,
                                   const struct showings *showings, int64_t now);

bool lessons_have_news(const struct lessons *lessons);
size_t lessons_count(const struct lessons *lessons);

/** NULL if there is none of that topic. */
const struct lesson *lessons_find(const struct lessons *lessons, enum topic topic);

void lessons_note_prompt(struct lessons *lessons);

#endif
