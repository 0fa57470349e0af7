#include "feed.h"

#include <stdio.h>
#include <stdlib.h>

int feed_texts(int argc, char **argv, text_reader *take) {
    struct error err;
    error_set(&err, "usage: %s MODEL", argv[0]);
    struct builtin *model = argc == 2 ? builtin_open(argv[1], &err) : NULL;
    if (!model) {
        fprintf(stderr, "%s\n", err.message);
        return 1;
    }
    struct arena arena = {0};
    char *text = NULL;
    size_t capacity = 0;
    while (getdelim(&text, &capacity, '\0', stdin) > 0) {
        take(&arena, model, str_from(text));
        arena_reset(&arena);
    }
    free(text);
    arena_free(&arena);
    builtin_close(model);
    return 0;
}
