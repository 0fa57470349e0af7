#include "route/dispatch.h"

#include "base/json_write.h"
#include "base/map.h"
#include "context/picking/words.h"
#include "money/model_id.h"

#include <math.h>

enum { BUDGET_MS = 300, NAME_WORDS = 3, DESCRIPTION_CHARACTERS = 600, READ_CHARACTERS = 2000 };

/* With so few notes, one that shares no word with the task is often only the nearest. */
static const float least_fit = 0.5f, least_fit_by_meaning = 0.95f;

/* Above this chance that it is hard, ordinary work stays off a light model. */
static const double most_risk = 0.15;

const struct reason_text doubt_causes[DOUBT_CAUSE_COUNT] = {
    [DOUBT_FAILURE] = {"failure", "the judge failed"},
    [DOUBT_UNSURE] = {"low_confidence", "the judge was unsure"},
    [DOUBT_SENSITIVE] = {"sensitive", "the text seems to hold a secret"},
    [DOUBT_OVERSIZED] = {"oversized", "the task is too long to judge"},
};

static void add_candidate(struct candidate_models *all, const struct situation *s, const char *id) {
    if (!is_set(id) || all->count == MAX_OUTCOMES || str_index(str_from(id), all->ids, all->count) >= 0)
        return;
    if (same_text(id, s->own_model) || (!model_same(id, s->own_model) && !situation_refuses(s, id) &&
                                        !(catalogue_rank(s->catalogue, id) > situation_ceiling(s))))
        all->ids[all->count++] = id;
}

static const char *tier_model(const struct situation *s, enum tier tier) {
    return catalogue_tier_model(s->catalogue, s->policy, tier).id;
}

struct candidate_models dispatch_candidates(const struct situation *s) {
    struct candidate_models all = {0};
    for (enum tier tier = TIER_LIGHT; tier <= TIER_HEAVY; tier++)
        add_candidate(&all, s, tier_model(s, tier));
    add_candidate(&all, s, s->own_model);
    for (const char *const *id = s->catalogue->offered; id && *id; id++)
        add_candidate(&all, s, *id);
    return all;
}

const char *dispatch_candidates_json(struct arena *arena, const struct candidate_models *candidates,
                                     const struct finding *odds) {
    struct buf list = {0};
    json_open_array(&list, NULL);
    for (size_t i = 0; i < candidates->count; i++) {
        json_open_object(&list, NULL);
        json_put_string(&list, "model", candidates->ids[i]);
        if (odds)
            json_put_number(&list, "probability", round(odds->probabilities[i] * 1e4) / 1e4);
        json_close_object(&list);
    }
    json_close_array(&list);
    return buf_finish(&list, arena);
}

/* The picker leans on a skill's name, for which a topic's first words stand. */
static struct str name_of(struct str topic) {
    struct str rest = topic;
    for (int words = 0; words < NAME_WORDS && rest.len;)
        words += word_term(word_next(&rest)) != 0;
    return str_slice(topic, 0, topic.len - rest.len);
}

/* Nearly every brief also says how to check and report the work, which must not draw a note on tests or git.
 */
static struct str ask_of(struct arena *arena, struct str brief) {
    static const char procedure[] =
        "run rerun verify check confirm ensure done commit report return reply leave do don with";
    struct buf ask = {0};
    for (struct str rest = str_head(brief, READ_CHARACTERS); rest.len;) {
        struct str sentence = notes_next_sentence(&rest);
        while (sentence.len) {
            struct str clause = notes_next_clause(&sentence);
            struct str words = clause;
            struct str first = word_next(&words);
            if (word_is_among(first, "and then"))
                first = word_next(&words);
            if (ask.len && word_is_among(first, procedure))
                break;
            if (first.len)
                buf_printf(&ask, "%.*s ", STR_ARG(str_trim(clause)));
        }
    }
    return buf_finish_str(&ask, arena);
}

static bool shares_a_term(struct str topic, struct str ask) {
    struct map terms = {0};
    for (struct str word; (word = word_next(&topic)).len;)
        map_put(&terms, word_term(word), &terms);
    bool found = false;
    for (struct str word; !found && (word = word_next(&ask)).len;)
        found = word_term(word) && map_get(&terms, word_term(word));
    map_free(&terms);
    return found;
}

struct note_fit dispatch_fit(struct arena *arena, const struct paths *paths, struct judge *judge,
                             struct notes notes, struct str brief) {
    struct roster_entry *entries = ARENA_NEW(arena, struct roster_entry, notes.count);
    size_t *places = ARENA_NEW(arena, size_t, notes.count);
    size_t count = 0;
    for (size_t i = 0; i < notes.count; i++) {
        if (!notes.each[i].topic.len)
            continue;
        entries[count] = (struct roster_entry){name_of(notes.each[i].topic), notes.each[i].topic};
        places[count++] = i;
    }
    if (!count)
        return (struct note_fit){0};
    /* A mechanical step needs no skill, but it does need a model. */
    const struct pick_thresholds thresholds = {.skill_chance = least_fit, .without_veto = true};
    struct str ask = ask_of(arena, brief);
    struct skill_pick pick =
        pick_skill(arena, roster_open(arena, paths, judge, entries, count, BUDGET_MS), ask, &thresholds);
    if (pick.skill == NO_SKILL)
        return (struct note_fit){.is_close = pick.is_close};
    const struct note *note = &notes.each[places[pick.skill]];
    bool is_clear = pick.chance >= least_fit_by_meaning || shares_a_term(note->topic, ask);
    return (struct note_fit){is_clear ? note : NULL, !is_clear};
}

/* An instruction about one topic, such as "A for simple SQL", gives no model a tier. */
static const struct note *note_for_tier(struct notes notes, enum tier tier) {
    for (const struct note *note = notes.each; note < notes.each + notes.count; note++) {
        if (note->tier == tier && !note->forbids && !(note->is_instruction && note->topic.len))
            return note;
    }
    return NULL;
}

static bool is_light(const struct situation *s, const struct note *note) {
    return note->tier == TIER_LIGHT ||
           (note->tier == TIER_NONE && same_text(note->model, tier_model(s, TIER_LIGHT)));
}

/* A description's topic alone puts no hard work on a cheap model, nor light work on a strong one. */
static bool suits_tier(const struct situation *s, const struct note *note) {
    if (s->verdict.tier == TIER_LIGHT)
        return note->tier != TIER_HEAVY;
    if (s->verdict.tier == TIER_STANDARD || note->tier == TIER_HEAVY)
        return true;
    return !is_light(s, note) && !(catalogue_rank(s->catalogue, note->model) <
                                   catalogue_rank(s->catalogue, tier_model(s, TIER_STANDARD)));
}

static bool has_no_middle_model(const struct situation *s) {
    return same_text(tier_model(s, TIER_STANDARD), tier_model(s, TIER_HEAVY)) &&
           same_text(tier_model(s, TIER_STANDARD), s->own_model) &&
           !same_text(tier_model(s, TIER_LIGHT), s->own_model);
}

static struct preference prefer_for_tier(const struct situation *s, struct notes notes) {
    enum tier tier = s->verdict.tier;
    const struct note *note = note_for_tier(notes, tier);
    if (!tier_names[tier] || s->catalogue->chosen_tiers >> tier & 1)
        return (struct preference){0};
    if (note)
        return (struct preference){note->model, REASON_DESCRIBED};
    for (note = notes.each; note < notes.each + notes.count; note++) {
        if (note->is_default && !note->forbids && !(tier == TIER_HEAVY && is_light(s, note)))
            return (struct preference){note->model, REASON_INSTRUCTED};
    }
    if (tier != TIER_STANDARD || s->verdict.probabilities[BUCKET_HARD] > most_risk)
        return (struct preference){0};
    note = note_for_tier(notes, TIER_LIGHT);
    if (note ? note->is_narrow : !has_no_middle_model(s))
        return (struct preference){0};
    return (struct preference){note ? note->model : tier_model(s, TIER_LIGHT), REASON_ORDINARY};
}

struct preference dispatch_prefer(const struct situation *s, struct notes notes, const struct note *fitting,
                                  bool is_styling) {
    if (fitting && !fitting->forbids && fitting->is_instruction)
        return (struct preference){fitting->model, REASON_INSTRUCTED};
    if (fitting && !fitting->forbids && suits_tier(s, fitting))
        return (struct preference){fitting->model, REASON_DESCRIBED};
    if (is_styling && s->verdict.tier != TIER_HEAVY)
        return (struct preference){s->own_model, REASON_STYLING};
    struct preference preference = prefer_for_tier(s, notes);
    if (fitting && fitting->forbids &&
        same_text(fitting->model, or_else(preference.model, plan_work(s).model.id)))
        return (struct preference){s->own_model, REASON_INSTRUCTED};
    return preference;
}

static const char *criterion_of(struct arena *arena, const struct situation *s, const char *model,
                                struct json described) {
    struct str about = json_text(arena, json_get(notes_entry(described, model), "about"));
    enum tier tier = TIER_HEAVY;
    while (tier > TIER_NONE && !same_text(model, tier_model(s, tier)))
        tier--;
    if (!about.len)
        about = str_from(arena_printf(arena, "A %s model", or_else(tier_names[tier], "further")));
    return arena_printf(arena, "%.*s%s", STR_ARG(str_head(about, DESCRIPTION_CHARACTERS)),
                        same_text(model, s->own_model) ? " (the main model)" : "");
}

const struct question *dispatch_question(struct arena *arena, const struct situation *s,
                                         const struct candidate_models *candidates, const char *agent,
                                         struct json described, struct str instructions) {
    struct outcome *outcomes = ARENA_NEW(arena, struct outcome, candidates->count);
    for (size_t i = 0; i < candidates->count; i++)
        outcomes[i] =
            (struct outcome){candidates->ids[i], criterion_of(arena, s, candidates->ids[i], described)};
    const char *asked = arena_printf(
        arena,
        "The message is a task for the coding subagent \"%.80s\". Which model should do it? Prefer a light "
        "one "
        "for ordinary work, a strong one for hard work, and the main one for styling.%s%.*s",
        agent, instructions.len ? " The user's instructions come first: " : "", STR_ARG(instructions));
    struct question *question = ARENA_NEW(arena, struct question, 1);
    *question = (struct question){"model", QUESTION_CHOICE, asked, outcomes, candidates->count};
    return question;
}
