// The memory that large states take: on a server, for a crowd of joiners, and to dump one.
#include "games/archers/archers.h"
#include "platform/os/child.h"
#include "platform/os/files.h"
#include "platform/os/host.h"
#include "tools/instep/bench/benchmark.h"
#include "tools/instep/bench/kit/match.h"

enum {
    MB = 1000 * 1000,
    HISTORY_S = 11, // by when the server's store of past states is full
    BOUNDED_HISTORY_BYTES = 16 * MB,
    JOINERS = 100,
    JOINED_STATE_BYTES = 2 * MB,
    DUMPED_STATE_BYTES = INSTEP_MAX_STATE_BYTES - 16
};

#define JOINED_STATE(FIELD, ARRAY, LIST) ARRAY(instep_u8, bytes, JOINED_STATE_BYTES)
INSTEP_STRUCT(joined_state, JOINED_STATE)

#define DUMPED_STATE(FIELD, ARRAY, LIST) ARRAY(instep_u8, bytes, DUMPED_STATE_BYTES)
INSTEP_STRUCT(dumped_state, DUMPED_STATE)

// Random, so that compression is no help.
static void fill(uint8_t *bytes, size_t size) {
    instep_rng rng = instep_rng_seed(1);
    for (size_t i = 0; i < size; i++) {
        bytes[i] = (uint8_t)instep_rng_u64(&rng);
    }
}

static void init_joined(void *state, const instep_setup *setup) {
    (void)setup;
    fill(state, JOINED_STATE_BYTES);
}

static void init_dumped(void *state, const instep_setup *setup) {
    (void)setup;
    fill(state, DUMPED_STATE_BYTES);
}

static void step(void *state, const instep_tick *tick) {
    *(uint8_t *)state = (uint8_t)tick->number;
}

static const instep_game joined_game = {.api = INSTEP_GAME_API,
                                        .name = "joined",
                                        .rules_version = 1,
                                        .state = INSTEP_TYPE(joined_state),
                                        .init = init_joined,
                                        .step = step};

static const instep_game dumped_game = {.api = INSTEP_GAME_API,
                                        .name = "dumped",
                                        .rules_version = 1,
                                        .state = INSTEP_TYPE(dumped_state),
                                        .init = init_dumped,
                                        .step = step};

static rig *play_without_players(const rig_config *config) {
    rig *r = bench_match_open(config);
    instep_server_start(r->server);
    rig_run(r, SECONDS(HISTORY_S));
    return r;
}

// How much the heap shrinks when the server is destroyed. Destroys the rig too.
static figure take_server_mb(rig *r) {
    const uint64_t with = process_heap_bytes();
    rig_kill_server(r);
    const uint64_t without = process_heap_bytes();
    rig_destroy(r);
    return (figure){with > without, (double)(with - without) / MB};
}

static void measure_archers(sheet *s) {
    rig_config config = rig_config_default(&archers_game, 2, 1);
    config.server.settings = &(instep_setting_value){"units", ARCHERS_MAX_UNITS};
    config.server.setting_count = 1;
    sheet_add(s, (row){"20000 archers", "the server's heap at 60 Hz", "MB", 0,
                       .ours = take_server_mb(play_without_players(&config))});
    config.server.history_bytes = BOUNDED_HISTORY_BYTES;
    sheet_add(s, (row){"20000 archers", "with its history bounded to 16 MB", "MB", 0,
                       .ours = take_server_mb(play_without_players(&config))});
}

// The joiners come over half a second, and are all in the middle of their snapshots at the end.
static figure server_mb_with_joiners(uint32_t joiners) {
    rig_config config = rig_config_default(&joined_game, 1, 1);
    config.server.tick_rate = 10;
    config.server.max_players = JOINERS;
    rig *r = play_without_players(&config);
    const instep_link link = narrow_link(256000);
    for (uint32_t i = 0; i < JOINERS; i++) {
        if (i < joiners) {
            match_add(r, instep_client_config_default(), &link);
        }
        rig_run(r, SECOND / 2 / JOINERS);
    }
    rig_run(r, SECONDS(5));
    require_that(instep_server_get_info(r->server)->seats_taken == joiners,
                 "a joiner was not let in");
    return take_server_mb(r);
}

static void measure_joiners(sheet *s) {
    const figure alone = server_mb_with_joiners(0);
    const figure crowded = alone.known ? server_mb_with_joiners(JOINERS) : alone;
    sheet_add(s, (row){"2 MB state",
                       "more heap for 100 joiners",
                       "MB",
                       1,
                       {alone.known, crowded.value - alone.value},
                       .target = figure_of(20)});
}

// Runs `instep replay --dump` on a folder, and returns the most that it was seen to have resident.
static uint64_t peak_of_dump(const char *folder) {
    file_path self;
    require_that(program_path(&self), "this program cannot find its own file");
    const char *const arguments[] = {self.text, "replay", folder, "--dump", "--at", "0", NULL};
    instep_error error;
    child *dump =
        child_start(&(child_config){.arguments = arguments, .merge_errors = true}, &error);
    require(dump, &error);
    uint64_t peak = 0;
    child_exit how;
    while (!child_ended(dump, &how)) {
        peak = max_u64(peak, process_peak_bytes(child_id(dump)));
        children_wait(&dump, 1, 10 * MS);
        for (int i = 0; i < 1000 && child_read_line(dump, CHILD_OUTPUT); i++) {
        }
    }
    child_destroy(dump);
    require_that(how.status == 0, "`instep replay --dump` failed with status %d", how.status);
    return peak;
}

static void measure_dump(sheet *s) {
    file_path folder;
    instep_error error;
    require(folder_make_temporary(&folder, &error) == INSTEP_OK, &error);
    rig_config config = rig_config_default(&dumped_game, 1, 1);
    config.server.logs = instep_store_folder(folder.text);
    rig_destroy(bench_match_open(&config)); // a server logs tick 0 as it is made
    const uint64_t peak = peak_of_dump(folder.text);
    folder_remove(folder.text);
    sheet_add(s, (row){"16 MiB state",
                       "resident memory to dump it",
                       "MB",
                       0,
                       {peak > 0, (double)peak / MB},
                       .target = figure_of(100)});
}

static void run(sheet *s) {
    measure_archers(s);
    measure_joiners(s);
    measure_dump(s);
}

const benchmark footprint_benchmark = {
    "footprint", "memory for large states: a server, joiners, a dump", .run = run};
