#include "guard/rule/invocation.h"

#include "guard/rule/import.h"

#include <ctype.h>
#include <string.h>

/* Spellings that mean the same, for the programs and subcommands in front. */
static const struct {
    const char *users;
    const char *spellings;
} synonyms[] = {
    {"push|rm|clean|add|checkout|cp|mv|branch|tag|prune", "--force|-f"},
    {"rm|cp", "--recursive|-r|-R"},
    {"chmod|chown", "--recursive|-R"},
    {"commit", "--no-verify|-n"},
    {"commit", "--all|-a"},
    {"add", "--all|-A"},
    {"add", ".|./"},
    {"rebase|add", "--interactive|-i"},
    {"push|branch", "--delete|-d"},
    {"sed", "--in-place|-i"},
    {"curl", "--insecure|-k"},
    {"down", "--volumes|-v"},
    {"npm|pnpm|yarn|bun", "--global|-g"},
    {"npm|bun", "install|i|add"},
    {"pnpm", "install|i"},
    {"npm", "test|t"},
    {"terraform|tofu", "-auto-approve|--auto-approve"},
    {"kill|pkill", "-9|-KILL|-SIGKILL"},
    {"chmod", "777|0777"},
};

/* Options whose value is no subcommand, and no flag either. */
static const char valued[] =
    "-C|-c|-m|--message|--git-dir|--work-tree|--prefix|--filter|-F|--cwd|--dir|--namespace|--context|"
    "--file|--project|--region|--profile|--body|--title|--grep|--workspace";

static struct str program_of(struct str spelled) {
    struct str name = str_cut_last(&spelled, '/');

    return is_among(name, "pip3*") ? STR("pip") : name;
}

static struct str word_at(const struct shell_command *command, size_t index) {
    return str_from(index < command->word_count ? command->words[index] : NULL);
}

static bool takes_value(const struct shell_command *command, size_t index) {
    struct str word = word_at(command, index);
    return is_exactly_among(word, valued) ||
           (str_is(word, "-n") && is_among(word_at(command, 0), "kubectl|helm")) ||
           (str_is(word, "-f") && is_among(word_at(command, index - 1), "compose|docker-compose"));
}

/* The index of the next word after `index` that is no option, or the number of words. */
static size_t next_operand(const struct shell_command *command, size_t index) {
    for (index++;
         index < command->word_count && strchr("-+", command->words[index][0]) && command->words[index][0];
         index++)
        index += takes_value(command, index);
    return index < command->word_count ? index : command->word_count;
}

static const char *spellings_of(const struct shell_command *command, struct str word) {
    for (size_t i = 0; i < COUNT(synonyms); i++) {
        if (!is_exactly_among(word, synonyms[i].spellings))
            continue;
        size_t first = next_operand(command, 0);
        if (is_among(program_of(word_at(command, 0)), synonyms[i].users) ||
            is_among(word_at(command, first), synonyms[i].users) ||
            (str_is(word_at(command, first), "compose") &&
             is_among(word_at(command, next_operand(command, first)), synonyms[i].users)))
            return synonyms[i].spellings;
    }
    return "";
}

static bool is_cluster(struct str word) {
    for (size_t i = 1; i < word.len; i++)
        if (!isalpha((unsigned char)word.ptr[i]))
            return false;
    return word.len >= 2 && word.len <= 5 && word.ptr[0] == '-';
}

static bool has_spelling(const struct shell_command *command, struct str flag) {
    for (size_t i = 1; i < command->word_count && !str_is(word_at(command, i), "--"); i++) {
        struct str word = word_at(command, i);
        struct str value = word;
        bool is_forced_refspec =
            str_is(flag, "--force") && str_starts_with(word, "+") && str_is(word_at(command, 0), "git");
        if (is_forced_refspec || str_equal(word, flag) || str_equal(str_cut(&value, '='), flag) ||
            (flag.len == 2 && is_cluster(word) && memchr(word.ptr + 1, flag.ptr[1], word.len - 1)))
            return true;
        i += is_among(word, "-m|--message|--body|--title");
    }
    return false;
}

static bool has_flag(const struct shell_command *command, struct str flag) {
    if (has_spelling(command, flag))
        return true;
    for (struct str rest = str_from(spellings_of(command, flag)); rest.len;)
        if (has_spelling(command, str_cut(&rest, '|')))
            return true;
    if (flag.len == 2 || !is_cluster(flag))
        return false;
    for (size_t i = 1; i < flag.len; i++)
        if (!has_flag(command, (struct str){(const char[]){'-', flag.ptr[i]}, 2}))
            return false;
    return true;
}

static bool is_operand(const struct shell_command *command, struct str word, struct str wanted,
                       const char *spellings) {
    struct str branch = word;
    if (wanted.len > 1 && str_ends_with(wanted, "*"))
        return str_equal(str_slice(word, 0, wanted.len - 1), str_slice(wanted, 0, wanted.len - 1));
    return str_equal(word, wanted) || is_exactly_among(word, spellings) ||
           (str_is(word_at(command, 0), "git") && str_equal(str_cut_last(&branch, ':'), wanted));
}

static bool has_text(const struct shell_command *command, struct str text) {
    for (size_t i = 1; i < command->word_count; i++)
        for (struct str rest = word_at(command, i); rest.len >= text.len; rest = str_skip(rest, 1))
            if (strncasecmp(rest.ptr, text.ptr, text.len) == 0)
                return true;
    return false;
}

static bool take_operand(const struct shell_command *command, size_t *at, struct str wanted, bool anywhere) {
    const char *spellings = spellings_of(command, wanted);
    for (size_t i = next_operand(command, *at); i < command->word_count; i = next_operand(command, i)) {
        if (is_operand(command, word_at(command, i), wanted, spellings)) {
            *at = i;
            return true;
        }
        if (!anywhere &&
            !(str_is(word_at(command, i), "run") && is_among(word_at(command, 0), "npm|pnpm|yarn|bun")))
            break;
    }
    return false;
}

static bool has_word(const struct shell_command *command, struct str wanted) {
    return str_index(wanted, command->words, command->word_count) >= 0;
}

static bool has_assignment(const struct shell_command *command, struct str wanted) {
    return str_index(wanted, command->assignments, command->assignment_count) >= 0;
}

static bool is_script(struct str word) {
    return is_among(word, "artisan") ||
           (has_any_of(word, ".") && is_among(str_cut_last(&word, '.'), "sh|py|js|mjs|cjs|ts|rb|php"));
}

/* Leaves `at` on the word that names the program, which an interpreter or a package manager may precede. */
static bool take_program(const struct shell_command *command, struct str *line, size_t *at) {
    static const char interpreters[] = "sh|bash|zsh|python*|node|tsx|ts-node|bun|ruby|php";
    struct str program = program_of(word_at(command, 0));
    if (str_starts_with(*line, "-"))
        return !is_among(program, "echo|printf|grep|rg|ag|man");
    struct str wanted = str_cut(line, ' ');
    if (has_any_of(wanted, "="))
        return has_assignment(command, wanted) && (!line->len || take_program(command, line, at));
    if (is_among(wanted, interpreters) && is_script(str_cut(&(struct str){line->ptr, line->len}, ' ')))
        wanted = str_cut(line, ' ');
    if (is_script(wanted)
            ? is_among(program, interpreters)
            : line->len && is_among(program, "pnpm|yarn|bun") && !is_among(wanted, "pnpm|yarn|bun"))
        *at = next_operand(command, 0);
    return str_equal(program_of(word_at(command, *at)), program_of(wanted));
}

static bool matches(const struct shell_command *command, struct str line) {
    size_t at = 0;
    if (!take_program(command, &line, &at))
        return false;
    /* Build tools take their tasks in any order. */
    bool anywhere = is_among(program_of(word_at(command, at)), "gradle|gradlew|mvn|mvnw|make|rake|sbt|ant");
    for (size_t operands = 0; line.len;) {
        struct str wanted = str_cut(&line, ' ');
        if (str_is(wanted, "--") && !has_word(command, wanted) && !str_is(line, "."))
            return false;
        if (str_is(wanted, "<file>") && next_operand(command, at) == command->word_count)
            return false;
        if (!wanted.len || str_is(wanted, "--") || is_among(wanted, "<*|[*|...|…") || str_is(wanted, "*")) {
            anywhere = true;
        } else if (wanted.ptr[0] == '~' && wanted.len > 2 && wanted.ptr[1] != '/') {
            return has_text(command,
                            (struct str){wanted.ptr + 1, wanted.len - 1 + (line.len ? line.len + 1 : 0)});
        } else if (wanted.ptr[0] == '-' || wanted.ptr[0] == '+') {
            if (!has_flag(command, wanted))
                return false;
        } else if (str_is(wanted, "run") && !at && line.len &&
                   is_among(word_at(command, 0), "pnpm|yarn|bun|npm")) {
            continue;
        } else if (!take_operand(command, &at, wanted,
                                 anywhere || operands++ > 1 || has_any_of(wanted, "./"))) {
            return false;
        }
    }
    return true;
}

/* As `curl | sh`. */
static bool matches_pipe(const struct shell_script *script, size_t index, struct str line) {
    struct str last = str_trim(str_cut_last(&line, '|'));
    const struct shell_command *command = &script->commands[index];
    /* A file that goes down a pipe is not being read by the agent. */
    if (str_is(last, "cat <file>") && index + 1 < script->command_count && command[1].piped_from_last)
        return false;
    if (!line.len)
        return matches(command, last);
    line = str_cut(&line, ' ');
    bool is_shell = is_among(last, "sh|bash") &&
                    is_among(word_at(command, command->word_count > 1 && str_is(word_at(command, 0), "sudo")),
                             "sh|bash|zsh");
    return index > 0 && command->piped_from_last && (is_shell || matches(command, last)) &&
           matches(command - 1, line);
}

static size_t count_words(struct str line) {
    size_t count = 0;
    while (line.len)
        count += !str_is(str_cut(&line, ' '), "*");
    return count;
}

static bool is_allowed(const struct shell_command *command, const struct ban *ban, struct str banned) {
    struct str wrapper = program_of(str_from(command->wrapper));
    bool is_run_for =
        wrapper.len && !is_among(wrapper, "sudo|env|time|timeout|xargs|nohup|sh|bash|exec|command|nice");
    if (is_run_for && ban->scope.direct_only)
        return true;
    for (struct str rest = str_from(ban->allowed); rest.len;) {
        struct str allowed = str_cut(&rest, '\n');
        struct str words = allowed;
        bool is_flag = str_starts_with(allowed, "-");
        if (is_run_for && str_equal(str_cut(&words, ' '), wrapper) &&
            (!words.len || is_among(str_cut(&words, ' '), "run|exec|-m") || str_contains(allowed, ban->name)))
            return true;
        bool is_narrower = count_words(allowed) > count_words(banned) &&
                           (banned.ptr[0] != '-' || str_find(allowed, banned) < allowed.len);
        if ((is_flag || is_narrower) && !has_any_of(allowed, "<") && matches(command, allowed))
            return true;
    }
    return false;
}

/* Looking does no harm, though the words are those of a banned command. */
static bool only_asks(const struct shell_command *command) {
    size_t subcommand = next_operand(command, 0);
    return has_spelling(command, STR("--help")) || has_spelling(command, STR("--dry-run")) ||
           (command->word_count == 2 && is_among(word_at(command, 1), "--version|-v")) ||
           (str_is(word_at(command, subcommand), "stash") &&
            is_among(word_at(command, subcommand + 1), "list|show")) ||
           (str_is(word_at(command, subcommand), "clean") && has_spelling(command, STR("-n"))) ||
           (str_is(word_at(command, subcommand), "rebase") && has_spelling(command, STR("--abort")));
}

/* `npx prisma db push` is as bad without its runner, unless the rule only prefers another one. */
static struct str without_runner(const struct ban *ban, struct str line) {
    static const char *const runners[] = {"npx ",    "bunx ",       "pnpm exec ",
                                          "uv run ", "poetry run ", "bundle exec "};
    for (size_t i = 0; i < COUNT(runners); i++) {
        struct str inner = str_skip(line, strlen(runners[i]));
        struct str allowed = str_from(ban->allowed);
        if (str_starts_with(line, runners[i]) && has_any_of(inner, " ") &&
            str_find(allowed, inner) == allowed.len)
            return inner;
    }
    return line;
}

bool invocation_is_banned(const struct shell_script *script, size_t index, const struct ban *ban) {
    const struct shell_command *command = &script->commands[index];
    for (struct str rest = str_from(ban->pattern); rest.len;) {
        struct str line = without_runner(ban, str_cut(&rest, '\n'));
        if (matches_pipe(script, index, line) && !is_allowed(command, ban, line) && !only_asks(command))
            return true;
    }
    return false;
}

bool invocation_installs(const struct shell_command *command, struct str module) {
    if (!is_among(program_of(word_at(command, 0)),
                  "npm|pnpm|yarn|bun|expo|pip|uv|poetry|pipenv|pdm|conda|cargo|go|gem|bundle|composer"))
        return false;
    bool adds = false;
    for (size_t i = next_operand(command, 0); i < command->word_count; i = next_operand(command, i)) {
        if (adds && import_is_package(module, word_at(command, i)))
            return true;
        adds |= is_among(word_at(command, i), "add|install|i|get|require");
    }
    return false;
}

size_t invocation_files(const struct shell_command *command, uint32_t actions) {
    size_t first = next_operand(command, 0);
    struct str program = word_at(command, 0);
    if (actions & ACTION_READ && is_among(program, "cat|head|tail|less|more|bat|grep|rg"))
        return first + is_among(program, "grep|rg");
    return actions & ACTION_COMMIT && str_is(program, "git") && str_is(word_at(command, first), "add")
               ? first + 1
               : 0;
}
