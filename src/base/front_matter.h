#ifndef FAREBOX_BASE_FRONT_MATTER_H
#define FAREBOX_BASE_FRONT_MATTER_H

#include "base/memory.h"

/**
 * The one-line value of the top-level `key` in a Markdown file's front matter, without quotes or
 * comment; empty if there is none. Hosts accept front matter that strict YAML rejects, and so does this.
 */
struct str front_matter_value(struct str markdown, const char *key);

/**
 * The value of `key` however many lines it takes: plain, quoted or a block scalar. Each run of white space
 * in it is one space.
 */
struct str front_matter_text(struct arena *arena, struct str markdown, const char *key);

/** The items of a list, in any of YAML's forms or separated by commas, one a line; "" if there are none. */
const char *front_matter_list(struct arena *arena, struct str markdown, const char *key);

/** What follows the front matter; all of the file if it has none. */
struct str front_matter_body(struct str markdown);

#endif
