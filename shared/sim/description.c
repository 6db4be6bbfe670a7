#include "sim/description.h"

#include <stdio.h>

#include "base/error.h"
#include "base/memory.h"
#include "sim/layout.h"

struct described_settings {
    instep_setting settings[INSTEP_MAX_SETTINGS];
    setting_name names[INSTEP_MAX_SETTINGS];
};

game_summary summary_of(const rules *r) {
    return (game_summary){r->identity, !r->can_save, r->hashes_itself, content_digest(&r->content)};
}

void summary_put(buffer *out, const game_summary *summary) {
    identity_put(out, &summary->identity);
    put_varint(out, summary->cannot_save);
    put_varint(out, summary->hashes_itself);
    put_uint(out, summary->content_digest, 8);
}

game_summary summary_get(reader *in) {
    game_summary summary = {.identity = identity_get(in)};
    summary.cannot_save = get_bounded(in, 1) != 0;
    summary.hashes_itself = get_bounded(in, 1) != 0;
    summary.content_digest = get_uint(in, 8);
    return summary;
}

void description_put(buffer *out, const rules *r) {
    put_text(out, r->identity.name);
    put_varint(out, r->identity.rules_version);
    put_varint(out, r->game.max_players);
    put_varint(out, r->can_save);
    put_varint(out, r->hashes_itself);
    put_varint(out, r->game.setting_count);
    for (uint32_t i = 0; i < r->game.setting_count; i++) {
        const instep_setting *setting = &r->game.settings[i];
        put_text(out, setting->name);
        put_uint(out, (uint64_t)setting->min, 8);
        put_uint(out, (uint64_t)setting->max, 8);
        put_uint(out, (uint64_t)setting->preset, 8);
    }
    schema_put(out, r->state);
    schema_put(out, r->held);
    schema_put(out, r->command);
    content_put(out, &r->content);
}

static int64_t get_signed(reader *in) {
    const uint64_t bits = get_uint(in, 8);
    int64_t value;
    memcpy(&value, &bits, sizeof value);
    return value;
}

static void get_game(reader *in, rules *r) {
    get_text(in, r->identity.name, sizeof r->identity.name);
    r->game.api = INSTEP_GAME_API;
    r->game.name = r->identity.name;
    r->game.rules_version = r->identity.rules_version = get_bounded(in, UINT32_MAX);
    r->game.max_players = get_bounded(in, INSTEP_MAX_SEATS);
    r->can_save = get_bounded(in, 1) != 0;
    r->hashes_itself = get_bounded(in, 1) != 0;
    r->game.setting_count = get_bounded(in, INSTEP_MAX_SETTINGS);
    r->game.settings = r->game.setting_count > 0 ? r->described->settings : NULL;
    for (uint32_t i = 0; i < r->game.setting_count; i++) {
        instep_setting *setting = &r->described->settings[i];
        get_text(in, r->described->names[i], sizeof(setting_name));
        *setting = (instep_setting){.name = r->described->names[i], .help = ""};
        setting->min = get_signed(in);
        setting->max = get_signed(in);
        setting->preset = get_signed(in);
    }
}

static bool get_schema(reader *in, const char *what, schema **s, instep_error *error) {
    const span saved = get_span(in);
    *s = saved.size > 0 ? schema_load(saved, error) : NULL;
    if (*s) {
        snprintf((*s)->what, sizeof(*s)->what, "%s", what);
    }
    return saved.size == 0 || *s;
}

static bool get_rules(span description, rules *r, instep_error *error) {
    reader in = reader_of(description);
    get_game(&in, r);
    if (!get_schema(&in, "state", &r->state, error) ||
        !get_schema(&in, "held input", &r->held, error) ||
        !get_schema(&in, "command", &r->command, error) ||
        (!in.failed && content_get(&in, &r->content, error) != INSTEP_OK)) {
        return false;
    }
    const bool is_possible = r->can_save || (r->hashes_itself && !r->state);
    if (!reader_done(&in) || r->game.max_players == 0 || !is_possible) {
        error_set(error, INSTEP_ERROR_DAMAGED, "the game's description is damaged");
        return false;
    }
    return rules_check_game(&r->game, error) == INSTEP_OK && rules_finish(r, error);
}

rules *rules_from_description(span description, instep_error *error) {
    if (description.size > DESCRIPTION_MAX_BYTES) {
        error_set(error, INSTEP_ERROR_LIMIT, "the game's description is past the limit of %d bytes",
                  DESCRIPTION_MAX_BYTES);
        return NULL;
    }
    rules *r = memory_allocate(1, sizeof *r);
    if (!r || !(r->described = memory_allocate(1, sizeof *r->described))) {
        error_no_memory(error);
    } else if (get_rules(description, r, error)) {
        return r;
    }
    rules_destroy(r);
    return NULL;
}
