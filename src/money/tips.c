#include "money/tips.h"

#include <math.h>

double command_average_usd(const struct command_cost *command) {
    return command->priced_runs ? command->tally.sum.usd / (double)command->priced_runs : NAN;
}

/* A tip whose pattern is not there saves nothing. */

static struct tip on_rebuilds(const struct tally *total, const struct rebuild_totals *rebuilds) {
    enum { LEAST_USD = 1, LEAST_PERCENT = 10 };
    double extra = rebuilds->all.extra_usd;
    if (extra < LEAST_USD || 100 * extra < LEAST_PERCENT * total->sum.usd)
        return (struct tip){0};
    struct tip tip = {TIP_REBUILDS, extra, .ratio = extra / total->sum.usd};
    for (enum rebuild_cause cause = 0; cause < CAUSE_COUNT; cause++) {
        if (rebuilds->by_cause[cause].extra_usd > rebuilds->by_cause[tip.cause].extra_usd)
            tip.cause = cause;
    }
    return tip;
}

static struct tip on_commands(const struct command_cost *commands, size_t count) {
    enum { FEWEST_RUNS = 3, LEAST_TIMES = 3 };
    double plain = 0;
    for (size_t i = 0; i < count; i++)
        plain = commands[i].name ? plain : command_average_usd(&commands[i]);
    struct tip tip = {0};
    for (size_t i = 0; i < count && plain > 0; i++) {
        double average = command_average_usd(&commands[i]);
        double above = (average - plain) * (double)commands[i].priced_runs;
        if (commands[i].priced_runs >= FEWEST_RUNS && average >= LEAST_TIMES * plain && above > tip.usd)
            tip = (struct tip){TIP_COMMAND, above, average / plain, .name = commands[i].name};
    }
    return tip;
}

static struct tip on_models(const struct tally *total) {
    enum { LEAST_USD = 5, LEAST_PERCENT = 80 };
    static const char cheaper[] = "claude-sonnet-5-6";
    struct sum heavy = {0};
    for (const struct model_sum *each = total->models; each; each = each->next) {
        struct str name = str_from(each->model);
        if (!each->sum.unpriced && (str_contains(name, "opus") || str_contains(name, "fable")))
            sum_add(&heavy, &each->sum);
    }
    if (total->sum.usd < LEAST_USD || 100 * heavy.usd < LEAST_PERCENT * total->sum.usd)
        return (struct tip){0};
    struct usage usage = {heavy.input,    heavy.output,   heavy.cache_read,
                          heavy.write_5m, heavy.write_1h, .is_sum = true};
    return (struct tip){TIP_MODELS, heavy.usd - price_request(cheaper, &usage), heavy.usd / total->sum.usd,
                        .name = cheaper};
}

struct tips tips_find(const struct tally *total, const struct rebuild_totals *rebuilds,
                      const struct command_cost *commands, size_t command_count) {
    struct tip found[TIP_KINDS] = {on_rebuilds(total, rebuilds), on_commands(commands, command_count),
                                   on_models(total)};
    struct tips tips = {0};
    for (size_t i = 0; i < TIP_KINDS; i++) {
        if (!(found[i].usd > 0))
            continue;
        size_t place = tips.count++;
        for (; place > 0 && tips.items[place - 1].usd < found[i].usd; place--)
            tips.items[place] = tips.items[place - 1];
        tips.items[place] = found[i];
    }
    return tips;
}
