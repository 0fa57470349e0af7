#include "money/tips.h"

#include <math.h>

double command_average_usd(const struct command_cost *command) {
    return command->priced_runs ? command->tally.sum.usd / (double)command->priced_runs : NAN;
}

struct threshold {
    double usd;
    int percent; /* of the total */
};

static const char standard_model[] = "claude-sonnet-5-6";
static const char light_model[] = "claude-haiku-5-5";

/* A tip whose pattern is not there saves nothing. */

static struct tip on_rebuilds(const struct tally *total, const struct rebuild_totals *rebuilds,
                              struct threshold least) {
    double extra = rebuilds->all.extra_usd;
    if (extra < least.usd || 100 * extra < least.percent * total->sum.usd)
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

static struct sum on_heavy_models(const struct tally *tally) {
    struct sum heavy = {0};
    for (const struct model_sum *each = tally->models; each; each = each->next) {
        struct str name = str_from(each->model);
        if (!each->sum.unpriced && (str_contains(name, "opus") || str_contains(name, "fable")))
            sum_add(&heavy, &each->sum);
    }
    return heavy;
}

static double less_on(const char *model, const struct sum *sum) {
    struct usage usage = {sum->input,    sum->output,   sum->cache_read,
                          sum->write_5m, sum->write_1h, .is_sum = true};
    return sum->usd - price_request(model, &usage);
}

static bool is_most_of(double usd, const struct tally *total, struct threshold least) {
    return total->sum.usd >= least.usd && 100 * usd >= least.percent * total->sum.usd;
}

static struct tip on_models(const struct tally *total, struct threshold least) {
    struct sum heavy = on_heavy_models(total);
    if (!is_most_of(heavy.usd, total, least))
        return (struct tip){0};
    return (struct tip){TIP_MODELS, less_on(standard_model, &heavy), heavy.usd / total->sum.usd,
                        .name = standard_model};
}

static struct tip on_agents(const struct tally *total, const struct agents_cost *agents,
                            struct threshold least) {
    if (!agents->route || !is_most_of(agents->usd, total, least))
        return (struct tip){0};
    struct sum heavy = on_heavy_models(&agents->on_route);
    const char *cheaper = heavy.requests ? standard_model : light_model;
    double usd = less_on(cheaper, heavy.requests ? &heavy : &agents->on_route.sum);
    return (struct tip){TIP_AGENTS, usd, agents->usd / total->sum.usd, .name = cheaper,
                        .route = agents->route};
}

static struct tips largest_first(const struct tip *found, size_t count) {
    const double rounding_usd = 1e-9;
    struct tips tips = {0};
    for (size_t i = 0; i < count; i++) {
        if (!(found[i].usd > rounding_usd))
            continue;
        size_t place = tips.count++;
        for (; place > 0 && tips.items[place - 1].usd < found[i].usd; place--)
            tips.items[place] = tips.items[place - 1];
        tips.items[place] = found[i];
    }
    return tips;
}

struct tips tips_find(const struct tally *total, const struct rebuild_totals *rebuilds,
                      const struct command_cost *commands, size_t command_count) {
    struct tip found[] = {on_rebuilds(total, rebuilds, (struct threshold){1, 10}),
                          on_commands(commands, command_count), on_models(total, (struct threshold){5, 80})};
    return largest_first(found, COUNT(found));
}

struct tips tips_for_prompt(const struct tally *total, const struct rebuild_totals *rebuilds,
                            const struct agents_cost *agents) {
    struct tip found[] = {
        on_rebuilds(total, rebuilds, (struct threshold){0.05, 0}),
        on_models(total, (struct threshold){NOTABLE_PROMPT_CENTS / 100.0, NOTABLE_HEAVY_PERCENT}),
        on_agents(total, agents, (struct threshold){NOTABLE_PROMPT_CENTS / 100.0, NOTABLE_AGENTS_PERCENT})};
    return largest_first(found, COUNT(found));
}
