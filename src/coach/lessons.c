#include "coach/lessons.h"

#include <math.h>
#include <string.h>

size_t lessons_count(const struct lessons *lessons) {
    size_t count = 0;
    while (count < MOST_LESSONS && lessons->earned[count].topic != TOPIC_NONE)
        count++;
    return count;
}

const struct lesson *lessons_find(const struct lessons *lessons, enum topic topic) {
    for (size_t i = 0; i < lessons_count(lessons); i++) {
        if (lessons->earned[i].topic == topic)
            return &lessons->earned[i];
    }
    return NULL;
}

void lessons_add(struct lessons *lessons, enum topic topic, double usd, const char *fact) {
    if (lessons_find(lessons, topic))
        return;
    struct lesson moving = {topic, fact, .usd = isnan(usd) ? 0 : usd};
    for (size_t i = 0; i < MOST_LESSONS && moving.topic; i++) {
        struct lesson *place = &lessons->earned[i];
        if (place->topic == TOPIC_NONE || moving.usd > place->usd) {
            struct lesson cheaper = *place;
            *place = moving;
            moving = cheaper;
        }
    }
}

bool lessons_have_news(const struct lessons *lessons) {
    for (size_t i = 0; i < lessons_count(lessons); i++) {
        if (!lessons->earned[i].offered)
            return true;
    }
    return false;
}

const struct lesson *lessons_offer(struct lessons *lessons, const struct coach_settings *settings,
                                   const struct showings *showings, int64_t now) {
    const struct lesson *best = NULL;
    struct lesson *kept = lessons->earned;
    for (size_t i = 0, count = lessons_count(lessons); i < count; i++) {
        struct lesson lesson = lessons->earned[i];
        lessons->earned[i] = (struct lesson){0};
        if (!lesson.offered &&
            (topic_is_muted(settings, lesson.topic) || !showings_allow(showings, lesson.topic, now)))
            continue;
        if (!lesson.offered && !best)
            best = kept;
        lesson.offered = true;
        *kept++ = lesson;
    }
    return best;
}

void lessons_note_prompt(struct lessons *lessons) {
    memset(lessons->earned, 0, sizeof(lessons->earned));
    lessons->card = TOPIC_NONE;
    lessons->bill = (struct prompt_bill){0};
}
