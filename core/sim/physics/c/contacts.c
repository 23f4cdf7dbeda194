/* Runs down a tick's contacts one by one, and stops for each that somebody hears.
 *
 * Pickups and triggers come first, then shots and fighters, the oldest first. Each meets its
 * targets from the nearest to the furthest, each if it still touches that one.
 */
#include "kernel.h"

enum { UNLISTED, NEXT, OFFERED, TOUCHED, LANDING };

static void enqueue(Queue *queue, uint64_t key, int row) {
    queue->entries[queue->count++] = (Entry){key, row};
    queue->taken = 0;
}

static void sink(Queue *queue, int at, Entry entry) {
    Entry *heap = queue->entries;
    for (int child; (child = 2 * at + 1) < queue->count; at = child) {
        child += (child + 1 < queue->count) & (heap[child + 1].key < heap[child].key);
        if (heap[child].key >= entry.key) break;
        heap[at] = heap[child];
    }
    heap[at] = entry;
}

/* Most shots are spent on their first target, so the rest are made a heap only when asked for. */
static int dequeue(Queue *queue) {
    Entry *heap = queue->entries;
    if (queue->taken == 1)
        for (int at = queue->count / 2; at--;) sink(queue, at, heap[at]);
    int first = 0;
    uint64_t least = heap[0].key;
    for (int at = 1, count = queue->taken ? 0 : queue->count; at < count; at++)
        first = heap[at].key < least ? at : first,
        least = heap[at].key < least ? heap[at].key : least;
    int row = heap[first].row;
    heap[first] = heap[--queue->count];
    if (queue->taken++) sink(queue, 0, heap[0]);
    return row;
}

static bool is_passive(const Sim *sim, int row) {
    return I(role)[row] == PICKUP || I(role)[row] == TRIGGER;
}

static bool may_meet(const Sim *sim, int source, int target) {
    return tangible(sim, source) && tangible(sim, target) && I(team)[source] != I(team)[target] &&
           (I(role)[source] != PICKUP || I(seat)[target]);
}

/* The slots of the fighters near a source's path. Only what is armed, and no enemy's, looks beyond
 * the player's side. */
INLINE int candidates(Sim *sim, const Grid *grid, int source, int enough) {
    int team = I(team)[source];
    if (grid == &sim->scratch->friends
            ? team == PLAYER
            : team == ENEMY || is_passive(sim, source) || is_harmless(sim, source))
        return 0;
    double dx = F(x)[source] - F(prev_x)[source], dy = F(y)[source] - F(prev_y)[source];
    double across, down;
    shape_reach(sim, source, &across, &down);
    double x = F(x)[source] - dx / 2, y = F(y)[source] - dy / 2;
    across += magnitude(dx) / 2, down += magnitude(dy) / 2;
    if (is_beyond(grid, x, y, across, down)) return 0;
    return find_near(grid, x, y, across, down, sim->scratch->near, enough);
}

/* Sorts the fighters by where their moves end, and gives the hooks heard of the player's side. */
static int sort_fighters(Sim *sim) {
    Scratch *scratch = sim->scratch;
    int friends = 0, others = 0, hooks = 0;
    for (int row = 1, top = sim->top; row < top; row++) {
        if (I(role)[row] != FIGHTER || !tangible(sim, row)) continue;
        Circle circle = circle_of(sim, row, F(radius)[row]);
        if (I(team)[row] == PLAYER)
            scratch->circles[0][friends++] = circle, hooks |= I(hooks)[row];
        else
            scratch->circles[1][others++] = circle;
    }
    sort_circles(scratch, &scratch->friends, scratch->circles[0], friends);
    sort_circles(scratch, &scratch->others, scratch->circles[1], others);
    return hooks;
}

static inline void list_source(Sim *sim, int row, int friends_hooks) {
    Scratch *scratch = sim->scratch;
    if (is_harmless(sim, row) && !(friends_hooks & HOOK_COLLIDE) &&
        !hears_collide(sim, row, NOBODY))
        return;
    if (candidates(sim, &scratch->friends, row, 1) || candidates(sim, &scratch->others, row, 1))
        enqueue(&scratch->sources, (uint64_t)!is_passive(sim, row) << 32 | (uint32_t)I(id)[row],
                row);
}

static void list_sources(Sim *sim) {
    Scratch *scratch = sim->scratch;
    follow_anchors(sim, false);
    int hooks = sort_fighters(sim), *near = scratch->foes[0];
    scratch->sources.count = scratch->targets.count = 0;
    EACH_ROW_WHERE((I(role)[row] != FIGHTER) | (I(team)[row] != ENEMY)) {
        bool touches = is_passive(sim, row) || I(role)[row] == FIGHTER || I(role)[row] == SHOT;
        if (touches && tangible(sim, row)) list_source(sim, row, hooks);
    }
    /* Enemies are many, and only those round the player's side can touch anything. */
    const Grid *friends = &scratch->friends, *others = &scratch->others;
    if (!friends->count) return;
    double across = (friends->right - friends->left) / 2,
           down = (friends->bottom - friends->top) / 2;
    int count = find_near(others, friends->left + across, friends->top + down,
                          across + friends->slack, down + friends->slack, near, ROWS);
    for (int each = 0; each < count; each++)
        if (I(team)[others->row[near[each]]] == ENEMY)
            list_source(sim, others->row[near[each]], hooks);
}

static void list_targets(Sim *sim, const Grid *grid, int source) {
    int count = candidates(sim, grid, source, ROWS);
    for (int each = 0; each < count; each++) {
        int at = sim->scratch->near[each], target = grid->row[at];
        double dx = grid->x[at] - F(prev_x)[source], dy = grid->y[at] - F(prev_y)[source];
        union { /* The bits of positive floats sort as they do. */
            float number;
            uint32_t bits;
        } square = {(float)clamp(dx * dx + dy * dy, 0, 1e30)};
        enqueue(&sim->scratch->targets, (uint64_t)square.bits << 32 | (uint32_t)I(id)[target],
                target);
    }
    *allowance(sim, source) -= count * sim->touch_cost;
}

/* A shot uses up its pierce on whatever it meets. What finds its target safe may try again as soon
 * as that is over. */
static void engage(Sim *sim, Hit *hit, int source, int target) {
    Scratch *scratch = sim->scratch;
    bool limited = I(role)[source] == SHOT && F(pierce)[source] >= 0, safe = is_safe(sim, target);
    scratch->spent = limited && F(pierce)[source] < 1, scratch->again = false;
    if (limited) store(sim, F_pierce, source, greater(F(pierce)[source] - 1, 0));
    Cooldown *cooldown = cooldown_of(sim, source, target);
    hit->ready = cooldown->ready;
    if (!scratch->spent && !safe) {
        start_cooldown(sim, cooldown, source, target);
        scratch->again = is_ready(sim, cooldown);
    }
    hit->amount = F(damage)[source], hit->steady = false;
    hit->stage = hit->amount > 0 ? 0 : -1;
    if (!safe && hit->amount > 0) *allowance(sim, source) -= 1;
}

EXPORT int resolve(Sim *sim) {
    Scratch *scratch = sim->scratch;
    Hit *hit = &sim->hit;
    for (;;) {
        int source = valid(hit->source), target = valid(hit->target), stop;
        switch (scratch->stage) {
        case UNLISTED:
            list_sources(sim);
            hit->source = NOBODY, scratch->stage = NEXT;
            break;
        case NEXT:
            if (!tangible(sim, source)) scratch->targets.count = 0;
            if (scratch->targets.count) {
                hit->target = dequeue(&scratch->targets), scratch->stage = OFFERED;
            } else if (scratch->sources.count) {
                hit->source = dequeue(&scratch->sources);
                if (!tangible(sim, hit->source)) break;
                list_targets(sim, &scratch->friends, hit->source);
                list_targets(sim, &scratch->others, hit->source);
            } else {
                return DONE;
            }
            break;
        case OFFERED:
            if (sim->cooldowns_used >= sim->cooldown_slots / 2) return NEED_ROOM;
            if (*allowance(sim, source) < 0) return OVERDRAWN;
            scratch->stage = NEXT, hit->cancelled = false;
            if (!may_meet(sim, source, target) || !touches(sim, source, target)) break;
            if (!is_passive(sim, source) && !is_ready(sim, cooldown_of(sim, source, target))) break;
            scratch->stage = TOUCHED;
            if (hears_collide(sim, source, target)) return ASK_COLLIDE;
            break;
        case TOUCHED:
            scratch->stage = NEXT;
            if (hit->cancelled || !source || !alive(sim, source) || !alive(sim, target)) break;
            if (I(role)[source] == PICKUP) return ASK_PICKUP;
            if (I(role)[source] == TRIGGER) break;
            engage(sim, hit, source, target);
            scratch->stage = LANDING;
            break;
        default:
            if ((stop = land(sim, hit))) return stop;
            if (scratch->spent) dismiss(sim, source);
            scratch->stage = scratch->again ? OFFERED : NEXT;
        }
    }
}
