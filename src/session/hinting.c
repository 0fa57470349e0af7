/* Giving hints, and seeing whether the agent uses them. */
#include "session/exchange.h"

#include "context/tokens.h"
#include "session/second_look.h"

/* For the skills that have not been embedded: while a prompt waits, and while nothing does. */
enum { PROMPT_BUDGET_MS = 40, PAUSE_BUDGET_MS = 400 };

static bool gives_hints(const struct exchange *x) {
    return x->active && x->settings.picking.hints && !is_set(x->event->agent);
}

static bool is_worth_giving(struct exchange *x, enum hint_kind kind) {
    struct error reported_when_writing;
    struct ledger *ledger = core_ledger(x->core, &reported_when_writing);
    if (!ledger || (kind == HINT_SKILL && x->settings.picking.is_lean))
        return false;
    struct hint_record record = ledger_hint_record(ledger, kind);
    return !hint_is_ignored(&record);
}

struct str request_of(struct exchange *x) {
    struct str words = x->event->host->read_prompt(x->arena, x->event->text).words;
    return is_slash_command(words) ? (struct str){0} : words;
}

bool hints_are_due(struct exchange *x) {
    return gives_hints(x) && request_of(x).len;
}

void prepare_hints(struct exchange *x) {
    if (gives_hints(x) && is_worth_giving(x, HINT_SKILL))
        open_roster(x, known_skills(x), PAUSE_BUDGET_MS);
}

static void give(struct exchange *x, struct hint hint) {
    /* A host wraps added context in a few words of its own. */
    enum { WRAPPER_TOKENS = 12 };
    int64_t tokens = tokens_in(str_from(hint.line)) + (x->answer.context ? 0 : WRAPPER_TOKENS);
    add_context(x, hint.line);
    x->conversation->hints.open[hint.kind] = true;
    journal_hint(x->journal, &(struct hint_entry){hint.kind, hint_starts_used(hint.kind), tokens});
}

/* Returns false if the agent knew of it already. */
static bool note_skill(struct exchange *x, const char *name) {
    const char **known = &x->conversation->hints.known_skills;
    if (marks_have(or_else(*known, ""), str_from(name)))
        return false;
    *known = arena_printf(x->arena, "%s%s ", or_else(*known, ""), name);
    return true;
}

static int64_t mark_of(const struct skill_pick *pick) {
    struct str bytes = {(const char *)pick->shortlist, pick->shortlist_count * sizeof(pick->shortlist[0])};
    return (int64_t)(str_hash(bytes) & UINT32_MAX);
}

static void take_second_look(struct exchange *x, struct panel *panel, const struct roster *roster,
                             const struct subject *request, struct skill_pick *pick) {
    /* A named judge stands alone, as it does in routing. */
    if (panel->settings.service) {
        state_release(&x->state);
        second_look_at_skills(panel, JUDGE_OUTSIDE, roster, request, pick);
        state_retake(&x->state);
    } else if (panel->relay && panel->settings.second_opinion != OPINION_NEVER) {
        /* The shortlist can change between question and answer, as more of the roster is embedded. */
        int64_t *asked = &x->conversation->hints.shortlist_mark;
        struct skill_pick unchanged = *pick;
        second_look_at_skills(panel, JUDGE_HOST, roster, request, pick);
        if (panel->relay->has_results && *asked != mark_of(pick))
            *pick = unchanged;
        *asked = mark_of(pick);
        x->answer.ask = relay_finish(x->arena, panel->relay);
    }
}

static bool hint_skill(struct exchange *x, struct panel *panel, const struct subject *request) {
    struct skills skills = is_worth_giving(x, HINT_SKILL) ? known_skills(x) : (struct skills){0};
    if (!skills.count)
        return false;
    const struct roster *roster = open_roster(x, skills, PROMPT_BUDGET_MS);
    struct skill_pick pick = pick_skill(x->arena, roster, request->text, &x->settings.picking.thresholds);
    if (pick.is_close || (panel->relay && panel->relay->has_results && pick.shortlist_count))
        take_second_look(x, panel, roster, request, &pick);
    if (x->answer.ask || pick.skill == NO_SKILL)
        return false;
    const char *name = arena_copy(x->arena, skills.each[pick.skill].name);
    if (note_skill(x, name)) {
        x->conversation->hints.skill = name;
        give(x, hint_of_skill(x->arena, str_from(name)));
    }
    return true;
}

static void hint_approach(struct exchange *x, struct panel *panel, struct subject request) {
    enum { BUCKET, TOOLS, WORK };
    static const struct question *const questions[] = {&question_bucket, &question_needs_tools,
                                                       &question_work};
    struct finding findings[COUNT(questions)];
    struct saved_reply saved;
    if (!x->settings.judge.service && state_reply(&x->state, &saved))
        request.digest = &saved.digest;
    struct ruling ruling =
        panel_ask(panel, JUDGE_BUILT_IN, &(struct inquiry){request, questions, COUNT(questions), findings});
    if (!findings[TOOLS].trusted)
        return;
    struct verdict verdict = ruling_verdict(&ruling, &findings[BUCKET]);
    verdict.requests = finding_requests(&findings[WORK]);
    struct hint hint = hint_of_approach(x->arena, request.text, &verdict,
                                        finding_score(&findings[TOOLS], &question_needs_tools));
    if (hint.line && is_worth_giving(x, hint.kind))
        give(x, hint);
}

void give_hints(struct exchange *x) {
    if (!hints_are_due(x))
        return;
    struct panel panel = {x->core, x->journal, x->settings.judge, .relay = panel_relay(x->arena, x->event)};
    struct subject request = {request_of(x), .previous_reply = str_trim(x->event->previous_reply)};
    /* A skill, a plan and an instruction to delegate each say how to go about the work. */
    if (!hint_skill(x, &panel, &request) && !x->answer.ask && !x->conversation->hints.yields &&
        !x->conversation->plan_mode)
        hint_approach(x, &panel, request);
}

static void hear_act(struct exchange *x, struct agent_act act) {
    struct hint_watch *watch = &x->conversation->hints;
    for (enum hint_kind kind = 0; kind < HINT_KIND_COUNT; kind++) {
        if (!watch->open[kind])
            continue;
        watch->calls += kind == HINT_SMALL_STEP;
        if (hint_is_settled_by(watch, kind, act)) {
            watch->open[kind] = false;
            journal_hint(x->journal, &(struct hint_entry){kind, .used = !hint_starts_used(kind)});
        }
    }
    if (is_set(act.skill) && gives_hints(x))
        note_skill(x, act.skill);
}

/* A host with no tool for it has the agent read the skill's file, in a folder of the skill's name. */
static const char *called_skill(struct arena *arena, const struct event *event) {
    const struct tool_form *form =
        tool_form_of(event->host->tools, str_from(event->call.name), event->call.input);
    struct str subject = json_text(arena, tool_member(event->call.input, form->subject));
    if (form->kind == TOOL_SKILL)
        return arena_copy(arena, str_skip(subject, str_starts_with(subject, "/")));
    if (form->kind == TOOL_COMMAND)
        subject = json_text(arena, tool_member(event->call.input, form->text));
    size_t file_at = str_find(subject, STR("/SKILL.md"));
    if ((form->kind != TOOL_READ && form->kind != TOOL_COMMAND) || file_at == subject.len)
        return NULL;
    subject.len = file_at;
    return arena_copy(arena, str_cut_last(&subject, '/'));
}

void watch_hints(struct exchange *x) {
    const struct event *event = x->event;
    struct hint_watch *watch = &x->conversation->hints;
    bool is_own = !is_set(event->agent);
    if (event->kind == EVENT_TOOL)
        hear_act(x, (struct agent_act){.skill = called_skill(x->arena, event)});
    else if (event->kind == EVENT_SPAWN)
        hear_act(x, (struct agent_act){.starts_agent = true});
    else if (event->kind == EVENT_PROMPT && is_own)
        *watch = (struct hint_watch){.known_skills = watch->known_skills};
    else if (event->kind == EVENT_COMPACTED && is_own)
        watch->known_skills = NULL;
}
