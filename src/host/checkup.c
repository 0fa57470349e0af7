#include "host/checkup.h"

#include "base/buf.h"

void checkup_add(struct checkup *checkup, const char *subject, enum health health, const char *format, ...) {
    struct buf finding = {0};
    va_list args;
    va_start(args, format);
    buf_vprintf(&finding, format, args);
    va_end(args);
    struct check *check = ARENA_NEW(checkup->arena, struct check, 1);
    *check = (struct check){subject, health, buf_finish(&finding, checkup->arena), NULL};
    *(checkup->last ? &checkup->last->next : &checkup->first) = check;
    checkup->last = check;
}
