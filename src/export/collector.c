#include "export/collector.h"

#include "base/clock.h"
#include "base/file.h"
#include "export/headers.h"
#include "export/otlp.h"
#include "view/text.h"

#include <inttypes.h>
#include <time.h>

enum { TRY_LIMIT_MS = 30 * SECOND_MS, FIRST_PAUSE_MS = 500, LONGEST_PAUSE_MS = 30 * SECOND_MS };

enum outcome { ACCEPTED, REFUSED, WORTH_RETRYING };

static const char *fit_to_show(const struct collector *collector, struct str message) {
    enum { MOST_CHARACTERS = 300 };
    return headers_show_in(collector->headers, message)
               ? "(its message repeats a header, so it is not shown)"
               : text_harmless(collector->arena, str_head(message, MOST_CHARACTERS));
}

static enum outcome read_answer(struct collector *collector, int status, struct str body, struct error *err) {
    if (status / 100 != 2) {
        struct str message = otlp_read_failure(collector->arena, body);
        error_set(err, "HTTP %d%s%s", status, message.len ? ": " : "", fit_to_show(collector, message));
        return status == 429 || status == 502 || status == 503 || status == 504 ? WORTH_RETRYING : REFUSED;
    }
    struct otlp_reply reply;
    if (!otlp_read_reply(collector->arena, body, &reply)) {
        error_set(err, "the answer is not OTLP; is this a collector's HTTP address?");
        return REFUSED;
    }
    if (reply.rejected > 0 && reply.rejected <= INT32_MAX)
        collector->rejected += reply.rejected;
    if (reply.message.len)
        collector->remark = fit_to_show(collector, reply.message);
    return ACCEPTED;
}

static enum outcome try_once(struct collector *collector, struct str request, struct error *err) {
    struct http_post post = {collector->url, NULL, request, TRY_LIMIT_MS, collector->headers};
    struct buf body = {0};
    int status = http_post(&collector->http, &post, &body, err);
    enum outcome outcome = status < 0 ? WORTH_RETRYING : read_answer(collector, status, buf_str(&body), err);
    buf_free(&body);
    return outcome;
}

static void pause_for(int64_t ms) {
    if (ms > 0)
        nanosleep(&(struct timespec){ms / SECOND_MS, ms % SECOND_MS * 1000000}, NULL);
}

/* Retry-After is kept in the cursor, so that the next export heeds it too. */
static int note_retry_after(struct collector *collector, struct error *err) {
    enum { MOST_S = DAY_MS / SECOND_MS };
    int64_t seconds = collector->http.retry_after_s;
    if (seconds <= 0)
        return 0;
    struct cursor *cursor = collector->destination.cursor;
    cursor->not_before = clock_now_ms() + (seconds < MOST_S ? seconds : MOST_S) * SECOND_MS;
    return cursor_save(cursor, err);
}

static int send_request(struct collector *collector, struct str request, struct error *err) {
    int64_t deadline = clock_ticks_us() / 1000 + collector->patience_ms;
    for (int64_t backoff = 0;;) {
        int64_t asked = collector->destination.cursor->not_before - clock_now_ms();
        if (asked > DAY_MS) /* none is so long, unless the clock was put back */
            asked = 0;
        int64_t left = deadline - clock_ticks_us() / 1000;
        /* The jitter keeps a team's machines from all coming back together. */
        int64_t pause = backoff + clock_ticks_us() % (backoff / 2 + 1);
        if (asked > 0 && asked > left)
            return fail(err, "it has asked for a pause, of %" PRId64 " s more", asked / SECOND_MS + 1);
        if (backoff && pause > left)
            return -1;
        pause_for(asked > pause ? asked : pause);
        enum outcome outcome = try_once(collector, request, err);
        if (outcome != WORTH_RETRYING)
            return outcome == ACCEPTED ? 0 : -1;
        if (note_retry_after(collector, err) < 0)
            return -1;
        backoff = backoff ? backoff * 2 : FIRST_PAUSE_MS;
        backoff = backoff < LONGEST_PAUSE_MS ? backoff : LONGEST_PAUSE_MS;
    }
}

static int send_batch(struct destination *destination, struct str batch, const struct position *after,
                      struct error *err) {
    struct collector *collector = (struct collector *)destination;
    struct buf request = {0};
    otlp_write_request(&request, batch);
    int status = send_request(collector, buf_str(&request), err);
    buf_free(&request);
    if (status < 0)
        return fail_within(err, "cannot send to %s (the next export goes on from here)", collector->url);
    destination->cursor->position = *after;
    return cursor_save(destination->cursor, err);
}

static void disconnect(struct destination *destination) {
    http_close(&((struct collector *)destination)->http);
}

struct destination *destination_collector(struct collector *collector) {
    /* A request stays under the 1 MiB that proxies commonly allow. */
    collector->destination =
        (struct destination){otlp_write_record, (size_t)MIB * 3 / 4, send_batch, .close = disconnect,
                             .cursor = collector->destination.cursor};
    return &collector->destination;
}
