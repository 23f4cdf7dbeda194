/* The one routine that lands a hit, whether it comes of a touch or of a script. */
#include "kernel.h"

enum { FRESH, ANNOUNCED, OVER };

int is_safe(const Sim *sim, int row) {
    row = valid(row);
    return sim->tick < I(protected_until)[row] || sim->tick + INSTANT < F(safe_until)[row];
}

static bool is_open(const Sim *sim, int row, bool steady) {
    return alive(sim, row) && I(role)[row] == FIGHTER && F(health)[row] > 0 &&
           (steady ? sim->tick >= I(protected_until)[row] : !is_safe(sim, row));
}

/* Takes from the source all that the hit needs, so that listeners may do as they like with it. */
static void aim(const Sim *sim, Hit *hit, int source, int target) {
    hit->knockback = hit->dx = hit->dy = 0;
    hit->attacker = hit->striker = hit->credit = NOBODY;
    if (source) {
        int owner = linked(sim, I_owner, source), weapon = linked(sim, I_weapon, source);
        hit->amount *= F(power)[source];
        hit->knockback = hit->steady ? 0 : F(knockback)[source];
        hit->dx = F(vx)[source], hit->dy = F(vy)[source];
        if (I(role)[source] != SHOT || (hit->dx == 0 && hit->dy == 0))
            hit->dx = F(x)[target] - F(x)[source], hit->dy = F(y)[target] - F(y)[source];
        hit->attacker = I(role)[source] == FIGHTER || owner == target ? NOBODY : owner;
        hit->striker = alive(sim, source) ? source : weapon ? weapon : owner;
        hit->credit = I(credit)[source];
    }
    hit->amount = clamp(hit->amount, 0, 1e12);
}

static void deal(Sim *sim, Hit *hit, int target) {
    double amount = hit->amount * (I(team)[target] == PLAYER ? sim->difficulty : 1);
    double health = F(health)[target], floor = F(health_floor)[target];
    double left = greater(health - amount * (1 - F(armor)[target]), lesser(floor, health));
    double way = length_of(hit->dx, hit->dy);
    if (hit->knockback != 0 && way > 0) {
        double scale = hit->knockback * PUSH_RATE / F(mass)[target];
        F(push_x)[target] += hit->dx / way * scale, F(push_y)[target] += hit->dy / way * scale;
    }
    if (!(left < health)) return;
    hit->loss = lesser(amount * (1 - F(armor)[target]), health - floor);
    store(sim, F_health, target, left);
    I(hit_at)[target] = sim->tick, I(hit_by)[target] = valid(hit->striker);
    if (F(safety)[target] > 0 && !hit->steady)
        F(safe_until)[target] = moment_of(sim, hit->ready, target) + F(safety)[target] * RATE;
    tally(sim, hit->credit)->dealt += hit->loss;
    int seat = I(seat)[target];
    if (seat > 0 && seat <= SEATS) sim->suffered[seat - 1] += hit->loss;
}

/* Call it until it is DONE, on a hit at stage 0 with its source, target, amount and `steady` set.
 * A hit that has been announced lands unless it is cancelled or its target is removed: protection
 * that a listener gives counts from the next hit. */
int land(Sim *sim, Hit *hit) {
    int source = valid(hit->source), target = valid(hit->target);
    if (hit->stage == FRESH) {
        hit->loss = hit->cancelled = 0, hit->stage = OVER;
        if (!target || !is_open(sim, target, hit->steady)) return DONE;
        aim(sim, hit, source, target);
        hit->stage = ANNOUNCED;
        if ((I(hooks)[target] | I(hooks)[source] | I(hooks)[hit->attacker]) & HOOK_ATTACK)
            return ASK_ATTACK;
    }
    if (hit->stage != ANNOUNCED) return DONE;
    hit->stage = OVER;
    if (target && !hit->cancelled && alive(sim, target)) deal(sim, hit, target);
    if (!sim->watched || !(hit->loss > 0 || hit->cancelled)) return DONE;
    if (I(seat)[target]) return LANDED;
    return sim->shown < sim->watched ? (sim->shown++, LANDED) : DONE;
}
