#include "coach/handoff_marks.h"

#include "base/file.h"
#include "base/json.h"
#include "base/json_write.h"

#include <errno.h>
#include <fcntl.h>
#include <unistd.h>

static const char *const kind_names[MARK_KIND_COUNT] = {"written", "resumed", "done", "not_relevant",
                                                        "reopened"};

enum { HANDOFF, KIND, AT, AUTHOR, KEYS };
static const char *const keys[KEYS] = {"handoff", "mark", "at", "author"};

static const char *marks_path(struct arena *arena, const struct paths *paths) {
    return arena_printf(arena, "%s/handoffs.jsonl", paths->data);
}

int handoff_mark_add(struct arena *arena, const struct paths *paths, struct handoff_mark mark,
                     struct error *err) {
    const char *path = marks_path(arena, paths);
    int fd = file_open_private(path, err);
    if (fd < 0)
        return -1;
    struct buf object = {0};
    json_open_object(&object, NULL);
    json_put_integer(&object, keys[HANDOFF], mark.handoff);
    json_put_string(&object, keys[KIND], kind_names[mark.kind]);
    json_put_integer(&object, keys[AT], mark.at);
    if (mark.author)
        json_put_integer(&object, keys[AUTHOR], mark.author);
    json_close_object(&object);
    /* The break comes first, so that a line cut short by a full disk does not spoil this one. */
    struct str line = str_from(arena_printf(arena, "\n%s", buf_finish(&object, arena)));
    bool written = fcntl(fd, F_SETFL, O_APPEND) == 0 && file_write_fd(fd, line) == 0;
    int status = written ? 0 : fail_errno(err, "write", path);
    close(fd);
    return status;
}

static void read_mark(struct buf *marks, struct str line) {
    struct json object;
    struct json found[KEYS];
    struct error damaged;
    if (!line.len || json_parse(line, &object, &damaged) < 0)
        return;
    json_get_all(object, keys, found, KEYS);
    int kind = json_index(found[KIND], kind_names, MARK_KIND_COUNT);
    if (kind >= 0)
        BUF_PUSH(marks, struct handoff_mark, (uint32_t)json_integer(found[HANDOFF], 0), (enum mark_kind)kind,
                 json_integer(found[AT], 0), (uint32_t)json_integer(found[AUTHOR], 0));
}

int handoff_marks_read(struct arena *arena, const struct paths *paths, const struct handoff_mark **marks,
                       size_t *count, struct error *err) {
    struct buf text = {0};
    struct buf found = {0};
    int status =
        file_read(marks_path(arena, paths), EVENT_LIMIT, &text, err) == 0 || errno == ENOENT ? 0 : -1;
    for (struct str rest = buf_str(&text); rest.len;)
        read_mark(&found, str_cut(&rest, '\n'));
    buf_free(&text);
    *count = BUF_COUNT(&found, struct handoff_mark);
    *marks = buf_finish_items(&found, arena);
    return status;
}
