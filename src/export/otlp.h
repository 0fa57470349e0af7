#ifndef FAREBOX_EXPORT_OTLP_H
#define FAREBOX_EXPORT_OTLP_H

#include "export/record.h"

/* OTLP's messages for logs, as protocol buffers. */

/** A LogRecord, as a member of ScopeLogs. */
record_writer otlp_write_record;

/** An ExportLogsServiceRequest around such records. */
void otlp_write_request(struct buf *out, struct str records);

struct otlp_reply {
    int64_t rejected;
    struct str message;
};

/** False unless `body` is an ExportLogsServiceResponse. */
bool otlp_read_reply(struct arena *arena, struct str body, struct otlp_reply *reply);

/** The message of the Status that comes with a failure, or empty. */
struct str otlp_read_failure(struct arena *arena, struct str body);

#endif
