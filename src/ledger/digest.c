#include "ledger/digest.h"

#include "ledger/entries.h"
#include "ledger/quarters.h"
#include "ledger/sql.h"

#include <stdlib.h>
#include <string.h>

bool slice_take(struct str *slices, void *record, size_t size) {
    if (slices->len < size)
        return false;
    memcpy(record, slices->ptr, size);
    *slices = (struct str){slices->ptr + size, slices->len - size};
    return true;
}

/* Of all that would change every digest. Raise VERSION with any change to what a slice holds. */
static int64_t edition(void) {
    enum { VERSION = 1 };
    const uint64_t layout[] = {VERSION, sizeof(struct model_slice), sizeof(struct prompt_slice),
                               sizeof(struct rebuild_slice), sizeof(struct savings_slice)};
    return (int64_t)str_mix(price_fingerprint(), (struct str){(const char *)layout, sizeof(layout)});
}

struct slicing {
    struct books *books;
    struct buf slices[SLICE_KINDS];
    struct map places; /* from a slice's key to its offset */
    struct buf names;  /* each ends with a NUL */
    struct map has_name;
};

static uint64_t name_key(struct slicing *slicing, const char *name) {
    struct str text = str_from(name);
    uint64_t key = str_mix(0, text);
    if (text.len && !map_get(&slicing->has_name, key)) {
        map_put(&slicing->has_name, key, slicing);
        buf_add(&slicing->names, (struct str){name, text.len + 1});
    }
    return key;
}

/* The slice of `subject` in the quarter of `at`, which starts zeroed. It may move at the next call. */
static void *slice_for(struct slicing *slicing, enum slice_kind kind, size_t size, uint64_t subject,
                       int64_t at) {
    const uint64_t identity[] = {kind, subject, (uint64_t)(at / QUARTER_MS)};
    uint64_t key = str_mix(0, (struct str){(const char *)identity, sizeof(identity)});
    struct buf *slices = &slicing->slices[kind];
    size_t *offset = map_get(&slicing->places, key);
    if (!offset) {
        map_put(&slicing->places, key, offset = ARENA_NEW(slicing->books->arena, size_t, 1));
        *offset = slices->len;
        memset(buf_reserve(slices, size), 0, size);
        buf_advance(slices, size);
    }
    return slices->ptr + *offset;
}

static void slice_charge(void *context, const struct charge *charge, const struct prompt_cost *prompt,
                         const struct rebuild *rebuild) {
    struct slicing *slicing = context;
    struct sum sum = sum_of_request(charge->at, &charge->usage, charge->usd);
    uint64_t model = name_key(slicing, charge->model->name);
    struct model_slice *of_model = slice_for(slicing, MODEL_SLICES, sizeof(*of_model), model, charge->at);
    of_model->model = model;
    sum_add(&of_model->sum, &sum);
    if (prompt) {
        struct prompt_slice *slice =
            slice_for(slicing, PROMPT_SLICES, sizeof(*slice), (uint64_t)prompt->moment, charge->at);
        if (!slice->requests)
            *slice = (struct prompt_slice){charge->at, prompt->moment, prompt->at,
                                           .command = name_key(slicing, prompt->command)};
        slice->requests++;
        slice->unpriced += (int32_t)sum.unpriced;
        slice->usd += sum.usd;
    }
    if (rebuild) {
        struct rebuild_slice *slice =
            slice_for(slicing, REBUILD_SLICES, sizeof(*slice), rebuild->cause, charge->at);
        slice->at = charge->at;
        slice->cause = rebuild->cause;
        rebuild_sum_add(&slice->sum, rebuild);
    }
}

static void slice_savings(void *context, int64_t at, const struct savings *of_request) {
    struct savings_slice *slice = slice_for(context, SAVINGS_SLICES, sizeof(*slice), 0, at);
    slice->at = at;
    savings_merge(&slice->savings, of_request);
}

static int by_prompt(const void *left, const void *right) {
    const struct prompt_slice *a = left;
    const struct prompt_slice *b = right;
    return a->moment != b->moment ? COMPARE(a->moment, b->moment) : COMPARE(a->at, b->at);
}

static struct causes slice_session(struct slicing *slicing, bool with_savings) {
    struct causes causes = causes_trace(slicing->books, slice_charge, slicing);
    if (with_savings)
        savings_trace(slicing->books, slice_savings, slicing);
    struct buf *prompts = &slicing->slices[PROMPT_SLICES];
    if (prompts->len)
        qsort(prompts->ptr, BUF_COUNT(prompts, struct prompt_slice), sizeof(struct prompt_slice), by_prompt);
    return causes;
}

static void slicing_free(struct slicing *slicing) {
    for (size_t kind = 0; kind < SLICE_KINDS; kind++)
        buf_free(&slicing->slices[kind]);
    buf_free(&slicing->names);
    map_free(&slicing->places);
    map_free(&slicing->has_name);
}

static int64_t id_of(const struct selection *one) {
    return ledger_thread_id(one->host, str_from(one->session), STR(""));
}

struct causes digest_store(struct books *books) {
    struct slicing slicing = {.books = books};
    struct causes causes = slice_session(&slicing, true);
    const struct billed_session *session = books->only_session;
    const struct buf *slices = slicing.slices;
    if (session)
        sql_run(books->ledger, "REPLACE INTO digests VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
                VALUES(INTEGER(id_of(&books->selection)), INTEGER(edition()), TEXT(session->host),
                       TEXT(session->id), TEXT(session->folder), TEXT(session->project),
                       BYTES(buf_str(&slicing.names)), BYTES(buf_str(&slices[MODEL_SLICES])),
                       BYTES(buf_str(&slices[PROMPT_SLICES])), BYTES(buf_str(&slices[REBUILD_SLICES])),
                       BYTES(buf_str(&slices[SAVINGS_SLICES]))));
    slicing_free(&slicing);
    return causes;
}

#define OUTDATED "SELECT host, session FROM digests WHERE edition < ?1 OR edition > ?1"

void digests_mark_outdated(struct ledger *ledger) {
    sql_run(ledger,
            "UPDATE threads SET stale = 1 WHERE id IN (SELECT threads.id FROM (" OUTDATED ") AS old"
            " CROSS JOIN threads ON threads.host = old.host AND threads.session IS old.session)",
            VALUES(INTEGER(edition())));
}

struct scan {
    struct books *books;
    bool with_causes;
    digest_visitor *visit;
    void *context;
    struct map is_fresh;
};

static void offer(const struct scan *scan, struct digest *digest, struct session_place place,
                  struct str names) {
    if (!digest->slices[MODEL_SLICES].len)
        return;
    while (names.len)
        books_name(scan->books, str_cut(&names, '\0'));
    struct billed_session *session = ARENA_NEW(scan->books->arena, struct billed_session, 1);
    books_place_session(scan->books, session, &place);
    digest->session = session;
    scan->visit(scan->context, digest);
}

static void offer_afresh(struct scan *scan, const struct rows *changed) {
    struct arena arena = {0};
    struct books books = books_of_session(
        &arena, scan->books->ledger, or_else(sql_text(&arena, changed, 0), ""), sql_text(&arena, changed, 1));
    struct slicing slicing = {.books = &books};
    slice_session(&slicing, scan->with_causes);
    map_put(&scan->is_fresh, (uint64_t)id_of(&books.selection), scan);
    struct digest digest = {0};
    for (size_t kind = 0; kind < SLICE_KINDS; kind++)
        digest.slices[kind] = buf_str(&slicing.slices[kind]);
    const struct billed_session *session = books.only_session;
    if (session)
        offer(scan, &digest,
              (struct session_place){str_from(session->host), str_from(session->id),
                                     str_from(session->folder), str_from(session->project)},
              buf_str(&slicing.names));
    slicing_free(&slicing);
    books_free(&books);
    arena_free(&arena);
}

#define CHANGED_SESSIONS                                                                \
    "SELECT host, session FROM threads WHERE id IN (SELECT id FROM threads WHERE stale" \
    " UNION ALL SELECT thread FROM requests WHERE id > (SELECT request FROM summed)"    \
    " UNION ALL SELECT thread FROM moments WHERE id > (SELECT moment FROM summed)) UNION " OUTDATED
#define STORED "SELECT id, host, session, folder, project, names, models"
enum { NAMES = 5, FIRST_SLICES };

void digests_scan(struct books *books, bool with_causes, digest_visitor *visit, void *context) {
    struct scan scan = {books, with_causes, visit, .context = context};
    for (struct rows rows = sql_query(books->ledger, CHANGED_SESSIONS, VALUES(INTEGER(edition())));
         sql_next(&rows);)
        offer_afresh(&scan, &rows);
    ledger_read_once(books->ledger, true);
    struct rows rows = sql_query(
        books->ledger,
        with_causes ? STORED ", prompts, rebuilds, savings FROM digests" : STORED " FROM digests", NO_VALUES);
    while (sql_next(&rows)) {
        if (map_get(&scan.is_fresh, (uint64_t)sql_integer(&rows, 0)))
            continue;
        struct digest digest = {0};
        for (int kind = 0; kind < (with_causes ? SLICE_KINDS : 1); kind++)
            digest.slices[kind] = sql_bytes(&rows, FIRST_SLICES + kind);
        offer(&scan, &digest,
              (struct session_place){sql_bytes(&rows, 1), sql_bytes(&rows, 2), sql_bytes(&rows, 3),
                                     sql_bytes(&rows, 4)},
              sql_bytes(&rows, NAMES));
    }
    ledger_read_once(books->ledger, false);
    map_free(&scan.is_fresh);
}
