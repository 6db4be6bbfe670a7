// A sound game whose bots send a command on every tick, in a struct far larger than its contents.
// Its held input is as large as any can be.
#include <instep/game.h>

enum {
    MESSAGE_BYTES = 20,
    MESSAGE_CAPACITY = 64000
};

#define TALLY(FIELD, ARRAY, LIST) FIELD(instep_u64, bytes)
INSTEP_STRUCT(tally, TALLY)

#define STICKS(FIELD, ARRAY, LIST) ARRAY(instep_u8, axes, INSTEP_MAX_HELD_BYTES)
INSTEP_STRUCT(sticks, STICKS)

#define MESSAGE(FIELD, ARRAY, LIST) LIST(instep_u8, text, MESSAGE_CAPACITY)
INSTEP_STRUCT(message, MESSAGE)

static void step(void *state, const instep_tick *tick) {
    tally *total = state;
    for (uint32_t i = 0; i < tick->command_count; i++) {
        const message *said = tick->commands[i].data;
        total->bytes += said->text_count;
    }
}

static bool bot(const void *state, const instep_bot *turn) {
    (void)state;
    message *said = turn->command;
    said->text_count = MESSAGE_BYTES;
    said->text[0] = (uint8_t)turn->tick;
    sticks *held = turn->held;
    held->axes[0]++;
    return true;
}

static const instep_game game = {.api = INSTEP_GAME_API,
                                 .name = "chatty",
                                 .rules_version = 1,
                                 .state = INSTEP_TYPE(tally),
                                 .held = INSTEP_TYPE(sticks),
                                 .command = INSTEP_TYPE(message),
                                 .step = step,
                                 .bot = bot};
INSTEP_MODULE(game)
