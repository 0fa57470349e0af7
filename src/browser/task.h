#ifndef FAREBOX_BROWSER_TASK_H
#define FAREBOX_BROWSER_TASK_H

#include "browser/tab.h"
#include "session/panel.h"

/* One plain-language goal, carried out a small decision at a time. */

struct browser_task {
    struct str goal;
    const char *url;
    struct tab_options tab; /* task_run fills in may_visit and the deadline */
    int most_steps;
    int64_t limit_ms;
    struct json other_sites; /* the hosts that the settings allow too */
    struct panel *panel;
};

struct browser_step {
    enum operation operation;
    const char *target;
    const char *value; /* never a password */
    const char *judge;
    double confidence;
    int64_t delay_us;
};

struct browser_result {
    bool done;
    const char *reason; /* the evidence, or why it stopped */
    struct page page;   /* the last */
    struct str text;    /* what of it bears on the goal */
    const struct browser_step *steps;
    size_t step_count;
    double usd; /* NAN if a judge is unpriced */
};

/** Fails only if the browser does, or the first page never comes. Being blocked is a result. */
int task_run(struct arena *arena, const struct browser_task *task, struct browser_result *result,
             struct error *err);

#endif
