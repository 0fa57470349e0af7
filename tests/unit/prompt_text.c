/* For tests/cli: prints a prompt's words, given its host, and its path, locator and key in the ledger. */
#include "history/transcript.h"
#include "ledger/history.h"

#include <stdio.h>
#include <stdlib.h>

int main(int argc, char **argv) {
    if (argc != 5)
        return 2;
    struct arena arena = {0};
    uint64_t key = (uint64_t)strtoll(argv[4], NULL, 10) ^ ledger_key_mask(argv[1]);
    struct str text =
        transcript_prompt(&arena, history_format_of(argv[1]), argv[2], strtoll(argv[3], NULL, 10), key);
    printf("%.*s", STR_ARG(text));
    arena_free(&arena);
    return 0;
}
