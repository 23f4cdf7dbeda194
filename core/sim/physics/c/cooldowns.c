/* Who has hit whom, so that a lasting touch hurts at intervals and not in every tick. */
#include "kernel.h"

/* How soon a fighter with no `rehit` of its own hurts the same foe again, and the least for any. */
#define TOUCH_AGAIN 0.5
#define SOONEST 0.001

static Cooldown *slot_for(const Sim *sim, int32_t source_id, int32_t target_id) {
    uint64_t key = (uint64_t)(uint32_t)source_id << 32 | (uint32_t)target_id;
    uint32_t at = (uint32_t)(key * 0x9e3779b97f4a7c15 >> 32);
    for (;; at++) { /* The table is never more than half full. */
        Cooldown *it = &sim->cooldowns[at & (uint32_t)(sim->cooldown_slots - 1)];
        if (!it->source || (it->source_id == source_id && it->target_id == target_id)) return it;
    }
}

/* A harmless touch is looked for only while somebody listens, so it must not delay a real hit. */
static int32_t target_key(const Sim *sim, int source, int target) {
    return is_harmless(sim, source) ? ~I(id)[target] : I(id)[target];
}

Cooldown *cooldown_of(const Sim *sim, int source, int target) {
    return slot_for(sim, I(id)[source], target_key(sim, source, target));
}

bool is_ready(const Sim *sim, const Cooldown *cooldown) {
    return !cooldown->source || cooldown->ready <= sim->tick + INSTANT;
}

/* When a hit happens, in ticks. If the cooldown or the safety that held it back ended within this
 * tick, that is its moment. The next ones count from there, so a rate is exact between ticks. */
double moment_of(const Sim *sim, double ready, int target) {
    double last = greater(ready, F(safe_until)[target]);
    return last > sim->tick - 1.0 + INSTANT ? lesser(last, sim->tick) : sim->tick;
}

void start_cooldown(Sim *sim, Cooldown *cooldown, int source, int target) {
    double rehit = F(rehit)[source], usual = I(role)[source] == SHOT ? 1e12 : TOUCH_AGAIN;
    double ready = moment_of(sim, cooldown->ready, target) +
                   (rehit > 0 ? greater(rehit, SOONEST) : usual) * RATE;
    sim->cooldowns_used += !cooldown->source;
    *cooldown = (Cooldown){source, I(id)[source], target, target_key(sim, source, target), ready};
}

/* Fills a new and empty table with what still matters of the old one. */
EXPORT void move_cooldowns(Sim *sim, const Cooldown *old, int count) {
    sim->cooldowns_used = 0;
    for (const Cooldown *it = old; it < old + count; it++) {
        int32_t target = I(id)[valid(it->target)];
        if (it->source && it->ready > sim->tick - 1.0 &&
            I(id)[valid(it->source)] == it->source_id &&
            (target == it->target_id || target == ~it->target_id) &&
            sim->cooldowns_used < sim->cooldown_slots / 2)
            *slot_for(sim, it->source_id, it->target_id) = *it, sim->cooldowns_used++;
    }
}
