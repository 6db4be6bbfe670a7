// A small game with every shape of field, and helpers, for the tests of shared/sim.
#ifndef TESTS_SIM_SAMPLE_H
#define TESTS_SIM_SAMPLE_H

#include "tests/unit.h"

#include "sim/world.h"

#define SHIP(FIELD, ARRAY, LIST)                                                                   \
    FIELD(instep_bool, alive)                                                                      \
    FIELD(instep_u16, id)                                                                          \
    FIELD(instep_vec2, pos)                                                                        \
    LIST(instep_i8, cargo, 3)
INSTEP_STRUCT(ship, SHIP)

#define FLEET(FIELD, ARRAY, LIST)                                                                  \
    FIELD(instep_u64, tick)                                                                        \
    ARRAY(instep_i16, score, 2)                                                                    \
    LIST(ship, ships, 8, id)                                                                       \
    FIELD(instep_f32, heat)
INSTEP_STRUCT(fleet, FLEET)

#define STICK(FIELD, ARRAY, LIST)                                                                  \
    FIELD(instep_bool, fire)                                                                       \
    FIELD(instep_i16, turn)
INSTEP_STRUCT(stick, STICK)

#define ORDER(FIELD, ARRAY, LIST) LIST(instep_u16, units, 8000)
INSTEP_STRUCT(order, ORDER)

// Its step notes the tick and emits an effect for each command; `validate` refuses negative heat.
extern const instep_game fleet_game;

// Three ships, with the ids 10, 11 and 12.
fleet sample_fleet(void);

schema *compiled(instep_describe type);
// The schema as a log's reader would have it.
schema *reloaded(const schema *s);
// The caller frees it.
buffer encoding_of(const schema *s, const void *object);

#define BYTES(...) ((span){(const uint8_t[]){__VA_ARGS__}, sizeof((const uint8_t[]){__VA_ARGS__})})

#define assert_span_equal(a, b) assert_true(span_equal(a, b))

#define assert_error(error, expected_status, words)                                                \
    do {                                                                                           \
        assert_says((error).message, words);                                                       \
        assert_int_equal((error).status, expected_status);                                         \
    } while (0)

// `call` is given `&error`, which this declares.
#define assert_refused(call, expected_status, words)                                               \
    do {                                                                                           \
        instep_error error = {0};                                                                  \
        assert_int_equal(call, expected_status);                                                   \
        assert_error(error, expected_status, words);                                               \
    } while (0)

#define assert_ok(call) assert_int_equal(call, INSTEP_OK)

#endif
