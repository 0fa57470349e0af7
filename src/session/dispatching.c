/* Choosing a subagent's model in a host that offers models, and what is done in doubt. */
#include "session/exchange.h"

#include "judge/secret.h"
#include "route/styling.h"
#include "session/panel.h"

/* The built-in judge sends nothing anywhere, but it reads only a brief's ends. */
enum { LONGEST_LOCAL_BRIEF = 60000 };

/* A judge's choice must be likelier than all the others together, with some room to spare. */
static const float least_probability = 0.55f;

struct task {
    const struct subject *brief;
    struct situation situation;
    struct candidate_models candidates;
    struct notes notes;
    bool is_styling;
};

static bool is_automatic(const struct exchange *x) {
    return same_text(policy_route(&x->settings.policy, route_name(x)).model, "auto");
}

bool dispatch_applies(const struct exchange *x) {
    const struct policy *policy = &x->settings.policy;
    bool shadows = route_inherits(policy_route(policy, route_name(x))) && !policy_delegates(policy);
    return x->catalogue.offered && *x->catalogue.offered && x->event->spawn.kind == AGENT_SUBAGENT &&
           x->event->text.len && !x->loop->model_named && (is_automatic(x) || shadows);
}

static enum doubt_cause fault_in(const struct exchange *x, struct str brief) {
    const struct judge_settings *judge = &x->settings.judge;
    if (str_head(brief, judge->service ? judge->message_characters : LONGEST_LOCAL_BRIEF).len < brief.len)
        return DOUBT_OVERSIZED;
    return holds_secret(brief) ? DOUBT_SENSITIVE : NO_DOUBT;
}

static bool question_holds_secret(const struct question *question) {
    bool found = holds_secret(str_from(question->instructions));
    for (size_t i = 0; i < question->outcome_count; i++)
        found |= holds_secret(str_from(question->outcomes[i].criterion));
    return found;
}

/* Sets the loop's preference, or returns why not. The question may be left in the panel's relay. */
static enum doubt_cause ask_for_choice(struct exchange *x, struct panel *panel, const struct task *task) {
    const struct subagent_settings *settings = &x->settings.subagents;
    const struct question *question =
        dispatch_question(x->arena, &task->situation, &task->candidates, x->event->spawn.type,
                          settings->described, settings->instructions);
    if (question_holds_secret(question))
        return DOUBT_SENSITIVE;
    struct finding odds;
    /* Subagents start in parallel, and must not queue behind this call. */
    state_release(&x->state);
    struct ruling ruling = panel_ask(panel, panel->settings.service ? JUDGE_OUTSIDE : JUDGE_HOST,
                                     &(struct inquiry){*task->brief, &question, 1, &odds});
    state_retake(&x->state);
    x->opinion_delay_us = panel->settings.service ? 0 : ruling.bill.delay_us;
    if (ruling.result != PANEL_ANSWERED)
        return DOUBT_FAILURE;
    struct assignment *assignment = &x->loop->assignment;
    assignment->candidates = dispatch_candidates_json(x->arena, &task->candidates, &odds);
    size_t best = finding_likeliest(&odds, question);
    if (!odds.trusted || odds.probabilities[best] < least_probability)
        return DOUBT_UNSURE;
    const char *model = task->candidates.ids[best];
    bool styles = task->is_styling && same_text(model, task->situation.own_model);
    assignment->preference = (struct preference){model, styles ? REASON_STYLING : REASON_CHOSEN};
    return NO_DOUBT;
}

static bool notes_speak_of_styling(struct notes notes) {
    bool found = false;
    for (size_t i = 0; i < notes.count; i++)
        found |= styling_is_mentioned(notes.each[i].topic);
    return found;
}

static enum doubt_cause choose_here(struct exchange *x, const struct task *task, const struct note *fitting) {
    const struct verdict *verdict = &task->situation.verdict;
    x->loop->assignment.preference =
        dispatch_prefer(&task->situation, task->notes, fitting, task->is_styling);
    if (x->loop->assignment.preference.model || verdict->tier != TIER_UNSURE)
        return NO_DOUBT;
    return is_set(verdict->judge) ? DOUBT_UNSURE : DOUBT_FAILURE;
}

static enum doubt_cause choose_by_notes(struct exchange *x, const struct task *task) {
    struct panel panel = {x->core, x->journal, x->settings.judge, .relay = panel_relay(x->arena, x->event)};
    const struct verdict *verdict = &task->situation.verdict;
    if (task->is_styling && verdict->tier != TIER_HEAVY && !notes_speak_of_styling(task->notes))
        return choose_here(x, task, NULL);
    if (panel.settings.service)
        return ask_for_choice(x, &panel, task);
    struct note_fit fit =
        dispatch_fit(x->arena, &x->core->paths, &x->core->judge, task->notes, task->brief->text);
    enum second_opinion when = panel.settings.second_opinion;
    bool unsure = fit.is_close || (!fit.note && verdict->tier == TIER_UNSURE);
    bool wanted = when == OPINION_ALWAYS || (when == OPINION_UNSURE && unsure);
    if (panel.relay && is_automatic(x) && (wanted || panel.relay->has_results) &&
        !situation_refuses(&task->situation, panel.relay->model_id)) {
        if (ask_for_choice(x, &panel, task) == NO_DOUBT)
            return NO_DOUBT;
        x->answer.ask = relay_finish(x->arena, panel.relay);
    }
    return choose_here(x, task, fit.note);
}

/* Returns false if the subagent is not to start. */
static bool fall_back(struct exchange *x, const struct task *task, struct verdict *verdict) {
    const struct subagent_settings *settings = &x->settings.subagents;
    struct assignment *assignment = &x->loop->assignment;
    verdict->tier = TIER_UNSURE;
    if (settings->on_doubt == ON_DOUBT_BLOCK && is_automatic(x)) {
        x->answer.deny =
            arena_printf(x->arena,
                         "[farebox] Not started: no model was chosen, as %s, and the user's settings "
                         "block a subagent then. Revise the task, or do it yourself.",
                         doubt_causes[assignment->doubt].phrase);
        record_block(x, verdict);
        return false;
    }
    struct model fallback = is_set(settings->fallback)
                                ? catalogue_route_model(&x->catalogue, settings->fallback)
                                : (struct model){0};
    if (is_set(fallback.id) && plan_may_use(&task->situation, fallback))
        assignment->preference = (struct preference){fallback.id, REASON_FALLBACK};
    return true;
}

bool dispatch(struct exchange *x, const struct subject *brief, struct verdict *verdict) {
    const struct subagent_settings *settings = &x->settings.subagents;
    struct task task = {brief, .situation = situation_of(x, verdict),
                        .is_styling = styling_is_asked(brief->text)};
    task.candidates = dispatch_candidates(&task.situation);
    task.notes = notes_read(x->arena, task.candidates.ids, settings->described, settings->instructions);
    bool is_guided = (task.notes.count || settings->instructions.len) && task.candidates.count > 1;
    enum doubt_cause doubt = fault_in(x, brief->text);
    if (is_guided || doubt != NO_DOUBT)
        *verdict = weigh_here(x, brief);
    else if (!weigh(x, brief, verdict))
        return false;
    task.situation.verdict = *verdict;
    if (doubt == NO_DOUBT)
        doubt = is_guided ? choose_by_notes(x, &task) : choose_here(x, &task, NULL);
    x->loop->undecided = x->answer.ask != NULL;
    if (x->loop->undecided) {
        x->loop->assignment.preference = (struct preference){0};
        return false;
    }
    x->loop->assignment.doubt = doubt;
    return doubt == NO_DOUBT || fall_back(x, &task, verdict);
}
