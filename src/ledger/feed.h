#ifndef FAREBOX_LEDGER_FEED_H
#define FAREBOX_LEDGER_FEED_H

#include "ledger/ledger.h"

/* Requests and decisions for an export: those that changed since a reader's place, then those after it. */

/** The ledger stores these numbers. */
enum feed_kind { FEED_REQUESTS, FEED_DECISIONS, FEED_KINDS };

/*
 * All that may leave the ledger, as X(name, type, SQL, OpenTelemetry's attribute or NULL). Prompts' text,
 * its hash and failures' details are left out on purpose. The feed_* triggers watch those that can change.
 */
#define FEED_SHARED_COLUMNS(X)                            \
    X(host, TEXT, "host", NULL)                           \
    X(session, TEXT, "session", "gen_ai.conversation.id") \
    X(agent, TEXT, "agent", "gen_ai.agent.id")            \
    X(turn, TEXT, "turn", NULL)                           \
    X(route, TEXT, "route", NULL)                         \
    X(effort, TEXT, "effort", NULL)                       \
    X(model, TEXT, "model", "gen_ai.response.model")
#define FEED_REQUEST_COLUMNS(X)                                                                      \
    X(usd, REAL, "usd", NULL)                                                                        \
    X(prompt_tokens, COUNT, "input + cache_read + write_5m + write_1h", "gen_ai.usage.input_tokens") \
    X(input, COUNT, "input", NULL)                                                                   \
    X(output, COUNT, "output", "gen_ai.usage.output_tokens")                                         \
    X(cache_read, COUNT, "cache_read", "gen_ai.usage.cache_read.input_tokens")                       \
    X(cache_write, COUNT, "write_5m + write_1h", "gen_ai.usage.cache_creation.input_tokens")         \
    X(cache_write_1h, COUNT, "write_1h", NULL)                                                       \
    X(web_searches, COUNT, "web_searches", NULL)                                                     \
    X(fast, FLAG, "fast", NULL)                                                                      \
    X(is_sum, FLAG, "is_sum", NULL)                                                                  \
    X(purpose, TEXT, "purpose", NULL)                                                                \
    X(routed_from, TEXT, "routed_from", NULL)
#define FEED_DECISION_COLUMNS(X)            \
    X(preset, TEXT, "preset", NULL)         \
    X(judge, TEXT, "judge", NULL)           \
    X(bucket, TEXT, "bucket", NULL)         \
    X(confidence, REAL, "confidence", NULL) \
    X(p_tiny, REAL, "p_tiny", NULL)         \
    X(p_bulk, REAL, "p_bulk", NULL)         \
    X(p_standard, REAL, "p_standard", NULL) \
    X(p_hard, REAL, "p_hard", NULL)         \
    X(tier, TEXT, "tier", NULL)             \
    X(own_model, TEXT, "own_model", NULL)   \
    X(own_effort, TEXT, "own_effort", NULL) \
    X(reason, TEXT, "reason", NULL)         \
    X(applied, FLAG, "applied", NULL)       \
    X(delay_us, COUNT, "delay_us", NULL)    \
    X(trouble, TEXT, "trouble", NULL)       \
    X(fallback, TEXT, "fallback", NULL)     \
    X(outcome, TEXT, "outcome", NULL)       \
    X(failure, TEXT, "(SELECT kind FROM failures WHERE decision = it.id ORDER BY id DESC LIMIT 1)", NULL)

/** A reader has every row up to `row`, as it was at `change`. */
struct feed_place {
    int64_t row;
    int64_t change;
};

struct feed {
    struct ledger *ledger;
    int64_t epoch; /* another after the ledger is erased or made anew, when old places mean nothing */
    struct feed_place end[FEED_KINDS];
};

/** What the ledger lacks is empty, or NAN. */
union feed_value {
    struct str text;
    double number;
};

/** It lasts until the visitor returns. */
struct feed_row {
    enum feed_kind kind;
    uint64_t name;   /* the same for as long as the row is in the ledger */
    int64_t version; /* rises with each change, and with the epoch */
    int64_t at;
    struct str folder;
    const union feed_value *values; /* the shared columns, then those of its kind */
};

/** Until feed_close, all reads see one state of the ledger. */
int feed_open(struct feed *feed, struct ledger *ledger, struct error *err);
void feed_close(struct feed *feed);

bool feed_has_more(const struct feed *feed, enum feed_kind kind, struct feed_place place);

typedef void feed_visitor(void *context, const struct feed_row *row);

/** Visits at most `most` rows, perhaps none, and moves `place` past them. */
int feed_read(const struct feed *feed, enum feed_kind kind, struct feed_place *place, int64_t most,
              feed_visitor *visit, void *context, struct error *err);

/** A request that was named before a transcript showed it. A rebuilt ledger would name it `key`. */
struct feed_alias {
    uint64_t key;
    uint64_t name;
};

int feed_aliases(const struct feed *feed, void (*visit)(void *context, struct feed_alias alias),
                 void *context, struct error *err);

#endif
