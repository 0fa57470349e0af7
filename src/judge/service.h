#ifndef FAREBOX_JUDGE_SERVICE_H
#define FAREBOX_JUDGE_SERVICE_H

#include "base/error.h"
#include "settings/paths.h"

/* The outside judges that a user can name, and where their keys are. */

enum wire { WIRE_SYSTEM_ONE, WIRE_CHAT };

struct service {
    const char *name;
    const char *url; /* NULL if the user must give one */
    const char *model;
    /* These two are read only when the user names the judge, as a repository can set a host's variables. */
    const char *url_variable;
    const char *model_variable;
    const char *key_variable;
    const char *key_files[2]; /* under the home folder */
    const char *priced_as;    /* in the price table; NULL for the model's own name */
    enum wire wire;
    bool needs_key;
};

#define BUILT_IN_JUDGE "built-in"
#define HOST_JUDGE "host"

/** Each in turn, the built-in one first, and then NULL. */
const char *judge_name(size_t index);

/** `*service` is NULL for the built-in judge. */
int service_named(const char *name, const struct service **service, struct error *err);

struct service_key {
    const char *secret; /* unset if there is none */
    const char *source; /* safe to show */
};

/** Looks first for a key saved for this address, then in the service's usual places. */
struct service_key service_find_key(struct arena *arena, const struct paths *paths,
                                    const struct service *service, const char *url);
int service_save_key(struct arena *arena, const struct paths *paths, const char *url, const char *secret,
                     struct error *err);

#endif
