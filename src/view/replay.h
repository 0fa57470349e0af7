#ifndef FAREBOX_VIEW_REPLAY_H
#define FAREBOX_VIEW_REPLAY_H

#include "replay/replay.h"
#include "view/view.h"

/** The first scenarios of a replay that is to be shown. Those from REPLAY_RECORDED on are listed. */
enum { REPLAY_BASELINE, REPLAY_ROUTED, REPLAY_COMPACTION_ALONE, REPLAY_RECORDED };

/** The saving, in one sentence. */
const char *replay_headline(struct arena *arena, const struct replay *replay);

void replay_view(struct view *root, const struct replay *replay, bool with_turns);

#endif
