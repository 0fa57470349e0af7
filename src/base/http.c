#include "base/http.h"

#include "base/clock.h"
#include "base/file.h"

#include <arpa/inet.h>
#include <curl/curl.h>
#include <dlfcn.h>
#include <pthread.h>
#include <signal.h>
#include <string.h>
#include <strings.h>

#ifdef __APPLE__
static const char *const library_names[] = {"libcurl.4.dylib"};
#else
static const char *const library_names[] = {"libcurl.so.4", "libcurl-gnutls.so.4"};
#endif

/* Linking libcurl would add 7 ms to the start of every hook. */
static struct {
    bool is_ready;
    CURLcode (*global_init)(long);
    CURL *(*easy_init)(void);
    CURLcode (*easy_setopt)(CURL *, CURLoption, ...);
    CURLcode (*easy_perform)(CURL *);
    CURLcode (*easy_getinfo)(CURL *, CURLINFO, ...);
    const char *(*easy_strerror)(CURLcode);
    void (*easy_cleanup)(CURL *);
    struct curl_slist *(*slist_append)(struct curl_slist *, const char *);
    void (*slist_free_all)(struct curl_slist *);
} curl;

#define LOAD(library, name) (*(void **)&curl.name = dlsym(library, "curl_" #name))

/* Once, as before 7.84 two threads must not start libcurl together. */
static void load(void) {
    void *library = NULL;
    for (size_t i = 0; i < COUNT(library_names) && !library; i++)
        library = dlopen(library_names[i], RTLD_LAZY | RTLD_LOCAL);
    curl.is_ready = library && LOAD(library, global_init) && LOAD(library, easy_init) &&
                    LOAD(library, easy_setopt) && LOAD(library, easy_perform) &&
                    LOAD(library, easy_getinfo) && LOAD(library, easy_strerror) &&
                    LOAD(library, easy_cleanup) && LOAD(library, slist_append) &&
                    LOAD(library, slist_free_all) && curl.global_init(CURL_GLOBAL_DEFAULT) == CURLE_OK;
}

static int start(struct http *http, struct error *err) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, load);
    if (!curl.is_ready)
        return fail(err, "cannot load %s; install libcurl", library_names[0]);
    http->handle = curl.easy_init();
    return http->handle ? 0 : fail(err, "cannot start libcurl");
}

/* CURLOPT_NOSIGNAL leaves SIGPIPE to us, and some builds raise it when a TLS peer has hung up. Where threads
 * post side by side it is always ignored. */
static struct sigaction ignore_broken_pipes(void) {
    struct sigaction usual;
    sigaction(SIGPIPE, &(struct sigaction){.sa_handler = SIG_IGN}, &usual);
    return usual;
}

static size_t collect(const char *bytes, size_t size, size_t count, void *body) {
    buf_add(body, (struct str){bytes, size * count});
    return ((struct buf *)body)->len <= MIB ? size * count : 0;
}

static struct curl_slist *headers_for(const struct http_post *post) {
    static const char *const of_json[] = {"Content-Type: application/json", "Accept: application/json", NULL};
    struct curl_slist *headers = curl.slist_append(NULL, "Expect:");
    for (const char *const *header = post->headers ? post->headers : of_json; *header; header++)
        headers = curl.slist_append(headers, *header);
    struct buf authorization = {0};
    buf_printf(&authorization, "Authorization: Bearer %s", or_else(post->bearer, ""));
    if (is_set(post->bearer))
        headers = curl.slist_append(headers, authorization.ptr);
    buf_free(&authorization);
    return headers;
}

static bool is_one_word(struct str text) {
    for (size_t i = 0; i < text.len; i++) {
        if ((unsigned char)text.ptr[i] <= ' ' || (unsigned char)text.ptr[i] >= 0x7F)
            return false;
    }
    return true;
}

static int fail_transfer(CURLcode result, int limit_ms, struct error *err) {
    if (result == CURLE_OPERATION_TIMEDOUT)
        return fail(err, "timed out: no answer in %d ms", limit_ms);
    if (result == CURLE_PARTIAL_FILE || result == CURLE_GOT_NOTHING || result == CURLE_RECV_ERROR)
        return fail(err, "the reply was cut off");
    return fail(err, "%s",
                result == CURLE_WRITE_ERROR ? "the reply is larger than 1 MiB" : curl.easy_strerror(result));
}

int http_post(struct http *http, const struct http_post *post, struct buf *body, struct error *err) {
    enum { WIND_DOWN_MS = 25 }; /* so that a hook has also answered its host within the limit */
    int64_t started = clock_ticks_us();
    if (!is_one_word(str_from(post->bearer)))
        return fail(err, "the key has a space, a line break or a letter that is not ASCII in it");
    if (!http->handle && start(http, err) < 0)
        return -1;
    long left_ms = post->limit_ms - WIND_DOWN_MS - (long)((clock_ticks_us() - started) / 1000);
    struct curl_slist *headers = headers_for(post);
    CURL *handle = http->handle;
    curl.easy_setopt(handle, CURLOPT_URL, post->url);
    curl.easy_setopt(handle, CURLOPT_HTTPHEADER, headers);
    curl.easy_setopt(handle, CURLOPT_USERAGENT, "farebox/" FAREBOX_VERSION);
    curl.easy_setopt(handle, CURLOPT_POSTFIELDS, post->body.ptr);
    curl.easy_setopt(handle, CURLOPT_POSTFIELDSIZE, (long)post->body.len);
    curl.easy_setopt(handle, CURLOPT_WRITEFUNCTION, collect);
    curl.easy_setopt(handle, CURLOPT_WRITEDATA, body);
    curl.easy_setopt(handle, CURLOPT_TIMEOUT_MS, left_ms > 0 ? left_ms : 1L);
    curl.easy_setopt(handle, CURLOPT_NOSIGNAL, 1L);
    /* What is meant for this machine must not leave it by way of a proxy. */
    curl.easy_setopt(handle, CURLOPT_PROXY, http_url_is_local(str_from(post->url)) ? "" : NULL);
#if LIBCURL_VERSION_NUM >= 0x075700
    curl.easy_setopt(handle, CURLOPT_QUICK_EXIT, 1L); /* or a slow name look-up would outlast the limit */
#endif
    struct sigaction usual = ignore_broken_pipes();
    CURLcode result = curl.easy_perform(handle);
    sigaction(SIGPIPE, &usual, NULL);
    curl.slist_free_all(headers);
    long status = 0;
    curl.easy_getinfo(handle, CURLINFO_RESPONSE_CODE, &status);
    curl_off_t retry_after = 0;
    curl.easy_getinfo(handle, CURLINFO_RETRY_AFTER, &retry_after);
    http->retry_after_s = retry_after;
    return result == CURLE_OK ? (int)status : fail_transfer(result, post->limit_ms, err);
}

void http_close(struct http *http) {
    if (!http->handle)
        return;
    struct sigaction usual = ignore_broken_pipes();
    curl.easy_cleanup(http->handle);
    sigaction(SIGPIPE, &usual, NULL);
    http->handle = NULL;
}

static struct str authority_of(struct str url) {
    struct str rest = str_skip(url, str_find(url, STR("://")) + strlen("://"));
    return str_cut(&rest, '/');
}

bool http_url_is_plain(struct str url) {
    return (str_starts_with(url, "http://") || str_starts_with(url, "https://")) && is_one_word(url) &&
           authority_of(url).len && !str_contains(authority_of(url), "@") && !str_contains(url, "?") &&
           !str_contains(url, "#");
}

/* libcurl takes "localhost" and the names under it for this machine, in any case. */
static bool is_local_host(const char *host) {
    enum { LOOPBACK_NETWORK = 127 };
    struct in_addr address;
    if (inet_aton(host, &address)) /* which, like libcurl, also reads 127.1 */
        return ntohl(address.s_addr) >> 24 == LOOPBACK_NETWORK || address.s_addr == INADDR_ANY;
    const char *dot = strrchr(host, '.');
    return strcasecmp(dot ? dot + 1 : host, "localhost") == 0;
}

bool http_url_is_local(struct str url) {
    struct str authority = authority_of(url);
    if (str_starts_with(authority, "[::1]"))
        return true;
    struct arena arena = {0};
    bool is_local = is_local_host(arena_copy(&arena, str_cut(&authority, ':')));
    arena_free(&arena);
    return is_local;
}
