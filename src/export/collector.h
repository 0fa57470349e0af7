#ifndef FAREBOX_EXPORT_COLLECTOR_H
#define FAREBOX_EXPORT_COLLECTOR_H

#include "base/http.h"
#include "export/export.h"

/** An OpenTelemetry collector, as a destination. Set the first five, and zero the rest. */
struct collector {
    struct destination destination; /* only its cursor */
    struct arena *arena;
    const char *url;
    const char *const *headers;
    int64_t patience_ms; /* how long one batch may be tried again */
    int64_t rejected;    /* records in batches that were accepted in part, which OTLP forbids sending again */
    const char *remark;  /* the collector's last on an accepted batch, or NULL */
    struct http http;
};

struct destination *destination_collector(struct collector *collector);

#endif
