#include "ledger/audit.h"

#include "ledger/decision_row.h"

#define PAGE(source)                                                                                       \
    "SELECT " DECISION_COLUMNS ", id, host, session, agent, judge, own_model, task, candidates, fallback," \
    " run, outcome, (SELECT detail FROM failures WHERE decision = decisions.id ORDER BY id DESC LIMIT 1)," \
    " p_tiny, p_bulk, p_standard, p_hard FROM decisions " source " id < ?4 ORDER BY id DESC LIMIT ?5"

/* Each reads an index backwards, and stops at the page's end. */
static const char *statement_for(const struct audit_filter *filter) {
    if (is_set(filter->session))
        return PAGE("INDEXED BY decisions_by_session WHERE session = ?2 AND (?1 ISNULL OR host = ?1)"
                    " AND (?3 ISNULL OR reason = ?3) AND");
    if (is_set(filter->host) && is_set(filter->reason))
        return PAGE("INDEXED BY decisions_by_host_and_reason WHERE host = ?1 AND reason = ?3 AND");
    if (is_set(filter->host))
        return PAGE("INDEXED BY decisions_by_host WHERE host = ?1 AND");
    return is_set(filter->reason) ? PAGE("INDEXED BY decisions_by_reason WHERE reason = ?3 AND")
                                  : PAGE("WHERE");
}

static struct audit_entry entry_of(struct arena *arena, const struct rows *rows) {
    int column = DECISION_COLUMN_COUNT;
    struct audit_entry entry = {.decision = decision_of_row(arena, rows), .id = sql_integer(rows, column++)};
    const char **texts[] = {&entry.host,      &entry.session, &entry.agent,      &entry.judge,
                            &entry.own_model, &entry.task,    &entry.candidates, &entry.fallback,
                            &entry.run,       &entry.outcome, &entry.failure};
    for (size_t i = 0; i < COUNT(texts); i++)
        *texts[i] = sql_text(arena, rows, column++);
    for (size_t i = 0; i < BUCKET_COUNT; i++)
        entry.probabilities[i] = sql_real(rows, column++);
    return entry;
}

int ledger_audit(struct arena *arena, struct ledger *ledger, const struct audit_filter *filter,
                 struct audit_page *page, struct error *err) {
    struct rows rows =
        sql_query(ledger, statement_for(filter),
                  VALUES(TEXT(filter->host), TEXT(filter->session), TEXT(filter->reason),
                         INTEGER(filter->before ? filter->before : INT64_MAX), INTEGER(filter->limit + 1)));
    struct audit_entry *each = ARENA_NEW(arena, struct audit_entry, (size_t)filter->limit);
    *page = (struct audit_page){.each = each};
    while (sql_next(&rows)) {
        if (page->count < (size_t)filter->limit)
            each[page->count++] = entry_of(arena, &rows);
        else
            page->next_before = each[page->count - 1].id;
    }
    return ledger_status(ledger, err);
}
