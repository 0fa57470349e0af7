#ifndef FAREBOX_ROUTE_STYLING_H
#define FAREBOX_ROUTE_STYLING_H

#include "base/str.h"

/** Whether a brief asks mainly to change how something looks: CSS, layout or visual polish. */
bool styling_is_asked(struct str brief);

/** Whether a few words, such as a model's description, speak of such work. */
bool styling_is_mentioned(struct str text);

#endif
