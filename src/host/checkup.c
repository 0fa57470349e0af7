#include "host/checkup.h"

#include "base/buf.h"
#include "base/file.h"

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

struct encoding_search {
    struct checkup *checkup;
    const char *ending;
};

static bool check_encoding(void *context, const char *path, const struct stat *status) {
    (void)status;
    const struct encoding_search *search = context;
    struct str bytes;
    struct error unreadable;
    if (!str_ends_with(str_from(path), search->ending) || file_map(path, &bytes, &unreadable) < 0)
        return true;
    if (str_is_utf16(bytes))
        checkup_add(search->checkup, "Unread file", HEALTH_NOTE, "%s: " NOT_UTF8, path);
    file_unmap(bytes);
    return true;
}

void checkup_encodings(struct checkup *checkup, const char *folder, int depth, const char *ending) {
    file_walk(folder, depth, check_encoding, &(struct encoding_search){checkup, ending});
}
