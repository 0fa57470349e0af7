#ifndef FAREBOX_BASE_FRONT_MATTER_H
#define FAREBOX_BASE_FRONT_MATTER_H

#include "base/str.h"

/**
 * The one-line value of the top-level `key` in a Markdown file's front matter, without quotes or
 * comment; empty if there is none. Hosts accept front matter that strict YAML rejects, and so does this.
 */
struct str front_matter_value(struct str markdown, const char *key);

#endif
