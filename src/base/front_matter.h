#ifndef FAREBOX_BASE_FRONT_MATTER_H
#define FAREBOX_BASE_FRONT_MATTER_H

#include "base/memory.h"

/**
 * The value of the top-level `key` in a Markdown file's front matter; empty if there is none. Each run of
 * white space in it is one space. Hosts accept front matter that strict YAML rejects, so each value is read
 * by itself, and one that is no YAML scalar is taken as it was typed.
 */
struct str front_matter_text(struct arena *arena, struct str markdown, const char *key);

/** The items of a list, in any of YAML's forms or separated by commas, one a line; "" if there are none. */
const char *front_matter_list(struct arena *arena, struct str markdown, const char *key);

/** What follows the front matter; all of the file if it has none. */
struct str front_matter_body(struct str markdown);

#endif
