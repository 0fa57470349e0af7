#include "session/second_look.h"

#include "judge/secret.h"

enum { DESCRIPTION_CHARACTERS = 600 };

/* A wrong skill is worse than none. */
static const float least_probability = 0.6f;

struct ruling second_look_at_skills(struct panel *panel, enum judge_kind kind, const struct roster *roster,
                                    const struct subject *request, struct skill_pick *pick) {
    struct arena *arena = panel->journal->arena;
    struct outcome outcomes[1 + SKILL_SHORTLIST] = {
        {"none", "No skill here is meant for it: a mechanical step, a simple question, or other work"}};
    for (size_t i = 0; i < pick->shortlist_count; i++) {
        const struct roster_entry *skill = roster_entry(roster, pick->shortlist[i]);
        /* A skill's own name could be anything, even "none". */
        outcomes[1 + i] = (struct outcome){
            arena_printf(arena, "skill_%zu", 1 + i),
            arena_printf(arena, "%.*s: %.*s", STR_ARG(str_head(skill->name, DESCRIPTION_CHARACTERS)),
                         STR_ARG(str_head(skill->description, DESCRIPTION_CHARACTERS)))};
        if (holds_secret(str_from(outcomes[1 + i].criterion)))
            return (struct ruling){.result = PANEL_DECLINED, .why = {"a skill seems to hold a secret"}};
    }
    const struct question *question = &(struct question){
        "skill", QUESTION_CHOICE, "Which skill should a coding agent load to carry out the user's message?",
        outcomes, 1 + pick->shortlist_count};
    struct finding finding;
    struct ruling ruling = panel_ask(panel, kind, &(struct inquiry){*request, &question, 1, &finding});
    if (ruling.result == PANEL_ANSWERED && finding.trusted) {
        size_t best = finding_likeliest(&finding, question);
        bool is_chosen = best > 0 && finding.probabilities[best] >= least_probability;
        pick->skill = is_chosen ? (int)pick->shortlist[best - 1] : NO_SKILL;
        pick->is_close = false;
    }
    return ruling;
}
