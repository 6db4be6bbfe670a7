#include "tests/sim/sample.h"

static void init(void *state, const instep_setup *setup) {
    (void)setup;
    *(fleet *)state = sample_fleet();
}

static void step(void *state, const instep_tick *tick) {
    ((fleet *)state)->tick = tick->number;
    for (uint32_t i = 0; i < tick->command_count; i++) {
        instep_emit(tick, (instep_effect){.key = i});
    }
}

static bool validate(const void *state, const instep_setup *setup) {
    (void)setup;
    return ((const fleet *)state)->heat >= 0;
}

static const instep_setting settings[] = {{"size", "", 1, 100, 10}, {"wind", "", -5, 5, 0}};

const instep_game fleet_game = {.api = INSTEP_GAME_API,
                                .name = "fleet",
                                .rules_version = 3,
                                .max_players = 16,
                                .state = INSTEP_TYPE(fleet),
                                .held = INSTEP_TYPE(stick),
                                .command = INSTEP_TYPE(order),
                                .settings = settings,
                                .setting_count = 2,
                                .init = init,
                                .step = step,
                                .validate = validate};

fleet sample_fleet(void) {
    return (fleet){.score = {-2, 7},
                   .ships_count = 3,
                   .ships = {{true, 10, {INSTEP_FIX_ONE, 0}, 0, {0}},
                             {false, 11, {INSTEP_FIX_ONE * 417 / 4, 0}, 2, {5, -6}},
                             {true, 12, {0, -INSTEP_FIX_ONE / 2}, 0, {0}}},
                   .heat = 0.5f};
}

schema *compiled(instep_describe type) {
    instep_error error = {0};
    schema *s = schema_compile(type, "state", &error);
    assert_string_equal(error.message, "");
    return s;
}

schema *reloaded(const schema *s) {
    buffer saved = {0};
    schema_save(s, &saved);
    schema *loaded = schema_load(buffer_span(&saved), NULL);
    assert_non_null(loaded);
    buffer_free(&saved);
    return loaded;
}

buffer encoding_of(const schema *s, const void *object) {
    buffer out = {0};
    assert_ok(schema_encode(s, object, &out, NULL));
    return out;
}
