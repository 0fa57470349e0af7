#ifndef FAREBOX_LEDGER_KEPT_H
#define FAREBOX_LEDGER_KEPT_H

#include "ledger/ledger.h"

/* What the ledger keeps about the user, and how it is erased. */

struct kept {
    int64_t requests;
    int64_t first_at;
    int64_t sessions;
    int64_t prompts;
    int64_t prompt_texts;
    int64_t decisions;
};

int ledger_kept(struct ledger *ledger, struct kept *kept, struct error *err);

/** Where a prompt's words can be found. */
struct prompt_place {
    const char *host;
    const char *path;
    int64_t locator;
    uint64_t key; /* the record's */
    const char *kept_text;
};

struct prompt_place ledger_prompt_place(struct arena *arena, struct ledger *ledger, int64_t moment);

/** Puts up to `most` of the prompts after `after` whose text was never looked for in `moments`. */
size_t ledger_prompts_without_text(struct ledger *ledger, int64_t after, int64_t *moments, size_t most);
/** Between ledger_begin and ledger_commit. NULL notes that the text is gone. */
void ledger_keep_prompt_text(struct ledger *ledger, int64_t moment, const char *text);

/* Each is its own transaction, and leaves nothing that could be recovered from the file or its log. */
int ledger_erase_prompt_texts(struct ledger *ledger, struct error *err);
int ledger_erase_history(struct ledger *ledger, struct error *err);

#endif
