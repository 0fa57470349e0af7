#include "session/core.h"

void core_open(struct core *core, int ledger_wait_ms) {
    *core = (struct core){.ledger_wait_ms = ledger_wait_ms};
    core->paths = paths_find(&core->arena);
    core->judge.model_path = core->paths.model;
}

void core_close(struct core *core) {
    ledger_close(core->ledger);
    http_close(&core->http);
    judge_close(&core->judge);
    arena_free(&core->arena);
}

struct ledger *core_ledger(struct core *core, struct error *err) {
    if (!core->ledger)
        core->ledger = ledger_open(core->paths.ledger, core->ledger_wait_ms, err);
    return core->ledger;
}
