#ifndef FAREBOX_BASE_ERROR_H
#define FAREBOX_BASE_ERROR_H

#include "base/str.h"

/** Why a call failed, in words for the user. A call that takes one returns -1 or NULL with it set. */
struct error {
    char message[1024];
};

void error_set(struct error *err, const char *format, ...) PRINTF_LIKE(2, 3);

/** Puts "CONTEXT: " before the message that `err` already has. */
void error_prefix(struct error *err, const char *format, ...) PRINTF_LIKE(2, 3);

/* `return fail(err, ...)`. Macros, so that the compiler's analyses see the -1. */
#define fail(err, ...) (error_set(err, __VA_ARGS__), -1)
#define fail_within(err, ...) (error_prefix(err, __VA_ARGS__), -1)
/** "cannot VERB PATH: " and what errno says. */
#define fail_errno(err, verb, path) (error_from_errno(err, verb, path), -1)

void error_from_errno(struct error *err, const char *verb, const char *path);

#endif
