// A game that reads a file, and names it as its content. Builds of it differ by their BONUS.
#include <stdio.h>

#include <instep/game.h>

#define SCORE(FIELD, ARRAY, LIST)                                                                  \
    FIELD(instep_u32, gain)                                                                        \
    FIELD(instep_u32, total)
INSTEP_STRUCT(score, SCORE)

static const instep_content content = {.path = "level.txt"};

static void init(void *state, const instep_setup *setup) {
    (void)setup;
    FILE *file = fopen(content.path, "rb");
    if (file) {
        ((score *)state)->gain = (uint32_t)fgetc(file);
        fclose(file);
    }
}

static void step(void *state, const instep_tick *tick) {
    score *s = state;
    s->total += s->gain + (tick->number == 1000 ? BONUS : 0);
}

static const instep_game level = {.api = INSTEP_GAME_API,
                                  .name = "level",
                                  .state = INSTEP_TYPE(score),
                                  .init = init,
                                  .step = step,
                                  .content = &content,
                                  .content_count = 1};

INSTEP_MODULE(level)
