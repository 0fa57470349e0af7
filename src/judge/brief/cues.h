#ifndef FAREBOX_JUDGE_BRIEF_CUES_H
#define FAREBOX_JUDGE_BRIEF_CUES_H

#include "base/str.h"

/* Wording that patterns can find in one sentence of a brief. The heads learn what each cue is worth. */

enum cue {
    CUE_PATH,
    CUE_ACCEPTANCE_LABEL,
    CUE_OUTCOME,
    CUE_BEHAVIOUR,
    CUE_VALUE,
    CUE_VERIFICATION_LABEL,
    CUE_COMMAND,
    CUE_CHECK,
    CUE_NARRATIVE,
    CUE_COMMIT_POLICY,
    CUE_GIT,
    CUE_CHANGE,
    CUE_THEN_CHANGE,
    CUE_NO_CHANGE,
    CUE_INQUIRY,
    CUE_STUDY,
    CUE_REPORT,
    CUE_SWEEP,
    CUE_RISK,
    CUE_ENGLISH,
    CUE_COUNT
};

#define CUE(name) (1u << CUE_##name)

/** A bit for each cue in `sentence`, which may be any bytes but should be short. Any thread may call it. */
unsigned cues_in(struct str sentence);

#endif
