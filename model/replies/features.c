/* reply-features MODEL: writes the features of each sentence on standard input, where a NUL ends each. */

#include "../feed.h"
#include "browser/pilot/assent.h"

#include <stdio.h>

static void write_sentence(struct arena *arena, struct builtin *model, struct str sentence) {
    fwrite(assent_features_of(arena, builtin_encoder(model), sentence), sizeof(struct assent_features), 1,
           stdout);
}

int main(int argc, char **argv) {
    return feed_texts(argc, argv, write_sentence);
}
