/* Holds a tool call to the project's rules, and a claim of being done to evidence. */
#include "session/exchange.h"

#include "base/path.h"
#include "guard/check.h"
#include "guard/understanding.h"
#include "guard/verify.h"
#include "session/panel.h"
#include "view/text.h"

#include <inttypes.h>
#include <unistd.h>

/* Returns whether this very change has been blocked before. */
static bool note_blocked(struct exchange *x, const struct change *change) {
    enum { REMEMBERED_CHARACTERS = 32 * 17 };
    struct str added = str_trim(change_lines(change).added);
    const char *mark =
        arena_printf(x->arena, "%016" PRIx64 " ", str_mix(str_hash(str_from(change->path)), added));
    struct str earlier = str_from(x->conversation->blocked);
    if (str_contains(earlier, mark))
        return true;
    x->conversation->blocked =
        arena_printf(x->arena, "%s%.*s", mark, STR_ARG(str_slice(earlier, 0, REMEMBERED_CHARACTERS)));
    return false;
}

static const char *account_of(struct arena *arena, const struct rulebook *book,
                              const struct violation *violation, const char *separator) {
    enum { MOST_TOLD = 3, WORDS_CHARACTERS = 400 };
    struct buf text = {0};
    for (int told = 0; violation && told < MOST_TOLD; violation = violation->next, told++) {
        buf_printf(&text, "%s%s says: \"%.*s\" This %s.", told ? separator : "",
                   violation_citation(arena, violation),
                   STR_ARG(str_head(str_from(violation->words), WORDS_CHARACTERS)),
                   violation_deed(arena, book, violation));
        if (violation->breach.instead)
            buf_printf(&text, " Use %s instead.", violation->breach.instead);
    }
    return buf_finish(&text, arena);
}

static struct violation *only_blocking(struct violation *violation) {
    while (violation && !violation->blocks)
        violation = violation->next;
    for (struct violation *kept = violation; kept; kept = kept->next) {
        while (kept->next && !kept->next->blocks)
            kept->next = kept->next->next;
    }
    return violation;
}

static void answer_violations(struct exchange *x, const struct rulebook *book, const struct change *change,
                              struct violation *violations) {
    struct arena *arena = x->arena;
    struct violation *blocking = x->settings.guards.rules == RULES_BLOCK ? only_blocking(violations) : NULL;
    violations = blocking ? blocking : violations;
    const char *for_model = account_of(arena, book, violations, "\n");
    const char *for_user = text_harmless(arena, str_from(account_of(arena, book, violations, " ")));
    enum guard_outcome outcome = GUARD_WARNED;
    if (blocking && !note_blocked(x, change)) {
        outcome = GUARD_BLOCKED;
        x->answer.deny =
            arena_printf(arena,
                         "[farebox] Not done: it breaks a project rule.\n%s\nDo it in a way that keeps "
                         "the rule. If the rule does not apply here, or the user asked for exactly this, "
                         "make the same call again and the user will decide.",
                         for_model);
    } else if (blocking && x->event->attended) {
        outcome = GUARD_ASKED;
        x->answer.confirm = arena_printf(arena, "Farebox blocked this once. %s", for_user);
    } else {
        x->answer.notice = arena_printf(arena, "rule: %s", for_user);
        if (!same_text(x->settings.policy.preset, "inherit")) /* which alters no request */
            x->answer.context = arena_printf(
                arena, "[farebox] This went ahead, but seems to break a project rule.\n%s", for_model);
    }
    journal_guard(x->journal, &(struct guard_entry){"rule", outcome, rule_id(arena, violations->words)});
}

static struct violation *ask_judge(struct exchange *x, const struct rulebook *book,
                                   const struct change *change) {
    struct panel panel = {x->core, x->journal, x->settings.judge, .relay = panel_relay(x->arena, x->event)};
    struct rule_inquiry asked;
    if ((!panel.settings.service && !panel.relay) ||
        !rule_inquiry(book, x->settings.guards.muted, change, &asked))
        return NULL;
    state_release(&x->state);
    struct ruling ruling =
        panel_ask(&panel, panel.settings.service ? JUDGE_OUTSIDE : JUDGE_HOST, &asked.inquiry);
    state_retake(&x->state);
    x->answer.ask = relay_finish(x->arena, panel.relay);
    return ruling.result == PANEL_ANSWERED ? rule_inquiry_violations(x->arena, &asked) : NULL;
}

static void check_rules(struct exchange *x, const struct change *change, bool may_ask) {
    const struct guard_settings *guards = &x->settings.guards;
    /* Reading rules for the first time is slow, and calls come in parallel. */
    state_release(&x->state);
    const char *folder = rulebook_folder_for(x->arena, x->event->host, x->event->folder, change);
    struct rulebook book = rulebook_open(x->arena, &x->core->paths, x->event->host, &x->core->judge, folder);
    struct violation *violations = check_change(x->arena, &book, guards->muted, change);
    state_retake(&x->state);
    if (!violations && guards->ask && may_ask)
        violations = ask_judge(x, &book, change);
    if (violations)
        answer_violations(x, &book, change, violations);
    if (book.fault && !x->conversation->rules_fault_told)
        journal_failure(x->journal, "rules", book.fault);
    x->conversation->rules_fault_told |= book.fault != NULL;
    rulebook_close(&book);
}

void on_tool(struct exchange *x) {
    bool checks = !send_brief_back(x) && x->active && x->settings.guards.rules != RULES_OFF;
    struct changes changes =
        checks ? tool_changes(x->arena, x->event->host->tools, &x->event->call) : (struct changes){0};
    const struct answer *answer = &x->answer;
    for (size_t i = 0; i < changes.count && !answer->deny && !answer->confirm && !answer->ask; i++)
        check_rules(x, &changes.each[i], i + 1 == changes.count);
    handoffs_hear_call(x);
}

/* A host writes its transcript a moment late. Once the reply is there, so is the work before it. */
static void await_transcript(struct exchange *x) {
    enum { TRIES = 10, PAUSE_US = 30000, COMPARED_CHARACTERS = 20 };
    const struct event *event = x->event;
    struct str end = str_tail(str_trim(event->text), COMPARED_CHARACTERS);
    for (int tries = 0; tries < TRIES; tries++) {
        struct str recorded = transcript_recall(x->arena, event->host->history, event->transcript).last_reply;
        if (str_equal(str_tail(str_trim(recorded), COMPARED_CHARACTERS), end))
            return;
        usleep(PAUSE_US);
    }
}

static const char *project_of(struct exchange *x) {
    return x->event->host->project_of(x->arena, path_resolve(x->arena, NULL, or_else(x->event->folder, ".")));
}

void follow_work(struct exchange *x) {
    struct tool_call call = x->event->call;
    if (!x->settings.guards.verify || x->event->host->work_is_unverified)
        return;
    call.is_past = true;
    struct changes changes = tool_changes(x->arena, x->event->host->tools, &call);
    bool *unverified = &x->conversation->unverified;
    for (size_t i = 0; i < changes.count; i++)
        *unverified = unverified_after(x->arena, project_of(x), *unverified, &changes.each[i],
                                       json_text(x->arena, call.output), call.failed);
}

static bool unverified_edits(struct exchange *x) {
    const struct event *event = x->event;
    if (!event->host->work_is_unverified)
        return x->conversation->unverified;
    await_transcript(x);
    return event->host->work_is_unverified(event->transcript, project_of(x));
}

void on_stop(struct exchange *x) {
    const struct event *event = x->event;
    if (!x->active || !x->settings.guards.verify || is_set(event->agent) || event->sent_back ||
        !reply_claims_done(x->arena, event->text) || !unverified_edits(x))
        return;
    x->answer.deny =
        "[farebox] You say that this is done, but no test or build has passed since your last edit. "
        "Run one now and report its result, or tell the user plainly that the change is unchecked.";
    journal_guard(x->journal, &(struct guard_entry){"verify", .outcome = GUARD_BLOCKED});
}
