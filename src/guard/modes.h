#ifndef FAREBOX_GUARD_MODES_H
#define FAREBOX_GUARD_MODES_H

#include "base/json.h"

enum rule_mode { RULES_OFF, RULES_WARN, RULES_BLOCK, RULE_MODE_COUNT };

extern const char *const rule_mode_names[RULE_MODE_COUNT];

struct guard_settings {
    enum rule_mode rules;
    struct json muted; /* an object, by rule_id */
    bool ask;          /* a judge is sent what cannot be checked here */
    bool briefs;
    bool verify;
};

#endif
