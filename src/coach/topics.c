#include "coach/topics.h"

#include "base/clock.h"
#include "base/file.h"
#include "base/json_file.h"
#include "base/json_write.h"

#include <stdlib.h>

const struct topic_text topics[TOPIC_COUNT] = {
    [TOPIC_EXPIRING] =
        {"cache-expiring", "The cache is about to expire",
         "Idle over 50k tokens, with 5 minutes of the cache left (2 of a 5-minute one)",
         "The provider keeps your conversation cached only while it is in use, and each request restarts "
         "the clock. If you have a next step, send it now. If you are leaving, /route away prices the ways "
         "to go."},
    [TOPIC_COLD_GUARD] =
        {"cold-guard", "Why a cold send is held", "The cold-send guard holds a prompt, or warns of one",
         "A model remembers nothing, so each request carries the whole conversation. The provider's cache "
         "makes that cheap, but it expires in a pause, and filling it again costs more than uncached input."},
    [TOPIC_PLAN_SWITCH] =
        {"plan-switch", "Plan mode has a cache of its own",
         "You enter plan mode, and it is routed elsewhere than normal work",
         "A cache serves one model, so the way into plan mode and the way out each write the context again. "
         "Plan early, while the context is small, or give both routes the same model in /route."},
    [TOPIC_BIG_CONTEXT] =
        {"big-context", "The context is growing large",
         "It passes 60%, and then 85%, of the way to auto-compaction",
         "Every tool call is another request, and each reads all that came before, so the same work costs "
         "more as a conversation grows. Use /clear between tasks, and /compact at a natural stop within "
         "one."},
    [TOPIC_WENT_COLD] =
        {"cold-cache", "The cache had expired",
         "A prompt wrote an expired cache again, for $0.05 or more above a warm read",
         "After a pause longer than the cache's lifetime, the whole context is written again at the highest "
         "input price. Before a break, hand off or compact while reading is still cheap: see /route away."},
    [TOPIC_MODEL_SWITCH] =
        {"model-switch", "A switch wrote the cache again", "A change of model or effort lost the cache",
         "A cache serves one model, and on some models one effort. A switch pays for the whole context once "
         "more, so it is cheapest at the start, or just after /clear or /compact."},
    [TOPIC_PRICEY_MODEL] =
        {"pricey-model", "An expensive model did the work",
         "Opus or Fable took 70% of a prompt of $0.25 or more, and Sonnet would be 25% cheaper",
         "The strongest models earn their price on hard problems, and seldom on routine ones. With "
         "/route preset auto, each prompt gets the model that it needs. If you chose this one, mute the "
         "topic."},
    [TOPIC_SUBAGENTS] =
        {"subagents", "Subagents ran up the bill",
         "Two or more subagents took half of a prompt of $0.25 or more",
         "Each subagent fills a context of its own, by default on your model. As it starts empty, moving it "
         "to a cheaper model loses no cache: try /route set sub:Explore haiku low."},
    [TOPIC_COMMITTED] =
        {"clear-after-commit", "Finished work is still in the context",
         "At 50k tokens or more, a commit or pull request turns the advice to /clear",
         "Once work is in git, the talk that led to it is rarely needed, yet every later request pays to "
         "read it. A commit is the natural place to start afresh."},
    [TOPIC_COMPACTED] = {"compacted", "The conversation was compacted", "After a compaction",
                         "Compaction makes later requests cheaper, but what remains is written to the cache "
                         "again, and detail "
                         "leaves the model's view. Compact at a stop of your own choosing, and say what to "
                         "keep: /compact TEXT."},
    [TOPIC_MID_PLAN] =
        {"handoff-mid-plan", "In mid-plan, hand off",
         "Two or more steps are open, and the advice turns to /handoff",
         "A summary decides for itself what matters, and open steps are easily lost in it. A handoff is a "
         "file that lists them, which you can read and correct before a fresh conversation takes it up."},
    [TOPIC_PLAN_WRITTEN] =
        {"fresh-plan", "The plan can stand alone",
         "A plan or a specification is saved, and turns the advice to /clear",
         "A good plan holds what the exploring found. Carried out in a fresh conversation, it is not "
         "crowded by dead ends, and no request pays to read them."},
    [TOPIC_CORRECTIONS] =
        {"corrections", "Two corrections call for a new start",
         "Two prompts in a row correct the model, over 20k tokens",
         "A model leans towards what is already in its context, wrong turns included. One better prompt "
         "in a clean conversation tends to beat a third correction. Esc Esc rewinds to before a bad turn."},
    [TOPIC_EXPLORATION] =
        {"exploration", "Reading has filled the context",
         "Reads and searches first reach 30k tokens, and 30% of the context",
         "A file that is read stays in the conversation, and is paid for on every later request. Ask for "
         "a subagent to do wide searches: it reads in its own context, and brings back only the answer."},
    [TOPIC_HANDOFF_SAVED] =
        {"handoff-saved", "A handoff was saved in time", "After an auto-handoff",
         "While the cache is warm, a note of the open steps costs one cheap read. On your return, run /clear "
         "and resume from it in /route handoffs, and the old context need never be written again."},
};

enum topic topic_named(const char *name, struct error *err) {
    const char *names[TOPIC_COUNT];
    for (size_t i = 0; i < TOPIC_COUNT; i++)
        names[i] = topics[i].name;
    int topic = str_index(str_from(name), names, TOPIC_COUNT);
    if (topic > 0)
        return (enum topic)topic;
    struct buf choices = {0};
    buf_add_choices(&choices, names, TOPIC_COUNT);
    error_set(err, "unknown topic '%.40s'; try %s", name, choices.ptr);
    buf_free(&choices);
    return TOPIC_NONE;
}

bool topic_is_muted(const struct coach_settings *settings, enum topic topic) {
    return json_bool(json_get(settings->muted_topics, topics[topic].name), false);
}

struct showings showings_read(struct arena *arena, const char *data_folder) {
    struct showings showings = {.path = arena_printf(arena, "%s/lessons.json", data_folder)};
    struct json_file file;
    struct error start_again;
    if (json_file_read(arena, showings.path, &file, &start_again) < 0)
        return showings;
    for (size_t i = TOPIC_NONE + 1; i < TOPIC_COUNT; i++) {
        struct json entry = json_get(file.root, topics[i].name);
        showings.of[i].times = json_integer(json_get(entry, "times"), 0);
        showings.of[i].last_at = json_integer(json_get(entry, "last_at"), 0);
    }
    return showings;
}

bool showings_allow(const struct showings *showings, enum topic topic, int64_t now) {
    return showings->of[topic].times < MOST_SHOWINGS && llabs(now - showings->of[topic].last_at) >= HOUR_MS;
}

int showings_add(struct showings *showings, enum topic topic, int64_t now, struct error *err) {
    showings->of[topic].times++;
    showings->of[topic].last_at = now;
    struct buf text = {0};
    json_open_object(&text, NULL);
    for (size_t i = TOPIC_NONE + 1; i < TOPIC_COUNT; i++) {
        json_open_object(&text, topics[i].name);
        json_put_integer(&text, "times", showings->of[i].times);
        json_put_integer(&text, "last_at", showings->of[i].last_at);
        json_close_object(&text);
    }
    json_close_object(&text);
    int status = file_replace(showings->path, buf_str(&text), S_IRUSR | S_IWUSR, err);
    buf_free(&text);
    return status;
}
