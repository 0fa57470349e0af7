#include "cli/route_line.h"

#include "host/host.h"
#include "view/text.h"

#include <string.h>

static size_t split_words(struct arena *arena, struct str text, const char ***words) {
    size_t count = 0;
    *words = ARENA_NEW(arena, const char *, text.len / 2 + 2);
    char *rest = NULL;
    for (char *word = strtok_r(arena_copy(arena, text), " \t\r\n", &rest); word;
         word = strtok_r(NULL, " \t\r\n", &rest))
        (*words)[count++] = word;
    return count;
}

/* A real prompt can begin with the host's prefix too, so one of the commands must follow it. */
bool route_line_catch(struct arena *arena, struct event *event) {
    const char *prefix = event->host->route_prefix;
    struct str rest = str_trim(event->text);
    if (!prefix || event->kind != EVENT_PROMPT || is_set(event->agent) || str_contains(rest, "\n"))
        return false;
    if (str_starts_with(rest, prefix)) {
        rest = str_skip(rest, strlen(prefix));
        const char **words = NULL;
        if (split_words(arena, rest, &words) && !command_named(&(struct call){.event = event}, words[0]))
            return false;
    } else if (!str_is(str_cut(&rest, ' '), "/route")) {
        return false;
    }
    event->kind = EVENT_COMMAND;
    event->text = rest;
    event->by_user = true;
    return true;
}

int route_line_run(struct call *call) {
    const char **words = NULL;
    size_t count = split_words(call->arena, call->event->text, &words);
    if (count == 0)
        words[count++] = call->event->can_draw ? command_routes.name : command_status.name;
    return call_run(call, count, words);
}

const char *route_line_text(struct call *call, int status, size_t columns) {
    struct buf text = {0};
    if (status == COMMAND_FAILED)
        text_add_harmless(&text, str_from(call->err.message));
    else
        call_draw(call, &text, (struct canvas){.columns = columns});
    return arena_copy(call->arena, str_trim(buf_finish_str(&text, call->arena)));
}
