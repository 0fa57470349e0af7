#ifndef FAREBOX_COACH_COLD_SEND_H
#define FAREBOX_COACH_COLD_SEND_H

#include "coach/vitals.h"

/* A prompt that would write a large context to the cache again. */

enum cold_outcome { COLD_SEND_UNGUARDED, COLD_SEND_WARNED, COLD_SEND_HELD, COLD_SEND_COMPACTED };

/** Whether the cache has expired over a large context. A compaction since then makes it false. */
bool send_is_cold(const struct vitals *vitals);

/** Whether writing it on `model` is too cheap to stop anyone for. An unpriced model is not. */
bool cold_send_is_cheap(const struct vitals *vitals, const char *model);

/** The price on `model`, what became of the prompt, and the cheaper ways. */
const char *cold_send_message(struct arena *arena, const struct vitals *vitals, const char *model,
                              enum cold_outcome outcome);

#endif
