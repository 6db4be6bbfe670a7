#include "server/core/referee/donations.h"

#include "base/memory.h"
#include "base/units.h"
#include "log/pack.h"

enum {
    STALLED_US = 4 * SECOND,
    SLOW_US = 6 * SECOND, // another is asked too, while the players still have that state
    LONGEST_US = 120 * SECOND,
    UNWANTED_US = 10 * SECOND,
    FORGIVEN_US = 60 * SECOND,
    MOST_FAULTS = 2 // beyond which a joiner would rather play from an older state
};

bool donations_open(donations *d) {
    d->donors = memory_allocate(d->votes->count, sizeof *d->donors);
    return d->donors != NULL;
}

static void release(donation *gift) {
    buffer_free(&gift->roster);
    buffer_free(&gift->state);
    *gift = (donation){0};
}

void donations_close(donations *d) {
    for (size_t i = 0; i < MOST_DONATIONS; i++) {
        release(&d->at[i]);
    }
    memory_free(d->donors);
}

static donation *find(donations *d, uint64_t tick) {
    for (size_t i = 0; i < MOST_DONATIONS; i++) {
        if (d->at[i].in_use && d->at[i].tick == tick) {
            return &d->at[i];
        }
    }
    return NULL;
}

static bool is_tied(const donations *d, uint64_t tick) {
    return frame_queue_has_check(d->frames, tick) &&
           frame_queue_entry(d->frames, tick)->basis == CHECK_TIED;
}

// Of those that a client could start from. NULL if there is none.
static donation *newest(donations *d, state_answer answer) {
    donation *found = NULL;
    for (donation *gift = d->at; gift < d->at + MOST_DONATIONS; gift++) {
        if (gift->in_use && gift->answer == answer && !is_tied(d, gift->tick) &&
            (!found || gift->tick > found->tick)) {
            found = gift;
        }
    }
    return found;
}

// Where the seat is among those asked, or `asked_count`.
static uint32_t place_among_asked(const donation *gift, uint32_t seat) {
    uint32_t place = 0;
    while (place < gift->asked_count && gift->asked[place] != seat) {
        place++;
    }
    return place;
}

void donations_reset_donor(donations *d, uint32_t seat, const build_info *build) {
    d->donors[seat] = (donor){0};
    if (build) {
        d->donors[seat].build = *build;
    }
    for (donation *gift = d->at; gift < d->at + MOST_DONATIONS; gift++) {
        const uint32_t place = place_among_asked(gift, seat);
        if (place < gift->asked_count) {
            gift->is_owed[place] = false;
        }
        if (gift->giver == seat) {
            gift->giver = INSTEP_NO_SEAT;
        }
    }
}

// Donors --------------------------------------------------------------------------------------

static uint32_t faults_of(const donations *d, uint32_t seat) {
    const donor *who = &d->donors[seat];
    return d->clock->awake_us - who->faulted_us < FORGIVEN_US ? who->faults : 0;
}

static void add_fault(donations *d, uint32_t seat) {
    d->donors[seat].faults = faults_of(d, seat) + 1;
    d->donors[seat].faulted_us = d->clock->awake_us;
}

static void add_finding(const donations *d, finding_kind kind, uint32_t seat, uint64_t tick) {
    put_bytes(&d->findings->bytes, &(finding){kind, seat, tick}, sizeof(finding));
}

static bool is_better_donor(const donations *d, uint32_t seat, uint32_t other) {
    const donor *a = &d->donors[seat], *b = &d->donors[other];
    if (faults_of(d, seat) != faults_of(d, other)) {
        return faults_of(d, seat) < faults_of(d, other);
    }
    return a->doubts != b->doubts ? a->doubts < b->doubts : a->active_us < b->active_us;
}

// INSTEP_NO_SEAT if there is none.
static uint32_t choose_donor(const donations *d, const donation *gift) {
    uint32_t best = INSTEP_NO_SEAT;
    for (uint32_t seat = 0; seat < d->votes->count; seat++) {
        if (!voter_agreed_on(&d->votes->at[seat], gift->tick) || d->donors[seat].has_lied ||
            place_among_asked(gift, seat) < gift->asked_count) {
            continue;
        }
        if (best == INSTEP_NO_SEAT || is_better_donor(d, seat, best)) {
            best = seat;
        }
    }
    return best;
}

static bool owes_a_state(const donations *d, uint32_t seat) {
    for (const donation *gift = d->at; gift < d->at + MOST_DONATIONS; gift++) {
        const uint32_t place = place_among_asked(gift, seat);
        if (gift->answer == STATE_PENDING && place < gift->asked_count && gift->is_owed[place]) {
            return true;
        }
    }
    return false;
}

static bool ask_another(donations *d, donation *gift) {
    const uint32_t seat = choose_donor(d, gift);
    if (seat == INSTEP_NO_SEAT || gift->asked_count == DONORS_PER_STATE) {
        return false;
    }
    gift->asked_us = d->clock->awake_us;
    if (!owes_a_state(d, seat)) {
        d->donors[seat].active_us = gift->asked_us;
    }
    gift->is_owed[gift->asked_count] = true;
    gift->asked[gift->asked_count++] = seat;
    add_finding(d, FINDING_STATE_WANTED, seat, gift->tick);
    return true;
}

// Requests ------------------------------------------------------------------------------------

// The newest state is kept, for a joiner who finds nobody to ask. NULL if all are still awaited.
static donation *make_room(donations *d) {
    const donation *kept = newest(d, STATE_READY);
    donation *oldest = NULL;
    for (donation *gift = d->at; gift < d->at + MOST_DONATIONS; gift++) {
        if (!gift->in_use) {
            return gift;
        }
        if (gift->answer != STATE_PENDING && gift != kept &&
            (!oldest || gift->used_us < oldest->used_us)) {
            oldest = gift;
        }
    }
    if (oldest) {
        release(oldest);
    }
    return oldest;
}

static state_answer open_request(donations *d, uint64_t tick) {
    const history_entry *settled = history_at(d->settled, tick);
    if (!settled) {
        return STATE_GONE;
    }
    donation *gift = make_room(d);
    if (!gift) {
        return STATE_PENDING;
    }
    *gift = (donation){.in_use = true,
                       .answer = STATE_PENDING,
                       .tick = tick,
                       .hash = settled->hash,
                       .opened_us = d->clock->awake_us,
                       .used_us = d->clock->awake_us};
    put_bytes(&gift->roster, settled->roster.data, settled->roster.size);
    if (gift->roster.failed) {
        add_finding(d, FINDING_NO_ROOM_FOR_STATE, INSTEP_NO_SEAT, tick);
    }
    if (gift->roster.failed || !ask_another(d, gift)) {
        release(gift);
        return STATE_GONE;
    }
    return STATE_PENDING;
}

state_answer donations_request(donations *d, uint64_t tick, snapshot *state, build_info *build) {
    *state = (snapshot){.tick = tick};
    donation *gift = find(d, tick);
    if (gift && gift->answer == STATE_READY) {
        gift->used_us = d->clock->awake_us;
        *state = (snapshot){tick, buffer_span(&gift->roster), buffer_span(&gift->state)};
        *build = gift->build;
        return STATE_READY;
    }
    const uint32_t witness = choose_donor(d, &(donation){.tick = tick});
    if (witness != INSTEP_NO_SEAT) {
        *build = d->donors[witness].build;
    }
    if (d->max_state_bytes == 0) {
        return STATE_GONE;
    }
    return gift ? gift->answer : open_request(d, tick);
}

state_answer donations_request_start(donations *d, uint64_t earliest, uint64_t *tick) {
    const donation *ready = newest(d, STATE_READY), *pending = newest(d, STATE_PENDING);
    *tick = ready ? ready->tick : UINT64_MAX;
    if (ready && ready->tick >= earliest) {
        return STATE_READY;
    }
    if (pending && pending->tick >= earliest) {
        return STATE_PENDING;
    }
    const donation wanted = {.tick = d->settled->end - 1};
    const uint32_t seat = choose_donor(d, &wanted);
    if (seat == INSTEP_NO_SEAT || faults_of(d, seat) >= MOST_FAULTS || find(d, wanted.tick) ||
        is_tied(d, wanted.tick)) {
        return STATE_GONE;
    }
    return open_request(d, wanted.tick);
}

void donations_discredit(donations *d, uint64_t tick) {
    donation *gift = find(d, tick);
    if (gift && gift->answer == STATE_READY && !d->can_verify) {
        if (gift->giver != INSTEP_NO_SEAT) {
            d->donors[gift->giver].doubts++;
        }
        release(gift);
    }
}

// Answers -------------------------------------------------------------------------------------

void donations_note_progress(donations *d, uint32_t seat) {
    d->donors[seat].active_us = d->clock->awake_us;
}

void donations_take(donations *d, uint32_t seat, uint64_t tick, span packed) {
    donation *gift = find(d, tick);
    const uint32_t place = gift ? place_among_asked(gift, seat) : 0;
    if (!gift || gift->answer == STATE_READY || place == gift->asked_count ||
        !gift->is_owed[place]) {
        return;
    }
    gift->is_owed[place] = false;
    reader in = reader_of(packed);
    const span state = pack_get(&in, d->max_state_bytes, &gift->state);
    if (gift->state.failed) {
        add_fault(d, seat); // so that a joiner does not go on asking for what we have no room for
        add_finding(d, FINDING_NO_ROOM_FOR_STATE, INSTEP_NO_SEAT, tick);
    } else if (reader_done(&in) && !state.data) {
        add_fault(d, seat);
        add_finding(d, FINDING_DONOR_FORGOT, seat, tick);
    } else if (!reader_done(&in) || (d->can_verify && hash_bytes(state) != gift->hash)) {
        d->donors[seat].has_lied = true;
        add_finding(d, FINDING_DONOR_LIED, seat, tick);
    } else {
        gift->answer = STATE_READY;
        gift->giver = seat;
        gift->build = d->donors[seat].build;
        gift->used_us = d->clock->awake_us;
        d->donors[seat].faults = 0;
        return;
    }
    buffer_free(&gift->state);
}

static void chase(donations *d, donation *gift) {
    const int64_t now_us = d->clock->awake_us;
    bool is_coming = false;
    for (uint32_t i = 0; i < gift->asked_count; i++) {
        is_coming |= gift->is_owed[i] && now_us - d->donors[gift->asked[i]].active_us < STALLED_US;
    }
    if (is_coming && now_us - gift->asked_us < SLOW_US) {
        return;
    }
    const uint32_t last = gift->asked_count - 1;
    const bool has_another = ask_another(d, gift);
    if (!has_another && is_coming && now_us - gift->opened_us < LONGEST_US) {
        return;
    }
    if (gift->is_owed[last]) {
        add_fault(d, gift->asked[last]);
        add_finding(d, FINDING_DONOR_STALLED, gift->asked[last], gift->tick);
    }
    if (!has_another) {
        gift->answer = STATE_GONE;
        gift->used_us = now_us;
    }
}

void donations_update(donations *d) {
    const donation *kept = newest(d, STATE_READY);
    for (donation *gift = d->at; gift < d->at + MOST_DONATIONS; gift++) {
        if (gift->in_use && gift->answer == STATE_PENDING) {
            chase(d, gift);
        } else if (gift->in_use && gift != kept &&
                   d->clock->awake_us - gift->used_us > UNWANTED_US) {
            release(gift);
        }
    }
}
