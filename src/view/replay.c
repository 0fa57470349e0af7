#include "view/replay.h"

#include "base/clock.h"
#include "view/format.h"

#include <math.h>

static double saved_share(const struct replay *replay, size_t scenario) {
    return 1 - replay->bills[scenario].usd / replay->bills[REPLAY_BASELINE].usd;
}

const char *replay_headline(struct arena *arena, const struct replay *replay) {
    const struct scenario *routed = &replay->scenarios[REPLAY_ROUTED];
    double saved = saved_share(replay, REPLAY_ROUTED);
    return arena_printf(arena, "%s would have cost an estimated %s, against %s on %s: %s %s.", routed->name,
                        format_usd(arena, replay->bills[REPLAY_ROUTED].usd),
                        format_usd(arena, replay->bills[REPLAY_BASELINE].usd),
                        routed->model ? format_model(arena, routed->model) : "the models that you used",
                        format_percent(arena, fabs(saved)), saved < 0 ? "more" : "less");
}

static void add_usd(struct view *parent, const char *key, const char *label, double usd) {
    view_number(parent, key, label, usd, format_usd(parent->arena, usd));
}

static void add_scenarios(struct view *root, const struct replay *replay) {
    struct arena *arena = root->arena;
    struct view *table = view_table(root, "scenarios", NULL);
    for (size_t i = REPLAY_RECORDED; i < replay->scenario_count; i++) {
        const struct replayed_bill *bill = &replay->bills[i];
        struct view *row = view_row(table);
        view_text(row, "name", "", replay->scenarios[i].name);
        add_usd(row, "usd", "cost", bill->usd);
        view_number(row, "saved", "saved", saved_share(replay, i),
                    format_percent(arena, saved_share(replay, i)));
        view_count(row, "compactions", "compactions", bill->compactions)->expendable = 1;
        for (size_t j = 0; j < MAX_ALIASES && replay->catalogue->aliases[j].alias; j++) {
            const char *family = replay->catalogue->aliases[j].alias;
            double share = (double)bill->turns_by_family[j] / (double)bill->turns;
            view_number(row, family, family, share, share > 0 ? format_percent(arena, share) : "");
        }
    }
}

static void add_levers(struct view *root, const struct replay *replay) {
    const struct replayed_bill *baseline = &replay->bills[REPLAY_BASELINE];
    const struct replayed_bill *routed = &replay->bills[REPLAY_ROUTED];
    double compaction = baseline->usd - replay->bills[REPLAY_COMPACTION_ALONE].usd;
    double agents = baseline->agents_usd - routed->agents_usd;
    struct view *levers = view_group(
        root, "saved_usd", arena_printf(root->arena, "Saved by %s", replay->scenarios[REPLAY_ROUTED].name));
    add_usd(levers, "compaction", "compaction alone", compaction);
    add_usd(levers, "switching", "switching models too", baseline->usd - routed->usd - compaction - agents);
    add_usd(levers, "subagents", "routing subagents", agents);
}

static void add_turns(struct view *root, const struct replay *replay) {
    struct view *table = view_table(root, "turns", "Turns");
    for (const struct replayed_turn *turn = replay->turns; turn < replay->turns + replay->turn_count;
         turn++) {
        struct view *row = view_row(table);
        view_text(row, "uuid", "prompt", turn->id)->fit = FIT_CUT;
        view_text(row, "model", "model", turn->model);
        view_text(row, "effort", "effort", effort_level_name(turn->effort));
        view_count(row, "compactions", "compactions", turn->compactions);
        add_usd(row, "usd", "cost", turn->usd);
    }
}

static void add_assumptions(struct view *root, const struct replay *replay) {
    struct arena *arena = root->arena;
    int64_t lifetime = replay->scenarios[REPLAY_ROUTED].lifetime_ms;
    const char *text =
        arena_printf(arena,
                     "The agent is taken to do the same work on any model: prices can be replayed, quality "
                     "cannot. Caches last %s. Every "
                     "rewrite is charged, and 15k tokens of reading again for each compaction. Nothing is "
                     "claimed for effort, second opinions or "
                     "delegation. Side calls are left out. These "
                     "requests really cost %s at API prices%s.",
                     lifetime ? format_span(arena, lifetime) : "as long as they did",
                     format_usd(arena, replay->billed_usd),
                     replay->unpriced_requests
                         ? arena_printf(arena, ", without %s",
                                        format_count(arena, replay->unpriced_requests, "unpriced request"))
                         : "");
    view_datum(root, "assumptions", text);
    view_paragraph(view_group(root, NULL, NULL), TONE_DIM, text);
    if (replay->damaged_lines)
        view_line(root, TONE_WARNING, "Skipped %s.",
                  format_count(arena, replay->damaged_lines, "damaged line"));
}

void replay_view(struct view *root, const struct replay *replay, bool with_turns) {
    struct arena *arena = root->arena;
    const struct replayed_bill *routed = &replay->bills[REPLAY_ROUTED];
    view_datum(root, "preset", replay->scenarios[REPLAY_ROUTED].name);
    view_datum(root, "base", replay->scenarios[REPLAY_ROUTED].model);
    view_number(root, "baseline_usd", NULL, replay->bills[REPLAY_BASELINE].usd, NULL);
    view_number(root, "routed_usd", NULL, routed->usd, NULL);
    view_number(root, "billed_usd", NULL, replay->billed_usd, NULL);
    view_number(root, "unpriced_requests", NULL, (double)replay->unpriced_requests, NULL);
    if (!routed->turns) {
        view_paragraph(root, TONE_PLAIN,
                       "There is no Claude Code history to replay. If it is not in the usual place, set "
                       "CLAUDE_CONFIG_DIR.");
    } else {
        view_paragraph(root, TONE_STRONG,
                       arena_printf(arena, "Over %s in %s, %s", format_count(arena, routed->turns, "prompt"),
                                    format_count(arena, replay->conversations, "conversation"),
                                    replay_headline(arena, replay)));
        add_scenarios(root, replay);
        add_levers(root, replay);
        add_assumptions(root, replay);
    }
    if (with_turns)
        add_turns(root, replay);
}
