#ifndef FAREBOX_BASE_SHA256_H
#define FAREBOX_BASE_SHA256_H

#include "base/buf.h"

/** In lower-case hexadecimal. For short texts: it copies them. */
const char *sha256_hex(struct arena *arena, struct str text);

#endif
