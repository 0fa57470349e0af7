#ifndef FAREBOX_COACH_HANDOFF_MARKS_H
#define FAREBOX_COACH_HANDOFF_MARKS_H

#include "base/error.h"
#include "settings/paths.h"

/*
 * What Farebox knows of handoffs beyond their files, which it never changes. Marks are lines that are only
 * ever appended, each in one write, so conversations cannot lose one another's.
 */

enum mark_kind { MARK_WRITTEN, MARK_RESUMED, MARK_DONE, MARK_NOT_RELEVANT, MARK_REOPENED, MARK_KIND_COUNT };

struct handoff_mark {
    uint32_t handoff; /* its id */
    enum mark_kind kind;
    int64_t at;
    uint32_t author; /* of MARK_WRITTEN */
};

int handoff_mark_add(struct arena *arena, const struct paths *paths, struct handoff_mark mark,
                     struct error *err);

/** In the order that they were made. Damaged lines are passed over. */
int handoff_marks_read(struct arena *arena, const struct paths *paths, const struct handoff_mark **marks,
                       size_t *count, struct error *err);

#endif
