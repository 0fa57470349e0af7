#include "guard/rule/tagged.h"

#include "guard/rule/place.h"
#include "guard/rule/prohibition.h"
#include "guard/rule/thing.h"

/* Under a second's work, and more than a file of 30 KB needs. */
enum { MOST_TOKENS = 8000 };
enum { LONGEST_SUBJECT = 3, LONGEST_VERB = 3 };

/* What ends the verdict on a thing, and may begin its terms. */
static const char term_starts[] =
    PLACE_PREPOSITIONS "|except|excluding|outside|other than|apart from|but|unless|without|for|from|directly|"
                       "when|while|before|after|until|during|;|—|(";

struct tagged {
    const struct statement *statement;
    struct sketch sketch;
    enum role roles[MOST_OBJECTS];
};

static unsigned deeds_of(const struct tagged *tagged, size_t index) {
    if (tagged->roles[index] != ROLE_BANNED)
        return tagged->roles[index] == ROLE_FROZEN ? DEEDS_CHANGING : DEED_COMMIT;
    const struct word *thing = tagged->sketch.mentions[index].words.at;
    unsigned deeds = DEED_USE;
    for (const struct word *at = tagged->statement->words.at; at < thing; at++)
        if (thing - at <= LONGEST_VERB)
            deeds |=
                deeds_take(&(struct words){at, thing}) & (DEED_CALL | DEED_IMPORT | DEED_RUN | DEED_THROW);
    return deeds;
}

/* "Handlers have no business calling it", but not "reviewers will reject it". */
static struct words subject_in(struct words before) {
    before = words_since(before, ";|—|:|,");
    struct words subject = words_until(before, "may|must|should|can|can't|cannot|have|has|get|gets|never|"
                                               "don't|do|doesn't|does|stay*|shouldn't|are|is");
    bool is_place =
        subject.end < before.end && subject.end - subject.at <= LONGEST_SUBJECT &&
        !words_have(subject, "we|we've|i|you|your|there|it|nobody|no|please|team|reviewers|maintainers");
    return is_place ? subject : (struct words){0};
}

/* Only a label or a place: the tagger has judged whatever else comes first. */
static struct words opening_in(struct words before) {
    struct words opening = words_until(before, ",|:");
    if (opening.end < before.end && (str_is(opening.end->text, ":") ||
                                     words_start(opening, PLACE_PREPOSITIONS "|for|outside|except|when")))
        return (struct words){opening.at, opening.end + 1};
    return (struct words){before.at, before.at};
}

/* Returns whether the statement names an exception. */
static bool read_other_roles(struct arena *arena, const struct tagged *tagged, struct terms *terms) {
    for (size_t i = 0; i < tagged->sketch.mention_count; i++) {
        struct words words = tagged->sketch.mentions[i].words;
        if (tagged->roles[i] == ROLE_NONE && words.at->kind == WORD_CODE && !is_path(words.at->text)) {
            terms->allowed = with_line(arena, terms->allowed, words.at->text);
        } else if (tagged->roles[i] == ROLE_SCOPE || tagged->roles[i] == ROLE_EXCEPTION) {
            struct places places = places_take(arena, &words);
            (tagged->roles[i] == ROLE_SCOPE ? scope_keep_to : scope_leave_out)(arena, &terms->scope, &places);
        }
    }
    return terms->scope.except;
}

static void ban_mention(struct arena *arena, const struct tagged *tagged, size_t index, struct buf *bans) {
    struct words all = tagged->statement->words;
    struct words thing = tagged->sketch.mentions[index].words;
    struct words before = {all.at, thing.at};
    struct words after = {thing.end, all.end};
    struct prohibition p = {
        .statement = tagged->statement, .opening = opening_in(before), .subject = subject_in(before)};
    objects_take(arena, &(struct words){thing.at, all.end}, deeds_of(tagged, index), &p.objects);
    if (!p.objects.count || (tagged->roles[index] != ROLE_BANNED && p.objects.items[0].name.len &&
                             !is_path(p.objects.items[0].name)))
        return;
    p.objects.count = 1;
    p.objects.bare = is_among(thing.at[-1].text, "bare|plain|naked|raw");
    /* After a verb, what follows a file narrows it: "edit `package.json` dependencies". */
    bool is_narrowed = tagged->roles[index] == ROLE_FROZEN && words_left(before) &&
                       deeds_take(&(struct words){thing.at - 1, thing.at});
    p.tail = after;
    if (read_other_roles(arena, tagged, &p.terms))
        p.tail.at = words_until(after, ";|—").end;
    else if (!is_narrowed && !words_start(after, "to|on|with|against"))
        p.tail.at = words_until(after, term_starts).end;
    prohibition_ban(arena, &p, bans);
}

static bool is_ready(struct arena *arena, struct tagging *tagging) {
    if (tagging->judge && !tagging->tagger) {
        struct error doctor_reports_it;
        struct builtin *model = judge_model(tagging->judge, &doctor_reports_it);
        tagging->judge = NULL;
        tagging->encoder = model ? builtin_encoder(model) : NULL;
        tagging->tagger = model ? tagger_new(arena, tagging->encoder) : NULL;
    }
    return tagging->tagger && tagging->tokens_read < MOST_TOKENS;
}

void tagged_ban(struct arena *arena, struct tagging *tagging, const struct statement *statement,
                struct buf *bans) {
    if (words_start(statement->words, "if|unless") || words_have(statement->words, "is exempt|are exempt") ||
        !is_ready(arena, tagging))
        return;
    struct tagged tagged = {.statement = statement};
    bool is_drawn = sketch_draw(arena, tagging->encoder, statement, &tagged.sketch);
    tagging->tokens_read += tagged.sketch.token_count;
    if (!is_drawn)
        return;
    tagger_run(tagging->tagger, &tagged.sketch, tagged.roles);
    for (size_t i = 0; i < tagged.sketch.mention_count; i++)
        if (role_forbids(tagged.roles[i]))
            ban_mention(arena, &tagged, i, bans);
}
