#include "guard/rule/spelling.h"

#include <ctype.h>
#include <string.h>

#define NOT_DEFINED "(?<!def |function |fn |func )"
#define GAP "\\s{0,40}+"

void spelling_add_literal(struct buf *regex, struct str text) {
    for (size_t i = 0; i < text.len; i++) {
        if (ispunct((unsigned char)text.ptr[i]))
            buf_add_char(regex, '\\');
        buf_add_char(regex, text.ptr[i]);
    }
}

static struct str leading_name(struct str text) {
    size_t end = 0;
    while (end < text.len && is_name_byte(text.ptr[end]))
        end++;
    return str_slice(text, 0, end);
}

static struct str without_comment_mark(struct str code) {
    if (str_starts_with(code, "//") || str_starts_with(code, "/*"))
        code = str_skip(code, 2);
    else if (str_starts_with(code, "# ") || is_among(code, "#noqa*|#type:*"))
        code = str_skip(code, 1);
    return str_trim(str_ends_with(code, "*/") ? str_slice(code, 0, code.len - 2) : code);
}

bool is_directive(struct str code) {
    return without_comment_mark(code).len < code.len ||
           is_among(
               code,
               "@ts-*|ts-ignore|ts-nocheck|ts-expect-error|eslint-disable*|biome-ignore*|prettier-ignore|"
               "noqa*|nolint*|nosec|type:*|pylint:*|pyright:*|pragma:*|rubocop:*|swiftlint:*|istanbul*") ||
           is_exactly_among(code, "TODO|FIXME|XXX|HACK");
}

static bool is_sql_type(struct str code) {
    return is_exactly_among(code, "timestamp|varchar|serial|money");
}

bool is_sql(struct str code) {
    return is_sql_type(code) ||
           is_exactly_among(leading_name(code),
                            "SELECT|DROP|TRUNCATE|DELETE|ALTER|INSERT|UPDATE|CREATE|GRANT|"
                            "ON|CASCADE|OFFSET|NATURAL|ORDER|FOREIGN|VARCHAR|SERIAL");
}

struct speller {
    struct buf regex;
    struct str rest;
    struct str needle;
    bool started;
    bool is_import; /* whose star is its own, as in `use super::*` */
};

static void spell_name(struct speller *s, struct str name) {
    bool alone = !s->started && name.len == s->rest.len;
    bool is_caught = str_is(name, "e") && (s->started ? name.ptr[-1] == '(' : str_starts_with(s->rest, "e."));
    bool is_flag = s->started && (name.ptr[-1] == '-' || name.ptr[-1] == '+');
    if (is_caught ||
        (!alone && !is_flag && is_exactly_among(name, "x|y|X|Y|T|foo|bar|Foo|xxx|something|expr"))) {
        buf_add_text(&s->regex, s->started ? "[^\\n]{1,80}?" : "\\w{1,80}+");
    } else {
        buf_add(&s->regex, name);
        s->needle = name.len > s->needle.len ? name : s->needle;
    }
    s->rest = str_skip(s->rest, name.len);
    if (!str_starts_with(s->rest, "*") && (s->rest.len || !str_ends_with(name, "_")))
        buf_add_text(&s->regex, "(?![\\w$])");
}

static void spell_sign(struct speller *s) {
    struct str rest = s->rest;
    size_t length = 1;
    bool joined = s->started && (is_name_byte(rest.ptr[-1]) || strchr(".-:", rest.ptr[-1]));
    if (is_exactly_among(rest, "()|(...)|(…)")) {
        buf_add_text(&s->regex, " ?(?:<[^()\\n]{0,80}>)?\\(");
        length = rest.len;
    } else if (str_starts_with(rest, "().")) {
        buf_add_text(&s->regex, "\\([^\\n]{0,80}?\\)");
        length = 2;
    } else if (str_starts_with(rest, "...") || str_starts_with(rest, "…")) {
        buf_add_text(&s->regex, "[^\\n]{0,80}?");
        length = 3;
    } else if (rest.ptr[0] == '*' && joined && !s->is_import) {
        buf_add_text(&s->regex, "\\w*+");
    } else if (strchr("\"'", rest.ptr[0])) {
        buf_add_text(&s->regex, "[\"'`]");
    } else if (rest.ptr[0] == ' ') {
        buf_add_text(&s->regex, GAP);
    } else {
        bool loose = s->started && strchr("=,:{})", rest.ptr[0]);
        buf_add_text(&s->regex, joined && rest.ptr[0] == ':' ? "\"?" : "");
        buf_add_text(&s->regex, loose ? GAP : "");
        spelling_add_literal(&s->regex, str_slice(rest, 0, 1));
        buf_add_text(&s->regex, rest.len > 1 && strchr("=,:{(", rest.ptr[0]) ? GAP : "");
    }
    s->rest = str_skip(rest, length);
}

static uint32_t languages_spelled(struct str code) {
    if (str_starts_with(code, "React.") ||
        (is_among(code, "console.*|process.*|document.*|window.*|require|fetch|alert|let|undefined") &&
         islower((unsigned char)code.ptr[0])))
        return IN_SCRIPT | IN_HTML;
    if (is_among(code, "unwrap*|.unwrap*|expect|expect(*|.expect(*"))
        return IN_RUST;
    if (is_among(code, "null"))
        return IN_PROGRAMS;
    if (is_sql_type(code))
        return IN_SQL;
    if (is_among(code, "interface|namespace"))
        return IN_TS;
    if (str_starts_with(code, "set -") || str_starts_with(code, "set +"))
        return IN_SHELL;
    /* Settings, and values such as `ubuntu-latest`. */
    if (!has_any_of(code, "(") && (str_contains(code, ": ") || str_contains(code, " = ") ||
                                   has_any_of(code, "-\"") || str_ends_with(code, ":latest")))
        return IN_CODE | IN_YAML | IN_DATA;
    return is_among(code, "assert|global|lambda") ? IN_PYTHON : IN_CODE;
}

/* Leaves out what varies from one use to the next: the end of a tag, and the rest of an attribute. */
static struct str essential_part(struct str code) {
    if (str_starts_with(code, "<") && str_ends_with(code, ">") && !has_any_of(code, "="))
        return str_slice(code, 0, 1 + leading_name(str_skip(code, 1)).len);
    if (str_starts_with(code, "#[") && str_ends_with(code, ")]"))
        return str_slice(code, 0, code.len - 2);
    return str_ends_with(code, ";") ? str_slice(code, 0, code.len - 1) : code;
}

/* `os.environ` may come in as "from os import environ", and `sync::Mutex` as "sync::{Arc, Mutex}". */
static void add_import_of_member(struct buf *regex, struct str code) {
    struct str owner = str_ends_with(code, "()") ? str_slice(code, 0, code.len - 2) : code;
    bool is_rust = str_contains(owner, "::");
    struct str member = str_cut_last(&owner, is_rust ? ':' : '.');
    if (!owner.len || !member.len || leading_name(member).len < member.len || has_any_of(owner, " (<"))
        return;
    buf_add_text(regex, is_rust ? "|\\b" : "|\\bfrom ");
    spelling_add_literal(regex, owner);
    buf_printf(regex, "%s\\b%.*s\\b",
               is_rust ? ":\\{[^;]{0,200}?" : " import (?:\\([\\w,\\s]{0,400}?|[\\w, ]{0,200}?)",
               STR_ARG(member));
}

struct ban spelling_ban(struct arena *arena, struct str code, enum usage usage) {
    static const char *const frames[][2] = {
        [USAGE_ANY] = {"(?<![\\w$])" NOT_DEFINED, ""},
        [USAGE_CALL] = {"(?<![\\w$])" NOT_DEFINED
                        "(?:(?<=@)|(?=\\w++(?:!?\\(|::))|(?<!\\.)(?=\\w++(?:\\.\\w| [\\d\"'$])))",
                        ""},
        [USAGE_BUILTIN] = {"(?:(?<![\\w$.>])|(?<=window\\.|globalThis\\.))" NOT_DEFINED,
                           "(?:!? ?\\(| [\"'$@a-z])"},
        [USAGE_THROWN] = {"\\b(?:throw(?: new)?|raise) ", ""},
        [USAGE_KEYWORD] = {"(?<![\\w$.-])", "(?![:=-])"},
    };
    struct ban ban = {.kind = BAN_CODE, .name = arena_copy(arena, code), .zones = ZONE_CODE};
    struct speller s = {.rest = essential_part(code),
                        .is_import = str_starts_with(code, "use ") || str_starts_with(code, "import ")};
    bool sql = is_sql(code);
    ban.scope.languages = languages_spelled(code);
    if (is_directive(code)) {
        ban.zones = ZONE_COMMENT;
        s.rest = without_comment_mark(code);
        buf_add_text(&s.regex, "(?:(?:#|//|/\\*)[ *@]{0,4}|(?=[A-Z]{3}))");
    } else if (sql) {
        ban.zones |= ZONE_STRING;
        buf_add_text(&s.regex, has_any_of(code, " ") || is_sql_type(code) ? "(?i)" : "");
        usage = USAGE_ANY;
    } else if (has_any_of(str_slice(code, 0, 1), "\"'/{") || str_contains(code, "://") ||
               (has_any_of(code, "-") && !has_any_of(code, " (>")) || is_among(code, "localhost*|:latest")) {
        ban.zones |= ZONE_STRING;
    }
    if (s.rest.len && is_name_byte(s.rest.ptr[0]))
        buf_add_text(&s.regex, frames[usage][0]);
    for (; s.rest.len; s.started = true) {
        struct str name = leading_name(s.rest);
        if (name.len)
            spell_name(&s, name);
        else
            spell_sign(&s);
    }
    buf_add_text(&s.regex, frames[usage][1]);
    if (ban.zones == ZONE_CODE)
        add_import_of_member(&s.regex, code);
    const char *pattern = buf_finish(&s.regex, arena);
    ban.pattern = s.needle.len > 1 ? pattern : NULL;
    ban.needle = sql ? NULL : arena_copy(arena, s.needle);
    return ban;
}

struct ban spelling_setting(struct arena *arena, struct str setting) {
    struct ban ban = spelling_ban(arena, setting, USAGE_ANY);
    if (ban.pattern)
        ban.pattern = arena_printf(arena, "^[ \\t-]{0,40}+\\K(?:%s)%s", ban.pattern,
                                   has_any_of(setting, ":") ? "" : ":");

    return ban;
}
