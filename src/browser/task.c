#include "browser/task.h"

#include "base/clock.h"
#include "browser/pilot/guards.h"
#include "browser/pilot/pilot.h"

struct run {
    struct arena *arena;
    const struct browser_task *task;
    struct bounds bounds;
    struct pilot pilot;
    struct buf steps;
    struct map repeats; /* of each action on each state of the page */
    int64_t deadline_us;
};

static bool may_visit(void *context, struct str url) {
    const struct run *run = context;
    return guard_allows_visit(&run->bounds, url);
}

static bool may_go_on(void *context) {
    const struct tab_options *callers = &((const struct run *)context)->task->tab;
    return !callers->may_go_on || callers->may_go_on(callers->context);
}

static const char *masked(struct run *run, struct str text) {
    return arena_copy(run->arena, secrets_masked(run->arena, &run->pilot.goal.secrets, text));
}

static void record(struct run *run, const struct page *page, const struct next_move *move,
                   int64_t started_us) {
    const struct action *action = &move->action;
    const struct widget *widget = action->widget == NO_WIDGET ? NULL : &page->widgets[action->widget];
    bool is_secret = secrets_behind(&run->pilot.goal.secrets, action->value).len ||
                     (widget && widget->kind == WIDGET_PASSWORD && action->operation == OP_TYPE);
    BUF_PUSH(&run->steps, struct browser_step, action->operation, widget ? masked(run, widget->name) : "",
             is_secret ? "****" : masked(run, action->value), or_else(move->judge, BUILT_IN_JUDGE),
             move->confidence, clock_ticks_us() - started_us);
}

static bool is_looping(struct run *run, const struct action *action) {
    enum { MOST_REPEATS = 2 };
    if (action->operation >= OP_SCROLL)
        return false;
    uint64_t key =
        str_mix(run->pilot.sight->print + action->widget * OP_COUNT + action->operation, action->value);
    int *count = map_get(&run->repeats, key);
    if (!count)
        map_put(&run->repeats, key, count = ARENA_NEW(run->arena, int, 1));
    return ++*count > MOST_REPEATS;
}

static struct next_move within_limits(struct run *run, struct next_move move) {
    if (move.action.operation >= OP_DONE)
        return move;
    if (BUF_COUNT(&run->steps, struct browser_step) >= (size_t)run->task->most_steps)
        return move_stop(&run->pilot, false, "it reached the limit of %d steps", run->task->most_steps);
    return is_looping(run, &move.action) ? move_stop(&run->pilot, false, "it is going round in circles")
                                         : move;
}

static int read_page(struct run *run, struct tab *tab, struct page *page, struct error *err) {
    struct page fresh;
    if (tab_read(tab, run->arena, &fresh, err) < 0)
        return -1;
    secrets_mask_page(run->arena, &run->pilot.goal.secrets, &fresh);
    *page = fresh;
    return 0;
}

static int take_steps(struct run *run, struct tab *tab, struct browser_result *result, struct error *err) {
    for (;;) {
        int64_t started_us = clock_ticks_us();
        struct next_move move = within_limits(run, pilot_choose(&run->pilot, &result->page));
        record(run, &result->page, &move, started_us);
        if (move.action.operation >= OP_DONE) {
            result->done = move.action.operation == OP_DONE;
            result->reason = masked(run, secrets_starred(run->arena, str_from(move.reason)));
            return 0;
        }
        struct str password = secrets_behind(&run->pilot.goal.secrets, move.action.value);
        move.action.value = password.len ? password : move.action.value;
        int status = tab_act(tab, &move.action, err);
        /* A control that has gone was not pressed, so nothing that follows is evidence for it. */
        if (status > 0)
            run->pilot.progress.expects = EXPECT_NOTHING;
        if (status >= 0 && read_page(run, tab, &result->page, err) == 0)
            continue;
        if (clock_ticks_us() < run->deadline_us)
            return -1;
        result->reason = arena_printf(run->arena, "it reached the limit of %g seconds",
                                      (double)run->task->limit_ms / SECOND_MS);
        return 0;
    }
}

/* A short page is given whole. Of a long one, what was found comes first. */
static struct str relevant_text(struct run *run, const struct page *page) {
    enum { CHARACTERS = 3000 };
    struct buf text = {0};
    struct str start = str_head(page->text, CHARACTERS);
    for (struct str rest = buf_str(&run->pilot.findings); rest.len;) {
        struct str line = str_cut(&rest, '\n');
        if (str_find(start, line) == start.len && str_find(buf_str(&text), line) == text.len)
            buf_printf(&text, "%.*s\n", STR_ARG(line));
    }
    if (str_find(start, page->dialog) == start.len && page->dialog.len)
        buf_printf(&text, "%.*s\n", STR_ARG(page->dialog));
    buf_add(&text, start);
    for (size_t i = 0; i < text.len; i++) {
        if (text.ptr[i] == '\t')
            text.ptr[i] = ' ';
    }
    return buf_finish_str(&text, run->arena);
}

int task_run(struct arena *arena, const struct browser_task *task, struct browser_result *result,
             struct error *err) {
    struct run run = {arena, task, .pilot = {arena, goal_read(arena, task->goal), .panel = task->panel},
                      .deadline_us = clock_ticks_us() + task->limit_ms * 1000};
    run.bounds = (struct bounds){str_from(task->url), run.pilot.goal.text, task->other_sites};
    struct tab_options options = task->tab;
    options.may_visit = may_visit;
    options.may_go_on = may_go_on;
    options.context = &run;
    options.deadline_us = run.deadline_us;

    *result = (struct browser_result){0};
    struct tab *tab = tab_open(&options, task->url, err);
    /* While the browser starts. A task can do without the model. */
    if (tab && task->panel)
        judge_model(&task->panel->core->judge, &(struct error){0});
    int status =
        tab && read_page(&run, tab, &result->page, err) == 0 ? take_steps(&run, tab, result, err) : -1;
    tab_close(tab);
    if (status < 0)
        error_set(err, "%s", masked(&run, str_from(err->message)));
    result->text = relevant_text(&run, &result->page);
    result->step_count = BUF_COUNT(&run.steps, struct browser_step);
    result->steps = buf_finish_items(&run.steps, arena);
    result->usd = run.pilot.usd;
    map_free(&run.repeats);
    pilot_free(&run.pilot);
    return status;
}
