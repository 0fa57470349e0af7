#ifndef FAREBOX_GUARD_RULE_THING_H
#define FAREBOX_GUARD_RULE_THING_H

#include "guard/rule/ban.h"

/* What a name in a rule stands for: a path, command, package or piece of code. */

/** What a rule says must not be done to a thing. A verb that does several is a set of these. */
enum {
    DEED_EDIT = ACTION_EDIT,
    DEED_CREATE = ACTION_CREATE,
    DEED_DELETE = ACTION_DELETE,
    DEED_COMMIT = ACTION_COMMIT,
    DEED_READ = ACTION_READ,
    DEED_USE = 32,
    DEED_CALL = 64,
    DEED_IMPORT = 128,
    DEED_RUN = 256,
    DEED_THROW = 512,
    DEED_DEPEND = 1024, /* on a package, as opposed to a module of the project */
    DEED_SET = 2048,    /* a key in front matter or a config file */
    DEEDS_CHANGING = DEED_EDIT | DEED_CREATE | DEED_DELETE,
    DEEDS_ON_FILES = DEED_USE - 1,
};

/** Adds the bans, if any, that keep `deeds` from being done to `name` to `bans`. */
void thing_ban(struct arena *arena, struct buf *bans, struct str name, unsigned deeds);

bool is_path(struct str name);
bool is_program(struct str name);

/** A tool, package or construct that projects often forbid: a rule about it is seldom a narrow one. */
bool is_well_known(struct str name);

/** A name of several parts, such as `OptionDefinitions` or `os.path`, which seldom means two things. */
bool is_distinctive(struct str name);

/** One word, such as `session`, that is not known as a tool or function. */
bool is_everyday_word(struct str name);

/** As "fix: a typo", which rules quote as an example. */
bool is_commit_subject(struct str name);

/** A program such as git or grep with nothing after it, which a rule about one of its uses cannot ban. */
bool has_many_uses(struct str name);

/** A name such as `main` or `String`, which no rule means to forbid everywhere. */
bool is_everywhere(struct str name);

/** A known package or program, though it may also be an everyday word. */
bool is_tool(struct str name);

/** Whether a word names something even with no backticks around it. */
bool looks_like_code(struct str word);

/** The globs, one a line and in lower case, for a path as people write it. */
struct str path_globs(struct arena *arena, struct str path);

/** The package managers that choosing `name` rules out, as command lines; NULL if it is not one. */
const char *rivals_of(struct str name);

#endif
