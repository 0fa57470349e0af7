#ifndef FAREBOX_GUARD_RULE_VOCABULARY_H
#define FAREBOX_GUARD_RULE_VOCABULARY_H

/* The ways in which people forbid, as lists of choices for words.h. */

#define CLAUSE_BREAKS ".|;|—|:|(|→|❌|✅"
#define BREAKS ";|—|:"
#define EXCEPT "except|excluding|outside|other than|apart from|aside from|besides|but not|save for"
#define NEVER                                                                                       \
    "never|don't|dont|do not|avoid|stop|refrain from|under no circumstances|on no account|"         \
    "at no point|nowhere|in no case|be careful not to|take care not to|remember not to|try not to|" \
    "make sure not to|be sure not to|it is important not to|it's important not to"
/* These take a thing with no verb between. */
#define SHUN                                                                                             \
    "avoid|stay away from|steer clear of|keep away from|stay out of|keep out of|hands off|"              \
    "keep your hands off|resist the urge to|resist the temptation to|resist|forget about|ditch|ban|"     \
    "forbid|prohibit|disallow|reject|have banned|banned|no longer use|no longer allow|have dropped|"     \
    "dropped|have removed|moved away from|migrated away from|moved off|migrated off|stopped using|"      \
    "got rid of|it is forbidden to|it is not permitted to|it is not allowed to|it's not ok* to|"         \
    "it's forbidden to|it is never ok* to|it is never acceptable to|it is not ok* to|it is an error to|" \
    "there is never a reason to|there's never a reason to|there's no reason to|no longer permit|"        \
    "there is no reason to|there should be no|there must be no|there is no place for|"                   \
    "there's no place for|say no to|zero tolerance for|rules out|removed|no longer accept|"              \
    "no longer support|ask before|ask first before|ask me before|check with me before|"                  \
    "get approval before|confirm before|moving away from|migrating away from|moving off|migrating off|"  \
    "phasing out|we're not using|are not using|rather you didn't|rather you not|project does not use|"   \
    "project doesn't use|repo does not use|repo doesn't use|codebase does not use|codebase doesn't use"
/* What may stand before an order without making it a description. */
#define CHATTER                                                                                            \
    "please|pls|plz|you|we|i|also|just|absolutely|important|critical|strictly|always|agents|claude|ever|"  \
    "generally|really|oh|likewise|similarly|again|finally|note that|remember|definitely|simply|seriously|" \
    "therefore|deliberately|try to|make sure to|make sure you|be sure to|be careful to|now|do|should|"     \
    "it is essential to|it is important to|it is best to|it's best to|so|then|for that reason|since then|" \
    "as a result|however|instead|neither|we've|i'd|we're|remember to|take care to|ensure you|"             \
    "under no circumstances"
#define MUST_NOT                                                                                           \
    "must not|mustn't|must never|should not|shouldn't|should never|shall not|may not|may never|"           \
    "must avoid|should avoid|are not allowed to|is not allowed to|are forbidden to|are forbidden from|"    \
    "are not to|cannot|can't|are never to|is never to|must no longer|should no longer|must also not|"      \
    "are not permitted to|is not permitted to|aren't allowed to|isn't allowed to|are prohibited from|"     \
    "is prohibited from|is forbidden from|are banned from|are never allowed to|is not to|should also not|" \
    "ought not to"
#define BANNED                                                                                   \
    "banned|forbidden|prohibited|disallowed|not allowed|not permitted|never allowed|deprecated|" \
    "outlawed|blacklisted|verboten|discouraged"
/* What else is said of a thing, after "is", to condemn it. */
#define CONDEMNED                                                                                \
    "out|gone|a bug|a mistake|an error|a no-go|a no-no|a code smell|a review blocker|a blocker|" \
    "a lint error|a hard no|unacceptable|unwelcome|illegal|retired|obsolete|dead|evil|taboo|"    \
    "rejected|barred|ruled out|out of bounds|out of the question|off the table|on the way out|"  \
    "being phased out|phased out|being removed|to be avoided|best avoided|not accepted|"         \
    "not acceptable|not ok*|not welcome|not tolerated|not an option|not wanted|not used here|"   \
    "not to be used|not for use|never the answer|never ok*|never acceptable|never appropriate|"  \
    "never right|never to be used|never used here|no longer allowed|no longer used|"             \
    "no longer permitted|no longer accepted|not something we*|not something you*|"               \
    "superseded|an automatic rejection|an instant rejection|grounds for rejection|a red flag|"   \
    "an anti-pattern|a violation|a dealbreaker|not supported here|for ci only|for humans only"
#define REJECTED                                                                                          \
    "don't belong|doesn't belong|do not belong|does not belong|never belong*|has no place|have no place|" \
    "must go|has to go|should be avoided|must be avoided|will be rejected|gets rejected|get rejected|"    \
    "fails review|fail review|will fail review|won't pass review|will not pass review|won't be merged|"   \
    "will not be merged|won't be accepted|will not be accepted|has been banned|have been banned|"         \
    "has been deprecated|was banned|has been retired|must not come back|must never come back|"            \
    "is always wrong|are always wrong|is wrong here|are wrong here|"                                      \
    "must stay out|stays out|stay out|has been forbidden|have been forbidden|is never used|"              \
    "are never used|appear nowhere|must appear nowhere|must be removed|should be removed|"                \
    "has been superseded|was superseded|has been replaced|was replaced|has been removed|"                 \
    "gets the pr closed|gets the pr rejected|gets your pr rejected|will get the pr rejected|"             \
    "will get your pr rejected|fails ci|fail ci|will fail ci|fails the lint*|will fail the lint*|"        \
    "fails lint*|will fail lint*|fails the build|will fail the build|will be reverted|will be blocked"
#define FROZEN "off limits|off-limits|read-only|readonly|read only|frozen|immutable|hands-off|protected"
#define UNTOUCHED                                                                                \
    "alone|untouched|unchanged|as is|as it is|as read-only|as immutable|as frozen|as generated|" \
    "as off*|read-only|off limits|off-limits"
/* What makes "use `b` instead" a ban on the `a` before it. */
#define HARMFUL                                                                                           \
    "corrupt*|breaks|break|broken|unsafe|insecure|dangerous|leak*|bypass*|stale|destroy*|wipe*|clobber*|" \
    "vulnerable"
/* Verbs that open a recommendation. */
#define CHOOSE                                                                                    \
    "use|prefer|favor|favour|always|run|import|call|write|choose|stick|install|log|return|throw|" \
    "raise|go|stage|pick|reach|take|build|test|read|get|fetch|parse|format|store|make|create|"    \
    "declare|define|handle|manage|add|pass|access|thread|launch|submit|wait|send|inject"

#endif
