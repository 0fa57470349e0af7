/*
 * brief-features MODEL: reads briefs from standard input, each ended by a NUL, and writes for each these
 * floats: the two widths, the number of sentences, the task's features, and each sentence's.
 */

#include "judge/brief/features.h"

#include <stdio.h>
#include <stdlib.h>

int main(int argc, char **argv) {
    struct error err = {.message = "usage: brief-features MODEL"};
    struct builtin *model = argc == 2 ? builtin_open(argv[1], &err) : NULL;
    if (!model) {
        fprintf(stderr, "%s\n", err.message);
        return 1;
    }
    struct arena arena = {0};
    char *text = NULL;
    size_t capacity = 0;
    while (getdelim(&text, &capacity, '\0', stdin) > 0) {
        const struct brief_features *features = brief_features_of(&arena, model, str_from(text));
        float sizes[] = {(float)sizeof features->task / sizeof(float),
                         (float)sizeof features->sentences[0] / sizeof(float),
                         (float)features->sentence_count};
        fwrite(sizes, sizeof sizes, 1, stdout);
        fwrite(&features->task, sizeof features->task, 1, stdout);
        fwrite(features->sentences, sizeof features->sentences[0], features->sentence_count, stdout);
        arena_reset(&arena);
    }
    free(text);
    arena_free(&arena);
    builtin_close(model);
    return 0;
}
