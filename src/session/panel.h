#ifndef FAREBOX_SESSION_PANEL_H
#define FAREBOX_SESSION_PANEL_H

#include "judge/remote.h"
#include "session/journal.h"

/** The judges as one event or command may use them. Each call, its cost and any failure go to the journal. */
struct panel {
    struct core *core;
    struct journal *journal;
    struct judge_settings settings;
    struct relay *relay; /* NULL where no adapter can call the host's model */
    bool routing;        /* the built-in judge's answers are recorded only then */
    bool ignores_pauses;
};

enum judge_kind { JUDGE_BUILT_IN, JUDGE_HOST, JUDGE_OUTSIDE };

enum panel_result {
    PANEL_ANSWERED,
    PANEL_FAILED,   /* the findings are even odds, and not trusted */
    PANEL_DECLINED, /* nothing was sent: the text holds a secret, or the judge is paused */
    PANEL_PENDING,  /* the request is in the relay */
};

/** Who answered, and how its probabilities become a tier. */
struct ruling {
    enum panel_result result;
    const char *judge;
    struct cutoffs cutoffs;
    struct bill bill;
    struct error why; /* it failed or declined */
};

/** NULL unless the event's adapter can call the host's model. */
struct relay *panel_relay(struct arena *arena, const struct event *event);

struct ruling panel_ask(struct panel *panel, enum judge_kind kind, const struct inquiry *inquiry);

/** Asks the judge that the user has named. What that one may not be sent goes to the built-in one. */
struct ruling panel_ask_named(struct panel *panel, const struct inquiry *inquiry);

/** Unsure, unless the judge answered. */
struct verdict ruling_verdict(const struct ruling *ruling, const struct finding *bucket);
/** The same with its outlook, from the findings for all of verdict_questions. */
struct verdict ruling_full_verdict(const struct ruling *ruling, const struct finding *findings);

#endif
