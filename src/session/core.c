#include "session/core.h"

#include "base/file.h"
#include "history/prompt_text.h"
#include "host/host.h"
#include "ledger/account.h"

void core_open(struct core *core, int ledger_wait_ms) {
    *core = (struct core){.ledger_wait_ms = ledger_wait_ms};
    core->paths = paths_find(&core->arena);
    core->judge.model_path = core->paths.model;
}

void core_drop_ledger(struct core *core) {
    if (core->account)
        account_free(core->account);
    ledger_close(core->ledger);
    core->ledger = NULL;
}

void core_close(struct core *core) {
    core_drop_ledger(core);
    http_close(&core->http);
    judge_close(&core->judge);
    arena_free(&core->arena);
}

struct ledger *core_ledger(struct core *core, struct error *err) {
    if (core->ledger)
        ledger_set_wait(core->ledger, core->ledger_wait_ms);
    else
        core->ledger = ledger_open(core->paths.ledger, core->ledger_wait_ms, &core->trouble, err);
    return core->ledger;
}

int core_mend_ledger(struct core *core, struct error *err) {
    core_drop_ledger(core);
    core->trouble.damaged = false;
    return ledger_mend(core->paths.ledger, core->ledger_wait_ms, err);
}

void core_follow_ledger(struct core *core) {
    if (core->ledger && ledger_was_replaced(core->ledger))
        core_drop_ledger(core);
    else if (core->ledger)
        ledger_rest(core->ledger);
}

struct account *core_account(struct core *core, const struct event *event, bool may_lag, struct error *err) {
    if (!core->account)
        core->account = ARENA_NEW(&core->arena, struct account, 1);
    if (!core->ledger && !file_exists(core->paths.ledger))
        return core->account;
    struct ledger *ledger = core_ledger(core, err);
    bool followed =
        ledger && account_follow(core->account, ledger, event->host->name, event->session, may_lag, err) == 0;
    return followed ? core->account : NULL;
}

int core_follow_text_setting(struct core *core, bool keep, struct error *err) {
    if (!file_exists(core->paths.ledger))
        return 0;
    struct ledger *ledger = core_ledger(core, err);
    return ledger ? prompt_text_follow_setting(ledger, keep, err) : -1;
}
