#include "session/journal.h"

#include "base/clock.h"
#include "base/file.h"
#include "history/import.h"
#include "host/host.h"
#include "ledger/inbox.h"
#include "session/late.h"

struct journal_entry {
    enum { DECISION, RUN, REQUEST, CONSULTATION, COMPACTION, GUARD, HINT, SIGHTINGS, FAILURE, REFUSAL } kind;
    union {
        struct decision_entry decision;
        struct run_entry run;
        struct request_entry request;
        struct consultation_entry consultation;
        struct compaction_entry compaction;
        struct guard_entry guard;
        struct hint_entry hint;
        struct sightings_entry sightings;
        struct failure_entry failure;
        struct refusal_entry refusal;
    };
    struct journal_entry *next;
};

struct journal journal_for(struct arena *arena, const struct event *event) {
    const char *host = event->host ? event->host->name : NULL;
    return (struct journal){arena, .origin = {event->at, host, event->session, event->turn, event->agent}};
}

static void append(struct journal *journal, struct journal_entry entry) {
    struct journal_entry *added = ARENA_NEW(journal->arena, struct journal_entry, 1);
    *added = entry;
    *(journal->last ? &journal->last->next : &journal->first) = added;
    journal->last = added;
}

void journal_decision(struct journal *journal, const struct decision_entry *decision) {
    append(journal, (struct journal_entry){DECISION, .decision = *decision});
}

void journal_run(struct journal *journal, const struct run_entry *run) {
    append(journal, (struct journal_entry){RUN, .run = *run});
}

void journal_request(struct journal *journal, const struct request_entry *request) {
    append(journal, (struct journal_entry){REQUEST, .request = *request});
}

void journal_consultation(struct journal *journal, const struct consultation_entry *consultation) {
    append(journal, (struct journal_entry){CONSULTATION, .consultation = *consultation});
}

void journal_compaction(struct journal *journal, const struct compaction_entry *compaction) {
    append(journal, (struct journal_entry){COMPACTION, .compaction = *compaction});
}

void journal_guard(struct journal *journal, const struct guard_entry *guard) {
    append(journal, (struct journal_entry){GUARD, .guard = *guard});
}

void journal_hint(struct journal *journal, const struct hint_entry *hint) {
    append(journal, (struct journal_entry){HINT, .hint = *hint});
}

void journal_sightings(struct journal *journal, const struct sightings_entry *sightings) {
    append(journal, (struct journal_entry){SIGHTINGS, .sightings = *sightings});
}

void journal_failure(struct journal *journal, const char *kind, const char *detail) {
    append(journal,
           (struct journal_entry){FAILURE, .failure = {kind, arena_copy(journal->arena, str_from(detail))}});
}

/* A model that the account cannot use stays so for longer than a quota or an outage lasts. */
static int64_t avoided_for_ms(const char *cause) {
    static const char *const lasting[] = {"403", "404", "model_not_found", "not allowed"};
    static const char *const limited[] = {"429", "rate_limit", "rejected"};
    if (str_index(str_from(cause), lasting, COUNT(lasting)) >= 0)
        return HOUR_MS;
    return str_index(str_from(cause), limited, COUNT(limited)) >= 0 ? 15 * MINUTE_MS : 5 * MINUTE_MS;
}

void journal_refusal(struct journal *journal, const char *model, const char *cause) {
    model = arena_copy(journal->arena, str_from(model));
    cause = arena_copy(journal->arena, str_from(or_else(cause, "rejected")));
    append(journal, (struct journal_entry){
                        REFUSAL, .refusal = {model, cause, journal->origin.at + avoided_for_ms(cause)}});
    journal_failure(journal, "refused", arena_printf(journal->arena, "%s was refused (%s)", model, cause));
}

static void note_refusal(void *context, const struct refusal_entry *refusal) {
    struct journal *journal = context;
    if (journal->origin.at - refusal->until < 5 * MINUTE_MS)
        journal_refusal(journal, refusal->model, refusal->cause);
}

static int import_transcripts(struct journal *journal, struct ledger *ledger, struct error *err) {
    const struct event *event = journal->unseen;
    struct import import = {journal->arena, ledger, .refused = note_refusal, .context = journal};
    if (import_conversation(&import, event->host->history, event->transcript, err) < 0)
        return -1;
    if (import.newly_damaged && import.first_damaged)
        journal_failure(journal, "transcript",
                        arena_printf(journal->arena, "%s has lines that are not JSON", import.first_damaged));
    if (import.first_unreadable)
        journal_failure(journal, "transcript", import.first_unreadable);
    if (!event->host->only_hooks || !is_set(event->agent))
        return 0;
    ledger_begin(ledger);
    ledger_credit_agent(ledger, &journal->origin);
    return ledger_commit(ledger, err);
}

static void write_sightings(const struct journal *journal, struct ledger *ledger,
                            struct sightings_entry entry) {
    entry.repository = extension_repository(journal->arena, entry.repository);
    ledger_add_sightings(ledger, journal->origin.session, &entry);
}

static int write_entries(const struct journal *journal, struct ledger *ledger, struct error *err) {
    if (!journal->first)
        return 0;
    ledger_begin(ledger);
    for (const struct journal_entry *entry = journal->first; entry; entry = entry->next) {
        if (entry->kind == DECISION)
            ledger_add_decision(ledger, &journal->origin, &entry->decision);
        else if (entry->kind == RUN)
            ledger_note_run(ledger, &journal->origin, &entry->run);
        else if (entry->kind == REQUEST)
            ledger_add_live_request(ledger, &journal->origin, &entry->request);
        else if (entry->kind == CONSULTATION)
            ledger_add_consultation(ledger, &journal->origin, &entry->consultation);
        else if (entry->kind == COMPACTION)
            ledger_add_compaction(ledger, &journal->origin, &entry->compaction);
        else if (entry->kind == GUARD)
            ledger_add_guard(ledger, &journal->origin, &entry->guard);
        else if (entry->kind == HINT)
            ledger_add_hint(ledger, &journal->origin, &entry->hint);
        else if (entry->kind == SIGHTINGS)
            write_sightings(journal, ledger, entry->sightings);
        else if (entry->kind == FAILURE)
            ledger_add_failure(ledger, &journal->origin, &entry->failure);
        else
            ledger_add_refusal(ledger, &journal->origin, &entry->refusal);
    }
    return ledger_commit(ledger, err);
}

static void log_usage(struct journal *journal) {
    struct error err;
    for (const struct journal_entry *entry = journal->first; entry; entry = entry->next) {
        if (entry->kind == REQUEST &&
            usage_log_add(journal->arena, &journal->usage_log, &journal->origin, &entry->request, &err) < 0)
            journal_failure(journal, "usage_log", err.message);
    }
}

static int write_ledger(struct journal *journal, struct core *core, struct error *err) {
    bool imports =
        journal->unseen && is_set(journal->unseen->transcript) && file_exists(journal->unseen->transcript);
    if (!journal->first && !imports)
        return 0;
    struct ledger *ledger = core_ledger(core, err);
    return !ledger || (imports && import_transcripts(journal, ledger, err) < 0)
               ? -1
               : write_entries(journal, ledger, err);
}

static void note_unwritten(const struct journal *journal, const struct core *core, const struct error *err) {
    inbox_add(core->paths.inbox, &journal->origin, &(struct failure_entry){"ledger", err->message});
}

static void write_late(void *journal, struct core *core) {
    struct error err;
    int status = core->trouble.damaged ? -1 : write_ledger(journal, core, &err);
    /* It may also have been mended by another, under this one's hands. */
    if (status < 0 && (core->trouble.damaged || (core->ledger && ledger_was_replaced(core->ledger))))
        status = core_mend_ledger(core, &err) < 0 ? -1 : write_ledger(journal, core, &err);
    if (status < 0)
        note_unwritten(journal, core, &err);
}

/* Damage that only a reading met. Once a minute, as a screen is drawn often and mending can fail. */
static bool is_mending_due(struct core *core) {
    int64_t now_us = clock_ticks_us();
    if (!core->trouble.damaged ||
        (core->mending_asked_us && now_us - core->mending_asked_us < (int64_t)MINUTE_MS * 1000))
        return false;
    core->mending_asked_us = now_us;
    return true;
}

void journal_write(struct journal *journal, struct core *core) {
    if (journal->usage_log.path)
        log_usage(journal);
    struct error err;
    core->trouble.busy = false;
    if (write_ledger(journal, core, &err) < 0) {
        if (!(core->trouble.busy || core->trouble.damaged) || !late_write(core, write_late, journal))
            note_unwritten(journal, core, &err);
    } else if (is_mending_due(core)) {
        late_write(core, write_late, &(struct journal){journal->arena, .origin = journal->origin});
    }
    core->trouble = (struct ledger_trouble){0};
}
