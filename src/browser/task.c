#include "browser/task.h"

#include "base/clock.h"
#include "browser/pilot/guards.h"

static bool may_visit(void *context, struct str url) {
    return guard_allows_visit(context, url);
}

int task_run(struct arena *arena, const struct browser_task *task, struct browser_result *result, struct error *err) {
    struct bounds bounds = {str_from(task->url), task->goal, task->other_sites};
    struct tab_options options = task->tab;
    options.may_visit = may_visit;
    options.may_go_on = NULL;
    options.context = &bounds;
    options.deadline_us = clock_ticks_us() + task->limit_ms * 1000;
    *result = (struct browser_result){.reason = "no step was chosen"};
    struct tab *tab = tab_open(&options, task->url, err);
    int status = tab ? tab_read(tab, arena, &result->page, err) : -1;
    tab_close(tab);
    result->text = result->page.text;
    return status;
}
