#ifndef FAREBOX_MONEY_MODEL_ID_H
#define FAREBOX_MONEY_MODEL_ID_H

#include "base/str.h"

/* What providers and hosts add to a model's id, and how ids compare. Results are views into the id. */

/** The id without a provider, "[1m]", a version or a date. A variant, such as ":free", stays. */
struct str model_core_id(const char *model);

/** Whether two ids name one model. */
bool model_same(const char *a, const char *b);

/** Of PROVIDER/MODEL; empty if the id has none. */
struct str model_provider(const char *model);
bool model_same_provider(const char *a, const char *b);

/** Orders ids as strcmp does, with case ignored and "." taken for "-". */
int model_compare(struct str a, struct str b);

/** Walks the names that a model may be listed under, from its whole id to the plainest. */
struct model_names {
    struct str name;
    struct str id; /* less the prefixes that have been tried */
};
struct model_names model_names(const char *model);
bool model_next_name(struct model_names *names);

#endif
