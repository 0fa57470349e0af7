#include "cli/command.h"

#include "base/clock.h"
#include "base/file.h"
#include "base/process.h"
#include "host/checkup.h"
#include "host/install.h"
#include "host/package.h"
#include "judge/encoder/encoder.h"
#include "launch/light.h"
#include "launch/trial.h"
#include "ledger/reports.h"
#include "view/format.h"

#include <unistd.h>

static const char *shown(const struct checkup *checkup, const char *path) {
    return paths_shorten(checkup->arena, checkup->paths, path);
}

static struct inquiry trial_inquiry(struct finding *finding) {
    static const struct question *const question = &question_bucket;
    return (struct inquiry){{.text = STR("run the tests")}, &question, 1, finding};
}

static int verify_weights(const char *model_path, struct error *err) {
    struct encoder *encoder = encoder_open(model_path, err);
    int status = encoder ? encoder_verify(encoder, err) : -1;
    if (encoder)
        encoder_close(encoder);
    return status;
}

static void check_model(struct checkup *checkup, const char *model_path, bool deep) {
    struct judge judge = {.model_path = model_path};
    struct finding finding;
    struct inquiry inquiry = trial_inquiry(&finding);
    struct error err;
    int64_t started = clock_ticks_us();
    int status = judge_ask(&judge, &inquiry, &err);
    int64_t delay_us = clock_ticks_us() - started;
    if (status < 0 || (deep && verify_weights(model_path, &err) < 0))
        checkup_add(checkup, "judge", HEALTH_PROBLEM, "%s", err.message);
    else
        checkup_add(checkup, "judge", HEALTH_OK, "%s answered in %s (%s kernel)", shown(checkup, model_path),
                    format_delay(checkup->arena, delay_us), builtin_kernel(judge.model));
    judge_close(&judge);
}

static void check_outside_judge(struct call *call, struct checkup *checkup,
                                const struct judge_settings *judge) {
    const char *subject = "outside judge";
    const struct service *service = judge->service;
    struct service_key key = service_find_key(call->arena, checkup->paths, service, or_else(judge->url, ""));
    bool incomplete = !judge->url || (service->needs_key && !is_set(key.secret));
    if (!incomplete && !call_option(call, "--deep")) {
        checkup_add(checkup, subject, HEALTH_OK, "%s at %s, %s%s; --deep asks it a question", service->name,
                    judge->url, is_set(key.secret) ? "key from " : "no key",
                    is_set(key.secret) ? key.source : "");
        return;
    }
    /* An incomplete one fails before anything is sent, and says what it lacks. */
    struct finding finding;
    struct inquiry inquiry = trial_inquiry(&finding);
    struct panel panel = call_panel(call, call->arena, judge);
    panel.ignores_pauses = true;
    struct ruling ruling = panel_ask(&panel, JUDGE_OUTSIDE, &inquiry);
    if (!incomplete)
        journal_write(panel.journal, call->core);
    if (ruling.result == PANEL_ANSWERED)
        checkup_add(checkup, subject, HEALTH_OK, "%s answered in %s", service->name,
                    format_delay(call->arena, ruling.bill.delay_us));
    else
        checkup_add(checkup, subject, HEALTH_PROBLEM, "%s", ruling.why.message);
}

static void check_settings(struct call *call, struct checkup *checkup) {
    struct settings settings;
    if (call_settings(call, &settings) < 0) {
        checkup_add(checkup, "settings", HEALTH_PROBLEM, "%s. Nothing is routed until it is mended",
                    call->err.message);
        return;
    }
    if (settings.enabled)
        checkup_add(checkup, "settings", HEALTH_OK, "preset %s, in %s", settings.policy.preset,
                    shown(checkup, checkup->paths->config));
    else
        checkup_add(checkup, "settings", HEALTH_NOTE, "Farebox is off; `farebox on` switches it on");
    if (settings.judge.service)
        check_outside_judge(call, checkup, &settings.judge);
}

static void check_activity(struct checkup *checkup, const struct activity *activity, int64_t now) {
    const struct past_decision *last = activity->latest;
    while (last && last->next)
        last = last->next;
    if (!last)
        checkup_add(checkup, "activity", HEALTH_NOTE,
                    "no prompt has been seen yet; start a new conversation");
    else if (last->by_hook)
        checkup_add(checkup, "activity", HEALTH_NOTE,
                    "the last conversation ran without the mod, so only subagents could be routed; Codex has "
                    "none, and "
                    "`claude --debug` says why in Claude Code");
    else
        checkup_add(checkup, "activity", HEALTH_OK, "last decision %s ago",
                    format_span(checkup->arena, now - last->at));
    for (const struct failure_count *failure = activity->failure_kinds; failure; failure = failure->next)
        checkup_add(checkup, "failures", HEALTH_NOTE, "%s: %s, the last %s ago: %s", failure->kind,
                    format_count(checkup->arena, failure->count, "time"),
                    format_span(checkup->arena, now - failure->last_at), failure->last_detail);
}

static void check_ledger(struct call *call, struct checkup *checkup) {
    int64_t now = clock_now_ms();
    struct activity activity;
    struct ledger *ledger = call_ledger(call);
    if (ledger)
        ledger_begin(ledger);
    if (!ledger || ledger_commit(ledger, &call->err) < 0 || ledger_verify(ledger, &call->err) < 0 ||
        ledger_activity(call->arena, ledger, now, &activity, &call->err) < 0) {
        checkup_add(checkup, "ledger", HEALTH_PROBLEM, "%s. Routing goes on, unrecorded", call->err.message);
        return;
    }
    checkup_add(checkup, "ledger", HEALTH_OK, "%s", shown(checkup, checkup->paths->ledger));
    check_activity(checkup, &activity, now);
}

static void check_adapter(struct checkup *checkup, struct installation *plan, const struct host *host) {
    const char *subject = arena_printf(checkup->arena, "%s plugin", host->title);
    struct error err;
    host->diagnose(checkup);
    plan->planned = NULL;
    if (host_check_settings(checkup->arena, checkup->paths, host, &err) < 0)
        checkup_add(checkup, host->title, HEALTH_PROBLEM, "%s", err.message);
    host->plan_adapter(plan);
    const struct item *item = plan->planned;
    while (item && (item->state == ITEM_IN_PLACE || item->optional))
        item = item->next;
    if (item)
        checkup_add(checkup, subject, HEALTH_PROBLEM, "%s is %s; run `farebox init`",
                    shown(checkup, item->path),
                    item->state == ITEM_MISSING ? "missing" : "not this version's");
    else
        checkup_add(checkup, subject, HEALTH_OK, "installed");
}

static void check_login(struct call *call, struct checkup *checkup, const struct host *host) {
    const char *subject = arena_printf(checkup->arena, "%s login", host->title);
    struct settings settings;
    struct error err;
    const struct launcher *launcher = launcher_named(host->name, &err);
    if (!process_find(checkup->arena, host->name) || call_settings(call, &settings) < 0)
        return;
    struct seat seat = {.model = light_seat(checkup->arena, checkup->paths, &settings, launcher).model};
    int64_t started = clock_ticks_us();
    if (launcher_try(checkup->arena, launcher, seat, &err) == 0)
        checkup_add(checkup, subject, HEALTH_OK, "a real prompt was answered in %s",
                    format_delay(checkup->arena, clock_ticks_us() - started));
    else
        checkup_add(checkup, subject, HEALTH_PROBLEM, "%s; run `%s` and log in", err.message, host->name);
}

static void check_installation(struct call *call, struct checkup *checkup) {
    bool deep = call_option(call, "--deep");
    struct installation plan;
    struct error err;
    if (installation_begin(checkup->arena, checkup->paths, &plan, &err) < 0)
        checkup_add(checkup, "program", HEALTH_PROBLEM, "%s. Delete it and run `farebox init`", err.message);
    bool installed = access(plan.program, X_OK) == 0;
    const char *package = package_if_changed(checkup->arena, checkup->paths);
    if (installed && package)
        checkup_add(checkup, "program", HEALTH_NOTE,
                    "the package has changed; the next conversation takes it up, as does `%s init --refresh`",
                    shown(checkup, package));
    else if (installed)
        checkup_add(checkup, "program", HEALTH_OK, "%s", shown(checkup, plan.program));
    else
        checkup_add(checkup, "program", HEALTH_PROBLEM, "%s is missing; run `farebox init`",
                    shown(checkup, plan.program));
    /* Hosts run the installed copy, so that is the model that matters. */
    check_model(checkup, installed ? paths_model_beside(checkup->arena, plan.program) : checkup->paths->model,
                deep);
    bool found = false;
    for (const struct host *const *host = hosts; *host; host++) {
        if (host_is_present(checkup->arena, checkup->paths, *host)) {
            check_adapter(checkup, &plan, *host);
            if (deep && !call->event) /* a host would give up on the command first */
                check_login(call, checkup, *host);
            found = true;
        }
    }
    if (!found)
        checkup_add(checkup, "hosts", HEALTH_PROBLEM,
                    "no coding agent was found; install Claude Code, Pi, OpenCode, Hermes or Codex");
    installation_end(&plan);
}

static int run(struct call *call) {
    static const char *const names[] = {
        [HEALTH_OK] = "ok", [HEALTH_NOTE] = "note", [HEALTH_PROBLEM] = "problem"};
    static const enum tone tones[] = {
        [HEALTH_OK] = TONE_GOOD, [HEALTH_NOTE] = TONE_WARNING, [HEALTH_PROBLEM] = TONE_BAD};
    struct checkup checkup = {.arena = call->arena, .paths = &call->core->paths};
    check_installation(call, &checkup);
    check_settings(call, &checkup);
    check_ledger(call, &checkup);

    struct view *table = view_table(call->report, "checks", NULL);
    int64_t problems = 0;
    for (const struct check *check = checkup.first; check; check = check->next) {
        struct view *row = view_row(table);
        view_text(row, "health", NULL, names[check->health])->tone = tones[check->health];
        view_text(row, "subject", NULL, check->subject);
        view_text(row, "finding", NULL, check->finding);
        problems += check->health == HEALTH_PROBLEM;
    }
    view_count(call->report, "problems", NULL, problems);
    return problems ? COMMAND_FOUND_PROBLEMS : COMMAND_DONE;
}

static const struct command_option options[] = {
    {"--deep", NULL, "Also verify every weight, and send each host and outside judge one real prompt"},
    {0},
};

const struct command command_doctor = {
    "doctor", NULL, "Check the installation, and say how to mend it", run, ANYWHERE, .options = options,
};
