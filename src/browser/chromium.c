#include "browser/chromium.h"

#include "base/clock.h"
#include "base/file.h"
#include "base/path.h"
#include "base/process.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <pthread.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#ifdef __APPLE__
extern char **environ;
#endif

enum { COMMANDS_FD = 3, REPLIES_FD, CHILD_FDS, TICK_MS = 2, LAST_WORDS_MS = 500, REMOVAL_MS = 2000 };

/* Chromium makes a socket two levels down, and a socket's path has about 100 bytes. */
enum { LONGEST_TEMPORARY_ROOT = 40 };

static const char *const program_names[] = {
    "chromium",
    "chromium-browser",
    "google-chrome",
    "google-chrome-stable",
    "chrome",
    "brave-browser",
    "brave",
    "microsoft-edge",
    "microsoft-edge-stable",
};
static const char *const mac_applications[] = {"Chromium", "Google Chrome", "Brave Browser",
                                               "Microsoft Edge"};

static const char disabled_features[] =
    "--disable-features="
    /* These call home. */
    "AutofillServerCommunication,NetworkTimeServiceQuerying,OptimizationHints,Translate,MediaRouter,"
    "AimEnabled,SafeBrowsingHashPrefixRealTimeLookups,"
    /* These load what nobody asked for, or show a page with no request to refuse. */
    "HttpsUpgrades,HttpsFirstBalancedModeAutoEnable,Prerender2,"
    /* These start more processes, or hold input back. */
    "IsolateSandboxedIframes,OriginKeyedProcessesByDefault,SpareRendererForSitePerProcess,PaintHolding,"
    "WebUIOmniboxPopup,WebUIOmniboxAimPopup,InitialWebUI,WebUIReloadButton,PreloadTopChromeWebUI";

/* A prefetched page is asked for, and later shown, with no request to refuse. This leaves room for none. */
static const char no_prefetching[] =
    "--enable-features=PrefetchSchedulerTesting:kPrefetchSchedulerTestingActiveSetSizeLimitForBase/0/"
    "kPrefetchSchedulerTestingActiveSetSizeLimitForBurst/0";

static const char *const usual_flags[] = {
    "--remote-debugging-pipe",
    "--no-startup-window",
    "--no-first-run",
    "--no-default-browser-check",
    "--no-pings",
    "--profile-directory=Default",
    "--deny-permission-prompts",
    "--disable-background-networking",
    "--disable-breakpad",
    "--disable-client-side-phishing-detection",
    "--disable-component-extensions-with-background-pages",
    "--disable-component-update",
    "--disable-default-apps",
    "--disable-domain-reliability",
    "--disable-extensions",
    "--disable-field-trial-config",
    "--disable-search-engine-choice-screen",
    "--disable-sync",
    /* No switch stops these, so they are given a name that is never looked up. */
    "--host-resolver-rules=MAP nowhere.invalid ~NOTFOUND",
    "--component-updater=url-source=https://nowhere.invalid/",
    "--gaia-url=https://nowhere.invalid/",
    "--gcm-checkin-url=https://nowhere.invalid/",
    "--disable-backgrounding-occluded-windows",
    "--disable-renderer-backgrounding",
    "--disable-smooth-scrolling",
    /* One process then has all of a page's frames, each of which is from a site that was allowed. */
    "--disable-site-isolation-trials",
    "--allow-pre-commit-input",
    "--mute-audio",
    "--window-size=1280,900",
    disabled_features,
    no_prefetching,
};
static const char *const headless_flags[] = {"--headless", "--disable-gpu", "--hide-scrollbars"};
static const char *const fresh_profile_flags[] = {"--password-store=basic", "--use-mock-keychain"};

static const char fresh_preferences[] =
    "{\"net\":{\"network_prediction_options\":2},\"credentials_enable_service\":false,"
    "\"profile\":{\"password_manager_leak_detection\":false},\"safebrowsing\":{\"enabled\":false},"
    "\"autofill\":{\"profile_enabled\":false,\"credit_card_enabled\":false},"
    "\"alternate_error_pages\":{\"enabled\":false},\"search\":{\"suggest_enabled\":false},"
    "\"signin\":{\"allowed\":false,\"allowed_on_next_startup\":false}}";

/* It is told the browser's group, and its second read returns only when Farebox is gone. */
static const char keeper_script[] = "PATH=/usr/bin:/bin:$PATH; read group; read end; sleep \"$2\"; "
                                    "kill -s KILL -- \"-$group\"; rm -rf \"$1\"; sleep 1; rm -rf \"$1\"";

static const char *find_program(struct arena *arena, const char *named, struct error *err) {
    const char *path = NULL;
    if (is_set(named)) {
        path = strchr(named, '/') ? named : process_find(arena, named);
        if (!path)
            error_set(err, "the browser \"%.200s\" (browser.program) is not on PATH", named);
        return path;
    }
    for (size_t i = 0; !path && i < COUNT(program_names); i++)
        path = process_find(arena, program_names[i]);
    const char *roots[] = {"", or_else(getenv("HOME"), "")};
    for (size_t i = 0; !path && i < COUNT(mac_applications) * COUNT(roots); i++) {
        const char *name = mac_applications[i / COUNT(roots)];
        path = arena_printf(arena, "%s/Applications/%s.app/Contents/MacOS/%s", roots[i % COUNT(roots)], name,
                            name);
        path = file_exists(path) ? path : NULL;
    }
    if (!path)
        error_set(err, "no browser was found; install Chromium, Chrome, Brave or Edge, or run "
                       "`farebox config browser.program PATH`");
    return path;
}

static const char *log_path(struct arena *arena, const struct chromium *browser) {
    return arena_printf(arena, "%s/log", browser->folder);
}

static int make_folder(struct arena *arena, struct chromium *browser, struct error *err) {
    const char *root = or_else(getenv("TMPDIR"), "/tmp");
    if (root[0] != '/' || strlen(root) > LONGEST_TEMPORARY_ROOT)
        root = "/tmp";
    browser->folder = mkdtemp(arena_printf(arena, "%s/farebox-XXXXXX", root));
    return browser->folder ? 0 : fail_errno(err, "make the browser's folder in", root);
}

static int make_fresh_profile(struct arena *arena, const char *profile, struct error *err) {
    int fd = file_open_private(arena_printf(arena, "%s/Default/Preferences", profile), err);
    if (fd < 0)
        return -1;
    int status =
        file_write_fd(fd, str_from(fresh_preferences)) < 0 ? fail_errno(err, "write in", profile) : 0;
    close(fd);
    return status;
}

static void add_words(struct buf *list, const char *const *words, size_t count) {
    buf_add(list, (struct str){(const char *)words, count * sizeof(*words)});
}

static const char **arguments(struct arena *arena, const struct tab_options *options, const char *program,
                              const char *profile) {
    struct buf list = {0};
    BUF_PUSH(&list, const char *, program);
    BUF_PUSH(&list, const char *, arena_printf(arena, "--user-data-dir=%s", profile));
    add_words(&list, usual_flags, COUNT(usual_flags));
    if (!options->visible)
        add_words(&list, headless_flags, COUNT(headless_flags));
    if (!is_set(options->profile))
        add_words(&list, fresh_profile_flags, COUNT(fresh_profile_flags));
    /* Chromium refuses to start as root with its sandbox. */
    if (geteuid() == 0)
        BUF_PUSH(&list, const char *, "--no-sandbox");
    BUF_PUSH(&list, const char *, NULL);
    return (const char **)buf_finish_items(&list, arena);
}

/* What a killed browser would leave behind goes in our folder. */
static const char **environment(struct arena *arena, const char *folder) {
    struct buf list = {0};
    BUF_PUSH(&list, const char *, arena_printf(arena, "TMPDIR=%s", folder));
    BUF_PUSH(&list, const char *, arena_printf(arena, "BREAKPAD_DUMP_LOCATION=%s", folder));
    for (char **entry = environ; *entry; entry++) {
        struct str text = str_from(*entry);
        if (!str_starts_with(text, "TMPDIR=") && !str_starts_with(text, "BREAKPAD_DUMP_LOCATION="))
            BUF_PUSH(&list, const char *, *entry);
    }
    BUF_PUSH(&list, const char *, NULL);
    return (const char **)buf_finish_items(&list, arena);
}

/* Both ends lie above the descriptors that a child is given, and no child inherits them. */
static int connect_pair(int *ours, int *theirs, struct error *err) {
    int ends[2];
    if (socketpair(AF_UNIX, SOCK_STREAM, 0, ends) < 0)
        return fail_errno(err, "connect to", "the browser");
    *ours = fcntl(ends[0], F_DUPFD_CLOEXEC, CHILD_FDS);
    *theirs = fcntl(ends[1], F_DUPFD_CLOEXEC, CHILD_FDS);
    close(ends[0]);
    close(ends[1]);
    return *ours < 0 || *theirs < 0 ? fail_errno(err, "connect to", "the browser") : 0;
}

static int start_keeper(struct chromium *browser, bool saves_profile, struct error *err) {
    int input = -1;
    const char *argv[] = {
        "/bin/sh", "-c", keeper_script, "keeper", browser->folder, saves_profile ? "2" : "0", NULL};
    int status = connect_pair(&browser->lifeline, &input, err);
    if (status == 0)
        status = process_start_session(argv, (const char *const *)environ, (int[]){input, -1, -1}, 3,
                                       &browser->keeper, err);
    close(input);
    return status;
}

static int start_browser(struct arena *arena, const char *const *argv, struct chromium *browser,
                         struct error *err) {
    int socket = -1;
    int log = file_open_private(log_path(arena, browser), err);
    int status = log < 0 ? -1 : connect_pair(&browser->socket, &socket, err);
    const int fds[CHILD_FDS] = {-1, -1, log, [COMMANDS_FD] = socket, [REPLIES_FD] = socket};
    if (status == 0)
        status = process_start_session(argv, environment(arena, browser->folder), fds, CHILD_FDS,
                                       &browser->group, err);
    close(log);
    close(socket);
    if (status < 0)
        return fail_within(err, "no browser was started");
    const char *line = arena_printf(arena, "%d\n", (int)browser->group);
    return send(browser->lifeline, line, strlen(line), MSG_NOSIGNAL) < 0
               ? fail_errno(err, "write to", "the browser's keeper")
               : 0;
}

int chromium_start(struct arena *arena, const struct tab_options *options, struct chromium *browser,
                   struct error *err) {
    *browser = (struct chromium){find_program(arena, options->program, err), .socket = -1, .lifeline = -1};
    if (!browser->program || make_folder(arena, browser, err) < 0)
        return -1;
    bool is_named = is_set(options->profile);
    const char *profile = is_named ? path_resolve(arena, ".", options->profile)
                                   : arena_printf(arena, "%s/profile", browser->folder);
    if ((is_named ? file_make_folder(profile, err) : make_fresh_profile(arena, profile, err)) < 0)
        return -1;
    /* A browser that another thread started meanwhile could inherit the lifeline, and hold it open. */
    static pthread_mutex_t starting = PTHREAD_MUTEX_INITIALIZER;
    pthread_mutex_lock(&starting);
    int status = start_keeper(browser, is_named, err);
    if (status == 0)
        status = start_browser(arena, arguments(arena, options, browser->program, profile), browser, err);
    pthread_mutex_unlock(&starting);
    return status;
}

/* It is not reaped, so that no other group can take its number before that is signalled. */
static siginfo_t await_end(pid_t child, int limit_ms) {
    siginfo_t end = {0};
    int64_t until_us = clock_ticks_us() + (int64_t)limit_ms * 1000;
    while (waitid(P_PID, (id_t)child, &end, WEXITED | WNOHANG | WNOWAIT) == 0 && !end.si_pid &&
           clock_ticks_us() < until_us)
        poll(NULL, 0, TICK_MS);
    return end;
}

/* The last line that it wrote, without the prefix that Chromium's log has. */
static struct str last_words(struct arena *arena, const struct chromium *browser) {
    struct buf log = {0};
    struct error ignored;
    file_read(log_path(arena, browser), MIB, &log, &ignored);
    struct str rest = str_trim(buf_finish_str(&log, arena));
    if (str_contains(rest, "SingletonLock"))
        return STR("its profile is in use by another browser");
    if (str_contains(rest, "$DISPLAY"))
        return STR("there is no display to show it on");
    struct str line = str_cut_last(&rest, '\n');
    if (str_starts_with(line, "["))
        str_cut(&line, ']');
    return str_head(str_trim(line), 300);
}

void chromium_explain_end(struct arena *arena, const struct chromium *browser, struct error *err) {
    siginfo_t end = await_end(browser->group, LAST_WORDS_MS);
    if (!end.si_pid) {
        error_set(err, "the browser (%s) hung up", browser->program);
    } else if (end.si_code != CLD_EXITED) {
        error_set(err, "the browser (%s) crashed with signal %d", browser->program, end.si_status);
    } else {
        struct str words = last_words(arena, browser);
        error_set(err, "the browser (%s) exited with status %d%s%.*s", browser->program, end.si_status,
                  words.len ? ": " : "", STR_ARG(words));
    }
}

static void kill_group(pid_t leader) {
    if (leader <= 0)
        return;
    kill(-leader, SIGKILL);
    while (waitpid(leader, NULL, 0) < 0 && errno == EINTR)
        continue;
}

void chromium_end(struct chromium *browser, int grace_ms) {
    close(browser->socket);
    if (browser->group > 0)
        await_end(browser->group, grace_ms);
    kill_group(browser->group);
    /* A process that is still dying may add one more file. */
    struct error ignored;
    int64_t until_us = clock_ticks_us() + (int64_t)REMOVAL_MS * 1000;
    while (browser->folder && file_remove_tree(browser->folder, &ignored) < 0 && clock_ticks_us() < until_us)
        poll(NULL, 0, TICK_MS);
    kill_group(browser->keeper);
    close(browser->lifeline);
}
