#include "base/error.h"

#include "base/buf.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>

void error_set(struct error *err, const char *format, ...) {
    va_list args;
    va_start(args, format);
    vsnprintf(err->message, sizeof(err->message), format, args);
    va_end(args);
}

void error_prefix(struct error *err, const char *format, ...) {
    struct buf text = {0};
    va_list args;
    va_start(args, format);
    buf_vprintf(&text, format, args);
    va_end(args);
    buf_printf(&text, ": %s", err->message);
    error_set(err, "%s", text.ptr);
    buf_free(&text);
}

void error_from_errno(struct error *err, const char *verb, const char *path) {
    int cause = errno;
    error_set(err, "cannot %s %s: %s", verb, path, strerror(cause));
    errno = cause;
}
