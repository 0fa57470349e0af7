/*
 * brief-features MODEL: reads briefs from standard input, each ended by a NUL, and writes for each these
 * floats: the two widths, the number of sentences, the task's features, and each sentence's.
 */

#include "judge/brief/features.h"

#include "../feed.h"

#include <stdio.h>

static void write_brief(struct arena *arena, struct builtin *model, struct str text) {
    const struct brief_features *features = brief_features_of(arena, model, text);
    float sizes[] = {(float)sizeof features->task / sizeof(float),
                     (float)sizeof features->sentences[0] / sizeof(float), (float)features->sentence_count};
    fwrite(sizes, sizeof sizes, 1, stdout);
    fwrite(&features->task, sizeof features->task, 1, stdout);
    fwrite(features->sentences, sizeof features->sentences[0], features->sentence_count, stdout);
}

int main(int argc, char **argv) {
    return feed_texts(argc, argv, write_brief);
}
