#include "cli/conversation.h"

#include "base/clock.h"
#include "base/path.h"
#include "view/handoffs.h"

#include <stdlib.h>

static const struct action {
    const char *word;
    enum mark_kind mark;
    const char *status;
    const char *outcome;
} actions[] = {
    {"done", MARK_DONE, "done", "Marked done"},
    {"not-relevant", MARK_NOT_RELEVANT, "not_relevant", "Marked not relevant"},
    {"reopen", MARK_REOPENED, "open", "Reopened"},
};

static int read_filter(struct call *call, struct handoffs_filter *filter) {
    const char *page = call_option(call, "--page");
    char *end = NULL;
    long number = page ? strtol(page, &end, 10) : 1;
    *filter = (struct handoffs_filter){call_option(call, "--all"), call_option(call, "--closed"),
                                       number > 0 ? (size_t)number - 1 : 0};
    return number < 1 || is_set(end) ? fail(&call->err, "--page needs a number from 1, not \"%.60s\"", page)
                                     : 0;
}

static int list(struct call *call, const struct shelf *shelf) {
    struct settings settings;
    struct calendar calendar;
    struct handoffs_screen screen = {shelf, paths_repository_name(call->arena, call_folder(call)),
                                     .calendar = &calendar, .prefix = call_prefix(call)};
    if (read_filter(call, &screen.filter) < 0 || call_settings(call, &settings) < 0 ||
        shelf_list(shelf, screen.filter.all ? NULL : screen.repository, &screen.list, &call->err) < 0 ||
        calendar_open(&calendar, call->arena, NULL, &call->err) < 0)
        return COMMAND_FAILED;
    screen.enabled = settings.coach.handoffs;
    screen.is_pane = call_pane(call, "handoffs", "Handoffs", handoffs_command(call->arena, screen.filter));
    (call->json ? handoffs_data : handoffs_view)(call->report, &screen);
    calendar_close(&calendar);
    return COMMAND_DONE;
}

static bool is_named(struct call *call, const struct handoff *handoff, const char *word, const char *path) {
    struct arena *arena = call->arena;
    return same_text(word, handoff_id_text(arena, handoff)) || same_text(word, handoff->name) ||
           (str_ends_with(str_from(word), handoff->name) &&
            same_text(path, path_resolve(arena, NULL, handoff->path)));
}

/* The one that the second word names, by its id, file name or path. */
static int find(struct call *call, const struct shelf *shelf, struct handoff *found) {
    if (call->word_count < 2)
        return fail(&call->err, "%s needs a handoff's id; `%s handoffs` lists them", call->words[0],
                    call_prefix(call));
    const char *word = call->words[1];
    const char *path = str_starts_with(str_from(word), "~/")
                           ? path_resolve(call->arena, shelf->paths->home, word + 2)
                           : path_resolve(call->arena, call_folder(call), word);
    struct handoffs all;
    if (shelf_list(shelf, NULL, &all, &call->err) < 0)
        return -1;
    size_t matches = 0;
    for (size_t i = 0; i < all.count; i++) {
        if (is_named(call, &all.each[i], word, path) && !matches++)
            *found = all.each[i];
    }
    if (matches == 1)
        return 0;
    return fail(&call->err, "%s \"%.200s\"; `%s handoffs --all --closed` gives each one's id",
                matches ? "several handoffs are named" : "there is no handoff", word, call_prefix(call));
}

/* It is the sending of this prompt that closes the handoff. */
static int resume(struct call *call, const struct shelf *shelf) {
    struct handoff handoff;
    if (find(call, shelf, &handoff) < 0)
        return COMMAND_FAILED;
    view_text(call->report, "prompt", NULL, handoff_resume_prompt(call->arena, &handoff));
    return COMMAND_DONE;
}

static int mark(struct call *call, const struct shelf *shelf, const struct action *action) {
    struct handoff handoff;
    if (call_may_change(call) < 0 || find(call, shelf, &handoff) < 0 ||
        shelf_mark(shelf, &handoff, action->mark, &call->err) < 0)
        return COMMAND_FAILED;
    call->toast = action->outcome;
    view_datum(call->report, "path", handoff.path);
    view_datum(call->report, "status", action->status);
    view_line(call->report, TONE_PLAIN, "%s: %s", action->outcome,
              paths_shorten(call->arena, shelf->paths, handoff.path));
    return COMMAND_DONE;
}

static int run(struct call *call) {
    const char *word = call->words[0];
    struct shelf shelf = shelf_open(call->arena, &call->core->paths,
                                    call->event ? call->event->host : &claude_host, clock_now_ms());
    if (!word)
        return list(call, &shelf);
    if (same_text(word, "on") || same_text(word, "off"))
        return call->words[1] ? fail(&call->err, "unexpected \"%.60s\"", call->words[1])
                              : call_switch(call, "handoffs.enabled", "handoffs", word);
    if (same_text(word, "auto"))
        return call_switch(call, "handoffs.auto", "auto-handoff", call->words[1]);
    if (same_text(word, "resume"))
        return resume(call, &shelf);
    for (size_t i = 0; i < COUNT(actions); i++) {
        if (same_text(word, actions[i].word))
            return mark(call, &shelf, &actions[i]);
    }
    return fail(
        &call->err,
        "unexpected \"%.60s\"; try on, off, auto on|off, or resume, done, not-relevant or reopen with an id",
        word);
}

static const struct command_option options[] = {
    {"--all", NULL, "Those of every repository"},
    {"--closed", NULL, "Closed and stale ones too"},
    {"--page", "N", "The page that the pane shows"},
    {0},
};

const struct command command_handoffs = {
    "handoffs",
    "[on|off | auto on|off | ACTION ID]",
    "List handoffs; ACTION is resume, done, not-relevant or reopen",
    run,
    ANYWHERE,
    .most_words = 2,
    .options = options,
};
