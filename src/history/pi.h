#ifndef FAREBOX_HISTORY_PI_H
#define FAREBOX_HISTORY_PI_H

#include "base/json.h"

/** Where Pi keeps its settings, extensions and sessions. */
const char *pi_agent_folder(struct arena *arena, const char *home);

/** The settings.json of `folder`; absent if it is missing or damaged, which Pi reports. */
struct json pi_settings_in(struct arena *arena, const char *folder);

#endif
