#ifndef FAREBOX_MONEY_TIPS_H
#define FAREBOX_MONEY_TIPS_H

#include "money/rebuild.h"
#include "money/tally.h"

/** The runs of one slash command. */
struct command_cost {
    const char *name; /* NULL for plain prompts */
    int64_t runs;
    int64_t priced_runs;
    double dearest_usd;
    struct tally tally;
};

/** Of its priced runs; NAN if it has none. */
double command_average_usd(const struct command_cost *command);

enum tip_kind { TIP_REBUILDS, TIP_COMMAND, TIP_MODELS, TIP_AGENTS, TIP_KINDS };

struct tip {
    enum tip_kind kind;
    double usd;               /* the most that following it would have saved */
    double ratio;             /* a share of all spending; for a command, how many plain prompts a run costs */
    enum rebuild_cause cause; /* the dearest */
    const char *name;         /* of the command, or of the cheaper model */
    const char *route;        /* of the subagents to move */
};

struct tips {
    struct tip items[TIP_KINDS]; /* the largest first */
    size_t count;
};

struct tips tips_find(const struct tally *total, const struct rebuild_totals *rebuilds,
                      const struct command_cost *commands, size_t command_count);

/** What a prompt's subagents cost, and the dearest of their routes. */
struct agents_cost {
    double usd;
    const char *route;
    struct tally on_route;
};

struct tips tips_for_prompt(const struct tally *total, const struct rebuild_totals *rebuilds,
                            const struct agents_cost *agents);

/** From when one prompt's spending on heavy models, or on subagents, is worth a word. */
enum { NOTABLE_PROMPT_CENTS = 25, NOTABLE_HEAVY_PERCENT = 70, NOTABLE_AGENTS_PERCENT = 50 };

#endif
