#ifndef FAREBOX_JUDGE_SECRET_H
#define FAREBOX_JUDGE_SECRET_H

#include "base/str.h"

/** Whether the text seems to hold a key, token or password. In doubt it says yes. */
bool holds_secret(struct str text);

#endif
