// `instep synctest`: finds desyncs before players do, with no network.
#include "base/arithmetic.h"
#include "base/units.h"
#include "cli/game_options.h"
#include "cli/whole_file.h"
#include "platform/build_id.h"
#include "platform/os/console.h"
#include "sim/mismatch.h"
#include "tools/instep/command.h"
#include "tools/instep/synctest/explain.h"
#include "tools/instep/synctest/worker_main.h"

enum {
    USUAL_PLAYERS = 4,
    USUAL_SEATS = 8
};

typedef struct request {
    test_plan plan;
    game_settings settings;
    const char *start_data_path;
    bool json, no_lobby;
} request;

static instep_status read_skip(const option *self, const char *text, instep_error *error) {
    const char *names[OPTIONAL_CHECK_COUNT + 1] = {NULL};
    for (check c = 0; c < OPTIONAL_CHECK_COUNT; c++) {
        names[c] = words_of_check(c)->name;
    }
    while (text) {
        char first[32];
        const char *rest = value_split(text, ',', first, sizeof first);
        uint32_t index = 0;
        if (value_choice(rest ? first : text, names, &index, error) != INSTEP_OK) {
            return INSTEP_ERROR_ARGUMENT;
        }
        *(check_set *)self->target &= ~check_bit((check)index);
        text = rest;
    }
    return INSTEP_OK;
}

static void parse(request *r, int argc, char **argv) {
    options parser = {
        .program = "instep synctest",
        .about =
            "Finds desyncs before players do, with no network. Bots and random players play a\n"
            "match; fresh processes then play it again from snapshots, with everything that\n"
            "a game must not depend on disturbed. Exits with 1 at the first difference, and\n"
            "names its tick, its fields, its likely cause and the globals behind it.",
        .examples = "  instep synctest --game ./pong.so\n"
                    "  instep synctest --game ./pong-gcc.so --against ./pong-clang.so\n"
                    "  instep synctest --game archers --set units=500 --seed 7 --ticks 10000\n"};
    test_plan *plan = &r->plan;
    options_text(&parser, "game", "NAME|PATH", &plan->game, "a built-in game or a module (arena)");
    options_text(&parser, "against", "PATH", &plan->against, "another build, to compare with");
    game_settings_add(&parser, &r->settings);
    options_text(&parser, "start-data", "FILE", &r->start_data_path,
                 "for the lobby, such as a map");
    options_flag(&parser, "no-lobby", &r->no_lobby,
                 "leave setup->lobby NULL, as a server with no host or start data does");
    options_u64(&parser, "seed", "N", &plan->setup.seed, 0, UINT64_MAX,
                "for the game, its inputs and its seat events (1)");
    options_u64(&parser, "ticks", "TICKS", &plan->ticks, 1, UINT32_MAX, "how long to play (1800)");
    options_u32(&parser, "players", "N", &plan->setup.players, 1, INSTEP_MAX_SEATS,
                "how many start the match (4, or the game's most)");
    options_u32(&parser, "max-players", "N", &plan->setup.seat_count, 1, INSTEP_MAX_SEATS,
                "seats, in which players come and go (8, or the game's most)");
    options_u32(&parser, "tick-rate", "HZ", &plan->setup.tick_rate, 1, INSTEP_MAX_TICK_RATE,
                "ticks a second (60)");
    options_custom(&parser, "skip", "CHECK,...", read_skip, &plan->checks,
                   "leave out checks, by the names that a report gives them");
    options_duration(&parser, "timeout", IN_SECONDS, &plan->timeout_us, SECOND,
                     UINT64_C(86400) * SECOND, "when one tick counts as a hang (30 s)");
    options_flag(&parser, "json", &r->json, "report as JSON");
    options_parse(&parser, argc, argv);
}

static instep_status complete_setup(request *r, const rules *game, instep_error *error) {
    instep_setup *setup = &r->plan.setup;
    const uint32_t seats = setup->seat_count > 0
                               ? setup->seat_count
                               : (uint32_t)min_u64(USUAL_SEATS, game->game.max_players);
    setup->players = setup->players > 0 ? setup->players : (uint32_t)min_u64(USUAL_PLAYERS, seats);
    setup->seat_count = seats > setup->players ? seats : setup->players;
    instep_status status = game_settings_resolve(&r->settings, &game->game, error);
    if (status == INSTEP_OK) {
        status = rules_apply_settings(game, r->settings.values, r->settings.count, setup, error);
    }
    return status != INSTEP_OK ? status : rules_check_setup(game, setup, error);
}

static instep_status identify_other_build(test_report *report, instep_error *error) {
    chosen_game other;
    instep_status status = game_choose(report->plan->against, &other, error);
    if (status == INSTEP_OK) {
        rules *theirs = or_out_of_memory(rules_create(other.game, NULL));
        status = rules_compare(report->rules, "--game", theirs, "--against", error);
        report->other_build = build_of_game(other.game);
        rules_destroy(theirs);
        game_release(&other);
    }
    return status;
}

static int test(request *r, const rules *game) {
    test_report report = {.plan = &r->plan, .rules = game, .build = build_of_game(&game->game)};
    instep_error error;
    if (complete_setup(r, game, &error) != INSTEP_OK ||
        (r->plan.against && identify_other_build(&report, &error) != INSTEP_OK)) {
        return report_failure(EXIT_USAGE, "%s", error.message);
    }
    stop_signals_catch();
    report.verdict = search_for_fault(&r->plan);
    finding *found = &report.verdict.finding;
    int status = found->outcome == OUTCOME_SAME ? EXIT_FINE : EXIT_DESYNC;
    if (found->outcome == OUTCOME_CANNOT_RUN) {
        status = report_failure(EXIT_USAGE, "%s", found->error.message);
    } else if (r->json) {
        explain_as_json(&report);
    } else {
        explain_in_words(&report);
    }
    finding_free(found);
    return status;
}

static int run(int argc, char **argv) {
    if (argc == 5 && strcmp(argv[1], WORKER_WORD) == 0) {
        return worker_main(argv + 2);
    }
    request r = {.plan = {.game = "arena",
                          .setup = {.seed = 1, .tick_rate = 60},
                          .ticks = 1800,
                          .checks = check_bit(OPTIONAL_CHECK_COUNT) - 1,
                          .timeout_us = UINT64_C(30) * SECOND,
                          .shows_progress = is_terminal(stderr)}};
    parse(&r, argc, argv);
    if (r.no_lobby && r.start_data_path) {
        return report_failure(EXIT_USAGE, "give --start-data or --no-lobby, not both");
    }
    chosen_game chosen;
    buffer start_data = {0};
    instep_error error;
    if ((r.start_data_path && start_data_read(r.start_data_path, &start_data, &error)) ||
        game_choose(r.plan.game, &chosen, &error) != INSTEP_OK) {
        buffer_free(&start_data);
        return report_failure(EXIT_USAGE, "%s", error.message);
    }
    r.plan.start_data = buffer_span(&start_data);
    r.plan.has_lobby = !r.no_lobby && chosen.game->api >= 2;
    rules *game = or_out_of_memory(rules_create(chosen.game, NULL));
    r.plan.is_module = chosen.module != NULL;
    r.plan.checks &= checks_that_apply(game, r.plan.is_module);
    const int status = test(&r, game);
    rules_destroy(game);
    game_release(&chosen);
    buffer_free(&start_data);
    return status;
}

const command synctest_command = {"synctest", "find desyncs in a game before players do", run};
