/* farebox-pack, which the build runs. pack.c gathers the sections of the model file and writer.c saves them.
 */

#include "judge/encoder/pack/pack.h"

#include <stdio.h>

int main(int argc, char **argv) {
    if (argc != 3 && argc != 4) {
        fputs("usage: farebox-pack BASE_DIR [ADAPTER] OUT\n", stderr);
        return 2;
    }
    struct error err;
    if (pack_model(argv[1], argc == 4 ? argv[2] : NULL, argv[argc - 1], &err) < 0) {
        fprintf(stderr, "farebox-pack: %s\n", err.message);
        return 1;
    }
    return 0;
}
