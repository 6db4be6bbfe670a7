#include "tools/instep/synctest/checks.h"

const check_words *words_of_check(check c) {
    static const check_words words[CHECK_COUNT] = {
        [CHECK_ADDRESSES] = {"addresses", "memory lay at other addresses",
                             "ordering or hashing by address, or something else that differs "
                             "between processes, such as threads or a clock in another library",
                             "Sort and look up by an id that is kept in the state."},
        [CHECK_CLOCK] = {"clock", "the clock read another time", "the game reads the wall clock",
                         "Use tick->number and tick->dt."},
        [CHECK_RANDOM] = {"random", "the C library gave other random numbers",
                          "the game calls rand() or one of its kin",
                          "Keep an instep_rng in the state, seeded from setup->seed."},
        [CHECK_MATHS] = {"maths", "the maths library rounded its last bit another way",
                         "the game calls sin, pow or the like, which differ between maths "
                         "libraries",
                         "Use <instep/fixed.h>, or compile one implementation into the game."},
        [CHECK_DEAD_SLOTS] = {"dead-slots", "list slots past the count held rubbish",
                              "an uninitialised slot: a new element keeps a field from before, or "
                              "a loop runs past the count",
                              "Assign the whole element when adding it."},
        [CHECK_PADDING] = {"padding", "the padding between fields held rubbish",
                           "the game reads padding, as memcmp or a hash of a struct does, or a "
                           "small member is left out of the description",
                           "Compare and hash field by field."},
        [CHECK_SCRATCH] = {"scratch", "scratch memory held rubbish",
                           "the game reads scratch memory before writing it",
                           "Fill it anew in each step: nothing there lasts to the next."},
        [CHECK_UNSET_MEMORY] = {"unset-memory", "the stack and new heap blocks held rubbish",
                                "an uninitialised local variable or malloc block",
                                "Valgrind names the line: run it on `instep-server`."},
        [CHECK_RESTORE] = {"restore", "the tick before was restored and stepped again",
                           "a global, a static or an unsaved member that `step` changes",
                           "Move it into the described or saved state."},
        [CHECK_SECOND_COPY] = {"second-copy",
                               "another copy of the game was loaded beside it, as for prediction",
                               "state in globals, which all copies share",
                               "Keep it in what `create` returns."},
        [CHECK_RELOAD] = {"reload", "the state was loaded into a newly made game",
                          "a member that is left out of the description, or of `save` and `load`",
                          "Describe or save it, or work it out anew from what is."},
        [CHECK_REWIND] = {"rewind", "the game went back many ticks and played them again",
                          "a stale cache outside the state",
                          "Move it into the state, or rebuild it in scratch memory on each tick."},
        [CHECK_LATE_JOIN] = {"late-join", "a fresh process took over, as a late joiner does",
                             "a stale cache or a global outside the state, which `step` or the "
                             "bot has filled",
                             "Move it into the state, or rebuild it in scratch memory on each "
                             "tick."},
        [CHECK_PLAY] = {"play", "bots and random inputs played", "", ""},
        [CHECK_BOT] = {"bot", "the bots looked at the state",
                       "a write outside `step`, from the bot or from drawing code that it calls",
                       "Only `step` may change the state."},
        [CHECK_AGAINST] = {"against", "the other build played the same frames",
                           "argument evaluation order, as with two generator calls in one "
                           "expression; undefined behaviour; or changed rules",
                           "Give each call with a side effect its own statement, and build with "
                           "-fsanitize=undefined."},
        [CHECK_TOGETHER] = {"together", "every check ran at once, though none fails alone",
                            "something that does not repeat, such as threads or a file",
                            "Run it again, and narrow it down with --skip."}};
    return &words[c];
}
