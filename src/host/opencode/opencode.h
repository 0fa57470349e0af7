#ifndef FAREBOX_HOST_OPENCODE_OPENCODE_H
#define FAREBOX_HOST_OPENCODE_OPENCODE_H

#include "host/usual.h"

/* What the files of this folder give opencode_host. Each holds for both versions. */

const char *opencode_folder(struct arena *arena, const struct paths *paths);
int opencode_check_settings(struct arena *arena, const struct paths *paths, struct error *err);
void opencode_plan_adapter(struct installation *plan);
void opencode_diagnose(struct checkup *checkup);

void opencode_add_instructions(struct rulebook *book, const char *folder);

/** As in OpenCode, "1" and "true" turn a variable on. */
bool opencode_flag(const char *variable);

#endif
