#include "guard/glob.h"

#include <string.h>

/* Each piece of the pattern moves a set of offsets in the path forward, so nothing is ever tried twice. */

enum { PATTERN_LIMIT = 1024, PATH_LIMIT = 4096, BRACE_DEPTH_LIMIT = 8 };

/** The offset of the ] that closes the class at the start of `pattern`, or 0. */
static size_t class_end(struct str pattern) {
    size_t i = pattern.len > 1 && (pattern.ptr[1] == '!' || pattern.ptr[1] == '^') ? 3 : 2;
    while (i < pattern.len && pattern.ptr[i] != ']')
        i++;
    return i < pattern.len ? i : 0;
}

static bool class_has(struct str members, unsigned char c) {
    bool negated = members.ptr[0] == '!' || members.ptr[0] == '^';
    for (size_t i = negated; i < members.len; i++) {
        unsigned char low = (unsigned char)members.ptr[i];
        if (i + 2 < members.len && members.ptr[i + 1] == '-')
            i += 2;
        if (low <= c && c <= (unsigned char)members.ptr[i])
            return !negated;
    }
    return negated;
}

/** The offset of the first `wanted` outside inner braces, or the length. */
static size_t find_outside_braces(struct str text, char wanted) {
    size_t depth = 0;
    for (size_t i = 0; i < text.len; i++) {
        char c = text.ptr[i];
        if (c == wanted && !depth)
            return i;
        i += c == '\\';
        depth += c == '{';
        depth -= c == '}' && depth;
    }
    return text.len;
}

static void pass_byte(char c, struct str path, bool *reached) {
    for (size_t i = path.len; i > 0; i--)
        reached[i] = reached[i - 1] && path.ptr[i - 1] == c;
    reached[0] = false;
}

/** Any one character but a slash; with `members`, one of those. */
static void pass_character(struct str members, struct str path, bool *reached) {
    bool has[256];
    for (size_t c = 0; c < COUNT(has); c++)
        has[c] = c != '/' && (!members.len || class_has(members, (unsigned char)c));
    reached[path.len] = false;
    for (size_t i = path.len; i-- > 0;) {
        if (reached[i] && has[(unsigned char)path.ptr[i]])
            reached[i + str_head(str_skip(path, i), 1).len] = true;
        reached[i] = false;
    }
}

static void pass_folders(struct str path, bool *reached) {
    bool started = false;
    for (size_t i = 0; i < path.len; i++) {
        started |= reached[i];
        reached[i + 1] |= started && path.ptr[i] == '/';
    }
}

/** Returns how much of `pattern`, which starts with a star, it has used. */
static size_t pass_stars(struct str pattern, bool starts_name, struct str path, bool *reached) {
    if (starts_name && str_starts_with(pattern, "**/")) {
        pass_folders(path, reached);
        return 3;
    }
    for (size_t i = 0; i < path.len; i++)
        reached[i + 1] |= reached[i] && path.ptr[i] != '/';
    return 1;
}

static void pass_pattern(struct str pattern, struct str path, bool *reached, int depth);

static void pass_choices(struct str choices, struct str path, bool *reached, int depth) {
    bool start[PATH_LIMIT + 1];
    bool branch[PATH_LIMIT + 1];
    memcpy(start, reached, path.len + 1);
    memset(reached, 0, path.len + 1);
    for (size_t at = 0; at <= choices.len;) {
        size_t end = at + find_outside_braces(str_skip(choices, at), ',');
        memcpy(branch, start, path.len + 1);
        pass_pattern(str_slice(choices, at, end), path, branch, depth + 1);
        for (size_t i = 0; i <= path.len; i++)
            reached[i] |= branch[i];
        at = end + 1;
    }
}

static void pass_pattern(struct str pattern, struct str path, bool *reached, int depth) {
    for (size_t at = 0; at < pattern.len;) {
        struct str rest = str_skip(pattern, at);
        char c = rest.ptr[0];
        size_t bracket = c == '[' ? class_end(rest) : 0;
        size_t brace = c == '{' ? 1 + find_outside_braces(str_skip(rest, 1), '}') : rest.len;
        if (c == '*') {
            at += pass_stars(rest, !at || pattern.ptr[at - 1] == '/', path, reached);
        } else if (c == '?' || bracket) {
            pass_character(bracket ? str_slice(rest, 1, bracket) : STR(""), path, reached);
            at += bracket + 1;
        } else if (brace < rest.len && depth < BRACE_DEPTH_LIMIT) {
            pass_choices(str_slice(rest, 1, brace), path, reached, depth);
            at += brace + 1;
        } else {
            at += c == '\\' && rest.len > 1;
            pass_byte(pattern.ptr[at++], path, reached);
        }
    }
}

bool glob_matches(struct str pattern, struct str path) {
    bool folders_only = str_ends_with(pattern, "/");
    pattern.len -= folders_only;
    bool anchored = str_contains(pattern, "/");
    pattern = str_skip(pattern, str_starts_with(pattern, "./") ? 2 : str_starts_with(pattern, "/"));
    if (!pattern.len || pattern.len > PATTERN_LIMIT || path.len > PATH_LIMIT)
        return false;

    bool reached[PATH_LIMIT + 1];
    memset(reached, 0, path.len + 1);
    reached[0] = true;
    if (!anchored)
        pass_folders(path, reached);
    pass_pattern(pattern, path, reached, 0);
    for (size_t i = 0; i < path.len; i++)
        if (reached[i] && path.ptr[i] == '/')
            return true;
    return reached[path.len] && !folders_only;
}

bool globs_match(struct str patterns, struct str path) {
    bool matched = false;
    while (patterns.len) {
        struct str pattern = str_trim(str_cut(&patterns, '\n'));
        bool negated = str_starts_with(pattern, "!");
        if (matched == negated && glob_matches(str_skip(pattern, negated), path))
            matched = !negated;
    }
    return matched;
}
