#include "ledger/usage_log.h"

#include "base/calendar.h"
#include "base/file.h"
#include "base/json_write.h"
#include "money/price.h"

#include <unistd.h>

enum { LOCK_WAIT_MS = 300 };

/* Lines that start otherwise are someone else's, and are never dropped. */
#define LINE_START "{\"farebox\":1,"

static struct str line_of(struct arena *arena, const struct origin *origin,
                          const struct request_entry *request) {
    const struct usage *usage = &request->usage;
    struct buf line = {0};
    json_open_object(&line, NULL);
    json_put_integer(&line, "farebox", 1);
    json_put_string(&line, "at", time_iso(arena, origin->at));
    json_put_string(&line, "host", origin->host);
    json_put_string(&line, "session", origin->session);
    json_put_nonempty(&line, "agent", origin->agent);
    json_put_nonempty(&line, "route", request->route);
    json_put_nonempty(&line, "purpose", request->purpose);
    json_put_string(&line, "model", request->model);
    json_put_nonempty(&line, "routed_from", request->routed_from);
    json_put_nonempty(&line, "effort", request->effort);
    json_put_integer(&line, "input", usage->input);
    json_put_integer(&line, "output", usage->output);
    json_put_integer(&line, "cache_read", usage->cache_read);
    json_put_integer(&line, "cache_write", usage->write_5m + usage->write_1h);
    json_put_number(&line, "usd",
                    request->host_usd > 0 ? request->host_usd : price_request(request->model, usage));
    json_close_object(&line);
    buf_add_char(&line, '\n');
    return buf_finish_str(&line, arena);
}

/* Pruning replaces the file, so the one that a writer has waited for may no longer be the log. */
static int open_locked(const char *path, struct error *err) {
    for (;;) {
        struct stat held, named;
        int fd = file_open_private(path, err);
        if (fd < 0)
            return -1;
        int status = 0;
        if (fstat(fd, &held) < 0 || !S_ISREG(held.st_mode))
            status = fail(err, "%s is not a plain file", path);
        else if (held.st_mode & (S_IRWXG | S_IRWXO) && fchmod(fd, S_IRUSR | S_IWUSR) < 0)
            status = fail_errno(err, "make private", path);
        else if (file_lock(fd, LOCK_WAIT_MS) < 0)
            status = fail_errno(err, "lock", path);
        else if (stat(path, &named) == 0 && named.st_ino == held.st_ino)
            return fd;
        close(fd);
        if (status < 0)
            return -1;
    }
}

/* 0 for a line that is not ours. */
static uint64_t conversation_of(struct str line) {
    struct json object;
    struct error not_ours;
    if (!str_starts_with(line, LINE_START) || json_parse(line, &object, &not_ours) < 0)
        return 0;
    return str_mix(str_hash(json_get(object, "host").span), json_get(object, "session").span);
}

static int prune(const struct usage_log *log, struct error *err) {
    struct str text;
    if (file_map(log->path, &text, err) < 0)
        return -1;
    struct map latest = {0};
    for (struct str rest = text; rest.len && latest.count < (size_t)log->retain;) {
        uint64_t conversation = conversation_of(str_cut_last(&rest, '\n'));
        if (conversation)
            map_put(&latest, conversation, &latest);
    }
    struct buf kept = {0};
    for (struct str rest = text; rest.len;) {
        struct str line = str_cut(&rest, '\n');
        uint64_t conversation = conversation_of(line);
        if (conversation && !map_get(&latest, conversation))
            continue;
        buf_add(&kept, line);
        buf_add_char(&kept, '\n');
    }
    int status = kept.len < text.len ? file_replace(log->path, buf_str(&kept), S_IRUSR | S_IWUSR, err) : 0;
    buf_free(&kept);
    map_free(&latest);
    file_unmap(text);
    return status;
}

int usage_log_add(struct arena *arena, const struct usage_log *log, const struct origin *origin,
                  const struct request_entry *request, struct error *err) {
    int fd = open_locked(log->path, err);
    if (fd < 0)
        return -1;
    char last = '\n';
    off_t size = lseek(fd, 0, SEEK_END);
    bool is_cut_short = size > 0 && pread(fd, &last, 1, size - 1) == 1 && last != '\n';
    int status = 0;
    if ((is_cut_short && file_write_fd(fd, STR("\n")) < 0) ||
        file_write_fd(fd, line_of(arena, origin, request)) < 0)
        status = fail_errno(err, "write", log->path);
    else if (log->retain)
        status = prune(log, err);
    close(fd);
    return status;
}
