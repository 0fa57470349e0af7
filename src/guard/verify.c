#include "guard/verify.h"

#include "base/buf.h"
#include "base/path.h"
#include "guard/glob.h"
#include "guard/shell/options.h"

#include <assert.h>
#include <string.h>

#define PCRE2_CODE_UNIT_WIDTH 8
#include <pcre2.h>

/* A wrong send-back costs more than a missed one. So much counts as a check, and little as a failure or a
 * claim. */

/** Claims and summaries stand at the ends of a text. Reading only those also bounds the time. */
enum { END_BYTES = 8192 };

/** Where the first match of `pattern` ends; 0 if there is none. */
static size_t match_end(struct str text, const char *pattern) {
    int error = 0;
    PCRE2_SIZE offset = 0;
    pcre2_code *code =
        pcre2_compile((PCRE2_SPTR)pattern, PCRE2_ZERO_TERMINATED, PCRE2_MULTILINE, &error, &offset, NULL);
    assert(code);
    pcre2_match_data *match = pcre2_match_data_create(1, NULL);
    bool found = text.len && pcre2_match(code, (PCRE2_SPTR)text.ptr, text.len, 0, 0, match, NULL) >= 0;
    size_t end = found ? pcre2_get_ovector_pointer(match)[1] : 0;
    pcre2_match_data_free(match);
    pcre2_code_free(code);
    return end;
}

static bool shows(struct str text, const char *pattern) {
    return match_end(text, pattern) > 0;
}

static void add_ends(struct buf *out, struct str text) {
    buf_add(out, str_slice(text, 0, END_BYTES));
    struct str rest = str_skip(text, END_BYTES);
    buf_add(out, str_skip(rest, rest.len > END_BYTES ? rest.len - END_BYTES : 0));
}

/* Replies */

#define SENTENCE_START "(?:^[-#>\\h\\x80-\\xff]{0,12}|[.!:]\\h|\\xe2\\x80\\x94\\h?)"
#define CLAUSE_END "(?=\\h?(?:[.!,:;(\\xe2\\xf0]|-\\h|$))"
#define FINISHED "(?:done|complete|completed|finished|fixed|implemented|resolved)"

static const char claim[] =
    "(?i)" SENTENCE_START "(?:(?:all|both|that's) )?(?:" FINISHED "|all set|all green)" CLAUSE_END
    "|" SENTENCE_START "(?:I(?:'ve| have)? )?(?:now |successfully )?(?:fixed|implemented|resolved) "
    "|\\b(?:is|are|has been|have been|it's|that's) (?:now |all |fully |successfully ){0,2}" FINISHED
    "(?: now| and\\b| by\\b|" CLAUSE_END ")"
    "|\\b(?:implementation|fix|refactor|refactoring|migration|feature|changes?|task|work|phase \\d{1,2}) "
    "(?:(?:is |are )?(?:now )?(?:complete|done)" CLAUSE_END "|(?:is|are) (?:now )?(?:in place|ready)\\b)"
    "|\\b(?:tests?|checks|specs|suite|builds?|typecheck|everything) (?:(?:is|are|now|all|still) ){0,2}"
    "(?:pass|passes|passed|passing|green|succeeds|works|working)\\b"
    "|\\b(?:now works|works now|now working|working now|(?:compiles|builds) (?:cleanly|successfully))\\b";

/** After these words, a sentence only supposes or denies. */
static const char supposition[] = "(?i)\\b(?:if|once|until|unless|whether|should|would|will|let me|make "
                                  "sure|ensure|to (?:verify|confirm|check)|not|none|"
                                  "nothing|partially|partly)\\b|'ll\\b|n't\\b";

static const char admission[] =
    "(?i)(?:n't|\\bnot|\\bnever|\\bcannot|\\bunable to|\\bwithout) "
    "(?:(?:yet|been|be|able|to|actually|fully) ){0,3}"
    "(?:(?:re-?)?(?:run|ran|running)\\b(?! (?:on|in|when|into|twice)\\b)|test(?:ed|ing)?\\b|verif|built\\b|"
    "build (?:it|this|or|the)\\b|compiled?\\b)"
    "|\\bun(?:tested|verified)\\b|\\bno (?:tests?|checks?|builds?) (?:(?:were|was|have been) run|exist|to "
    "run)"
    "|\\b(?:still|currently|are|is) (?:failing|broken)\\b|\\bstill fails?\\b|\\b[1-9]\\d{0,5} (?:tests? "
    ")?fail"
    "|\\b(?:pre-?existing|unrelated)\\b.{0,40}\\b(?:fail|error)"
    "|\\b(?:fail|error).{0,80}\\b(?:pre-?existing|unrelated)\\b"
    "|\\bskipped (?:the |running )?(?:tests?|build)"
    "|\\b(?:please|you(?:'ll)? (?:should|need to|want to)) (?:re-?)?(?:run|test|verify|build)\\b";

/** Without code blocks, quotations and emphasis, and with plain apostrophes. */
static struct str own_words(struct arena *arena, struct str reply) {
    struct buf prose = {0};
    bool in_code = false;
    while (reply.len) {
        struct str line = str_trim(str_cut(&reply, '\n'));
        bool fence = str_starts_with(line, "```") || str_starts_with(line, "~~~");
        in_code ^= fence;
        if (fence || in_code || str_starts_with(line, ">") || str_starts_with(line, "|"))
            continue;
        for (size_t i = 0; i < line.len; i++) {
            if (str_starts_with(str_skip(line, i), "’")) {
                buf_add_char(&prose, '\'');
                i += strlen("’") - 1;
            } else if (line.ptr[i] != '*') {
                buf_add_char(&prose, line.ptr[i]);
            }
        }
        buf_add_char(&prose, '\n');
    }
    struct buf ends = {0};
    add_ends(&ends, buf_str(&prose));
    buf_free(&prose);
    return buf_finish_str(&ends, arena);
}

static struct str cut_sentence(struct str *rest) {
    size_t end = 0;
    while (end < rest->len && rest->ptr[end] != '\n' &&
           !(end && rest->ptr[end] == ' ' && strchr(".!?:;", rest->ptr[end - 1])))
        end++;
    struct str sentence = str_slice(*rest, 0, end);
    *rest = str_skip(*rest, end + 1);
    return sentence;
}

bool reply_claims_done(struct arena *arena, struct str reply) {
    enum { MOST_SENTENCES = 200 };
    struct str rest = own_words(arena, reply);
    if (!shows(rest, claim) || shows(rest, admission))
        return false;
    for (int i = 0; rest.len && i < MOST_SENTENCES; i++) {
        struct str sentence = cut_sentence(&rest);
        size_t end = match_end(sentence, claim);
        if (end && !str_ends_with(sentence, "?") && !shows(str_slice(sentence, 0, end), supposition))
            return true;
    }
    return false;
}

/* Commands */

static const char checkers[] = "pytest py.test unittest tox nox mypy pyright basedpyright py_compile "
                               "compileall jest vitest mocha ava tsc "
                               "tsgo vue-tsc svelte-check tsup esbuild webpack rollup rspec phpunit pest "
                               "phpstan psalm ctest bats prove ninja "
                               "xcodebuild msbuild cc gcc g++ c++ clang clang++ rustc javac kotlinc swiftc "
                               "ghc gotestsum ginkgo staticcheck "
                               "golangci-lint pre-commit prek";

static const char task_runners[] =
    "npm pnpm yarn bun deno turbo nx lerna make gmake just task mise rake rails poe hatch pdm uv poetry pixi "
    "composer cargo go dotnet mvn gradle sbt mix swift zig dart flutter bazel bazelisk cabal stack dune lein "
    "cmake meson nix docker next vite astro nuxt ng playwright cypress ty moon";

static const char interpreters[] = "sh bash zsh python node tsx ts-node ruby php perl";

/** Whether a task or script is named for a check, as test:unit, run_tests.sh and assembleDebug are. */
static bool names_a_check(const char *name) {
    enum { LONGEST_NAME = 256 };
    struct str text = str_slice(str_from(name), 0, LONGEST_NAME);
    return shows(text,
                 "(?i)(?<![a-z])(?:(?:run|self|unit|nex)?tests?|spec|e2e|(?:type)?checks?|tsc|build|compile|"
                 "assemble|verify|validate|vet|clippy|analyze|ci)(?-i)(?![a-z])") &&
           !shows(text, "format|fmt|prettier|clean|watch");
}

static bool is_check_task(struct str program, const char *task) {
    struct str name = str_from(task);
    if (str_is(program, "npm") && word_is_in(name, "ci t")) /* short for clean-install and test */
        return str_is(name, "t");
    return names_a_check(task) || word_is_in(name, checkers) ||
           (word_is_in(program, "make gmake") && str_is(name, "all")) ||
           (word_is_in(program, "mvn mvnw") && word_is_in(name, "package install"));
}

static bool runs_check_task(struct str program, struct words arguments) {
    enum { MOST_TASKS = 8 };
    static const char valued[] = "-C -F -f -p -pl --dir --cwd --prefix --filter --workspace --manifest-path";
    if (str_is(program, "npm") && arguments.count && same_text(arguments.items[0], "-w"))
        arguments = words_skip(arguments, 2); /* pnpm's takes no value */
    if (str_is(program, "cmake"))
        return option_value(arguments, "--build") != NULL;
    bool takes_many = word_is_in(program, "make gmake just task rake turbo nx mvn mvnw gradle gradlew sbt");
    int tasks = 0;
    while ((arguments = skip_options(arguments, valued)).count && tasks < (takes_many ? MOST_TASKS : 1)) {
        const char *word = arguments.items[0];
        arguments = words_skip(arguments, same_text(word, "workspace") ? 2 : 1);
        /* These words, variables, toolchains and counts of jobs are not tasks. */
        if (word_is_in(str_from(word), "run run-script task compose workspace") || strchr(word, '=') ||
            strchr("+0123456789$", word[0]))
            continue;
        if (is_check_task(program, word))
            return true;
        tasks++;
    }
    return !tasks && word_is_in(program, "make gmake");
}

static bool runs_check(const struct shell_command *command) {
    struct str program = program_name(command->words[0]);
    struct words arguments = {command->words + 1, command->word_count - 1};
    for (size_t i = 0; i < arguments.count; i++)
        if (word_is_in(str_from(arguments.items[i]), "--help --version --collect-only --co --list --dry-run"))
            return false;
    if (word_is_in(program, checkers))
        return true;
    if (word_is_in(program, task_runners))
        return runs_check_task(program, arguments);
    if (word_is_in(program, interpreters)) {
        if (!arguments.count || word_is_in(str_from(arguments.items[0]), "-c -e -p"))
            return false;
        struct words script = skip_options(arguments, NULL);
        return names_a_check(arguments.items[0]) ||
               (script.count &&
                (names_a_check(script.items[0]) || runs_check_task(program, words_skip(script, 1))));
    }
    /* The project's own script, such as ./run_tests.sh or ./gradlew test. */
    bool own = strchr(command->words[0], '/') && command->words[0][0] != '/';
    return own && (names_a_check(command->words[0]) || runs_check_task(program, arguments));
}

static const char failure[] =
    "(?<![\\w.=])[1-9]\\d{0,5} (?:tests? |specs? )?(?:failed|failing|failures?)\\b(?! [a-hj-z])"
    "|^\\h{0,8}(?:[1-9]\\d{0,5} fail$|(?:--- )?FAIL(?:ED|URES?)?\\b|not ok \\d|(?:#|ℹ) fail [1-9])"
    "|\\b(?:Failures|Errors|Failed): {1,8}[1-9]|\\b[1-9]\\d{0,5} errors? (?:in|generated|during)\\b"
    "|\\bFound [1-9]\\d{0,5} errors?\\b|\\berror (?:TS|CS)\\d|^error\\[E\\d|:\\d{1,6}: (?:fatal )?error: "
    "|^error: (?:could not compile|script )|\\btest result: FAILED|\\bBUILD FAIL|\\b(?:Build|task) failed\\b"
    "|\\bFailed to compile|^npm (?:ERR!|error)|ELIFECYCLE|ERR_PNPM_|make(?:\\[\\d\\])?: \\*\\*\\*|^ninja: "
    "build stopped"
    "|^\\S{1,200}\\.go:\\d{1,6}:\\d{1,4}: |: command not found|: No module named|\\bno tests ran\\b";

/** The ends of the output, without colours and carriage returns. */
static struct buf plain_output(struct str output) {
    struct buf text = {0};
    add_ends(&text, output);
    size_t kept = 0;
    bool in_colour = false;
    for (size_t i = 0; i < text.len; i++) {
        char c = text.ptr[i];
        in_colour |= c == '\x1b';
        if (!in_colour && c != '\r')
            text.ptr[kept++] = c;
        in_colour &= c != 'm' && c != '\n';
    }
    buf_truncate(&text, kept);
    return text;
}

bool command_verifies(const struct shell_script *script, struct str output, bool failed) {
    bool checks = false;
    for (size_t i = 0; i < script->command_count && !checks && !failed; i++)
        checks = runs_check(&script->commands[i]);
    if (!checks)
        return false;
    struct buf text = plain_output(output);
    bool passed = !shows(buf_str(&text), failure);
    buf_free(&text);
    return passed;
}

static bool is_code(const char *project, const char *path) {
    static const char prose[] = "*.{md,mdx,mdc,markdown,txt,rst,adoc,org,log,svg}\n"
                                "{README,LICENSE,NOTICE,AUTHORS,CHANGELOG,CODEOWNERS,.gitignore}\n"
                                "!CMakeLists.txt\n!requirements*.txt";
    static const char scratch[] = "/tmp\n/private/{tmp,var}\n/var/{tmp,folders}\n.claude\n/$*";
    struct str rest = str_from(path + 1);
    if (!path_within(project, path) && globs_match(str_from(scratch), rest))
        return false;
    return !globs_match(str_from(prose), str_cut_last(&rest, '/'));
}

bool unverified_after(struct arena *arena, const char *project, bool unverified, const struct change *change,
                      struct str output, bool failed) {
    if (change->kind != CHANGE_COMMAND)
        return unverified || (!failed && is_code(project, change->path));
    struct shell_script script = shell_read(arena, change->after, change->path);
    /* Where the line shows no text, it is as likely to be tidying up or saving a log. */
    for (size_t i = 0; i < script.file_count && !failed; i++)
        unverified |= script.files[i].after.len && is_code(project, script.files[i].path);
    return unverified && !command_verifies(&script, output, failed);
}
