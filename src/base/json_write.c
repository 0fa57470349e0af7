#include "base/json_write.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>
#include <utf8proc.h>

void json_add_quoted(struct buf *out, struct str text) {
    buf_add_char(out, '"');
    size_t written = 0;
    for (size_t at = 0; at < text.len;) {
        utf8proc_int32_t c = (unsigned char)text.ptr[at];
        utf8proc_ssize_t len = c < 0x80 ? 1
                                        : utf8proc_iterate((const utf8proc_uint8_t *)text.ptr + at,
                                                           (utf8proc_ssize_t)(text.len - at), &c);
        if (len > 0 && c >= ' ' && c != '"' && c != '\\') {
            at += (size_t)len;
            continue;
        }
        buf_add(out, str_slice(text, written, at));
        if (len <= 0)
            buf_add_text(out, "\\ufffd");
        else if (c == '\n')
            buf_add_text(out, "\\n");
        else if (c < ' ')
            buf_printf(out, "\\u%04x", (unsigned)c);
        else
            buf_printf(out, "\\%c", c);
        written = ++at;
    }
    buf_add(out, str_skip(text, written));
    buf_add_char(out, '"');
}

static void begin_value(struct buf *out, const char *key) {
    if (out->len && !strchr("{[\n", out->ptr[out->len - 1]))
        buf_add_char(out, ',');
    if (key) {
        json_add_quoted(out, str_from(key));
        buf_add_char(out, ':');
    }
}

void json_put_raw(struct buf *out, const char *key, struct str json) {
    begin_value(out, key);
    buf_add(out, json);
}

void json_open_object(struct buf *out, const char *key) {
    json_put_raw(out, key, STR("{"));
}

void json_close_object(struct buf *out) {
    buf_add_char(out, '}');
}

void json_open_array(struct buf *out, const char *key) {
    json_put_raw(out, key, STR("["));
}

void json_close_array(struct buf *out) {
    buf_add_char(out, ']');
}

void json_put_text(struct buf *out, const char *key, struct str text) {
    begin_value(out, key);
    json_add_quoted(out, text);
}

void json_put_string(struct buf *out, const char *key, const char *text) {
    if (text)
        json_put_text(out, key, str_from(text));
    else
        json_put_raw(out, key, STR("null"));
}

void json_put_nonempty(struct buf *out, const char *key, const char *text) {
    if (text && *text)
        json_put_string(out, key, text);
}

void json_put_integer(struct buf *out, const char *key, int64_t number) {
    begin_value(out, key);
    buf_printf(out, "%" PRId64, number);
}

void json_put_number(struct buf *out, const char *key, double number) {
    begin_value(out, key);
    if (isfinite(number))
        buf_printf(out, "%.10g", number);
    else
        buf_add_text(out, "null");
}

void json_put_bool(struct buf *out, const char *key, bool value) {
    json_put_raw(out, key, value ? STR("true") : STR("false"));
}
