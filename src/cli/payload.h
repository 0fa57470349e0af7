#ifndef FAREBOX_CLI_PAYLOAD_H
#define FAREBOX_CLI_PAYLOAD_H

#include "base/file.h"
#include "base/json.h"

/** Reads the JSON object that a host puts on standard input. It lies in `input`, which the caller frees. */
int payload_read(const char *name, struct buf *input, struct json *payload, struct error *err);

#endif
