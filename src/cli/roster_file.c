#include "cli/roster_file.h"

#include "cli/cases.h"

#include <fcntl.h>
#include <unistd.h>

int roster_file_read(struct arena *arena, const char *path, struct roster_file *file, struct error *err) {
    int fd = open(path, O_RDONLY | O_CLOEXEC);
    if (fd < 0)
        return fail_errno(err, "read the roster", path);
    struct case_reader reader = case_reader_of(fd, path);
    struct buf entries = {0};
    struct roster_entry entry;
    int got;
    while ((got = case_next_entry(&reader, arena, &entry, err)) > 0)
        BUF_PUSH(&entries, struct roster_entry, entry.name, entry.description);
    file->count = BUF_COUNT(&entries, struct roster_entry);
    file->entries = buf_finish_items(&entries, arena);
    case_reader_free(&reader);
    close(fd);
    return got;
}
