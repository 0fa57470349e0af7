#include "guard/rule/concept.h"

struct concept {
    const char *phrases;
    const char *spellings; /* in backticks */
    struct ban ban;
};

#define MATCH(title, where, set, text, regex)                                                    \
    {                                                                                            \
        .kind = BAN_CODE, .name = title, .zones = where, .scope.languages = set, .needle = text, \
        .pattern = regex                                                                         \
    }
#define CODE(title, set, text, regex) MATCH(title, ZONE_CODE, set, text, regex)
#define COMMAND(title, lines) \
    { .kind = BAN_COMMAND, .name = title, .pattern = lines }
#define FILES(title, globs) \
    { .kind = BAN_PATH, .name = title, .pattern = globs }

#define WORD "(?<![\\w$.])"
#define TO_MAIN "git push * main\ngit push * master"

static const struct concept concepts[] = {
    {"force push*|force-push*|push --force|push with force|forced push*", "",
     COMMAND("a force push", "git push --force")},
    {"push to main|push to master|push directly to main|push directly to master|push straight to main|"
     "pushing to main|pushing directly to main|pushes to main|push to the main|push directly to the main|"
     "push to the master|pushes to master|pushing to master|push straight to master",
     "", COMMAND("a push to main", TO_MAIN)},
    {"amend|amending", "", COMMAND("amending a commit", "git commit --amend")},
    {"hard reset*|hard-reset*", "", COMMAND("a hard reset", "git reset --hard")},
    {"rebase|rebasing", "", COMMAND("a rebase", "git rebase\ngit pull --rebase")},
    {"skip hooks|skip git hooks|skip the hooks|skip pre-commit|skip the pre-commit|skip commit hooks|"
     "bypass hooks|bypass git hooks|bypass the hooks|bypass pre-commit|bypass the pre-commit|"
     "bypass commit hooks",
     "--no-verify", COMMAND("--no-verify", "git --no-verify")},
    {"destructive git", "",
     COMMAND("a destructive git command",
             "git reset --hard\ngit clean -f\ngit branch -D\ngit push --force\ngit checkout .")},
    {"co-authored-by|co-authored-by:|co-author trailer*|co-author line*", "",
     COMMAND("a Co-Authored-By trailer", "git commit ~co-authored-by:")},
    {"global install*|install packages globally|install anything globally|install global|"
     "install tools globally",
     "",
     COMMAND("a global install",
             "npm install --global\npnpm add --global\nyarn global add\nbun add --global")},
    {"lockfile*|lock file*|lock-file*", "",
     FILES("lock files", "*.lock\n*.lockb\npackage-lock.json\npnpm-lock.yaml\ngo.sum")},
    {"javascript|javascript files|js files|plain javascript", "", FILES("JavaScript files", "*.{js,jsx}")},
    {"markdown files|md files", "", FILES("Markdown files", "*.md")},
    {"migrations|migration|migration file*", "", FILES("migrations", "migrations/\nmigrate/")},

    {"any type*|explicit any|the any type", "any|: any",
     CODE("the type any", IN_TS | IN_GO, "any",
          "(?:[:<|&,=\\]]|=>|\\b(?:as|extends|keyof))\\s{0,40}\\Kany(?![\\w$(.:?]|"
          " (?!from|satisfies)[a-z]{3})")},
    {"", "Any", CODE("the type Any", IN_PYTHON | IN_KOTLIN | IN_SWIFT, "Any", "(?<![\\w])Any\\b(?![(.])")},
    {"default export*|export default", "",
     CODE("a default export", IN_SCRIPT, "default",
          "\\bexport\\s+(?:default\\b|\\{[^}]{0,200}\\bas default\\b)")},
    {"wildcard import*|star import*|glob import*",
     "import *|from x import *|from module import *|from ... import *",
     CODE("a wildcard import", IN_PYTHON | IN_JAVA | IN_KOTLIN | IN_RUST | IN_SCRIPT, "*",
          "\\b(?:import\\s+(?:static\\s+)?(?:[\\w.]{1,200}\\.)?|use\\s+(?!super::)[\\w:]{1,200}::)\\*")},
    {"namespace import*", "", CODE("a namespace import", IN_SCRIPT, "*", "\\bimport\\s+\\*\\s+as\\b")},
    {"relative import*", "",
     CODE("a relative import", IN_PYTHON | IN_SCRIPT, ".",
          "\\bfrom\\s+\\.[\\w.]{0,200}\\s+import\\b|\\b(?:from\\s+|require\\()['\"]\\.\\.?/")},
    {"parent import*|relative parent import*|parent-relative import*", "../",
     CODE("an import from ../", IN_SCRIPT, "../", "\\b(?:from\\s+|require\\()['\"]\\.\\./")},
    {"", "../../",
     CODE("an import from ../../", IN_SCRIPT, "../../", "\\b(?:from\\s+|require\\()['\"]\\.\\./\\.\\./")},
    {"dynamic import*|inline import*", "",
     CODE("an inline import", IN_SCRIPT, "import", WORD "import\\s?\\(")},
    {"barrel file*|barrel export*|wildcard export*", "",
     CODE("a barrel export", IN_SCRIPT, "export", "\\bexport\\s+\\*\\s+from\\b")},
    {"commonjs", "", CODE("CommonJS", IN_SCRIPT, "", WORD "(?:require\\s?\\(|module\\.exports\\b)")},
    {"bare except|bare excepts|bare except:|naked except|blanket except",
     "except:", CODE("a bare except", IN_PYTHON, "except", "\\bexcept\\s*+:")},
    {"catch exception|catching exception", "",
     CODE("catching Exception", IN_PROGRAMS, "Exception", "\\b(?:except\\s+|catch\\s?\\()Exception\\b")},
    {"empty catch*", "",
     CODE("an empty catch", IN_PROGRAMS, "catch", "\\bcatch\\s?(?:\\([^)]{0,80}\\))?\\s?\\{\\s{0,200}\\}")},
    {"mutable default*", "",
     CODE("a mutable default argument", IN_PYTHON, "=", "\\bdef \\w+\\([^)]{0,300}=\\s?(?:\\[\\]|\\{\\})")},
    {"non-null assertion*|non-null operator*|force unwrap*|force-unwrap*|! non-null assertion*", "!",
     CODE("a non-null assertion", IN_TS | IN_SWIFT | IN_KOTLIN | IN_DART, "!",
          "(?<=[\\w)\\]])(?<!try|as)!!?(?=[.;,)\\[\\]]|\\r?$| [-+*/?&|}])")},
    {"", "!!", CODE("!!", IN_KOTLIN, "!!", "(?<=[\\w)\\]])!!")},
    {"type assertion*|as cast*|as type cast*|as type assertion*|as assertion*|type cast*", "as",
     CODE("a type assertion", IN_TS, " as ",
          "^(?![ \\t]*+(?:import\\b|export (?:type )?[{*]|(?:type )?\\w+ as "
          "\\w+,\\r?$))[^\\n]{0,300}?[\\w)\\]}'\"] \\Kas (?!const\\b)[\\w{]")},
    {"inline style*|inline css", "",
     CODE("an inline style", IN_SCRIPT | IN_HTML, "style=", "(?<![\\w-])style=[{\"']")},
    {"class component*|class-based component*|react class component*", "",
     CODE("a class component", IN_SCRIPT, "Component", "\\bextends\\s+(?:React\\.)?(?:Pure)?Component\\b")},
    {"enums|typescript enum*|ts enum*", "enum|enums",
     CODE("an enum", IN_TS, "enum", WORD "enum\\s+\\w+\\s*+\\{")},
    {"", "var", CODE("var", IN_SCRIPT, "var", "(?<![\\w$.-])var\\s+[\\w$\\[{]")},
    {"loose equality", "==", CODE("==", IN_SCRIPT | IN_PHP, "==", "(?<![=!<>])==(?!=)")},
    {"", "!=", CODE("!=", IN_SCRIPT | IN_PHP, "!=", "!=(?!=)")},
    {"nested ternar*", "", CODE("a nested ternary", IN_PROGRAMS, "?", " \\? [^\\n?;,]{1,120} \\? ")},
    {"print statement*|print call*|print debugging|debug print*|prints", "",
     CODE("a print statement", IN_PROGRAMS, "rint",
          WORD "(?<!def )(?:print\\(|println!?\\(|fmt\\.Print|System\\.out\\.print)")},
    {"console statement*|console logs|console logging|console call*|console method*", "console",
     CODE("a console call", IN_SCRIPT, "console.", WORD "console\\.\\w+\\(")},
    {"debugger statement*", "debugger",
     CODE("debugger", IN_SCRIPT, "debugger", WORD "debugger\\b(?=;|\\s*+$|\\s?\\})")},
    {"unsafe code|unsafe block*|unsafe rust", "unsafe",
     CODE("unsafe code", IN_RUST | IN_GO | IN_CSHARP, "unsafe",
          WORD "unsafe(?:\\s*+\\{|\\s+(?:fn|impl|trait|extern)\\b|\\.[A-Z])")},
    {"focused test*", "",
     CODE("a focused test", IN_SCRIPT, "", "\\b(?:it|test|describe)\\.only\\b|" WORD "fdescribe\\(")},
    {"snapshot test*", "",
     CODE("a snapshot test", IN_SCRIPT, "Snapshot", "\\btoMatch(?:Inline)?Snapshot\\(")},
    {"f-string*", "", CODE("an f-string", IN_PYTHON, "f", WORD "f['\"]")},
    {"", "%", CODE("% formatting", IN_PYTHON, "%", "(?<=['\"] )% ?[\\w(]")},
    {"", "!important",
     MATCH("!important", ZONE_CODE, IN_CSS | IN_HTML | IN_SCRIPT, "important",
           "(?<![(&|=])(?<![&|=] |return )!\\s?important\\b")},
    {"hex color*|hex colour*|hex value*|hex code*|hardcode color*|hardcoded color*|hard-coded colo*", "",
     MATCH("a hex colour", ZONE_CODE | ZONE_STRING, IN_CSS | IN_SCRIPT, "#",
           "^(?![ \\t]*+--)[^\\n]{0,300}?(?:: ?['\"]?|solid |-\\[)\\K#(?:[0-9a-fA-F]{3}){1,2}\\b")},
    {"px units|px values|pixel units", "px", CODE("px", IN_CSS, "px", "(?<=\\d)px\\b")},
    {"token* in localstorage|auth* token* in localstorage|access token* in localstorage|jwt* in localstorage|"
     "secrets in localstorage|sensitive data in localstorage",
     "",
     CODE("a secret in localStorage", IN_SCRIPT, "localStorage",
          "\\blocalStorage\\.setItem\\([^,\\n]{0,60}?(?i:token|jwt|secret|password)")},
    {"init function*", "init|init()", CODE("an init function", IN_GO, "init", "\\bfunc init\\(\\)")},
    {"todo|todos|todo comment*", "TODO", MATCH("a TODO", ZONE_COMMENT, IN_CODE, "TODO", "\\bTODO\\b")},
    {"emoji*", "",
     MATCH("an emoji", ZONE_ANY, IN_ANYTHING, "",
           "\\xF0\\x9F[\\x8C-\\xAB][\\x80-\\xBF]|\\xE2(?:\\x9C[\\x85\\xA8]|\\x9D[\\x8C\\x97\\xA4]|\\x9A["
           "\\xA0\\xA1]|\\xAD\\x90)")},
    {"processes via a shell|commands via a shell|commands through a shell", "",
     CODE("shell=True", IN_PYTHON, "shell", "\\bshell\\s?=\\s?True\\b")},
    {"em dash*|em-dash*|emdash*", "—", MATCH("an em dash", ZONE_ANY, IN_ANYTHING, "—", "—")},
    {"tabs|tab character*|tab indentation|hard tabs", "",
     CODE("a tab", (IN_CODE | IN_YAML) & ~IN_GO, "\t", "^\\t")},
    {"trailing whitespace|trailing spaces", "",
     MATCH("trailing whitespace", ZONE_ANY, IN_CODE, "", "(?<=\\S)[ \\t]++\\r?$")},
    {"semicolons", "", CODE("a semicolon", IN_SCRIPT, ";", ";\\r?$")},
};

bool concept_take(struct words *words, struct ban *ban) {
    struct words longest = *words;
    for (size_t i = 0; i < COUNT(concepts); i++) {
        struct words rest = *words;
        if (words_take_any(&rest, concepts[i].phrases) && rest.at > longest.at) {
            longest = rest;
            *ban = concepts[i].ban;
        }
    }
    bool found = longest.at > words->at;
    *words = longest;
    return found;
}

bool concept_named(struct str name, struct ban *ban) {
    for (size_t i = 0; i < COUNT(concepts); i++)
        if (is_exactly_among(name, concepts[i].spellings)) {
            *ban = concepts[i].ban;
            return true;
        }
    return false;
}
