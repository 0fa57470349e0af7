#ifndef FAREBOX_JUDGE_BRIEF_SENTENCES_H
#define FAREBOX_JUDGE_BRIEF_SENTENCES_H

#include "base/buf.h"

struct sentence {
    struct str text; /* with plain quotes and dashes, and no list mark */
    unsigned cues;
    bool is_code; /* a line between fences */
};

/** Pushes each sentence of `text` onto `sentences`. A line's end or a semicolon ends one too. */
void sentences_split(struct arena *arena, struct str text, struct buf *sentences);

#endif
