#include "ledger/spending.h"

#include <stdlib.h>
#include <string.h>

static struct group *group_for(struct grouping *grouping, int64_t key, const char *project) {
    uint64_t hash = project ? str_mix((uint64_t)key, str_from(project)) : (uint64_t)key;
    struct group *group = map_get(&grouping->by_key, hash);
    if (!group) {
        map_put(&grouping->by_key, hash, group = ARENA_NEW(grouping->arena, struct group, 1));
        *group = (struct group){key, .project = project};
        BUF_PUSH(&grouping->groups, void *, group);
    }
    return group;
}

struct group *grouping_add(struct grouping *grouping, int64_t key, const char *project,
                           const struct charge *charge) {
    struct group *group = grouping->latest;
    if (!group || group->key != key || group->project != project)
        group = grouping->latest = group_for(grouping, key, project);
    struct sum sum = charge->sum ? *charge->sum : sum_of_request(charge->at, &charge->usage, charge->usd);
    if (charge->selected)
        tally_add(grouping->arena, &group->tally, charge->model->name, &sum);
    return group;
}

static int by_project_and_key(const void *left, const void *right) {
    const struct group *a = left;
    const struct group *b = right;
    return a->project != b->project ? strcmp(a->project, b->project) : COMPARE(a->key, b->key);
}

struct spending grouping_finish(struct grouping *grouping) {
    size_t count = BUF_COUNT(&grouping->groups, void *);
    struct spending spending = {ARENA_NEW(grouping->arena, struct group, count), .count = count};
    for (size_t i = 0; i < count; i++) {
        spending.groups[i] = *(struct group *)BUF_ITEMS(&grouping->groups, void *)[i];
        tally_merge(grouping->arena, &spending.total, &spending.groups[i].tally);
    }
    qsort(spending.groups, count, sizeof(struct group), by_project_and_key);
    map_free(&grouping->by_key);
    buf_free(&grouping->groups);
    return spending;
}

int64_t period_start(struct period period, int64_t day, int back) {
    if (period.length == PERIOD_MONTH)
        return day_month_start(day, back);
    return period.length == PERIOD_WEEK ? day_week_start(day, period.first_weekday) - 7 * back : day - back;
}

struct periods {
    struct grouping grouping;
    struct period period;
    bool by_project;
    int64_t day; /* of the last request */
    int64_t start;
};

static void add_to_period(void *context, const struct charge *charge) {
    struct periods *periods = context;
    if (charge->day != periods->day)
        periods->start = period_start(periods->period, charge->day, 0);
    periods->day = charge->day;
    grouping_add(&periods->grouping, periods->start,
                 periods->by_project ? charge->thread->session->project : NULL, charge);
}

struct spending spending_by_period(struct books *books, struct period period, bool by_project) {
    struct periods periods = {{.arena = books->arena}, period, by_project, .day = EARLIEST_DAY};
    books_scan(books, by_project ? SCAN_THREADS : SCAN_SUMS, add_to_period, &periods);
    return grouping_finish(&periods.grouping);
}

static void add_to_session(void *grouping, const struct charge *charge) {
    const struct billed_session *session = charge->thread->session;
    grouping_add(grouping, (int64_t)session->index, NULL, charge)->session = session;
}

static int dearest_first(const void *left, const void *right) {
    const struct sum *a = &((const struct group *)left)->tally.sum;
    const struct sum *b = &((const struct group *)right)->tally.sum;
    return a->usd != b->usd ? COMPARE(b->usd, a->usd) : COMPARE(b->last_at, a->last_at);
}

struct spending spending_by_session(struct books *books) {
    struct grouping grouping = {.arena = books->arena};
    books_scan(books, SCAN_THREADS, add_to_session, &grouping);
    struct spending spending = grouping_finish(&grouping);
    qsort(spending.groups, spending.count, sizeof(struct group), dearest_first);
    return spending;
}

static void add_alone(void *context, const struct charge *charge) {
    struct grouping *grouping = context;
    struct group *group = grouping_add(grouping, (int64_t)grouping->by_key.count, NULL, charge);
    group->key = charge->at;
    group->session = charge->thread->session;
    grouping->latest = NULL;
}

struct spending spending_by_request(struct books *books) {
    struct grouping grouping = {.arena = books->arena};
    books_scan(books, SCAN_THREADS, add_alone, &grouping);
    return grouping_finish(&grouping);
}
