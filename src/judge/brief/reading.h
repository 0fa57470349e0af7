#ifndef FAREBOX_JUDGE_BRIEF_READING_H
#define FAREBOX_JUDGE_BRIEF_READING_H

#include "base/memory.h"
#include "judge/builtin.h"

/*
 * The built-in model's reading of a subagent's brief. sentences.c splits it, cues.c finds telling words,
 * features.c embeds it, and reading.c applies the heads that model/briefs/ trains.
 */

struct brief_reading {
    struct reading work;
    bool whole; /* false if it was too long to read through, so that it may say more than was found */
    bool changes_files;
    bool has_paths, has_acceptance, has_verification, has_commit_policy;
};

/** They leave no room for unsure: a brief, unlike a prompt, holds all there is to know about the work. */
extern const struct cutoffs brief_cutoffs;

/** What every judge is given of a brief. */
struct str brief_text(struct arena *arena, struct str description, struct str prompt);

void brief_read(struct builtin *model, struct str text, struct brief_reading *reading);

/** Changes when the heads do. */
uint64_t brief_heads_id(void);

#endif
