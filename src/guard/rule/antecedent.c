#include "guard/rule/prohibition.h"

#include "guard/rule/thing.h"

/* As in "CI fails on `dbg!`, so don't add it". */
static bool find_only_things(struct arena *arena, struct words words, unsigned deeds,
                             struct objects *objects) {
    if (words_start(words, "use|run|prefer|call|always|✅") ||
        words_have(words, "instead|we use|through|via|replaced"))
        return false;
    while (words_left(words) && words.at->kind != WORD_CODE)
        words.at++;
    objects_take(arena, &words, deeds, objects);
    for (; words_left(words); words.at++)
        if (words.at->kind == WORD_CODE)
            objects->count = 0;
    return objects->count > 0;
}

static bool find_topic(struct arena *arena, struct words words, unsigned deeds, struct objects *objects) {
    struct words rest = words;
    words_skip(&rest, "❌|everything|everything in|everything under|and|also|as for|what about|about");
    if (words_start(rest, "running|using|calling|importing"))
        deeds = deeds_take(&rest);
    words_take(&rest, "writing");
    objects_take(arena, &rest, deeds, objects);
    bool is_no_file = deeds & DEED_EDIT && objects->count && objects->items[0].word->kind == WORD_PLAIN &&
                      is_tool(objects->items[0].name);
    if (is_no_file || words_start(rest, "beside|next to|with|without"))
        objects->count = 0;
    if (objects->count)
        return true;
    if (deeds & DEED_USE && !(deeds & DEED_EDIT))
        return find_only_things(arena, words, deeds, objects);
    /* Further into the sentence, a path is the topic only if it has no other. */
    while (words_left(rest) && !is_path(rest.at->text))
        rest.at++;
    bool is_source =
        rest.at > words.at &&
        (is_among(rest.at[-1].text, "from|by|edit|run|see") ||
         (is_among(rest.at[-1].text, "in|of") && words_left(rest) && !str_ends_with(rest.at->text, "/")));
    objects_take(arena, &rest, deeds, objects);
    for (; words_left(rest); rest.at++)
        if (is_path(rest.at->text) && !is_among(rest.at[-1].text, "from|by"))
            is_source = true;
    objects->count = is_source ? 0 : objects->count;
    return objects->count > 0;
}

void antecedent_find(struct arena *arena, const struct statement *statement, struct words opening,
                     unsigned deeds, struct objects *objects) {
    const struct statement *before = statement->continues ? statement->previous : statement->parent;
    /* "`Optional`, which we no longer accept" */
    struct words relative = {words_until(opening, ", which").end, opening.end};
    if (words_left(relative) && relative.at[-1].kind == WORD_CODE && relative.end - relative.at <= 3) {
        objects_take(arena, &(struct words){relative.at - 1, relative.at}, deeds, objects);
        return;
    }
    struct words nearest =
        words_since((struct words){opening.at, opening.end - words_left(opening)}, ";|:|.");
    if (!find_topic(arena, nearest, deeds, objects) && !find_topic(arena, opening, deeds, objects) && before)
        find_topic(arena, before->words, deeds, objects);
}
