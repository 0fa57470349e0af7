#include "judge/brief/reading.h"

#include "base/embedded.h"
#include "judge/brief/features.h"
#include "judge/vector.h"

#include <assert.h>
#include <math.h>
#include <string.h>

static const char heads_path[] = "model/weights/briefs.f32";

const struct cutoffs brief_cutoffs = {.light = 0.45f, .standard = 0.42f, .heavy = 0.42f};

enum { SAYS_CHANGE, SAYS_ACCEPTANCE, SAYS_VERIFICATION, SAYS_COMMIT_POLICY, SENTENCE_HEADS };
enum { IS_LIGHT, IS_STANDARD, IS_HEAVY, TIER_HEADS };
enum {
    SENTENCE_WIDTH = sizeof(struct sentence_features) / sizeof(float),
    TASK_WIDTH = sizeof(struct task_features) / sizeof(float),
};

/** The file's layout. */
struct heads {
    float sentence[SENTENCE_HEADS][SENTENCE_WIDTH];
    float change[TASK_WIDTH];
    float tier[TIER_HEADS][TASK_WIDTH];
};

struct str brief_text(struct arena *arena, struct str description, struct str prompt) {
    if (!description.len)
        return prompt;
    struct buf text = {0};
    buf_add(&text, description);
    buf_add_text(&text, "\n\n");
    buf_add(&text, prompt);
    return buf_finish_str(&text, arena);
}

uint64_t brief_heads_id(void) {
    return embedded_digest(heads_path);
}

/* A brief says what any one of its sentences says. */
static float best_sentence(const struct brief_features *features, const float *head) {
    float best = -INFINITY;
    for (size_t i = 0; i < features->sentence_count; i++)
        best = fmaxf(best, dot(head, (const float *)&features->sentences[i], SENTENCE_WIDTH));
    return best;
}

/** The `sure` cues settle it. The `likely` ones stand in for the head where a sentence was not embedded. */
static bool says(const struct brief_features *features, const float *head, unsigned sure, unsigned likely) {
    return features->cues & sure || features->unembedded_cues & likely || best_sentence(features, head) > 0;
}

static bool changes_files(const struct heads *heads, const struct brief_features *features) {
    const struct task_features *task = &features->task;
    /* After an order to change something, a ban on edits only limits it. */
    if (features->cues & CUE(NO_CHANGE) && task->title_cues[CUE_CHANGE] + task->opening_cues[CUE_CHANGE] == 0)
        return false;
    return best_sentence(features, heads->sentence[SAYS_CHANGE]) +
               dot(heads->change, (const float *)task, TASK_WIDTH) >
           0;
}

/* The heads know tiers; the judge of prompts still tells tiny from bulk. */
static void weigh_work(const struct heads *heads, const struct brief_features *features, float *bucket) {
    float tiers[TIER_HEADS];
    for (size_t i = 0; i < TIER_HEADS; i++)
        tiers[i] = dot(heads->tier[i], (const float *)&features->task, TASK_WIDTH);
    softmax(tiers, TIER_HEADS);
    float light = bucket[BUCKET_TINY] + bucket[BUCKET_BULK];
    float tiny_share = bucket[BUCKET_TINY] / light;
    /* The heads learnt from short briefs, so a long one is light only as far as the judge agrees. */
    float doubted = features->is_long ? tiers[IS_LIGHT] * (1 - light) : 0;
    tiers[IS_LIGHT] -= doubted;
    tiers[IS_STANDARD] += doubted;
    bucket[BUCKET_TINY] = tiers[IS_LIGHT] * tiny_share;
    bucket[BUCKET_BULK] = tiers[IS_LIGHT] * (1 - tiny_share);
    bucket[BUCKET_STANDARD] = tiers[IS_STANDARD];
    bucket[BUCKET_HARD] = tiers[IS_HEAVY];
}

void brief_read(struct builtin *model, struct str text, struct brief_reading *reading) {
    struct arena arena = {0};
    struct heads *heads = ARENA_NEW(&arena, struct heads, 1);
    struct str file = embedded_file(heads_path);
    assert(file.len == sizeof *heads);
    memcpy(heads, file.ptr, sizeof *heads);

    const struct brief_features *features = brief_features_of(&arena, model, text);
    *reading = (struct brief_reading){
        .work = features->reading,
        .whole = features->whole,
        .changes_files = changes_files(heads, features),
        .has_paths = (features->cues & CUE(PATH)) != 0,
        .has_acceptance =
            says(features, heads->sentence[SAYS_ACCEPTANCE], CUE(ACCEPTANCE_LABEL), CUE(OUTCOME)),
        .has_verification = says(features, heads->sentence[SAYS_VERIFICATION], CUE(VERIFICATION_LABEL),
                                 CUE(COMMAND) | CUE(CHECK)),
        .has_commit_policy = says(features, heads->sentence[SAYS_COMMIT_POLICY], 0, CUE(COMMIT_POLICY)),
    };
    weigh_work(heads, features, reading->work.bucket);
    arena_free(&arena);
}
