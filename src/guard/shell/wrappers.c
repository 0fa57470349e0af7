#include "guard/shell/wrappers.h"

#include "base/buf.h"
#include "guard/shell/options.h"

#include <string.h>

struct wrapper {
    const char *programs;
    const char *verbs;   /* one of these must come between the program and the command */
    const char *valued;  /* options that take a value */
    const char *folder;  /* of those, the ones that name where it runs */
    const char *inert;   /* options with which nothing is run */
    size_t own_operands; /* before the command, such as a duration or an image */
    bool elsewhere;
    bool takes_input;
};

static const struct wrapper wrappers[] = {
    {"sudo doas", .valued = "-u -g -h -p -C -D -R -T -U --user --group --chdir", .folder = "-D --chdir",
     .inert = "-l -e"},
    {"env cross-env", .valued = "-u -C --unset --chdir", .folder = "-C --chdir"},
    {"time", .valued = "-f -o"},
    {"timeout gtimeout", .valued = "-k -s --kill-after --signal", .own_operands = 1},
    {"nohup setsid builtin caffeinate unbuffer chronic xvfb-run corepack", .valued = NULL},
    {"nice ionice watch", .valued = "-n -c --interval"},
    {"stdbuf", .valued = "-i -o -e"},
    {"flock", .valued = "-w -E", .inert = "-c", .own_operands = 1},
    {"taskset", .own_operands = 1},
    {"command", .inert = "-v -V"},
    {"exec", .valued = "-a"},
    {"dotenv", .valued = "-e -f -v"},
    {"xargs", .valued = "-a -d -E -I -L -n -P -s --max-args --max-procs", .takes_input = true},
    {"npx bunx pnpx", .valued = "-p -w --package --workspace"},
    {"npm pnpm yarn bun", "exec dlx x", "-C -F -p --dir --cwd --prefix --filter --package --workspace",
     .folder = "-C --dir --cwd --prefix"},
    {"uvx", .valued = "-p -w --from --with --python"},
    {"uv", "run",
     "-p -w --python --with --with-requirements --with-editable --extra --group --only-group --package "
     "--project --directory --env-file --index",
     .folder = "--directory"},
    {"poetry pipenv pdm hatch rye pipx pixi", "run", .valued = "-C -e --directory --spec --environment"},
    {"conda mamba micromamba", "run", .valued = "-n -p --name --prefix --cwd", .folder = "--cwd"},
    {"python py pypy coverage", "-m", .valued = "-W -X", .inert = "-c"},
    {"bundle rbenv pyenv asdf composer opam cabal stack", "exec", .valued = NULL},
    {"rustup", "run", .own_operands = 1},
    {"docker podman nerdctl docker-compose", "exec run",
     "-e -f -h -l -m -p -u -v -w -H --add-host --cap-add --context --cpus --device --entrypoint --env "
     "--env-file --file --gpus --hostname --label --memory --mount --name --net --network --platform "
     "--profile --project-name --publish --pull --restart --shm-size --user --volume --workdir",
     .own_operands = 1, .elsewhere = true},
    {"kubectl", "exec", "-c -n --container --context --namespace", .own_operands = 1, .elsewhere = true},
};

/** What follows the wrapper's verb; nothing if another word stands in its place. */
static struct words after_verb(const struct wrapper *wrapper, struct words words) {
    while (words.count) {
        struct str word = str_from(words.items[0]);
        if (word_is_in(word, wrapper->verbs))
            return words_skip(words, 1);
        if (!str_starts_with(word, "-") && !word_is_in(word, "compose container tool"))
            break;
        words = words_skip(words, word_is_in(word, wrapper->valued) ? 2 : 1);
    }
    return (struct words){0};
}

static struct wrapped unwrap(const struct wrapper *wrapper, struct words arguments) {
    struct words rest = wrapper->verbs ? after_verb(wrapper, arguments) : arguments;
    rest = words_skip(skip_options(rest, wrapper->valued), wrapper->own_operands);
    rest = skip_options(rest, wrapper->valued);
    struct words own = {arguments.items, arguments.count - rest.count};
    for (size_t i = 0; i < own.count; i++)
        if (word_is_in(str_from(own.items[i]), wrapper->inert))
            return (struct wrapped){0};
    size_t assignments = 0;
    while (assignments < rest.count && strchr(rest.items[assignments], '='))
        assignments++;
    return (struct wrapped){
        .words = words_skip(rest, assignments),
        .assignments = {rest.items, assignments},
        .folder = option_value(own, wrapper->folder),
        .elsewhere = wrapper->elsewhere,
        .takes_input = wrapper->takes_input,
    };
}

struct wrapped wrapped_command(struct words words) {
    struct str name = program_name(words.items[0]);
    for (size_t i = 0; i < COUNT(wrappers); i++)
        if (word_is_in(name, wrappers[i].programs))
            return unwrap(&wrappers[i], words_skip(words, 1));
    return (struct wrapped){0};
}

static struct words cut_words(struct words *rest, const char *separators) {
    struct words before = {rest->items, 0};
    while (before.count < rest->count && !word_is_in(str_from(rest->items[before.count]), separators))
        before.count++;
    *rest = words_skip(*rest, before.count + 1);
    return before;
}

struct words next_find_command(struct words *arguments) {
    cut_words(arguments, "-exec -execdir -ok -okdir");
    return cut_words(arguments, "; +");
}

struct str wrapped_code(struct arena *arena, struct words words, struct str input) {
    struct str name = program_name(words.items[0]);
    struct words arguments = words_skip(words, 1);
    if (str_is(name, "eval")) {
        struct buf code = {0};
        for (size_t i = 0; i < arguments.count; i++)
            buf_printf(&code, "%s ", arguments.items[i]);
        return buf_finish_str(&code, arena);
    }
    if (!word_is_in(name, "sh bash zsh dash ksh ash fish"))
        return STR("");
    struct words operands = skip_options(arguments, "-o -O -eo -euo -euxo --rcfile");
    for (size_t i = 0; i < arguments.count - operands.count; i++) {
        if (has_short_option(arguments.items[i], 'n') && arguments.items[i][2] == '\0')
            return STR(""); /* only its syntax is checked */
        if (operands.count && has_short_option(arguments.items[i], 'c'))
            return str_from(operands.items[0]);
    }
    return operands.count ? STR("") : input;
}
