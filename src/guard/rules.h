#ifndef FAREBOX_GUARD_RULES_H
#define FAREBOX_GUARD_RULES_H

#include "guard/shell.h"
#include "judge/judge.h"

/* The rules in an instruction file, and what breaks them. No file is read here. */

struct rule {
    int64_t line;      /* from 1: where its sentence starts */
    const char *words; /* the sentence, on one line */
    /** What it forbids, where and with what exceptions. With none, only understanding can check it. */
    const struct ban *bans;
    size_t ban_count;
};

struct rule_list {
    const struct rule *rules;
    size_t count;
};

/** Takes any bytes. If `judge` is NULL or has no model, patterns alone are used. */
struct rule_list rules_read(struct arena *arena, struct str markdown, struct judge *judge);

/** For a cache that only this build of the program reads. rules_unpack returns false for damaged bytes. */
struct str rules_pack(struct arena *arena, struct rule_list list);
bool rules_unpack(struct arena *arena, struct str bytes, struct rule_list *list);

/** Whether patterns alone can check it: it has a ban that does not go by cues. */
bool rule_is_settled(const struct rule *rule);

/** Such as "the call console.log, under src/, except in tests". NULL if it has no bans. */
const char *rule_describe(struct arena *arena, const struct rule *rule);

/** A change, with what has been worked out about it, so that many rules can be checked quickly. */
struct examination;

/** A command is taken apart into its simple commands, and the files that those write, move and delete. */
struct examination *examine(struct arena *arena, const struct change *change);

/** Empty unless the change is a command. */
const struct shell_script *examination_script(const struct examination *examination);

/** How many commands and files each rule has to be held to, those in edited scripts included. */
size_t examination_steps(const struct examination *examination);

struct breach {
    const char *what;    /* such as "adds `console.log`" or "runs `npm install`" */
    const char *path;    /* of the file concerned; NULL for a command that is itself forbidden */
    int64_t line;        /* in the changed file; 0 if that is not known */
    const char *instead; /* what the rule recommends; NULL if it does not say */
    int64_t rule_line;   /* the line of the rule that names the thing */
};

/** Where a rule holds. */
struct reach {
    const char *root;      /* the folder that its paths start from; it holds only in there */
    const char *globs;     /* from the file's front matter, one a line; unset for all files */
    const char *rule_file; /* which may name what it forbids */
};

/** Whether what the change adds breaks the rule. Time is linear in the size of the change. */
bool rule_is_broken(struct examination *examination, const struct rule *rule, const struct reach *reach,
                    struct breach *breach);

#endif
