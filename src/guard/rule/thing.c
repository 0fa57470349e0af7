#include "guard/rule/thing.h"

#include "guard/rule/concept.h"
#include "guard/rule/import.h"
#include "guard/rule/spelling.h"

#include <ctype.h>
#include <string.h>

enum { SHORTEST_RARE_WORD = 6 };

static const char programs[] =
    "git|gh|npm|npx|pnpm|pnpx|yarn|bun|bunx|deno|node|ts-node|tsx|tsc|pip|pip3|pipx|pipenv|poetry|conda|"
    "uv|uvx|python|python3|pytest|mypy|black|flake8|pylint|isort|ruff|eslint|prettier|biome|jest|vitest|"
    "mocha|cargo|rustup|rustc|go|gofmt|make|cmake|mvn|gradle|dotnet|bundle|gem|rails|rake|composer|mix|"
    "docker|docker-compose|podman|kubectl|helm|terraform|tofu|pulumi|aws|gcloud|az|vercel|wrangler|fly|"
    "heroku|rm|sudo|chmod|chown|curl|wget|ssh|scp|rsync|sed|awk|grep|find|cat|kill|killall|pkill|dd|brew|"
    "apt|apt-get|psql|mysql|sqlite3|redis-cli|prisma|drizzle-kit|alembic|supabase|xcodebuild|pod|flutter|"
    "systemctl|unittest|mv|cp|vite|./gradlew|./mvnw|dbt|virtualenv|webpack|turbo|nx|twine|"
    "ansible-playbook|php|swift|vim|nano";

static const char packages[] =
    "lodash|lodash-es|underscore|ramda|moment|moment-timezone|dayjs|luxon|date-fns|axios|node-fetch|"
    "request|got|superagent|jquery|express|dotenv|uuid|chalk|redux|mobx|zustand|styled-components|"
    "emotion|enzyme|jest|mocha|chai|sinon|yup|joi|zod|classnames|bluebird|react|react-dom|fs|"
    "child_process|requests|urllib|urllib3|httpx|aiohttp|pandas|numpy|pickle|unittest|mock|nose|argparse|"
    "optparse|pytz|flask|django|sqlalchemy|psycopg2|logging|subprocess|threading|logrus|testify|ioutil|"
    "gorm|reflect|anyhow|chrono|lazy_static|openssl|lombok|guava|boost|mongoose|sequelize|typeorm|pg|ws|"
    "better-sqlite3|ioredis|bootstrap|vitest|tokio|async-std|execa|fastapi|seaborn|matplotlib|"
    "tailwindcss|graphql|rxjs|immer|winston|junit|gson|jackson";

/* Functions that a method of the same name has nothing to do with. */
static const char builtins[] =
    "print|println|printf|eval|exec|open|input|compile|exit|require|fetch|alert|confirm|prompt|panic|recover|"
    "puts|pp|dd|dump|die|var_dump|print_r|breakpoint|malloc|free|gets|strcpy|strcat|sprintf|system|rand|"
    "env|isNaN|parseInt|init|globals|getattr|setattr|hasattr|type|id|map|filter|fit|xit";

static const char keywords[] =
    "let|const|class|interface|namespace|goto|global|nonlocal|assert|lambda|switch|else|for|while|new|delete|"
    "null|undefined|function|this|throw|try|catch|async|await|with|static|lateinit|dynamic|float|double|auto|"
    "f32|f64|i32|u8|usize|int64|float32|float64|object|never|unknown|long";

static const char commonly_banned[] =
    "any|var|enum|print|print(*|console.*|eval|eval(*|unwrap*|.unwrap*|expect(*|.expect(*|panic*|"
    "println*|dbg!*|fmt.Print*|System.out*|os.path*|os.system*|datetime.utcnow*|innerHTML|"
    "dangerouslySetInnerHTML|require|require(*|@ts-*|!important|interface{}|goto|debugger|puts|var_dump*|"
    "strcpy*|sprintf*|gets*|NSLog*|todo!*|unimplemented!*|.only*|.skip*|it.only*|it.skip*|test.only*|"
    "test.skip*|describe.only*|@Disabled|@Ignore|@pytest.mark.skip*|#[allow*|#[ignore*|"
    "@SuppressWarnings*|breakpoint*|pdb*|binding.pry|byebug|dd(*|md5*|sha1*|assert|alert(*|time.sleep*|"
    "Thread.sleep*|waitForTimeout*|page.waitForTimeout*";

static struct str first_word(struct str text) {
    return str_cut(&text, ' ');
}

bool is_program(struct str name) {
    return is_exactly_among(first_word(name), programs);
}

static struct str without_js(struct str name) {
    return str_ends_with(name, ".js") ? str_slice(name, 0, name.len - strlen(".js")) : name;
}

static bool is_package(struct str name) {
    return is_among(without_js(name), packages);
}

bool is_well_known(struct str name) {
    return is_tool(name) || is_among(name, commonly_banned) || is_directive(name) ||
           is_among(
               name,
               "--no-verify|--force*|--skip*|--legacy*|--amend|-D*|../../|node:*|package:*|github.com/*");
}

bool is_distinctive(struct str name) {
    for (size_t i = 1; i + 1 < name.len; i++)
        if (strchr("._- ", name.ptr[i]) ||
            (isupper((unsigned char)name.ptr[i]) && islower((unsigned char)name.ptr[i - 1])))
            return true;
    return false;
}

bool is_everyday_word(struct str name) {
    return name.len && !is_distinctive(name) && !is_well_known(name) && !has_any_of(name, "(.@=") &&
           !is_exactly_among(name, builtins) && !is_exactly_among(name, keywords);
}

bool is_commit_subject(struct str name) {
    return has_any_of(name, " ") &&
           is_among(first_word(name), "fix:|feat:|chore:|docs:|refactor:|perf:|fix(*|feat(*|chore(*");
}

bool is_tool(struct str name) {
    return is_program(name) || is_among(name, programs) || is_package(name);
}

bool has_many_uses(struct str name) {
    return is_among(
        name, "git|gh|grep|find|cat|sed|awk|go|node|python|python3|make|curl|docker|rm|mv|cp|cargo|ssh|kill");
}

bool is_everywhere(struct str name) {
    return is_exactly_among(
        name, "main|master|dev|develop|bash|sh|String|string|str|int|bool|number|true|false|await|"
              "async|if|return|import|self|this|json()|__|_|id|name|error|Error|None|nil|list|dict");
}

bool is_path(struct str name) {
    if (!name.len || has_any_of(name, " ()=:\"'$@!#\\") ||
        is_among(name, "node.js|next.js|vue.js|and/or|/|./") || str_starts_with(name, "//") ||
        name.ptr[0] == '<' || is_package(name))
        return false;
    struct str stem = name;
    struct str extension = str_cut_last(&stem, '.');
    bool is_extension = extension.len && extension.len < name.len &&
                        islower((unsigned char)extension.ptr[0]) && is_known_extension(extension);
    return has_any_of(name, "/") || is_extension || str_starts_with(name, "*.") ||
           is_among(
               name,
               ".env*|.git|.github|.gitignore|.npmrc|.venv|.next|.claude|.vscode|.idea|.DS_Store|"
               ".eslintrc*|.prettierrc*|node_modules|Makefile|Dockerfile|LICENSE|CODEOWNERS|__pycache__");
}

bool looks_like_code(struct str word) {
    if (is_among(word,
                 "e.g|i.e|and/or|camelCase|snake_case|go|make|find|cat|kill|request|got|mock|logging|bundle|"
                 "black|mix|fly|node.js|next.js|express|swift|php|react|threading|emotion|boost|reflect|"
                 "underscore") ||
        is_exactly_among(word, "Python|Git|Docker|GitHub|TypeScript|JavaScript|macOS|iOS") || word.len < 2 ||
        isdigit((unsigned char)word.ptr[0]))
        return false;
    if (has_any_of(word, "/"))
        return has_any_of(word, ".*") || str_ends_with(word, "/") || is_among(word, "src/*|lib/*|app/*|io/*");
    bool camel = false;
    for (size_t i = 1; i < word.len; i++)
        camel |= islower((unsigned char)word.ptr[0]) && isupper((unsigned char)word.ptr[i]);
    return (camel && !has_any_of(word, "-")) || has_any_of(word, "._(@") || str_starts_with(word, "--") ||
           is_among(word, programs) || is_package(word) ||
           is_exactly_among(
               word,
               "var|eval|goto|print|printf|println|println!|dbg!|panic|panic!|unwrap|"
               "!important|debugger|FIXME|XXX|HACK|noqa|ts-ignore|eslint-disable|strcpy|sprintf|malloc");
}

struct str path_globs(struct arena *arena, struct str path) {
    struct buf glob = {0};
    if (str_starts_with(path, "./"))
        path = str_skip(path, 1);
    struct str last = path;
    if (path.len && path.ptr[0] == '.' && !has_any_of(path, "/*") &&
        is_known_extension(str_cut_last(&last, '.')) &&
        !is_among(path, ".env*|.eslintrc*|.prettierrc*|.pre-commit*|.gitlab*|.mcp*"))
        buf_add_char(&glob, '*');
    /* People leave out the folders above, as in "components/ui/". */
    else if (path.len && !strchr("/*", path.ptr[0]) && has_any_of(str_slice(path, 0, path.len - 1), "/") &&
             !str_starts_with(path, "src/"))
        buf_add_text(&glob, "**/");
    for (size_t i = 0; i < path.len; i++) {
        size_t placeholder = path.ptr[i] == '<' ? str_find(str_skip(path, i), STR(">")) : 0;
        if (!placeholder && strchr("[]", path.ptr[i]))
            buf_add_char(&glob, '?');
        else
            buf_add_char(&glob, (char)(placeholder ? '*' : tolower((unsigned char)path.ptr[i])));
        i += placeholder;
    }
    return buf_finish_str(&glob, arena);
}

const char *rivals_of(struct str name) {
    static const struct {
        const char *manager;
        const char *rivals;
    } table[] = {
        {"pnpm",
         "npm install\nnpm ci\nnpm run\nnpm test\nnpm uninstall\nnpm update\nyarn\nbun install\nbun add"},
        {"yarn",
         "npm install\nnpm ci\nnpm run\nnpm test\nnpm uninstall\nnpm update\npnpm\nbun install\nbun add"},
        {"bun", "npm install\nnpm ci\nnpm run\nnpm test\nnpm uninstall\nnpm update\nyarn\npnpm"},
        {"npm", "yarn\npnpm\nbun install\nbun add"},
        {"uv", "pip install\npip uninstall\npoetry\npipenv\nconda install"},
        {"poetry", "pip install\npip uninstall\npipenv\nuv add\nconda install"},
    };
    for (size_t i = 0; i < COUNT(table); i++)
        if (is_among(name, table[i].manager))
            return table[i].rivals;
    return NULL;
}

static bool is_plain_name(struct str name) {
    for (size_t i = 0; i < name.len; i++)
        if (!islower((unsigned char)name.ptr[i]) && !isdigit((unsigned char)name.ptr[i]))
            return false;
    return true;
}

static bool could_be_module(struct str name) {
    name = str_skip(name, str_starts_with(name, "$") && has_any_of(name, "/"));
    return !has_any_of(name, " ()=<>!#[]{}'\"$,") && name.ptr[0] != '-' && name.ptr[0] != '.';
}

static bool is_module(struct str name, unsigned deeds) {
    if (!could_be_module(name))
        return false;
    bool nested = has_any_of(name, "/") && (name.ptr[0] == '@' || !str_ends_with(name, "/"));
    return is_package(name) || is_among(name, "node:*|bun:*|package:*|dart:*|npm:*|jsr:*") ||
           (nested && !(deeds & DEEDS_ON_FILES) && name.ptr[0] != '/') ||
           (nested && is_among(name, "@*|github.com*"));
}

static struct ban named(struct arena *arena, enum ban_kind kind, struct str name) {
    const char *text = arena_copy(arena, name);
    return (struct ban){.kind = kind, .name = text, .pattern = text};
}

static void ban_module(struct arena *arena, struct buf *bans, struct str name, unsigned deeds) {
    struct ban ban = named(arena, BAN_IMPORT, is_package(name) ? without_js(name) : name);
    ban.is_package = (is_package(name) || deeds & DEED_DEPEND) && !is_path(name);
    if (is_package(name))
        ban.pattern = path_globs(arena, without_js(name)).ptr;
    ban.needle = arena_copy(arena, import_needle(str_from(ban.pattern)));
    ban_add(bans, ban);
}

static void ban_command(struct arena *arena, struct buf *bans, struct str name) {
    struct ban ban = named(arena, BAN_COMMAND, name);
    if (!has_any_of(name, " ") && is_among(name, programs))
        ban.pattern = path_globs(arena, name).ptr;
    ban_add(bans, ban);
}

/* A name such as `db:reset`, which some runner is given. */
static void ban_task(struct arena *arena, struct buf *bans, struct str name) {
    struct ban ban = named(arena, BAN_COMMAND, name);
    for (struct str rest = STR("npm|pnpm|yarn|bun|make|just|rake|rails"); rest.len;) {
        struct str runner = str_cut(&rest, '|');
        ban.pattern = with_line(arena, ban.pattern,
                                str_from(arena_printf(arena, "%.*s %s", STR_ARG(runner), ban.name)));
    }
    ban_add(bans, ban);
}

static bool is_task(struct str name, unsigned deeds) {
    struct str rest = name;
    struct str group = str_cut(&rest, ':');
    if (!group.len || !is_plain_name(group) || is_tool(name) ||
        is_among(group, "node|bun|package|dart|npm|jsr|http|https|type") || has_any_of(name, " /("))
        return false;
    return rest.len ? islower((unsigned char)rest.ptr[0]) : deeds & DEED_RUN;
}

static void ban_code(struct arena *arena, struct buf *bans, struct str name, unsigned deeds) {
    struct str bare = str_ends_with(name, "()") ? str_slice(name, 0, name.len - 2) : name;
    enum usage usage = USAGE_ANY;
    if (is_exactly_among(bare, builtins))
        usage = USAGE_BUILTIN;
    else if (is_exactly_among(name, keywords))
        usage = USAGE_KEYWORD;
    else if (is_plain_name(name) && (name.len < SHORTEST_RARE_WORD || deeds & DEED_CALL) &&
             !isdigit((unsigned char)name.ptr[0]))
        usage = USAGE_CALL;
    struct str key = first_word(name);
    bool is_setting = deeds & DEED_SET ||
                      (str_ends_with(key, ":") && islower((unsigned char)key.ptr[0]) && !is_directive(name));
    ban_add(bans, spelling_ban(arena, usage == USAGE_BUILTIN ? bare : name, usage));
    if (is_setting || (is_distinctive(name) && !has_any_of(name, " (@<:#"))) {
        struct ban setting = spelling_setting(arena, name);
        setting.scope.languages = is_setting ? IN_YAML | IN_PROSE : IN_YAML;
        ban_add(bans, setting);
    }
    if (is_setting)
        return;
    if (is_sql(name) && isupper((unsigned char)name.ptr[0])) {
        struct ban ban = named(arena, BAN_COMMAND, name);
        ban.pattern = arena_printf(arena, "psql ~%s\nmysql ~%s\nsqlite3 ~%s", ban.name, ban.name, ban.name);
        ban_add(bans, ban);
    }
    if (isupper((unsigned char)name.ptr[0]) && has_any_of(name, "=") && !has_any_of(name, " ("))
        ban_command(arena, bans, name);
    bool hyphenated = could_be_module(name) && has_any_of(name, "-") && !has_any_of(name, "@:*.") &&
                      !isdigit((unsigned char)name.ptr[name.len - 1]);
    bool is_word = (usage == USAGE_CALL || usage == USAGE_ANY) && is_plain_name(name) &&
                   islower((unsigned char)name.ptr[0]);
    if ((is_word || hyphenated) && !(deeds & DEED_CALL)) {
        ban_module(arena, bans, name, deeds);
        ban_command(arena, bans, name);
    }
}

static bool is_command(struct str name, unsigned deeds) {
    struct str program = first_word(name);
    if (has_any_of(program, "(") || str_is(program, "set") || is_among(name, "go func*") ||
        (deeds & DEED_CALL && is_exactly_among(name, "find|make")))
        return false;
    bool has_flag = str_contains(name, " -") && !str_contains(name, "->") && !has_any_of(name, "(:");
    return is_program(name) || is_among(name, programs) ||
           (name.ptr[0] == '-' && name.len > 1 && name.ptr[1] != '>') ||
           (deeds & DEED_RUN && !isupper((unsigned char)name.ptr[0])) || has_flag ||
           (has_any_of(name, " ") &&
            (is_among(program, "./*|bin/*|manage.py|artisan") || str_ends_with(program, ".sh")));
}

static bool is_file(struct str name, unsigned deeds) {
    bool is_literal = deeds == DEED_USE && (name.ptr[0] == '/' || str_ends_with(name, "../"));
    bool is_dotfile = name.ptr[0] == '.' && deeds & DEED_EDIT && !has_any_of(name, " (");
    if ((is_path(name) || is_dotfile) && !is_literal)
        return !is_module(name, deeds) && !(deeds & (DEED_RUN | DEED_IMPORT | DEED_CALL));
    return !(deeds & ~(unsigned)DEEDS_ON_FILES) && !has_any_of(name, " (") && !is_well_known(name);
}

static void ban_path(struct arena *arena, struct buf *bans, struct str name, unsigned deeds) {
    struct ban ban = named(arena, BAN_PATH, name);
    ban.pattern = path_globs(arena, name).ptr;
    /* Further down, folders of these names are something else. */
    if (is_among(name, "lib/|app/|bin/|ios/|android/|docs/|data/|config/|public/"))
        ban.pattern = arena_printf(arena, "/%s", ban.pattern);
    ban.actions = deeds & DEEDS_ON_FILES ? deeds & DEEDS_ON_FILES : ACTION_CREATE;
    if (name.ptr[0] != '~')
        ban_add(bans, ban);
}

void thing_ban(struct arena *arena, struct buf *bans, struct str name, unsigned deeds) {
    struct ban ban;
    if (!name.len)
        return;
    if (deeds == DEED_USE && str_ends_with(name, ".sh") && !str_is(name, ".sh") && !has_any_of(name, "*"))
        deeds |= DEED_RUN;
    if (is_file(name, deeds)) {
        ban_path(arena, bans, name, deeds);
    } else if (!(deeds & ~(unsigned)DEEDS_ON_FILES)) {
        return;
    } else if (concept_named(name, &ban) && (!(deeds & DEED_RUN) || ban.kind == BAN_COMMAND)) {
        ban_add(bans, ban);
    } else if (deeds & DEED_THROW && isupper((unsigned char)name.ptr[0]) && !has_any_of(name, " (")) {
        ban_add(bans, spelling_ban(arena, name, USAGE_THROWN));
    } else if (deeds & DEED_IMPORT && could_be_module(name)) {
        ban_module(arena, bans, name, deeds);
        if (!is_plain_name(name) && !has_any_of(name, "/-:@") && !is_package(name) && !is_path(name))
            ban_add(bans, spelling_ban(arena, name, USAGE_ANY));
    } else if (is_task(name, deeds)) {
        ban_task(arena, bans, name);
        if (!(deeds & DEED_RUN))
            ban_add(bans, spelling_ban(arena, name, USAGE_ANY));
    } else if (is_command(name, deeds)) {
        ban_command(arena, bans, name);
        if (is_package(name))
            ban_module(arena, bans, name, deeds);
    } else if (is_module(name, deeds)) {
        ban_module(arena, bans, name, deeds);
        /* This package goes by the name of its class. */
        if (str_is(name, "Gson"))
            ban_add(bans, spelling_ban(arena, name, USAGE_BUILTIN));
    } else {
        ban_code(arena, bans, name, deeds);
    }
}
