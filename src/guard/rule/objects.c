#include "guard/rule/objects.h"

#include "guard/rule/concept.h"
#include "guard/rule/thing.h"
#include "guard/rule/vocabulary.h"

#include <ctype.h>

#define FILE_NOUNS "file|files|directory|directories|folder|folders|dir|tree|anything|contents|code"
#define PACKAGE_NOUNS                                                                                        \
    "library|libraries|lib|package|packages|module|modules|crate|crates|gem|dependency|dependencies|import|" \
    "imports"
#define CALL_NOUNS "function|functions|method|methods|macro|macros|call|calls|builtin|built-in"
#define EXAMPLES "like|such as|including|e.g|e.g .|i.e .|for example"

enum { LONGEST_DESCRIPTION = 6 };

/* Words before a thing that leave all of it meant, as "unnecessary" and "nested" do not. */
static const char determiners[] =
    "the|a|an|any|any of|all|every|new|more|raw|bare|plain|naked|direct|native|global|deprecated|legacy|"
    "old|stray|leftover|explicit|generated|auto-generated|vendored|standard|stdlib|standard library|"
    "python's|node's|go's|typescript's|rust's|typescript|python|react|css|sql|debug|debugging|either|"
    "manual|existing|applied|merged|committed|shipped|already-applied|released|root|top-level|local|your|"
    "our|use of|uses of|usage of|usages of|callers of|instances of|references to|contents of|calls to|"
    "type|keyword|command|flag|unsafe c|dangerous|blanket|full|older|builtin|regular|ad-hoc|ad hoc|"
    "third-party|real|system|inline|hardcoded|" PACKAGE_NOUNS "|" CALL_NOUNS "|" FILE_NOUNS;

static const char kinds[] =
    "type|types|keyword|keywords|statement|statements|declaration|declarations|comment|comments|"
    "directive|directives|annotation*|attribute*|decorator*|command|commands|cli|flag|flags|option|tag|"
    "tags|element|elements|operator|hook|hooks|class|classes|api|apis|usage|syntax|loop|loops|block|"
    "blocks|cast|casts|casting|assertion*|trailer*|suppression*|debugging|logging|prop|props|property|"
    "variable*|header*|clause*|quer*|component|framework|s|paths|helper|helpers|builtins|parameter*|param|"
    "argument|field|key|setting|pattern|patterns|static|name|wrapper|utility|hack*|fixture|extension|"
    "chain|chains|urls|objects|object|exports|characters|commits|lines|source|tests|" PACKAGE_NOUNS
    "|" CALL_NOUNS "|" FILE_NOUNS;

static const char description_ends[] = "in|on|at|to|for|from|of|by|into|under|inside|within|outside|"
                                       "without|unless|except|when|if|while|before|after|until|that|"
                                       "which|because|since|so|as|but|is|are|it|them|instead|rather|than|"
                                       "over|not|never|use|prefer|no|only|between|about|against|must|"
                                       "should|can|will|see|just|always";

/* Examples of these are not things to be matched. */
static const char wordings[] =
    "subject*|message*|name|names|word|words|phrase*|title*|credential*|secret*|value|values|term*";

static const char subcommands[] =
    "install|add|ci|run|push|pull|commit|reset|rebase|stash|checkout|clean|merge|publish|"
    "apply|destroy|delete|test|build|update|get|pr|exec|system|prune|compose|down|uninstall|freeze|artisan|"
    "migrate*|deploy|db:*|-*";

static unsigned hinted(struct words words, unsigned deeds) {
    if (!(deeds & DEED_USE))
        return deeds;
    if (words_start(words, "librar*|dependenc*|crate|crates|gem") ||
        (deeds & DEED_IMPORT && words_start(words, "alias*")))
        return deeds | DEED_IMPORT | DEED_DEPEND;
    if (words_start(words, PACKAGE_NOUNS))
        return deeds | DEED_IMPORT;
    if (words_start(words, "command|commands|cli"))
        return deeds | DEED_RUN;
    return words_start(words, CALL_NOUNS) ? deeds | DEED_CALL : deeds;
}

/* A command with no backticks takes in its subcommand and flags. */
static struct str take_name(struct arena *arena, struct words *words) {
    const struct word *word = words->at++;
    struct str name = word->text;
    /* Elixir names a function with its arity. */
    if (isupper((unsigned char)name.ptr[0]) && is_among(str_tail(name, 2), "/0|/1|/2|/3|/4"))
        name.len -= 2;
    if (word->kind == WORD_CODE)
        return str_skip(name, str_starts_with(name, "$ ") ? 2 : 0);
    for (const struct word *next = words->at; is_program(name) && words_take(words, subcommands); next++)
        name = str_from(arena_printf(arena, "%.*s %.*s", STR_ARG(name), STR_ARG(next->text)));
    return name;
}

static bool is_bare_any(struct words words) {
    return words_take(&words, "any") &&
           (!words_left(words) || words_start(words, ".|,|;|—|)|(|in|as|unless|except"));
}

static bool take_thing(struct arena *arena, struct words *words, bool listed, struct object *object) {
    object->word = words->at;
    if (!words_left(*words) || words->at->kind == WORD_MARK || words_start(*words, "any type of"))
        return false;
    struct words rest = *words;
    if (concept_take(&rest, &object->concept) &&
        !(words->at->kind == WORD_CODE && rest.at == words->at + 1 && is_path(words->at->text))) {
        /* In "the lockfile `uv.lock`" and "migrations in `db/`", the path says more. */
        struct words path = rest;
        words_skip(&path, "(|in|under");
        if (object->concept.kind == BAN_PATH && object->concept.pattern[0] != '*' && words_left(path) &&
            is_path(path.at->text))
            return false;
        for (const struct word *word = words->at; word < rest.at; word++)
            object->word = word->kind == WORD_CODE ? word : object->word;
        *words = rest;
        return true;
    }
    /* In "Node built-ins: `fs`", the tool only says whose they are. */
    if (words->at->kind == WORD_PLAIN &&
        is_among(words->at[1].text, "built-ins|builtins|apis|modules|globals"))
        return false;
    /* An everyday word such as "black" is a tool only in a list of things. */
    if (words->at->kind == WORD_PLAIN && is_among(words->at[-1].text, "the") &&
        is_among(words->at[1].text, "directory|folder") && !looks_like_code(words->at->text) &&
        !words_start(*words, "root|same|current|project|parent|home|working|" NARROWING)) {
        object->name = str_from(arena_printf(arena, "%.*s/", STR_ARG(words->at->text)));
        words->at++;
        return true;
    }
    if (words_start(*words, "print , write|print , log|print , echo|print or log") ||
        (words_start(*words, "requests") && is_among(words->at[-1].text, "direct|raw|http|any|all")))
        return false;
    if (words_start(*words, "print") && words->at[1].kind == WORD_PLAIN &&
        !is_among(words->at[1].text, "in|for|or|to|outside|except|anywhere|unless|function"))
        return false;
    bool is_listed = is_tool(words->at->text) &&
                     (listed || (words->at + 1 < words->end && is_among(words->at[1].text, "/"))) &&
                     !words_start(*words, "make|go|find|mock|request|kill");
    if (words->at->kind != WORD_CODE && !looks_like_code(words->at->text) && !is_bare_any(*words) &&
        !is_listed)
        return false;
    object->name = take_name(arena, words);
    return true;
}

/* Moves past what describes things before they are named: "debug helpers such as", "any file under". */
static bool take_introduction(struct words *words, unsigned *deeds) {
    struct words rest = *words;
    for (int i = 0;
         i < LONGEST_DESCRIPTION && words_left(rest) && rest.at->kind == WORD_PLAIN &&
         !words_start(rest, description_ends) && !words_start(rest, EXAMPLES "|with|via|using|through");
         i++)
        *deeds = hinted((struct words){rest.at++, rest.end}, *deeds);
    /* "functions that panic, like `unwrap()`" */
    struct words relative = words_until(words_until(rest, ".|" BREAKS), "like|such as");
    if (words_start(rest, "that") && relative.end - relative.at <= LONGEST_DESCRIPTION &&
        is_among(relative.end->text, "like|such"))
        rest.at = relative.end;
    struct words description = {words->at, rest.at};
    if (*deeds == DEED_USE && words_have(description, "new file*|new folder*|new code"))
        *deeds |= DEED_CREATE;
    bool whole_files =
        !words_left(description) ||
        is_among(rest.at[-1].text, FILE_NOUNS "|migration*|snapshot*|fixture*|modules|hand|manually|directly|"
                                              "output|stubs|bindings|yaml|json|manifests");
    bool changes = *deeds & (DEED_EDIT | DEED_DELETE);
    /* Examples of "unbounded functions" are meant whole. */
    bool is_kind =
        words_start(description, "unbounded|unchecked|unguarded") && words_start(rest, "such as|like");
    if ((words_have(description, NARROWING) && !is_kind) || words_have(description, wordings))
        return false;
    if (*deeds & DEED_IMPORT && (whole_files || is_among(rest.at[-1].text, "dependenc*|imports")) &&
        words_take(&rest, "from|of|on"))
        *deeds = DEED_USE | DEED_IMPORT;
    else if (*deeds & DEEDS_ON_FILES && whole_files &&
             (words_take(&rest, "in|under|inside|within|to|into|from|matching|ending in|named|called") ||
              (*deeds == DEED_CREATE && words_take(&rest, "with"))))
        *deeds &=
            words_left(rest) && rest.at->kind == WORD_CODE && !is_path(rest.at->text) && *deeds & DEED_READ
                ? DEED_USE
                : DEEDS_ON_FILES;
    else if (!changes && words_take(&rest, "with|with , eg .|with , e.g .|via|using|through|by using|"
                                           "by adding|by passing|by calling|by running"))
        *deeds = DEED_USE;
    else if (words_take(&rest, ":")
                 ? !words_left(rest) || !(rest.at->kind == WORD_CODE || looks_like_code(rest.at->text))
                 : !words_take(
                       &rest,
                       "(|, e.g .|, such as|, like|( e.g .|( e.g . ,|( i.e .|( like|( such as|" EXAMPLES))
        return false;
    *words = rest;
    return true;
}

static bool take_described_thing(struct arena *arena, struct words *words, struct objects *objects,
                                 struct object *object) {
    struct words rest = *words;
    while (!take_thing(arena, &rest, objects->count > 0, object)) {
        object->deeds = hinted(rest, object->deeds);
        objects->bare |= words_start(rest, "bare|plain|naked|raw|global|system");
        if (words_take(&rest, determiners))
            continue;
        if (object->is_qualified || !words_left(rest) || rest.at->kind != WORD_PLAIN ||
            words_start(rest, description_ends) || words_start(rest, NARROWING) ||
            words_start(rest, EXAMPLES "|with|via|using|through|and|or") ||
            (objects->count && rest.at == words->at) || deeds_take(&(struct words){rest.at, rest.end}) ||
            str_ends_with(rest.at->text, "ing") || rest.at[1].kind == WORD_MARK ||
            (rest.at[1].kind == WORD_PLAIN && is_tool(rest.at[1].text)))
            return false;
        object->is_qualified = !has_any_of(rest.at++->text, "-'");
    }
    /* In "the npm package `moment`" and "inline styles (`style=`)", the first only describes. */
    struct words next = rest;
    words_skip(&next, PACKAGE_NOUNS "|command|flag");
    if (object->word->kind == WORD_PLAIN && words_left(next) && next.at->kind == WORD_CODE &&
        object->name.len) {
        *words = next;
        return take_thing(arena, words, false, object);
    }
    struct words noun = rest;
    while (words_start(noun, ",|or|and|/") && noun.at[1].kind == WORD_CODE && noun.at + 2 < noun.end &&
           noun.at - rest.at < MOST_OBJECTS)
        noun.at += 2;
    if (str_starts_with(object->name, ".") && !is_path(object->name) && words_start(noun, "files|extension*"))
        object->name = str_from(arena_printf(arena, "*%.*s", STR_ARG(object->name)));
    if (str_is(object->name, ".env") && words_start(noun, "files"))
        object->name = STR(".env{,.local,.production,.development}");
    if (has_any_of(str_head(object->name, 1), ".*"))
        words_take(&rest, "scripts|notebooks|stylesheets");
    /* "create an `HttpClient`" makes no file. */
    if (object->deeds == DEED_CREATE && is_among(object->word[-1].text, "a|an") && !is_path(object->name) &&
        is_distinctive(object->name) && !has_any_of(object->name, ".- "))
        object->deeds = DEED_USE;
    /* "`package.json` dependencies" are only a part of it. */
    bool is_part = is_path(object->name) && words_start(rest, "dependenc*");
    for (int i = 0; i < 2 && !is_program(object->name) && !is_part; i++) {
        object->deeds = hinted(rest, object->deeds);
        words_take(&rest, kinds);
    }
    words_take(&rest, "command|commands|cli|flag|barrel file*");
    *words = rest;
    return true;
}

static void take_module(struct words *words, struct objects *objects) {
    struct words rest = *words;
    if (!words_take(&rest, "from|from the") || !words_left(rest) || rest.at->kind != WORD_CODE ||
        str_ends_with(rest.at->text, "/") || str_ends_with(rest.at->text, "*"))
        return;
    for (size_t i = 0; i < objects->count; i++)
        if (!objects->items[i].module.len)
            objects->items[i].module = rest.at->text;
    rest.at++;
    words_take(&rest, PACKAGE_NOUNS);
    *words = rest;
}

/* Moves past what joins a thing to the next, and any remark in brackets before that. */
static bool take_joint(struct words *words, const struct object *last, unsigned *deeds) {
    if (words_take(
            words,
            "( or|( including|( e.g .|( e.g . ,|( i.e .|( and|( also|, including|( incl .|such as|like"))
        return true;
    /* In "`python-foo` (the `foo` module)", the brackets give another name. */
    if (words_start(*words, "( the") && words->at[2].kind == WORD_CODE &&
        words_start((struct words){words->at + 3, words->end}, PACKAGE_NOUNS))
        return words_take(words, "(");
    if (words_take(words, "(")) {
        if (words_left(*words) && words->at->kind == WORD_CODE &&
            (!last->name.len || words->at->text.ptr[0] == '-'))
            return true;
        words->at = words_until(*words, ")").end;
    }
    words_take(words, ")");
    bool alternative = words_start(*words, "or|, or|nor|, nor");
    if (!words_take(words, ",|or|and|/|nor|, or|, and|, nor|+|and/or"))
        return false;
    struct words rest = *words;
    struct ban concept;
    unsigned more = alternative && !concept_take(&rest, &concept) ? deeds_take(words) : 0;
    *deeds = more ? more : *deeds;
    return true;
}

void objects_take(struct arena *arena, struct words *words, unsigned deeds, struct objects *objects) {
    struct words rest = *words;
    const struct word *start = words->at;
    objects->count = 0;
    objects->bare = false;
    for (int introductions = 0; objects->count < MOST_OBJECTS;) {
        struct object *object = &objects->items[objects->count];
        *object = (struct object){.deeds = deeds};
        if (!take_described_thing(arena, &rest, objects, object)) {
            if (objects->count || introductions++ == 2 || !take_introduction(&rest, &deeds))
                break;
            continue;
        }
        if (objects->count &&
            words_start(rest, "instead|is fine|is ok*|is preferred|is the|works|does|handles|has"))
            break;
        objects->count++;
        take_module(&rest, objects);
        *words = rest;
        if (!take_joint(&rest, object, &deeds))
            break;
    }
    objects->only_existing =
        words_have((struct words){start, words->at},
                   "existing|applied|already*|merged|committed|shipped|released|old|migration*");
}
