#include "export/export.h"

#include "base/calendar.h"
#include "export/identity.h"

struct run {
    struct export *export;
    struct destination *destination;
    struct feed feed;
    struct identity identity;
    struct position position;
    struct map repositories; /* by folder */
    struct arena scratch;
    struct export_record record;
    struct buf batch;
    int64_t batched;
};

static struct str repository_of(struct run *run, struct str folder) {
    if (!run->export->names_repositories || !folder.len)
        return (struct str){0};
    uint64_t key = str_mix(0, folder);
    char *name = map_get(&run->repositories, key);
    if (!name) {
        const char *found = paths_repository_name(&run->scratch, arena_copy(&run->scratch, folder));
        map_put(&run->repositories, key, name = arena_copy(run->export->arena, str_from(found)));
    }
    return str_from(name);
}

static void add_row(void *context, const struct feed_row *row) {
    struct run *run = context;
    union feed_value *values = run->record.values;
    record_take_columns(&run->record, row);
    values[AT_id].text = identity_of(&run->identity, row);
    values[AT_version].number = (double)row->version;
    values[AT_type].text = row->kind == FEED_REQUESTS ? STR("request") : STR("decision");
    values[AT_at].text = str_from(time_iso(&run->scratch, row->at));
    values[AT_repository].text = repository_of(run, row->folder);
    run->destination->write(&run->batch, &run->record);
    run->batched++;
    arena_reset(&run->scratch);
}

/* One that is past the end belongs to a later state of the ledger than this, which is from a backup. */
static struct position starting_position(const struct feed *feed, const struct cursor *cursor) {
    bool holds = cursor && cursor->position.epoch == feed->epoch;
    for (enum feed_kind kind = 0; holds && kind < FEED_KINDS; kind++) {
        const struct feed_place *place = &cursor->position.places[kind];
        holds = place->row <= feed->end[kind].row && place->change <= feed->end[kind].change;
    }
    return holds ? cursor->position : (struct position){.epoch = feed->epoch};
}

static int export_kind(struct run *run, enum feed_kind kind, struct error *err) {
    enum { ROWS_A_READ = 128 };
    struct feed_place *place = &run->position.places[kind];
    while (feed_has_more(&run->feed, kind, *place)) {
        if (feed_read(&run->feed, kind, place, ROWS_A_READ, add_row, run, err) < 0)
            return -1;
        bool may_grow =
            run->batch.len < run->destination->batch_bytes && feed_has_more(&run->feed, kind, *place);
        if (may_grow || !run->batched)
            continue;
        if (run->destination->deliver(run->destination, buf_str(&run->batch), &run->position, err) < 0)
            return -1;
        run->export->delivered[kind] += run->batched;
        run->batched = 0;
        buf_truncate(&run->batch, 0);
    }
    return 0;
}

int export_run(struct export *export, struct ledger *ledger, struct destination *destination,
               struct error *err) {
    struct run run = {.export = export, .destination = destination};
    int status = feed_open(&run.feed, ledger, err);
    if (status == 0)
        status = identity_load(&run.identity, export->arena, export->paths, &run.feed, err);
    run.position = starting_position(&run.feed, destination->cursor);
    run.record.values[AT_machine].text = str_from(run.identity.machine);
    run.record.values[AT_user].text = str_from(export->user);
    run.record.values[AT_team].text = str_from(export->team);
    for (enum feed_kind kind = 0; kind < FEED_KINDS && status == 0; kind++)
        status = export->wanted[kind] ? export_kind(&run, kind, err) : 0;
    if (status == 0 && destination->finish)
        status = destination->finish(destination, err);
    feed_close(&run.feed);
    identity_free(&run.identity);
    map_free(&run.repositories);
    arena_free(&run.scratch);
    buf_free(&run.batch);
    return status;
}
