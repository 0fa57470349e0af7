#include "guard/rule/language.h"

#define LIKE_C "//", "/*", "*/"
#define LIKE_SHELL "#", NULL, NULL

static const struct language languages[] = {
    {IN_JS, "JavaScript", "javascript|js", "js|jsx|mjs|cjs", LIKE_C, "\"'`", "${"},
    {IN_TS, "TypeScript", "typescript|ts|tsx", "ts|tsx|mts|cts|vue|svelte|astro", LIKE_C, "\"'`", "${"},
    {IN_PYTHON, "Python", "python", "py|pyi|ipynb", LIKE_SHELL, "\"'", "{"},
    {IN_GO, "Go", "golang|go", "go", LIKE_C, "\"'`", NULL},
    {IN_RUST, "Rust", "rust", "rs", LIKE_C, "\"'", NULL},
    {IN_C, "C or C++", "c|c++|c/c++|cpp|objective-c", "c|h|cc|cpp|cxx|hpp|hh|m|mm|cu", LIKE_C, "\"'", NULL},
    {IN_JAVA, "Java", "java|scala", "java|scala|groovy|gradle", LIKE_C, "\"'", NULL},
    {IN_KOTLIN, "Kotlin", "kotlin", "kt|kts", LIKE_C, "\"'", "${"},
    {IN_CSHARP, "C#", "c#|csharp", "cs", LIKE_C, "\"'", NULL},
    {IN_SWIFT, "Swift", "swift", "swift", LIKE_C, "\"", NULL},
    {IN_RUBY, "Ruby", "ruby", "rb|rake|Gemfile|Rakefile", "#", "=begin", "=end", "\"'", "#{"},
    {IN_PHP, "PHP", "php", "php", LIKE_C, "\"'", NULL},
    {IN_ELIXIR, "Elixir", "elixir", "ex|exs|heex", LIKE_SHELL, "\"'", "#{"},
    {IN_DART, "Dart", "dart|flutter", "dart", LIKE_C, "\"'", "${"},
    {IN_LUA, "Lua", "lua", "lua", "--", "--[[", "]]", "\"'", NULL},
    {IN_OTHER, "other languages", "solidity|zig|gleam|f#|verilog|glsl",
     "sol|zig|gleam|fs|fsx|sv|glsl|wgsl|hlsl|cairo|ino|razor|cshtml", LIKE_C, "\"", NULL},
    {IN_OTHER, NULL, "r|powershell|perl|julia|nix|gdscript|crystal|nim|cmake",
     "r|rmd|ps1|psm1|pl|pm|jl|nix|gd|cr|nim|cmake|bzl|bazel|rego|pyx|tcl|fish", LIKE_SHELL, "\"'", NULL},
    {IN_OTHER, NULL, "haskell|elm|purescript", "hs|elm|purs|vhd", "--", "{-", "-}", "\"", NULL},
    {IN_OTHER, NULL, "clojure|lisp", "clj|cljs|cljc|el|lisp|scm|rkt", ";", NULL, NULL, "\"", NULL},
    {IN_OTHER, NULL, "erlang", "erl|hrl", "%", NULL, NULL, "\"", NULL},
    {IN_OTHER, NULL, "ocaml", "ml|mli", NULL, "(*", "*)", "\"", NULL},
    {IN_SHELL, "shell scripts", "bash script*|shell script*|bash", "sh|bash|zsh|bats", LIKE_SHELL, "\"'",
     NULL},
    {IN_CSS, "CSS", "css|scss|stylesheet*", "css|scss|sass|less", LIKE_C, "\"'", NULL},
    {IN_SQL, "SQL", "sql file*", "sql", "--", "/*", "*/", "'", NULL},
    {IN_HTML, "HTML", "html", "html|htm|erb|hbs|j2|jinja|twig|liquid|ejs|njk", NULL, "<!--", "-->", "\"",
     NULL},
    {IN_DOCKER, "Dockerfiles", "dockerfile*", "Dockerfile|Containerfile", LIKE_SHELL, "\"'", NULL},
    {IN_TERRAFORM, "Terraform", "terraform", "tf|tfvars|hcl", "#", "/*", "*/", "\"", "${"},
    {IN_YAML, "YAML", "yaml", "yml|yaml", LIKE_SHELL, "\"", NULL},
    {IN_DATA, "data files", "json file*|toml file*",
     "json|jsonc|jsonl|toml|ini|cfg|xml|lock|csv|proto|mod|sum", LIKE_SHELL, "\"", NULL},
    {IN_PROSE, "prose", "markdown", "md|mdx|rst|txt|adoc", NULL, NULL, NULL, "", NULL},
};

static const struct language *by_extension(struct str extension) {
    for (size_t i = 0; i < COUNT(languages); i++)
        if (is_among(extension, languages[i].extensions))
            return &languages[i];
    return NULL;
}

const struct language *language_of(struct str path, const char *extension) {
    struct str name = str_cut_last(&path, '/');
    const struct language *found =
        by_extension(is_set(extension) ? str_from(extension) : str_cut_last(&name, '.'));
    return found ? found : &languages[COUNT(languages) - 1];
}

bool is_known_extension(struct str extension) {
    return by_extension(extension) ||
           is_among(extension, "lockb|snap|svg|png|jpg|pdf|pem|key|db|sqlite|plist|pbxproj|xcodeproj|csproj|"
                               "prisma|graphql|conf|local|example|production|tfstate|storyboard|xib|pot|jar|"
                               "gif|jpeg|webp|po|pyc|zip|bak|properties");
}

uint32_t language_take(struct words *words) {
    if (!words_left(*words) || is_exactly_among(words->at->text, "go|c") || words_start(*words, "go through"))
        return 0;
    for (size_t i = 0; i < COUNT(languages); i++)
        if (words_take(words, languages[i].names))
            return languages[i].bit == IN_JS ? IN_SCRIPT : languages[i].bit;
    return words_take(words, "js/ts|ts/js|javascript/typescript|typescript/javascript") ? IN_SCRIPT : 0;
}

void languages_describe(struct buf *out, uint32_t set) {
    const char *titles[COUNT(languages)];
    for (size_t i = 0; i < COUNT(languages); i++)
        titles[i] = set & languages[i].bit ? languages[i].title : NULL;
    buf_add_choices(out, titles, COUNT(titles));
}
