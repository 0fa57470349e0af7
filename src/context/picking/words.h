#ifndef FAREBOX_CONTEXT_PICKING_WORDS_H
#define FAREBOX_CONTEXT_PICKING_WORDS_H

#include "base/memory.h"

/* The words of requests and descriptions. Only ASCII has case here; other letters are kept as they are. */

/** Returns the next run of letters and digits, and leaves what follows it in `rest`. Empty at the end. */
struct str word_next(struct str *rest);

/** The same for any case of the word. */
uint32_t word_hash(struct str word);

/** Whether it is, in any case, one of the words of `list`, which spaces divide. */
bool word_is_among(struct str word, const char *list);

/** A hash that is the same for most forms of the word, such as "migrating" and "migrations". 0 for one that
 * says nothing. */
uint32_t word_term(struct str word);

/** "getPullRequest" or "get_pull-request" as separate words. */
struct str words_of_name(struct arena *arena, struct str name);

/** `description` without the clauses that say what it is not for, whose words would draw just those requests.
 */
struct str words_without_exclusions(struct arena *arena, struct str description);

/** NAME, from the first "use the NAME skill" or the like that nothing negates. Empty if there is none. */
struct str words_asking_for_skill(struct str request);

/** Whether they have the same words, whatever their case and whatever lies between. */
bool words_match(struct str a, struct str b);

#endif
