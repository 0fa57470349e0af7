#ifndef FAREBOX_GUARD_TOOLS_H
#define FAREBOX_GUARD_TOOLS_H

#include "base/json.h"
#include "guard/change.h"

/* Every host has the same few kinds of tool, and spells them its own way. */

enum tool_kind {
    TOOL_OTHER,
    TOOL_COMMAND,
    TOOL_WRITE,
    TOOL_EDIT,
    TOOL_CELL_EDIT,
    TOOL_PATCH, /* in the "*** Begin Patch" format */
    TOOL_READ,
    TOOL_SEARCH,
    TOOL_TODOS,
    TOOL_AGENT,
    TOOL_SKILL,
};

/** One tool, and the members of its input. A NULL `name` ends a list. */
struct tool_form { // NOLINT(clang-analyzer-optin.performance.Padding): in the order that tables give
    const char *name;
    enum tool_kind kind;
    const char *subject; /* the file, a command's folder, an agent's type or a skill's name */
    const char *text;    /* the command, new text, patch, brief or to-dos */
    const char *old;     /* the text that an edit replaces, or a brief's title */
    const char *all;     /* whether an edit replaces every match, or the agent that a call resumes */
    const char *edits;   /* a list of edits, where the input is not just one */
    const char *mode;    /* the value of "mode" that selects this form */
    bool literal_paths;  /* "~" is a folder like any other */
};

/** As the host spells it. */
struct tool_call {
    const char *name;
    struct json input;
    const char *folder;   /* that it is made in */
    struct json original; /* of a past call: the text that it found in its file, if that was kept */
    bool is_past;         /* so the files are no longer as it found them */
    bool overwrote;       /* of a past call: its file was there before */
    bool failed;          /* of a call that has run */
    struct json output;
};

/** Never NULL. Of two forms with one name, it is the one whose `mode`, `text` and `subject` the input has. */
const struct tool_form *tool_form_of(const struct tool_form *forms, struct str name, struct json input);

/** The member `key` of `input`; absent if the form has no such key. */
struct json tool_member(struct json input, const char *key);

static inline bool tool_changes_files(const struct tool_form *form) {
    return form->kind >= TOOL_WRITE && form->kind <= TOOL_PATCH;
}

struct changes {
    const struct change *each;
    size_t count;
};

/** What the call would do: a command, or a change to each of its files. None for any other call. */
struct changes tool_changes(struct arena *arena, const struct tool_form *forms, const struct tool_call *call);

#endif
