/* guard, ttl and next: each is one setting. */
#include "cli/conversation.h"

static int run_guard(struct call *call) {
    return call_switch(call, "cold_guard", "cold-send guard", call->words[0]);
}

static int run_ttl(struct call *call) {
    return call_switch(call, "ttl", "cache lifetime in minutes", call->words[0]);
}

static int run_next(struct call *call) {
    return call_switch(call, "next_move", "next move", call->words[0]);
}

const struct command command_guard = {
    "guard",  "[refuse|warn|off]", "Choose what a send onto a large, cold cache does", run_guard,
    ANYWHERE, .most_words = 1,
};

const struct command command_ttl = {
    "ttl",   "[5|60|auto]", "Set the cache's lifetime, for timers and prices",
    run_ttl, ANYWHERE,      .most_words = 1,
};

const struct command command_next = {
    "next",   "[on|off]", "Show or hide advice to clear, compact or hand off",
    run_next, ANYWHERE,   .most_words = 1,
};
