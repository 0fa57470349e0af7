#include "guard/rule/objects.h"

#include "guard/rule/thing.h"

static const struct {
    const char *verbs;
    unsigned deeds;
} verbs[] = {
    {"use|using|used|use of|usage of|rely on|relying on|reach for|resort to|fall back to|leave|leaving|"
     "left|leave in|pass|passing|passed|set|declare|define|contain|include|reference|instantiate|"
     "construct|extend|cast to|casting to|hardcode|hard-code|allow|enable|appear|do|see|have|employ|"
     "utilize|adopt|pick|choose|bring back|come back|go back to|switch to|keep|spawn|shell out to|"
     "subclass|inherit from|derive from|bother with|sprinkle|apply|specify|default to|mention|assign|assign "
     "to|assigning to|accept|talk to|talks to|uses|contains|wrap things in",
     DEED_USE},
    {"call|calling|called|calls to|calls", DEED_USE | DEED_CALL},
    {"import|imports|importing|imported|require|depend on|depending on|pull in|bring in|reach into",
     DEED_USE | DEED_IMPORT},
    {"install|installing|installed", DEED_IMPORT | DEED_DEPEND},
    {"run|running|execute|executing|executed|start|launch", DEED_USE | DEED_RUN},
    {"throw|throwing|thrown|raise|raising|raised", DEED_USE | DEED_THROW},
    {"invoke|invoking|invoked", DEED_USE},
    {"read|reading|open", DEED_USE | DEED_READ},
    {"access|accessing|accessed", DEED_USE | DEED_READ | DEEDS_CHANGING},
    {"write to|write directly to|writing to|written to|mess with|go near", DEED_USE | DEEDS_CHANGING},
    {"add|adding|added|introduce|introducing|introduced|reintroduce|adds|introduces|put|place|write|writing|"
     "written|store|save",
     DEED_USE | DEED_CREATE},
    {"create|creating|created|generate", DEED_CREATE},
    {"commit|committing|committed|check|check in|checked in|stage|ship|merge", DEED_USE | DEED_COMMIT},
    {"edit|editing|edited|edits to|hand-edit*|hand edit*|modify|modifying|modified|touch|touching|"
     "touched|change|changing|changed|changes to|changes in|edits in|modifications to|make changes to|"
     "update|updating|updated|alter|overwrite|rewrite|hand edits to|hand-edits to|write into|patch|"
     "reformat",
     DEEDS_CHANGING},
    {"delete|deleting|deleted|remove|removing|removed|rename|renamed|move", DEED_DELETE},
};

unsigned deeds_take(struct words *words) {
    unsigned deeds = 0;
    for (struct words rest = *words;;) {
        words_skip(
            &rest,
            "ever|manually|manual|directly|hand|by hand|try to|attempt to|blindly|"
            "silently|casually|automatically|accidentally|explicitly|actually|the temptation to|the urge to");
        struct words longest = rest;
        unsigned found = 0;
        for (size_t i = 0; i < COUNT(verbs); i++) {
            struct words after = rest;
            if (words_take(&after, verbs[i].verbs) && after.at > longest.at) {
                longest = after;
                found = verbs[i].deeds;
            }
        }
        /* These are also things, so they are verbs only in a list of verbs. */
        if (!found && deeds && words_take(&longest, "print|cat|echo|log|display|expose|share|copy|push"))
            found = is_among(longest.at[-1].text, "print|cat|display") ? deeds | DEED_READ : deeds;
        /* "check" is a verb of ours only in "check `x` into git". */
        if (!found || (is_among(longest.at[-1].text, "check") && !words_have(longest, "into")))
            return deeds;
        deeds |= found;
        rest = *words = longest;
        if (!words_take(&rest, ",|or|and|/|, or|, and|nor"))
            return deeds;
    }
}
