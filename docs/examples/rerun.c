// Plays a Pong log with one's own drawing, which here is text: a picture for each point scored.
//
//     rerun LOG
#include <inttypes.h>
#include <stdio.h>
#include <string.h>

#include <instep/replay.h>
#include <instep/system.h>

#include "../tutorial/pong.h"

enum {
    COLUMNS = 41,
    ROWS = 9
};

// Which of `cells` holds a position between -half and half. A log may hold any position.
static int cell(instep_fix position, int half, int cells) {
    const instep_fix inside = instep_fix_clamp(position, INSTEP_FIX(-half), INSTEP_FIX(half - 1));
    return (instep_fix_floor(inside) + half) * cells / (2 * half);
}

// A replay's view is the same as a client's, so one drawing function serves both.
static void draw(const instep_view *view) {
    const pong_state *before = view->previous;
    const pong_state *now = view->current;
    char picture[ROWS][COLUMNS];
    memset(picture, '.', sizeof picture);
    picture[cell(before->paddle[0], COURT_Y, ROWS)][1] = '|';
    picture[cell(before->paddle[1], COURT_Y, ROWS)][COLUMNS - 2] = '|';
    picture[cell(before->ball.y, COURT_Y, ROWS)][cell(before->ball.x, COURT_X, COLUMNS)] = 'o';
    printf("tick %" PRIu64 ": %" PRIu32 " to %" PRIu32 "\n", view->tick, now->score[0],
           now->score[1]);
    for (int row = 0; row < ROWS; row++) {
        printf("%.*s\n", COLUMNS, picture[row]);
    }
}

static instep_replay *open_log(const char *path, instep_error *error) {
    instep_source source;
    if (instep_source_file(path, &source, error) != INSTEP_OK) {
        return NULL;
    }
    instep_replay_config config = instep_replay_config_default();
    config.game = &pong_game;
    return instep_replay_open(source, &config, error);
}

// To play in real time, make as many steps as instep_timestep_advance says, and pass on its blend.
static instep_status show_points(instep_replay *replay, instep_error *error) {
    while (instep_replay_step(replay, error) == INSTEP_OK) {
        const instep_view *view = instep_replay_view(replay, 1);
        const pong_state *before = view->previous;
        const pong_state *now = view->current;
        if (memcmp(before->score, now->score, sizeof now->score) != 0) {
            draw(view);
        }
    }
    return error->status;
}

int main(int argc, char **argv) {
    instep_error error = {INSTEP_ERROR_ARGUMENT, "give the path of a Pong log"};
    instep_replay *replay = argc == 2 ? open_log(argv[1], &error) : NULL;
    int status = 2;
    if (replay && show_points(replay, &error) == INSTEP_ERROR_END) {
        const instep_replay_info *info = instep_replay_get_info(replay);
        printf("ended on tick %" PRIu64 ", hash %016" PRIx64 "\n", info->tick, info->hash);
        status = info->strayed ? 1 : 0;
    } else {
        fprintf(stderr, "rerun: %s\n", error.message);
    }
    instep_replay_close(replay);
    return status;
}
