#include "cli/link_summary.h"

#include "base/units.h"

static void add(timed_mean *mean, double value, uint64_t weight) {
    mean->sum += value * (double)weight;
    mean->weight += (double)weight;
}

static double mean_of(timed_mean mean) {
    return mean.weight > 0 ? mean.sum / mean.weight : 0;
}

void link_summary_sample(link_summary *summary, const instep_link_stats *link) {
    if (link->played_us < summary->last.played_us) {
        return;
    }
    const uint64_t passed_us = link->played_us - summary->last.played_us;
    // A delay is 0 until it has been measured.
    add(&summary->rtt_us, link->rtt_us, link->rtt_us > 0 ? passed_us : 0);
    add(&summary->input_delay_us, link->input_delay_us, link->input_delay_us > 0 ? passed_us : 0);
    add(&summary->jitter_us, link->jitter_us, passed_us);
    add(&summary->loss_up, link->loss_up, passed_us);
    add(&summary->loss_down, link->loss_down, passed_us);
    summary->last = *link;
}

static double per_second(const link_summary *summary, uint64_t total) {
    const uint64_t played_us = summary->last.played_us;
    return played_us > 0 ? (double)total * SECOND / (double)played_us : 0;
}

void link_summary_add_quality(const link_summary *summary, cJSON *object) {
    json_add_measure(object, "jitter_ms", mean_of(summary->jitter_us) / MS);
    json_add_measure(object, "loss_up_percent", mean_of(summary->loss_up) * 100);
    json_add_measure(object, "loss_down_percent", mean_of(summary->loss_down) * 100);
    json_add_measure(object, "bytes_up_per_s", per_second(summary, summary->last.bytes_up));
    json_add_measure(object, "bytes_down_per_s", per_second(summary, summary->last.bytes_down));
}

void link_summary_add_play(const link_summary *summary, cJSON *object) {
    json_add_measure(object, "seconds", (double)summary->last.played_us / SECOND);
    json_add_measure(object, "rtt_ms", mean_of(summary->rtt_us) / MS);
    json_add_measure(object, "input_delay_ms", mean_of(summary->input_delay_us) / MS);
    json_add_count(object, "stalls", summary->last.stalls);
    json_add_count(object, "inputs", summary->last.inputs);
    json_add_count(object, "late_inputs", summary->last.late_inputs);
}
