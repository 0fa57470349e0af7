#ifndef FAREBOX_VIEW_STATUS_H
#define FAREBOX_VIEW_STATUS_H

#include "ledger/reports.h"
#include "ledger/savings.h"
#include "route/routes.h"
#include "view/view.h"

/** Each route with the model and effort that it comes to, and what is delegated. */
void routes_view(struct view *parent, const struct policy *policy);

/** Where each bucket went, delays, spend, savings, failures and the last decisions. */
void activity_view(struct view *parent, const struct activity *activity, const struct savings *savings,
                   int64_t now);

#endif
