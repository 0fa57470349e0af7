#ifndef FAREBOX_VIEW_AUDIT_H
#define FAREBOX_VIEW_AUDIT_H

#include "ledger/audit.h"
#include "view/view.h"

/** The screen of `status --audit`. */
void audit_view(struct view *parent, const struct audit_page *page);

#endif
