#ifndef FAREBOX_HOST_HERMES_HERMES_H
#define FAREBOX_HOST_HERMES_HERMES_H

#include "history/hermes.h"
#include "host/host.h"

/** That of the profile which `hermes` would start in. */
const char *hermes_folder(struct arena *arena, const struct paths *paths);

void hermes_plan_adapter(struct installation *plan);
void hermes_diagnose(struct checkup *checkup);
int hermes_check_settings(struct arena *arena, const struct paths *paths, struct error *err);

#endif
