#include "tools/instep/synctest/test_lobby.h"

#include <stdlib.h>

#include "cli/report.h"
#include "cli/whole_file.h"
#include "platform/os/files.h"

#define START_DATA_NAME "start-data"

instep_status test_lobby_save(const char *folder, span start_data, instep_error *error) {
    file_path path;
    if (path_join(&path, folder, START_DATA_NAME, error) != INSTEP_OK) {
        return error->status;
    }
    const void *data = start_data.size > 0 ? (const void *)start_data.data : "";
    return file_write_private(path.text, data, start_data.size, error);
}

instep_status test_lobby_open(test_lobby *made, const char *folder, instep_setup *setup,
                              instep_error *error) {
    file_path path;
    if (path_join(&path, folder, START_DATA_NAME, error) != INSTEP_OK ||
        start_data_read(path.text, &made->start_data, error) != INSTEP_OK) {
        return error->status;
    }
    made->players = or_out_of_memory(calloc(setup->seat_count, sizeof *made->players));
    instep_rng rng = instep_rng_seed(setup->seed + 1);
    for (uint32_t seat = 0; seat < setup->players; seat++) {
        instep_player *player = &made->players[seat];
        *player = (instep_player){.name = "bot", .ready = true};
        // Half have small numbers, as a real choice of team would, and half have any bytes.
        for (size_t i = 0; i < sizeof player->data; i++) {
            player->data[i] = (uint8_t)instep_rng_below(&rng, seat % 2 == 0 ? 4 : 256);
        }
    }
    const buffer *data = &made->start_data;
    made->lobby = (instep_lobby){made->players, data->size > 0 ? data->data : NULL, data->size};
    setup->lobby = &made->lobby;
    return INSTEP_OK;
}

void test_lobby_close(test_lobby *made) {
    free(made->players);
    buffer_free(&made->start_data);
}
