#include "export/headers.h"

#include "base/file.h"
#include "base/json_file.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

const char *collector_logs_url(struct arena *arena, const char *url) {
    struct str base = str_from(url);
    while (str_ends_with(base, "/"))
        base.len--;
    return arena_printf(arena, "%.*s%s", STR_ARG(base), str_ends_with(base, "/v1/logs") ? "" : "/v1/logs");
}

static bool add_header(struct arena *arena, struct buf *headers, struct str name, struct str value) {
    bool valid = name.len && value.len;
    for (size_t i = 0; i < name.len; i++)
        valid &= isalnum((unsigned char)name.ptr[i]) || (name.ptr[i] && strchr("-_.", name.ptr[i]));
    for (size_t i = 0; i < value.len; i++)
        valid &= !iscntrl((unsigned char)value.ptr[i]);
    if (valid)
        BUF_PUSH(headers, const char *, arena_printf(arena, "%.*s: %.*s", STR_ARG(name), STR_ARG(value)));
    return valid;
}

static struct str percent_decoded(struct arena *arena, struct str text) {
    struct buf decoded = {0};
    for (size_t i = 0; i < text.len; i++) {
        char c = text.ptr[i];
        if (c == '%' && i + 2 < text.len && isxdigit((unsigned char)text.ptr[i + 1]) &&
            isxdigit((unsigned char)text.ptr[i + 2])) {
            c = (char)strtol((char[]){text.ptr[i + 1], text.ptr[i + 2], '\0'}, NULL, 16);
            i += 2;
        }
        buf_add_char(&decoded, c);
    }
    return buf_finish_str(&decoded, arena);
}

static int add_from_environment(struct arena *arena, struct buf *headers, struct error *err) {
    const char *variable = "OTEL_EXPORTER_OTLP_LOGS_HEADERS";
    if (!is_set(getenv(variable)))
        variable = "OTEL_EXPORTER_OTLP_HEADERS";
    for (struct str rest = str_trim(str_from(getenv(variable))); rest.len;) {
        struct str value = str_cut(&rest, ',');
        struct str name = str_trim(str_cut(&value, '='));
        if (!add_header(arena, headers, name, percent_decoded(arena, str_trim(value))))
            return fail(err, "%s must be NAME=VALUE pairs between commas, with no control character",
                        variable);
    }
    return 0;
}

/* Returns 1 if the file has an entry for the address. */
static int add_from_file(struct arena *arena, struct buf *headers, const char *path, const char *logs_url,
                         struct error *err) {
    struct stat status;
    struct json_file file;
    if (stat(path, &status) < 0)
        return 0;
    if (status.st_mode & (S_IRWXG | S_IRWXO))
        return fail(err, "%s is open to other users; run `chmod 600` on it", path);
    if (json_file_read(arena, path, &file, err) < 0)
        return -1;
    int found = 0;
    for (struct json_cursor entry = json_walk(file.root); json_next(&entry);) {
        bool valid = json_type(entry.value) == JSON_OBJECT;
        bool applies = same_text(collector_logs_url(arena, json_string(arena, entry.key)), logs_url);
        for (struct json_cursor header = json_walk(entry.value); valid && applies && json_next(&header);)
            valid = add_header(arena, headers, json_text(arena, header.key), json_text(arena, header.value));
        if (!valid)
            return fail(err, "%s must hold {\"ADDRESS\": {\"NAME\": \"VALUE\"}}, with no control character",
                        path);
        found |= applies;
    }
    return found;
}

const char *const *collector_headers(struct arena *arena, const struct paths *paths, const char *logs_url,
                                     struct error *err) {
    const char *path = arena_printf(arena, "%s/export-headers.json", file_folder(arena, paths->config));
    struct buf headers = {0};
    BUF_PUSH(&headers, const char *, "Content-Type: application/x-protobuf");
    int status = add_from_file(arena, &headers, path, logs_url, err);
    if (status == 0)
        status = add_from_environment(arena, &headers, err);
    BUF_PUSH(&headers, const char *, NULL);
    const char *const *list = (const char *const *)buf_finish_items(&headers, arena);
    return status < 0 ? NULL : list;
}

bool headers_show_in(const char *const *headers, struct str text) {
    for (const char *const *header = headers + 1; *header; header++) {
        struct str value = str_from(*header);
        for (str_cut(&value, ' '); value.len;) {
            struct str word = str_cut(&value, ' ');
            if (word.len && str_find(text, word) < text.len)
                return true;
        }
    }
    return false;
}
