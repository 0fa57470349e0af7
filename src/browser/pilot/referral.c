#include "browser/pilot/pilot.h"

struct move refer(struct pilot *pilot, const struct part *part, struct move unsure) {
    (void)pilot; (void)part;
    return unsure;
}
