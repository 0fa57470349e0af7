#ifndef FAREBOX_LEDGER_HINTS_H
#define FAREBOX_LEDGER_HINTS_H

#include "context/hints.h"
#include "ledger/entries.h"

/* Which kinds of hint were given, and whether each was used. No text is kept, not even a skill's name. */

struct hint_entry {
    enum hint_kind kind;
    bool used;
    int64_t tokens; /* of a new hint; 0 to set `used` on the conversation's last of this kind */
};

void ledger_add_hint(struct ledger *ledger, const struct origin *origin, const struct hint_entry *entry);

struct hint_record ledger_hint_record(struct ledger *ledger, enum hint_kind kind);

#endif
