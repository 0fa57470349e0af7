#include "cli/command.h"

#include "base/clock.h"
#include "base/json_write.h"
#include "browser/errand.h"
#include "view/browse.h"

#include <signal.h>
#include <stdlib.h>

static volatile sig_atomic_t ending_signal;

static void note_signal(int signal_number) {
    ending_signal = signal_number;
}

static bool may_go_on(void *context) {
    (void)context;
    return !ending_signal;
}

/* Leaves `*number` alone if the option was not given. */
static int read_number(struct call *call, const char *name, int most, int *number) {
    const char *text = call_option(call, name);
    if (!text)
        return 0;
    char *end = NULL;
    long value = strtol(text, &end, 10);
    if (*end || value < 1 || value > most)
        return fail(&call->err, "%s takes a whole number from 1 to %d, not \"%.60s\"", name, most, text);
    *number = (int)value;
    return 0;
}

static struct json with_sites(struct arena *arena, struct json sites, struct str more) {
    struct buf list = {0};
    json_open_array(&list, NULL);
    for (struct json_cursor site = json_walk(sites); json_next(&site);)
        json_put_raw(&list, NULL, site.value.span);
    while (more.len)
        json_put_text(&list, NULL, str_trim(str_cut(&more, ',')));
    json_close_array(&list);
    return (struct json){buf_finish_str(&list, arena)};
}

static int read_options(struct call *call, struct browser_task *task) {
    int seconds = (int)(task->limit_ms / SECOND_MS);
    task->goal = str_from(call->words[0]);
    task->url = call_option(call, "--url");
    if (!is_set(task->url))
        return fail(&call->err, "browse needs --url URL, the page to start on");
    if (read_number(call, "--steps", MOST_BROWSER_STEPS, &task->most_steps) < 0 ||
        read_number(call, "--seconds", LONGEST_BROWSER_TASK_S, &seconds) < 0)
        return -1;
    task->limit_ms = (int64_t)seconds * SECOND_MS;
    task->other_sites = with_sites(call->arena, task->other_sites, str_from(call_option(call, "--sites")));
    task->tab.profile = or_else(call_option(call, "--profile"), task->tab.profile);
    task->tab.visible |= call_option(call, "--visible") != NULL;
    task->tab.may_go_on = may_go_on;
    return 0;
}

static int run(struct call *call) {
    struct settings settings;
    if (call_settings(call, &settings) < 0)
        return COMMAND_FAILED;
    struct judge_settings judge = call_judge(call, &settings);
    struct panel panel = call_panel(call, call->arena, &judge);
    struct browser_task task = errand_usual(call->arena, &settings, call->core->paths.home);
    task.panel = &panel;
    if (read_options(call, &task) < 0)
        return COMMAND_FAILED;

    /* The first signal ends the browser before Farebox; a second leaves that to its keeper. */
    static const int endings[] = {SIGHUP, SIGINT, SIGTERM};
    for (size_t i = 0; i < COUNT(endings); i++)
        sigaction(endings[i], &(struct sigaction){.sa_handler = note_signal, .sa_flags = (int)SA_RESETHAND},
                  NULL);
    struct browser_result result;
    int status = errand_run(call->arena, &task, &result, &call->err);
    if (ending_signal)
        (void)raise(ending_signal);
    if (status < 0)
        return COMMAND_FAILED;
    browse_view(call->report, &result);
    return result.done || call->json ? COMMAND_DONE : COMMAND_FOUND_PROBLEMS;
}

static const struct command_option options[] = {
    {"--url", "URL", "The page to start on"},
    {"--steps", "N", "The most steps to take (default: browser.steps, 12)"},
    {"--seconds", "N", "The most time to take (default: browser.seconds, 180)"},
    {"--sites", "HOSTS", "Other sites that it may visit, with commas between"},
    {"--profile", "FOLDER", "A browser profile to use and keep (default: a fresh one)"},
    {"--visible", NULL, "Show the browser's window"},
    {0},
};

const struct command command_browse = {
    "browse",
    "GOAL",
    "Carry out one goal in a real browser",
    run,
    IN_TERMINAL,
    .least_words = 1,
    .most_words = 1,
    .options = options,
};
