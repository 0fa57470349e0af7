#ifndef FAREBOX_CONTEXT_BREAKDOWN_H
#define FAREBOX_CONTEXT_BREAKDOWN_H

#include "context/extension.h"

/** What a share of the window holds. From CATEGORY_DEFERRED on it is not sent. */
enum category {
    CATEGORY_SYSTEM,
    CATEGORY_TOOLS,
    CATEGORY_SERVERS,
    CATEGORY_AGENTS,
    CATEGORY_MEMORY,
    CATEGORY_SKILLS,
    CATEGORY_MESSAGES,
    CATEGORY_DEFERRED,
    CATEGORY_FREE,
    CATEGORY_RESERVE,
    CATEGORY_COUNT
};

struct share {
    enum category category;
    const char *name;
    int64_t tokens;
};

struct shares {
    struct share *each;
    size_t count;
};

/** What fills a context. */
struct breakdown {
    bool by_host; /* or else it is our estimate */
    bool never_compacts;
    int64_t tokens;
    int64_t window;
    struct shares parts; /* of the window */
    struct shares items; /* single files, servers, skills, agents and tools' results, the largest first */
};

/** Takes over `shares`, a buffer of struct share. Those with one category and name are added up. */
struct shares shares_largest_first(struct arena *arena, struct buf *shares);

/** What the latest conversation's transcript says that it loaded, and the rest of its `tokens`. */
struct breakdown breakdown_estimate(struct arena *arena, const struct traces *traces, int64_t tokens,
                                    int64_t window);

enum { MOST_TIPS = 3 };

/** Fills `trims` with up to `most` things that are worth trimming, the largest first. Returns how many. */
size_t breakdown_trims(const struct breakdown *breakdown, struct share *trims, size_t most);

#endif
