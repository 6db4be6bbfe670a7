#include "sim/mismatch.h"

#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>

#include "base/error.h"
#include "sim/layout.h"
#include "sim/path.h"

enum {
    SHOWN_PATH_BYTES = 120 // two must fit in a message
};

typedef struct comparison {
    const char *game, *us, *them;
    const char *noun; // what is being compared: "state field", "setting"
    field_path path;  // of the struct whose fields those are
    instep_error *error;
} comparison;

// The names of a struct's fields or of a game's settings, wherever each is kept.
typedef struct name_list {
    const char *first;
    size_t stride;
    uint32_t count;
} name_list;

typedef struct phrase {
    char text[SHOWN_PATH_BYTES + 4];
} phrase;

// Reports a difference, and returns false.
PRINTF_LIKE(2, 3)
static bool differ(const comparison *c, const char *format, ...) {
    char how[400];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(how, sizeof how, format, arguments);
    va_end(arguments);
    error_set(c->error, INSTEP_ERROR_OTHER_GAME,
              "the schemas of %s differ: %s; use the same release of the game", c->game, how);
    return false;
}

static phrase path_words(comparison *c, const char *name) {
    const size_t before = path_add_name(&c->path, name);
    const size_t cut = c->path.size > SHOWN_PATH_BYTES ? c->path.size - SHOWN_PATH_BYTES : 0;
    phrase words;
    snprintf(words.text, sizeof words.text, "%s%.*s", cut > 0 ? "..." : "", SHOWN_PATH_BYTES,
             c->path.text + cut);
    path_cut(&c->path, before);
    return words;
}

static phrase type_words(const schema_node *field) {
    static const char *const kinds[] = {"struct",     "bool",     "uint8_t", "int8_t",   "uint16_t",
                                        "int16_t",    "uint32_t", "int32_t", "uint64_t", "int64_t",
                                        "instep_fix", "float",    "double"};
    _Static_assert(sizeof kinds / sizeof *kinds == INSTEP_KIND_F64 + 1, "each kind needs a name");
    const char *kind = kinds[field->kind];
    phrase words;
    if (field->shape == INSTEP_SHAPE_ONE) {
        snprintf(words.text, sizeof words.text, "%s", kind);
    } else if (field->shape == INSTEP_SHAPE_ARRAY) {
        snprintf(words.text, sizeof words.text, "%s[%" PRIu32 "]", kind, field->length);
    } else {
        snprintf(words.text, sizeof words.text, "a list of up to %" PRIu32 " %s%s%s", field->length,
                 kind, field->key ? " keyed by " : "", field->key ? field->key->name : "");
    }
    return words;
}

// NULL past the end.
static const char *name_at(name_list names, uint32_t index) {
    return index < names.count ? names.first + index * names.stride : NULL;
}

static bool has_name(name_list names, const char *name) {
    for (uint32_t i = 0; i < names.count; i++) {
        if (strcmp(name_at(names, i), name) == 0) {
            return true;
        }
    }
    return false;
}

static bool same_names(comparison *c, name_list ours, name_list theirs) {
    uint32_t i = 0;
    while (i < ours.count && i < theirs.count &&
           strcmp(name_at(ours, i), name_at(theirs, i)) == 0) {
        i++;
    }
    const char *our = name_at(ours, i), *their = name_at(theirs, i);
    const bool only_ours = our && !has_name(theirs, our);
    const bool only_theirs = their && !has_name(ours, their);
    if (only_ours && only_theirs) {
        return differ(c, "%s has the %s %s where %s has %s", c->them, c->noun,
                      path_words(c, their).text, c->us, path_words(c, our).text);
    }
    if (only_ours || only_theirs) {
        return differ(c, "%s has the %s %s, which %s lacks", only_ours ? c->us : c->them, c->noun,
                      path_words(c, only_ours ? our : their).text, only_ours ? c->them : c->us);
    }
    if (our && their) {
        return differ(c, "%s has the %s %s before %s, but %s has it after", c->them, c->noun,
                      path_words(c, their).text, path_words(c, our).text, c->us);
    }
    return true;
}

static name_list field_names(const schema_node *node) {
    return (name_list){(const char *)node->fields + offsetof(schema_node, name),
                       sizeof *node->fields, node->field_count};
}

static bool same_struct(comparison *c, const schema_node *ours, const schema_node *theirs);

static bool same_field(comparison *c, const schema_node *ours, const schema_node *theirs) {
    // The fields come first, so that a renamed key is called a renamed field.
    if (ours->kind == INSTEP_KIND_STRUCT && theirs->kind == INSTEP_KIND_STRUCT) {
        const size_t before = path_add_name(&c->path, ours->name);
        if (!same_struct(c, ours, theirs)) {
            return false;
        }
        path_cut(&c->path, before);
    }
    const phrase our_type = type_words(ours), their_type = type_words(theirs);
    return strcmp(our_type.text, their_type.text) == 0 ||
           differ(c, "%s has the %s %s as %s, but %s as %s", c->them, c->noun,
                  path_words(c, ours->name).text, their_type.text, c->us, our_type.text);
}

static bool same_struct(comparison *c, const schema_node *ours, const schema_node *theirs) {
    bool same = same_names(c, field_names(ours), field_names(theirs));
    for (uint32_t i = 0; same && i < ours->field_count && i < theirs->field_count; i++) {
        same = same_field(c, &ours->fields[i], &theirs->fields[i]);
    }
    return same;
}

static bool same_schema(comparison *c, const char *what, const schema *ours, const schema *theirs) {
    if (!ours || !theirs) {
        return ours == theirs || differ(c, "%s describes a %s, but %s does not",
                                        ours ? c->us : c->them, what, ours ? c->them : c->us);
    }
    char noun[32];
    snprintf(noun, sizeof noun, "%s field", what);
    comparison of_fields = *c;
    of_fields.noun = noun;
    return same_struct(&of_fields, ours->nodes, theirs->nodes);
}

static void copy_setting_names(const rules *r, setting_name names[INSTEP_MAX_SETTINGS]) {
    for (uint32_t i = 0; i < r->game.setting_count; i++) {
        snprintf(names[i], sizeof names[i], "%s", r->game.settings[i].name);
    }
}

instep_status outline_compare(const rules *ours, const char *us, const game_outline *theirs,
                              const char *them, instep_error *error) {
    const instep_status status =
        identity_compare(&ours->identity, us, theirs->identity, them, error);
    if (status == INSTEP_OK || !identity_is_same_version(&ours->identity, theirs->identity)) {
        return status;
    }
    comparison c = {ours->identity.name, us, them, .noun = "setting", .error = error};
    setting_name names[INSTEP_MAX_SETTINGS] = {{0}};
    copy_setting_names(ours, names);
    // The first difference found replaces the message about fingerprints.
    if (same_schema(&c, "state", ours->state, theirs->state) &&
        same_schema(&c, "held input", ours->held, theirs->held) &&
        same_schema(&c, "command", ours->command, theirs->command)) {
        same_names(
            &c, (name_list){(const char *)names, sizeof *names, ours->game.setting_count},
            (name_list){(const char *)theirs->setting_names, sizeof *names, theirs->setting_count});
    }
    return status;
}

static instep_status refuse_function(const char *game, const char *functions, const char *owner,
                                     const char *other, instep_error *error) {
    return error_set(error, INSTEP_ERROR_OTHER_GAME,
                     "%s has %s in %s, but %s does not; use the same release of the game", owner,
                     functions, game, other);
}

instep_status summary_compare(const game_summary *ours, const char *us, const game_summary *theirs,
                              const char *them, instep_error *error) {
    const char *game = ours->identity.name;
    if (identity_compare(&ours->identity, us, &theirs->identity, them, error) != INSTEP_OK) {
        return INSTEP_ERROR_OTHER_GAME;
    }
    if (ours->cannot_save != theirs->cannot_save) {
        return refuse_function(game, "`save` and `load`", ours->cannot_save ? them : us,
                               ours->cannot_save ? us : them, error);
    }
    if (ours->hashes_itself != theirs->hashes_itself) {
        return refuse_function(game, "a `hash`", ours->hashes_itself ? us : them,
                               ours->hashes_itself ? them : us, error);
    }
    if (ours->content_digest != theirs->content_digest) {
        return error_set(error, INSTEP_ERROR_OTHER_GAME,
                         "%s has other content than %s; both must name the same files (--content "
                         "PATH)",
                         us, them);
    }
    return INSTEP_OK;
}

instep_status rules_compare(const rules *ours, const char *us, const rules *theirs,
                            const char *them, instep_error *error) {
    setting_name names[INSTEP_MAX_SETTINGS] = {{0}};
    copy_setting_names(theirs, names);
    const game_outline outline = {&theirs->identity,
                                  theirs->state,
                                  theirs->held,
                                  theirs->command,
                                  (const setting_name *)names,
                                  theirs->game.setting_count};
    const game_summary our_summary = summary_of(ours), their_summary = summary_of(theirs);
    const bool differs = outline_compare(ours, us, &outline, them, error) ||
                         content_compare(&ours->content, us, &theirs->content, them, error) ||
                         summary_compare(&our_summary, us, &their_summary, them, error);
    return differs ? INSTEP_ERROR_OTHER_GAME : INSTEP_OK;
}
