#include "console/token.h"

#include "base/clock.h"
#include "base/file.h"

#include <sha2.h>
#include <sys/random.h>
#include <unistd.h>

enum { TOKEN_BYTES = 16, TICKET_LIFE_MS = 2 * MINUTE_MS };

const char *token_new(struct arena *arena, struct error *err) {
    unsigned char random[TOKEN_BYTES];
    if (getentropy(random, sizeof(random)) < 0) {
        error_from_errno(err, "make", "a random token");
        return NULL;
    }
    struct buf hex = {0};
    for (size_t i = 0; i < sizeof(random); i++)
        buf_printf(&hex, "%02x", random[i]);
    return buf_finish(&hex, arena);
}

bool token_matches(const char *token, struct str given) {
    if (given.len != str_from(token).len)
        return false;
    volatile unsigned char difference = 0;
    for (size_t i = 0; i < given.len; i++)
        difference |= (unsigned char)(token[i] ^ given.ptr[i]);
    return difference == 0;
}

static const char *tickets_folder(struct arena *arena, const struct paths *paths) {
    return arena_printf(arena, "%s/tickets", paths->console);
}

/* By its hash, so that what a stranger sends is never part of a path. */
static const char *ticket_path(struct arena *arena, const struct paths *paths, struct str ticket) {
    char hash[SHA256_DIGEST_STRING_LENGTH];
    return arena_printf(arena, "%s/%s", tickets_folder(arena, paths),
                        SHA256Data((const uint8_t *)ticket.ptr, ticket.len, hash));
}

const char *ticket_issue(struct arena *arena, const struct paths *paths, struct error *err) {
    const char *ticket = token_new(arena, err);
    int file = ticket ? file_open_private(ticket_path(arena, paths, str_from(ticket)), err) : -1;
    if (file < 0)
        return NULL;
    close(file);
    return ticket;
}

bool ticket_redeem(struct arena *arena, const struct paths *paths, struct str ticket) {
    const char *path = ticket_path(arena, paths, ticket);
    struct stat issued;
    return stat(path, &issued) == 0 && unlink(path) == 0 &&
           clock_now_ms() - (int64_t)issued.st_mtime * SECOND_MS < TICKET_LIFE_MS;
}

void tickets_void(struct arena *arena, const struct paths *paths) {
    struct error they_expire;
    file_remove_tree(tickets_folder(arena, paths), &they_expire);
}
