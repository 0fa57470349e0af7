#include "view/lessons.h"

#include <inttypes.h>

static const char *command_on(struct arena *arena, const char *verb, enum topic topic) {
    return arena_printf(arena, "learn %s %s", verb, topics[topic].name);
}

static const char *worded(struct arena *arena, const struct host *host, const char *text) {
    return host ? host_wording(arena, host, text) : text;
}

void lesson_card(struct view *parent, const struct vitals *vitals) {
    const struct coach_settings *settings = &vitals->settings->coach;
    const struct lessons *lessons = &vitals->conversation->lessons;
    const struct lesson *lesson = lessons_find(lessons, lessons->card);
    if (!lesson || !settings->learn || topic_is_muted(settings, lesson->topic) ||
        (lesson->topic == TOPIC_EXPIRING && !vitals->warm_for_ms))
        return;
    const struct topic_text *topic = &topics[lesson->topic];
    struct view *card = view_group(parent, "lesson", topic->title);
    card->boxed = card->tight = true;
    card->tone = TONE_VIOLET;
    view_datum(card, "topic", topic->name);
    view_text(card, "fact", NULL, or_else(lesson->fact, ""))->fit = FIT_WRAP;
    if (lessons->explains) {
        struct view *explanation =
            view_text(card, "explanation", NULL, worded(card->arena, vitals->runs_in, topic->explanation));
        explanation->fit = FIT_WRAP;
        explanation->tone = TONE_DIM;
    }
    size_t more = lessons_count(lessons) - 1;
    view_count(card, "more", NULL, (int64_t)more);
    struct view *buttons = view_strip(card);
    buttons->to_the_right = true;
    if (more)
        view_button(buttons, arena_printf(card->arena, "+%zu more", more), "learn");
    view_button(buttons, "Got it", "learn dismiss")->control->hotkey = 'g';
    view_button(buttons, "Mute topic", command_on(card->arena, "mute", lesson->topic))->control->hotkey = 'm';
}

static void add_earned(struct view *parent, const struct lessons *lessons) {
    struct view *group = view_group(parent, "lessons", "Since your last prompt");
    for (size_t i = 0; i < lessons_count(lessons); i++) {
        const struct lesson *lesson = &lessons->earned[i];
        view_paragraph(group, TONE_VIOLET, topics[lesson->topic].title);
        view_text(group, topics[lesson->topic].name, NULL, or_else(lesson->fact, ""))->fit = FIT_WRAP;
    }
}

static void add_topics(struct view *parent, const struct coach_settings *settings,
                       const struct showings *showings) {
    struct arena *arena = parent->arena;
    struct view *table = view_table(parent, "topics", NULL);
    for (enum topic topic = TOPIC_NONE + 1; topic < TOPIC_COUNT; topic++) {
        struct view *row = view_row(table);
        bool muted = topic_is_muted(settings, topic);
        int64_t times = showings->of[topic].times;
        view_text(row, "topic", "Topic", topics[topic].name)->tone = muted ? TONE_DIM : TONE_PLAIN;
        struct view *title = view_text(row, "title", "Teaches", topics[topic].title);
        title->fit = FIT_CUT;
        title->expendable = 1;
        title->tone = TONE_DIM;
        struct view *shown = view_count(row, "shown", "Shown", times);
        shown->text = muted ? "muted" : arena_printf(arena, "%" PRId64 "/%d", times, MOST_SHOWINGS);
        shown->tone = muted ? TONE_WARNING : TONE_PLAIN;
        view_flag(row, "muted", NULL, muted, NULL);
        view_button(row, muted ? "Unmute" : "Mute", command_on(arena, muted ? "unmute" : "mute", topic));
    }
}

void learn_view(struct view *parent, const struct coach_settings *settings, const struct showings *showings,
                const struct lessons *lessons, const struct host *host) {
    struct view *head = view_strip(parent);
    view_flag(head, "enabled", NULL, settings->learn,
              settings->learn ? "Learn mode is on" : "Learn mode is off")
        ->tone = settings->learn ? TONE_GOOD : TONE_STRONG;
    view_button(head, settings->learn ? "Turn off" : "Turn on", settings->learn ? "learn off" : "learn on");
    if (lessons && lessons_count(lessons))
        add_earned(parent, lessons);
    add_topics(parent, settings, showings);
    struct view *habits = view_group(parent, NULL, "Habits that no lesson can spot");
    view_paragraph(habits, TONE_DIM, worded(parent->arena, host, "/clear when the subject changes."));
    view_paragraph(habits, TONE_DIM, "/btw asks a side question that stays out of the context.");
    view_paragraph(habits, TONE_DIM, "Esc Esc takes a bad turn back, where a correction adds to it.");
}

void topic_view(struct view *parent, const struct coach_settings *settings, enum topic topic,
                const struct host *host) {
    const struct topic_text *text = &topics[topic];
    bool muted = topic_is_muted(settings, topic);
    view_datum(parent, "topic", text->name);
    view_text(parent, "title", NULL, text->title)->tone = TONE_STRONG;
    view_text(parent, "explanation", NULL, worded(parent->arena, host, text->explanation))->fit = FIT_WRAP;
    const char *when = worded(parent->arena, host, text->when);
    view_datum(parent, "when", when);
    view_paragraph(parent, TONE_DIM, arena_printf(parent->arena, "When: %s.", when));
    view_flag(parent, "muted", NULL, muted, muted ? "It is muted." : NULL)->tone = TONE_WARNING;
}
