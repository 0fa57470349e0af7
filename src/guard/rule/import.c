#include "guard/rule/import.h"

#include "guard/rule/spelling.h"

#include <string.h>

/* In these, "§" stands for the module, and "¶" for the way to it from another file of the project. */
#define INDENT "^[ \\t]{0,80}+"

static const struct {
    const char *files;
    const char *pattern;
} manifests[] = {
    {"package.json|composer.json", "\"§\"\\s?:\\s?\"(?:[~^<>=*\\d]|latest|workspace|catalog|npm:)"},
    {"pyproject.toml|Cargo.toml|Pipfile|setup.py",
     INDENT "§(?:\\.workspace)? ?=|(?<!name = )[\"']§(?:[\"'<>=~\\[]| [<>=~])|dependencies\\.§\\]"},
    {"pubspec.yaml", INDENT "§:"},
    {"requirements*", "^§(?![\\w.-])"},
    {"go.mod", "^(?:require)?[ \\t](?:[\\w./-]{0,100}/)?§(?:/v\\d+)? v(?![^\\n]{0,100}// indirect)"},
    {"Gemfile", "\\bgem [\"']§[\"']"},
};

static const struct {
    uint32_t languages;
    const char *pattern;
} sources[] = {
    {IN_SCRIPT, "\\b(?:from|import|require)\\s{0,4}\\(?\\s{0,40}[\"'`](?:node:|@|¶)?§"
                "(?:\\.[jt]sx?)?[\"'`/]"},
    {IN_DART, "\\b(?:import|export) [\"'](?:package:|¶)?§[\"'/.]"},
    {IN_PYTHON, INDENT "\\K(?:from \\.{0,4}|import (?:[\\w.]{1,80}(?: as \\w+)?, ?){0,20})§(?!\\w)"},
    {IN_GO,
     "^(?:import|[ \\t])[ \\t]{0,8}(?:[\\w.]{1,40} "
     ")?\"(?:(?=[\\w-]++\\.)(?:[\\w./-]{0,100}/)?§(?:/[\\w./-]{0,100})?|(?:\\w++/)?§)\"(?= *+(?://|\\r?$))"},
    {IN_RUST, "\\b(?:use|extern crate) §(?!\\w)|(?<![\\w:])§::"},
    {IN_C, "# ?include ?[<\"]§[>\"/.]"},
    {IN_RUBY, "\\brequire[ (][\"']§[\"'/]"},
    {IN_PROGRAMS, "\\b(?:import|using|use|alias) (?:static )?(?:[\\w.]{1,80}\\.)?§(?!\\w)"},
};

/* A call through one of these names is a use of the package, wherever it was imported. */
static const char unmistakable[] =
    "lodash|moment|dayjs|axios|requests|httpx|urllib|pickle|subprocess|unittest|pytz|argparse|"
    "ioutil|logrus|jest|sinon|chalk|dotenv|logging|threading";
static const char call[] =
    "|(?<![\\w$./-])(?<!def |function |"
    "func )§(?!\\.(?:append|extend|push|pop|add|items|sort|clear)\\b)(?:\\.\\w++){0,3}\\(";

static struct str stem_of(struct str module) {
    while (module.len && strchr("*/.", module.ptr[module.len - 1]))
        module.len--;
    struct str stem = module;
    if (is_among(str_cut_last(&stem, '.'), "js|jsx|ts|tsx|py|rs|rb|dart") && stem.len)
        module = stem;
    if (is_among(module, "node:*|package:*|./*"))
        return str_skip(module, str_find(module, module.ptr[0] == '.' ? STR("/") : STR(":")) + 1);
    if (str_starts_with(module, "src/") || str_starts_with(module, "../"))
        return str_skip(module, str_find(module, STR("/")) + 1);
    return module;
}

struct str import_needle(struct str module) {
    struct str stem = stem_of(module);
    size_t end = stem.len;
    while (end > 0 && is_name_byte(stem.ptr[end - 1]) && stem.ptr[end - 1] != '_')
        end--;
    return str_skip(stem, end);
}

static void add_module(struct buf *regex, struct str module, uint32_t language) {
    struct str stem = stem_of(module);
    if (language == IN_SCRIPT && stem.ptr > module.ptr && !str_starts_with(module, "node:"))
        buf_add_text(regex, "(?:src/)?");
    for (size_t i = 0; i < stem.len; i++) {
        if (strchr("-_", stem.ptr[i]))
            buf_add_text(regex, "[-_]");
        else if (stem.ptr[i] == '/' && language == IN_PYTHON)
            buf_add_text(regex, "\\.");
        else if (stem.ptr[i] == '*')
            buf_add_text(regex, "[\\w.-]*+");
        else
            spelling_add_literal(regex, str_slice(stem, i, i + 1));
    }
    if (str_ends_with(module, "*"))
        buf_add_text(regex, str_ends_with(module, "/*") ? "(?:/[\\w.-]++)?" : "[\\w.-]*+");
}

/* A file may be reached by any path, a folder from outside it, and a package by none. */
static const char *way_to(const struct ban *ban) {
    struct str module = str_from(ban->pattern);
    if (ban->is_package)
        return "";
    if (!has_any_of(module, "/") && stem_of(module).len < module.len && !has_any_of(module, ":*"))
        return "[.@~][\\w./-]{0,100}/";
    return has_any_of(module, "/") ? "[@~]/|(?:\\.\\.?/){1,9}" : "[@~]/|(?:\\.\\./){1,9}";
}

static const char *filled(struct arena *arena, const char *pattern, const struct ban *ban,
                          uint32_t language) {
    struct buf regex = {0};
    for (struct str rest = str_from(pattern); rest.len;) {
        size_t length = str_head(rest, 1).len;
        if (str_starts_with(rest, "§"))
            add_module(&regex, str_from(ban->pattern), language);
        else if (str_starts_with(rest, "¶"))
            buf_add_text(&regex, way_to(ban));
        else
            buf_add(&regex, str_slice(rest, 0, length));
        rest = str_skip(rest, length);
    }
    return buf_finish(&regex, arena);
}

const char *import_pattern(struct arena *arena, const struct ban *ban, struct str path,
                           const struct language *language, uint32_t *zones) {
    struct str module = str_from(ban->pattern);
    struct str name = str_cut_last(&path, '/');
    if (!stem_of(module).len)
        return NULL;
    *zones = ZONE_CODE | ZONE_STRING;
    for (size_t i = 0; i < COUNT(manifests); i++)
        if (is_among(name, manifests[i].files))
            return filled(arena, manifests[i].pattern, ban, 0);
    *zones = ZONE_CODE;
    for (size_t i = 0; i < COUNT(sources); i++)
        if (sources[i].languages & language->bit)
            return filled(
                arena,
                arena_printf(arena, "%s%s", sources[i].pattern, is_among(module, unmistakable) ? call : ""),
                ban, sources[i].languages);
    return NULL;
}

bool import_is_package(struct str module, struct str argument) {
    size_t end = argument.len ? 1 : 0;
    while (end < argument.len && !strchr("@=<>~[", argument.ptr[end]))
        end++;
    struct str name = str_slice(argument, 0, end);
    if (str_ends_with(module, "*"))
        return module.len > 1 &&
               str_equal(str_slice(name, 0, module.len - 1), str_slice(module, 0, module.len - 1));
    return str_equal(name, module) ||
           (is_among(name, "github.com/*") && str_equal(str_cut_last(&name, '/'), module));
}
