#include "browser/pilot/pilot.h"

struct next_move refer(struct pilot *pilot, const struct part *part, struct next_move unsure) {
    (void)pilot; (void)part;
    return unsure;
}
