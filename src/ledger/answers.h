#ifndef FAREBOX_LEDGER_ANSWERS_H
#define FAREBOX_LEDGER_ANSWERS_H

#include "base/map.h"
#include "ledger/ledger.h"

/* Numbers that took long to work out, by a hash of what they were worked out from. */

enum { ANSWER_NUMBERS = 8 };

struct answer_entry {
    uint64_t key;
    float numbers[ANSWER_NUMBERS];
    struct answer_entry *next;
};

/** From each key to its entry. The caller frees the map. */
struct map ledger_answers(struct arena *arena, struct ledger *ledger);

int ledger_add_answers(struct ledger *ledger, const struct answer_entry *first, struct error *err);

#endif
