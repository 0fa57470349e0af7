#ifndef FAREBOX_BASE_JSON_WRITE_H
#define FAREBOX_BASE_JSON_WRITE_H

#include "base/buf.h"

/*
 * Writes compact JSON onto a buffer, adding the commas. `key` names the member, and is NULL in an
 * array or for the outermost value. Bytes that are not UTF-8 become U+FFFD.
 */

/** Just the string, with no comma. */
void json_add_quoted(struct buf *out, struct str text);

void json_open_object(struct buf *out, const char *key);
void json_close_object(struct buf *out);
void json_open_array(struct buf *out, const char *key);
void json_close_array(struct buf *out);

void json_put_text(struct buf *out, const char *key, struct str text);
/** NULL is written as null. */
void json_put_string(struct buf *out, const char *key, const char *text);
/** Writes nothing for NULL or the empty string. */
void json_put_nonempty(struct buf *out, const char *key, const char *text);
void json_put_integer(struct buf *out, const char *key, int64_t number);
/** Ten significant digits. NaN and the infinities are written as null. */
void json_put_number(struct buf *out, const char *key, double number);
void json_put_bool(struct buf *out, const char *key, bool value);
/** `json` must already be valid. */
void json_put_raw(struct buf *out, const char *key, struct str json);

#endif
