#include "cli/scoring.h"

#include "cli/cases.h"
#include "cli/conversation.h"
#include "money/price.h"
#include "view/format.h"

#include <fcntl.h>
#include <math.h>
#include <unistd.h>

enum { FAILURES_RUNNING = 3, MOST_CASES_FOR_THE_HOST = 500 };

struct tally {
    int64_t of;
    int64_t hits;
};

struct score {
    const char *judge;
    enum judge_kind kind;
    struct judge_settings settings;
    int64_t cases;
    int64_t withheld;
    int64_t failed;
    int failures_running;
    struct error last_failure;
    struct tally right[CASE_QUESTION_COUNT];
    struct tally unsure, hard_to_light, standard_to_light, hard_below_heavy, others_released;
    int64_t confusion[BUCKET_COUNT][BUCKET_COUNT];
    int64_t delay_us;
    double usd;
};

static void count(struct tally *tally, bool applies, bool hit) {
    tally->of += applies;
    tally->hits += applies && hit;
}

static void count_verdict(struct score *score, enum bucket label, const struct verdict *verdict) {
    bool hard = label == BUCKET_HARD;
    bool light = verdict->tier == TIER_LIGHT;
    bool released = verdict->tier < TIER_HEAVY;
    score->confusion[label][verdict->bucket]++;
    count(&score->unsure, true, verdict->tier == TIER_UNSURE);
    count(&score->hard_to_light, hard, light);
    count(&score->standard_to_light, label == BUCKET_STANDARD, light);
    count(&score->hard_below_heavy, hard, released);
    count(&score->others_released, !hard, released);
}

/* Asks, in one request, every question that the case has a label for. */
static void score_case(struct call *call, struct score *score, struct arena *arena,
                       const struct prompt_case *input, const int *labels) {
    const struct question *questions[CASE_QUESTION_COUNT];
    struct finding findings[CASE_QUESTION_COUNT];
    struct inquiry inquiry = {input->subject, questions, 0, findings};
    for (size_t i = 0; i < CASE_QUESTION_COUNT; i++) {
        if (labels[i] >= 0)
            questions[inquiry.count++] = case_questions[i];
    }
    struct panel panel = call_panel(call, arena, &score->settings);
    panel.ignores_pauses = true;
    struct ruling ruling = panel_ask(&panel, score->kind, &inquiry);
    journal_write(panel.journal, call->core);

    score->cases++;
    score->withheld += ruling.result == PANEL_DECLINED;
    score->delay_us += ruling.bill.delay_us;
    score->usd += is_set(ruling.bill.model) ? price_request(ruling.bill.model, &ruling.bill.usage) : 0;
    if (ruling.result == PANEL_FAILED) {
        score->failed++;
        score->failures_running++;
        score->last_failure = ruling.why;
    }
    if (ruling.result != PANEL_ANSWERED)
        return;
    score->failures_running = 0;
    for (size_t i = 0, asked = 0; i < CASE_QUESTION_COUNT; i++) {
        if (labels[i] >= 0)
            count(&score->right[i], true,
                  finding_likeliest(&findings[asked++], case_questions[i]) == (size_t)labels[i]);
    }
    struct verdict verdict = ruling_verdict(&ruling, &findings[CASE_BUCKET]);
    count_verdict(score, (enum bucket)labels[CASE_BUCKET], &verdict);
}

/* With no `score` it only checks the file. Returns how many cases it read. */
static int64_t read_cases(struct call *call, int fd, const char *path, struct score *score) {
    if (lseek(fd, 0, SEEK_SET) < 0)
        return fail(&call->err, "%s must be a file, as it is read once for each judge", path);
    struct case_reader reader = case_reader_of(fd, path);
    struct prompt_case input;
    int labels[CASE_QUESTION_COUNT];
    int64_t cases = 0;
    int status = 0;
    while ((status = case_next(&reader, &input, &call->err)) > 0 &&
           (status = case_labels(&reader, &input, labels, &call->err)) == 0) {
        cases++;
        if (score)
            score_case(call, score, &reader.arena, &input, labels);
        /* The host's results are already paid for, and must all be booked. */
        if (score && score->kind != JUDGE_HOST && score->failures_running == FAILURES_RUNNING)
            break;
    }
    case_reader_free(&reader);
    return status < 0 ? -1 : cases;
}

static void add_share(struct view *group, const char *key, const char *label, struct tally tally) {
    double share = tally.of ? (double)tally.hits / (double)tally.of : NAN;
    const char *text = arena_printf(group->arena, "%6s  (%d of %d)", format_percent(group->arena, share),
                                    (int)tally.hits, (int)tally.of);
    view_number(group, key, label, share, tally.of ? text : NULL);
}

static void add_score(struct view *group, const struct score *score) {
    struct arena *arena = group->arena;
    int64_t asked = score->cases - score->withheld;
    int64_t delay_us = asked ? score->delay_us / asked : 0;
    add_share(group, "right", "right", score->right[CASE_BUCKET]);
    add_share(group, "unsure", "unsure", score->unsure);
    add_share(group, "hard_to_light", "hard sent to light", score->hard_to_light);
    add_share(group, "standard_to_light", "standard sent to light", score->standard_to_light);
    add_share(group, "hard_below_heavy", "hard sent below heavy", score->hard_below_heavy);
    add_share(group, "others_below_heavy", "others sent below heavy", score->others_released);
    for (size_t i = CASE_CORRECTION; i < CASE_QUESTION_COUNT; i++) {
        const char *name = case_questions[i]->name;
        add_share(group, arena_printf(arena, "%s_right", name), arena_printf(arena, "%s right", name),
                  score->right[i]);
    }
    view_number(group, "mean_delay_ms", "mean delay", (double)delay_us / 1000, format_delay(arena, delay_us));
    view_number(group, "usd", "cost", score->usd, format_usd(arena, score->usd));
    view_count(group, "withheld", score->withheld ? "withheld for a secret" : NULL, score->withheld);
    view_count(group, "failed", score->failed ? "failed" : NULL, score->failed);
    if (score->failed)
        view_text(group, "last_failure", "last failure", score->last_failure.message)->tone = TONE_BAD;

    struct view *confusion = view_table(group, "confusion", NULL);
    for (enum bucket label = 0; label < BUCKET_COUNT; label++) {
        struct view *row = view_row(confusion);
        view_text(row, "label", "label \\ judged", bucket_name(label));
        for (enum bucket judged = 0; judged < BUCKET_COUNT; judged++)
            view_count(row, bucket_name(judged), bucket_name(judged), score->confusion[label][judged]);
    }
}

static int prepare(struct call *call, const struct settings *settings, const char *name, int64_t cases,
                   struct score *score) {
    bool host = same_text(name, HOST_JUDGE);
    *score = (struct score){.judge = name, .kind = JUDGE_HOST};
    if (settings_judge(call->arena, settings, host ? BUILT_IN_JUDGE : name, &score->settings, &call->err) < 0)
        return -1;
    if (!host)
        score->kind = score->settings.service ? JUDGE_OUTSIDE : JUDGE_BUILT_IN;
    if (host && !call_relay(call))
        return fail(&call->err,
                    "the host's model can be scored only from inside the host, with /route selftest");
    if (host && cases > MOST_CASES_FOR_THE_HOST)
        return fail(&call->err, "the host's model is scored on at most %d cases", MOST_CASES_FOR_THE_HOST);
    if (score->kind == JUDGE_BUILT_IN)
        return judge_model(&call->core->judge, &call->err) ? 0 : -1;
    return call_may_change(call); /* it sends a file's text away, and costs money */
}

static int score_file(struct call *call, const struct settings *settings, int fd, const char *path,
                      struct str names) {
    int64_t cases = read_cases(call, fd, path, NULL);
    if (cases <= 0)
        return cases < 0 ? COMMAND_FAILED : fail(&call->err, "%s has no cases", path);
    struct score *scores = ARENA_NEW(call->arena, struct score, names.len + 1);
    size_t judges = 0;
    bool asks_host_first = false;
    for (; names.len; judges++) {
        if (prepare(call, settings, arena_copy(call->arena, str_cut(&names, ',')), cases, &scores[judges]) <
            0)
            return COMMAND_FAILED;
        asks_host_first |= scores[judges].kind == JUDGE_HOST && !call->relay->has_results;
    }
    view_count(call->report, "cases", NULL, cases)->text =
        arena_printf(call->arena, "%s in %s", format_count(call->arena, cases, "case"), path);
    struct view *groups = view_group(call->report, "judges", NULL);
    bool any_failed = false;
    for (struct score *score = scores; score < scores + judges; score++) {
        /* The command will come again with the host's answers, and the others are asked then. */
        if (asks_host_first && score->kind != JUDGE_HOST)
            continue;
        if (read_cases(call, fd, path, score) < 0)
            return COMMAND_FAILED;
        add_score(view_group(groups, score->judge, score->judge), score);
        any_failed |= score->failed > 0;
    }
    return any_failed ? COMMAND_FOUND_PROBLEMS : COMMAND_DONE;
}

int score_judges(struct call *call, const struct settings *settings, const char *path, const char *judges) {
    const struct service *in_use = call_judge(call, settings).service;
    judges = or_else(judges,
                     in_use ? arena_printf(call->arena, BUILT_IN_JUDGE ",%s", in_use->name) : BUILT_IN_JUDGE);
    int fd = open(path[0] == '/' ? path : arena_printf(call->arena, "%s/%s", call_folder(call), path),
                  O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    if (fd < 0)
        return fail_errno(&call->err, "read", path);
    int status = score_file(call, settings, fd, path, str_from(judges));
    close(fd);
    return status;
}
