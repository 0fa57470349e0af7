/*
 * picking-gists MODEL: reads pairs of a name and a text from standard input, each ended by a NUL, and writes
 * a `struct gist` for each. With an empty name the text is a request, and otherwise a description.
 */

#include "base/file.h"
#include "context/picking/gist.h"

#include <stdio.h>
#include <unistd.h>

int main(int argc, char **argv) {
    struct error err = {.message = "usage: picking-gists MODEL"};
    struct encoder *encoder = argc == 2 ? encoder_open(argv[1], &err) : NULL;
    struct buf input = {0};
    if (!encoder || file_read_fd(STDIN_FILENO, "standard input", EVENT_LIMIT, &input, &err) < 0) {
        fprintf(stderr, "%s\n", err.message);
        return 1;
    }
    for (struct str rest = buf_str(&input); rest.len;) {
        struct roster_entry entry = {.name = str_cut(&rest, '\0')};
        entry.description = str_cut(&rest, '\0');
        struct gist gist;
        if (entry.name.len)
            gist_of_entry(encoder, &entry, &gist);
        else
            gist_of_request(encoder, entry.description, &gist);
        fwrite(&gist, sizeof gist, 1, stdout);
    }
    buf_free(&input);
    encoder_close(encoder);
    return 0;
}
