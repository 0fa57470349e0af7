#include "session/journal.h"

#include "base/clock.h"
#include "base/file.h"
#include "history/transcript.h"
#include "host/host.h"
#include "ledger/inbox.h"

struct journal_entry {
    enum { DECISION, REQUEST, CONSULTATION, FAILURE, REFUSAL } kind;
    union {
        struct decision_entry decision;
        struct request_entry request;
        struct consultation_entry consultation;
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

void journal_request(struct journal *journal, const struct request_entry *request) {
    append(journal, (struct journal_entry){REQUEST, .request = *request});
}

void journal_consultation(struct journal *journal, const struct consultation_entry *consultation) {
    append(journal, (struct journal_entry){CONSULTATION, .consultation = *consultation});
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

struct import {
    struct journal *journal;
    struct ledger *ledger;
    struct error *err;
};

static void import_record(const struct import *import, const struct record *record) {
    struct journal *journal = import->journal;
    if (record->kind == RECORD_RESPONSE && is_set(record->response_id) &&
        usage_prompt_tokens(&record->usage)) {
        struct origin origin = {record->at, journal->origin.host, record->session, .agent = record->agent};
        struct request_entry request = {record->response_id, .folder = record->folder, .model = record->model,
                                        .effort = record->effort, .usage = record->usage};
        ledger_add_request(import->ledger, &origin, &request);
    }
    bool just_now = journal->origin.at - record->at < 5 * MINUTE_MS;
    if (record->kind == RECORD_REFUSAL && record->in_subagent && is_set(record->model) && just_now)
        journal_refusal(journal, record->model, record->error);
}

static bool import_file(void *context, const char *path) {
    /* Small transactions, so that no other hook waits on a long transcript. */
    enum { LINES_AT_ONCE = 2000 };
    const struct import *import = context;
    if (!str_ends_with(str_from(path), ".jsonl"))
        return true;
    struct transcript transcript;
    struct error absent;
    transcript_open(&transcript, import->journal->unseen->host->transcripts, path, &absent);
    size_t read_to = ledger_source_offset(import->ledger, path);
    transcript.offset = read_to <= transcript.bytes.len ? read_to : 0;
    int status = 0;
    struct record record;
    while (status == 0 && transcript_next(&transcript, &record)) {
        ledger_begin(import->ledger);
        import_record(import, &record);
        for (int i = 1; i < LINES_AT_ONCE && transcript_next(&transcript, &record); i++)
            import_record(import, &record);
        ledger_set_source_offset(import->ledger, path, transcript.offset);
        status = ledger_commit(import->ledger, import->err);
    }
    if (transcript.damaged_lines)
        journal_failure(import->journal, "transcript",
                        arena_printf(import->journal->arena,
                                     "%s: lines that are not JSON were passed over: %zu", path,
                                     transcript.damaged_lines));
    transcript_close(&transcript);
    return status == 0;
}

static int import_transcripts(struct journal *journal, struct ledger *ledger, struct error *err) {
    enum { WORKFLOW_DEPTH = 2 };
    const struct event *event = journal->unseen;
    struct import import = {journal, ledger, err};
    const char *subagents = event->host->transcripts->subagent_folder(journal->arena, event->transcript);
    return import_file(&import, event->transcript) &&
                   file_walk(subagents, WORKFLOW_DEPTH, import_file, &import)
               ? 0
               : -1;
}

static int write_entries(const struct journal *journal, struct ledger *ledger, struct error *err) {
    if (!journal->first)
        return 0;
    ledger_begin(ledger);
    for (const struct journal_entry *entry = journal->first; entry; entry = entry->next) {
        if (entry->kind == DECISION)
            ledger_add_decision(ledger, &journal->origin, &entry->decision);
        else if (entry->kind == REQUEST)
            ledger_add_request(ledger, &journal->origin, &entry->request);
        else if (entry->kind == CONSULTATION)
            ledger_add_consultation(ledger, &journal->origin, &entry->consultation);
        else if (entry->kind == FAILURE)
            ledger_add_failure(ledger, &journal->origin, &entry->failure);
        else
            ledger_add_refusal(ledger, &journal->origin, &entry->refusal);
    }
    return ledger_commit(ledger, err);
}

void journal_write(struct journal *journal, struct core *core) {
    bool imports =
        journal->unseen && is_set(journal->unseen->transcript) && file_exists(journal->unseen->transcript);
    if (!journal->first && !imports)
        return;
    struct error err;
    struct ledger *ledger = core_ledger(core, &err);
    if (!ledger || (imports && import_transcripts(journal, ledger, &err) < 0) ||
        write_entries(journal, ledger, &err) < 0)
        inbox_add(core->paths.inbox, &journal->origin, &(struct failure_entry){"ledger", err.message});
}
