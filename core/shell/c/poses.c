/* The entities in view, as a frame shows them. stage/scene.py is the other side of this file. */
#include "animation.h"

enum { LAYERS = 201, MOST_AURAS = 16, TAIL = 7, ARRIVAL_TICKS = 18 };
/* A plain circle with a larger radius than this is an area, not a thing. */
enum { AREA = 56 };
/* In a throng, no more than DEEPEST are drawn on one spot. */
enum { DEEPEST = 2, SPOTS = 1 << 15 };
/* Sizes are exact up to here, and then go in steps of 3%, so that what grows reuses pictures. */
enum { EXACT = 64, MOST_SIZE = 180 };
#define GROWTH 0.02955880224154443
/* A picture's key holds its size in the lowest 8 bits, then these, and then the parts below. */
enum { GLOWING = 1 << 8, HOSTILE = 1 << 9, SILHOUETTE = 1 << 10, LIGHT = 1 << 11 };
enum { FRAME_AT = 12, TURN_AT = 22, KIND_AT = 32, ACROSS_AT = 54, DOWN_AT = 59 };
/* A picture with a larger radius than this is not bent by its motion: that is dear to bake. */
enum { SUPPLE = 200, DYING_RATE = 30 };
enum { AS_FIGURE, AS_SPRITE, AS_WARNING, AS_PLAYER, AS_AURA };

/* How a kind is drawn. */
typedef struct {
    double scale, spin;
    int32_t layer, color, drawn, warning, aura, simple, round, rotates, flips, trail, muted;
} Style;

/* What is in view of a kind. Areas and rows are those of painting it, in logical pixels. */
typedef struct {
    double area, large_area, figures, figure_area, figure_rows, seen, foes, struck, size;
} Census;

typedef struct {
    double kind, part, after, shape, x, y, angle, radius, width, height, length, opening;
    double color, tint, opacity, age, lifetime, frame;
} Figure;

typedef struct {
    const Style *styles;
    Census *census;
    int32_t *found, *rows;
    Pose *poses, *trails;
    Figure *figures;
    Distinct *pictures;
    uint8_t *depths;
    const Moment *moment;
    double left, top, width, height; /* the part of the world in view */
    double x, y, scale;              /* where its corner lies in the frame, and how large */
    double between, large, flashes, crowd_flashes, usual_size;
    double friendly; /* the opacity of the players' own shots */
    int32_t kinds, opacity, fade_in, glows, most_trails;
    int32_t seen, auras, posed, players, figured, trailed;
    int32_t aura_rows[MOST_AURAS];
} Scene;

EXPORT int64_t scene_size(void) { return sizeof(Scene); }

EXPORT int size_step(double pixels) {
    double step = pixels > EXACT ? EXACT + exact_log(pixels / EXACT) / GROWTH : pixels;
    return clamp(step + 0.5, 2, MOST_SIZE);
}

EXPORT int step_size(int step) {
    return step > EXACT ? EXACT * exact_exp((lesser(step, MOST_SIZE) - EXACT) * GROWTH) + 0.5
                        : step;
}

INLINE int kind_of(const Sim *sim, const Scene *scene, int row) {
    const Moment *moment = scene->moment;
    int64_t kind = I(kind)[row];
    if (moment->swaps && has_looks(sim, moment, row) && moment->looks[L_sprite][row])
        kind = (int64_t)moment->swaps + moment->looks[L_sprite][row] - 1;
    return kind > 0 && kind < scene->kinds ? kind : 0;
}

INLINE bool is_foe(const Sim *sim, int row) {
    return I(team)[row] == ENEMY && I(role)[row] == FIGHTER;
}

INLINE int part_of(const Sim *sim, const Style *style, int row) {
    int shape = I(shape)[row];
    if (style->warning) return AS_WARNING;
    if (I(seat)[row] > 0) return AS_PLAYER;
    if (shape == ARC ? style->simple : shape != CIRCLE) return AS_FIGURE;
    return style->round && F(radius)[row] > AREA && I(role)[row] != FIGHTER ? AS_FIGURE : AS_SPRITE;
}

/* From 3 in the tick of a hit, down to 0. */
INLINE int shock_of(const Sim *sim, int row) {
    int64_t shock = ((int64_t)I(hit_at)[row] - sim->tick + 6) / 2;
    return shock < 0 ? 0 : shock > 3 ? 3 : shock;
}

static void measure_figure(const Sim *sim, const Scene *scene, const Style *style, int row,
                           Census *census) {
    int shape = I(shape)[row];
    double side = 2 * F(radius)[row] + 4, scale = greater(style->scale, 1), width = F(width)[row];
    double across = shape == RECT ? width * scale : shape == BEAM ? F(length)[row] + side : side;
    double down = shape == RECT ? F(height)[row] * scale : side;
    double diagonal = length_of(scene->width, scene->height);
    double area = lesser(across, diagonal) * lesser(down, diagonal);
    if (shape == ARC && width > 0) area = lesser(area, 4 * side * (width + 4));
    census->figures++;
    census->figure_area += lesser(area, scene->width * scene->height);
    census->figure_rows += lesser(greater(across, down), 32000);
}

/* Lists the rows that reach into the view, or have an aura: each doubled, plus 1 if it is in view.
 * It takes no branch on that, which no processor could foresee. */
static int find_near_view(const Sim *sim, const Scene *scene) {
    double half_x = scene->width / 2, half_y = scene->height / 2;
    double x = scene->left + half_x, y = scene->top + half_y;
    int32_t *restrict rows = scene->rows, count = 0;
    for (int row = 1, top = listed(sim->top); row < top; row++) {
        const Style *style = &scene->styles[kind_of(sim, scene, row)];
        double reach = F(radius)[row];
        if (I(shape)[row] != CIRCLE) reach += (F(width)[row] + F(height)[row]) / 2 + F(length)[row];
        reach = reach * 1.5 * greater(style->scale, 1) + (style->trail ? 40 : 16);
        int inside = magnitude(F(x)[row] - x) - half_x < reach;
        inside &= magnitude(F(y)[row] - y) - half_y < reach;
        rows[count] = 2 * row + inside;
        count += inside | (style->aura != 0);
    }
    return count;
}

/* Find what is in view, count it by kind, and sort it: by layer, figures under sprites, and then
 * the warnings and the players. */
EXPORT void look_over(const Sim *sim, Scene *scene) {
    int32_t starts[2 * LAYERS + 3] = {0};
    const double *opacity = sim->floats[scene->opacity];
    int near = find_near_view(sim, scene), seen = 0, auras = 0;
    for (int kind = 0; kind < scene->kinds; kind++) scene->census[kind] = (Census){0};
    for (int n = 0; n < near; n++) {
        int row = scene->rows[n] >> 1, kind = kind_of(sim, scene, row);
        const Style *style = &scene->styles[kind];
        if (I(state)[row] != LIVE || !style->drawn || I(hidden)[row] | I(rank)[row]) continue;
        if (!(opacity[row] > 0.02)) continue;
        if (style->aura && auras < MOST_AURAS) scene->aura_rows[auras++] = row;
        if (!(scene->rows[n] & 1)) continue;
        Census *census = &scene->census[kind];
        int part = part_of(sim, style, row);
        if (part == AS_FIGURE || part == AS_WARNING) {
            measure_figure(sim, scene, style, row, census);
        } else {
            census->size = F(radius)[row] * style->scale;
            double side = lesser(2.2 * census->size + 20, 2200);
            *(side * side > scene->large ? &census->large_area : &census->area) += side * side;
        }
        census->seen++;
        census->foes += is_foe(sim, row);
        census->struck += part == AS_SPRITE && shock_of(sim, row);
        int layer = clamp(style->layer + LAYERS / 2, 0, LAYERS - 1);
        int place = part <= AS_SPRITE ? 2 * layer + part : 2 * LAYERS + part - AS_WARNING;
        starts[place + 1]++;
        scene->found[seen++] = place << 20 | row;
    }
    for (int place = 1; place < 2 * LAYERS + 2; place++) starts[place] += starts[place - 1];
    for (int n = 0; n < seen; n++)
        scene->rows[starts[scene->found[n] >> 20]++] = scene->found[n] & 0xfffff;
    scene->seen = seen, scene->auras = auras;
}

INLINE double across_of(const Sim *sim, const Scene *scene, int row) {
    double x = F(prev_x)[row] + (F(x)[row] - F(prev_x)[row]) * scene->between;
    return within_reach((x - scene->left) * scene->scale + scene->x);
}

INLINE double down_of(const Sim *sim, const Scene *scene, int row) {
    double y = F(prev_y)[row] + (F(y)[row] - F(prev_y)[row]) * scene->between;
    return within_reach((y - scene->top) * scene->scale + scene->y);
}

/* In ticks. */
INLINE double age_of(const Sim *sim, const Scene *scene, int row) {
    return greater((double)sim->tick - I(born)[row] - 1 + scene->between, 0);
}

INLINE uint32_t tint_of(const Sim *sim, int row) {
    return I(tint)[row] ? I(tint)[row] & 0xffffff : 0xffffff;
}

/* Its own colour, multiplied by its tint. */
static uint32_t tinted(const Sim *sim, const Style *style, int row) {
    uint32_t color = 0, tint = tint_of(sim, row);
    for (int n = 0; n < 24; n += 8)
        color |= (style->color >> n & 255) * (tint >> n & 255) / 255 << n;
    return color;
}

INLINE double opacity_of(const Sim *sim, const Scene *scene, int row) {
    bool friendly = I(team)[row] == PLAYER && I(role)[row] == SHOT;
    return sim->floats[scene->opacity][row] * (friendly ? scene->friendly : 1);
}

/* From 0xRRGGBB. */
INLINE Color color_of(uint32_t rgb, double opacity) {
    return (rgb >> 16 & 255) | (rgb & 0xff00) | (rgb & 255) << 16 |
           (uint32_t)(clamp(opacity, 0, 1) * 255 + 0.5) << 24;
}

static void describe(const Sim *sim, Scene *scene, int row, int part) {
    int kind = kind_of(sim, scene, row), shape = I(shape)[row];
    double scale = scene->scale, angle = F(angle)[row];
    scene->figures[scene->figured++] = (Figure){
        kind,
        part,
        scene->posed,
        shape,
        across_of(sim, scene, row),
        down_of(sim, scene, row),
        angle - 360 * round_down(angle / 360),
        F(radius)[row] * scale,
        F(width)[row] * scale,
        F(height)[row] * scale,
        lesser(F(length)[row] * scale, 9000),
        shape == ARC ? F(arc)[row] : 360,
        tinted(sim, &scene->styles[kind], row),
        tint_of(sim, row),
        opacity_of(sim, scene, row),
        age_of(sim, scene, row) * STEP,
        ((double)I(expires)[row] - I(born)[row]) * STEP,
        frame_of(sim, scene->moment, &scene->moment->acts[kind], row, age_of(sim, scene, row)),
    };
}

/* A row of fading lights behind it, along the way that it came. */
static void add_trail(const Sim *sim, Scene *scene, const Style *style, int row) {
    double dx = F(x)[row] - F(prev_x)[row], dy = F(y)[row] - F(prev_y)[row];
    double speed = length_of(dx, dy) + 1e-6, radius = clamp(F(radius)[row], 3, 30);
    double ticks = lesser(lesser(age_of(sim, scene, row), 8), radius * TAIL / speed);
    if (!(speed * ticks > radius && sim->floats[scene->opacity][row] > 0.4)) return;
    double x = across_of(sim, scene, row), y = down_of(sim, scene, row);
    int picture = number_key(scene->pictures, LIGHT | size_step(2 * radius * scene->scale + 2));
    for (int link = 1; link <= TAIL; link++) {
        double back = ticks * scene->scale * link / TAIL, left = 1 - link / (TAIL + 2.0);
        scene->trails[scene->trailed++] = (Pose){picture,
                                                 x - dx * back,
                                                 y - dy * back,
                                                 0,
                                                 0.5 + left,
                                                 0.5 + left,
                                                 color_of(tinted(sim, style, row), left * 0.6)};
    }
}

/* A little past the vertical, so that one that walks straight down does not flicker. */
INLINE bool is_flipped(const Style *style, double angle) {
    double facing = style->flips ? angle / 360 : 0;
    return magnitude(facing - round_down(facing) - 0.5) < 0.242;
}

INLINE uint64_t scale_step(double scale) { return (uint64_t)clamp(scale * 16 + 0.5, 1, 31) ^ 16; }

/* Move and bend a pose. Pixel art is bent in the key of its picture, so that no back end ever
 * resamples it. */
INLINE void take_stance(Pose *pose, uint64_t *key, const Act *act, Stance stance, double pixels,
                        double angle, bool flipped) {
    pose->x += stance.x * pixels, pose->y += stance.y * pixels;
    if ((angle += stance.angle)) angle -= 360 * round_down(angle / 360);
    if (act->small) {
        uint64_t turn = clamp((flipped ? 360 - angle : angle) * (64.0 / 360) + 0.5, 0, 64);
        *key |= (turn & 63) << TURN_AT | scale_step(stance.scale_x) << ACROSS_AT |
                scale_step(stance.scale_y) << DOWN_AT;
        angle = 0, stance = UPRIGHT;
    }
    pose->angle = angle;
    pose->scale_x = flipped ? -stance.scale_x : stance.scale_x, pose->scale_y = stance.scale_y;
}

INLINE Stance stance_of(const Sim *sim, const Moment *moment, const Act *act, int row, double age,
                        bool stiff) {
    Stance stance = UPRIGHT;
    if (act->gait && stiff)
        stance.y = act->gait[is_moving(sim, row)][phase_of(sim, act, row, age)].y;
    else if (act->gait)
        stance = walking(sim, moment, act, row, age);
    if (act->wind_up && has_looks(sim, moment, row)) {
        stance = attacking(sim, moment, act, row, stance);
        if (stiff) stance = (Stance){stance.x, stance.y, 0, 1, 1};
    }
    return stance;
}

/* To the steps that the software painter bakes, so that either back end paints the list alike. */
INLINE Stance stepped(Stance stance) {
    stance.angle = round_down(stance.angle * (64.0 / 360) + 0.5) * (360.0 / 64);
    stance.scale_x = round_down(stance.scale_x * 16 + 0.5) / 16;
    stance.scale_y = round_down(stance.scale_y * 16 + 0.5) / 16;
    return stance;
}

static void add_pose(const Sim *sim, Scene *scene, int row, int kind, double flashes) {
    const Style *style = &scene->styles[kind];
    const Moment *moment = scene->moment;
    Act *act = &moment->acts[kind];
    bool foe = is_foe(sim, row), common = foe && !style->aura, glowing = scene->glows || !common;
    double radius = F(radius)[row] * style->scale, pixels = greater(radius * 2 * scene->scale, 2);
    double age = age_of(sim, scene, row), opacity = opacity_of(sim, scene, row);
    if (foe && scene->fade_in) opacity *= lesser(0.3 + age / ARRIVAL_TICKS, 1);
    if (F(safe_until)[row] > sim->tick) opacity *= 0.7;
    double angle = (style->rotates ? F(angle)[row] : 0) + style->spin * age * STEP;
    /* The larger it is, the less it reacts: a boss under fire must not be a strobe. */
    double shock = shock_of(sim, row) / 3.0, share = 44 * scene->scale / pixels;
    if (shock && share < 1) shock *= share * root(share);
    Stance stance =
        stance_of(sim, moment, act, row, age, (common && moment->crowded) || radius > SUPPLE);
    if (common && !moment->crowded && !moment->smooth) stance = stepped(stance);
    if (shock) stance.scale_x = 1 + 0.2 * shock, stance.scale_y = 1 - 0.2 * shock;
    /* A throng is dimmed, so that shots and bosses stand out from it. */
    uint32_t tint = glowing ? tint_of(sim, row) : scaled(tint_of(sim, row), 0.75);
    uint64_t key = (uint64_t)kind << KIND_AT | size_step(pixels);
    key |= (uint64_t)frame_of(sim, moment, act, row, age) << FRAME_AT;
    bool hostile = I(team)[row] == ENEMY && I(role)[row] == SHOT;
    Pose pose = {.x = across_of(sim, scene, row), .y = down_of(sim, scene, row)};
    take_stance(&pose, &key, act, stance, pixels, angle, is_flipped(style, F(angle)[row]));
    pose.picture =
        number_key(scene->pictures, key | (glowing ? GLOWING : 0) | (hostile ? HOSTILE : 0));
    pose.color = color_of(tint, opacity);
    scene->poses[scene->posed++] = pose;
    if (shock * flashes > 0) {
        pose.picture = number_key(scene->pictures, key | SILHOUETTE);
        pose.color = color_of(0xffffff, shock * 0.85 * flashes * opacity);
        scene->poses[scene->posed++] = pose;
    }
}

static void add_remains(Scene *scene, const Remains *dead) {
    int kind = clamp(dead->kind, 0, scene->kinds - 1);
    const Style *style = &scene->styles[kind];
    const Act *act = &scene->moment->acts[kind];
    double since = scene->moment->seconds - dead->began, opacity = dead->opacity;
    if (!(since < dead->seconds) || !style->drawn || style->muted) return;
    double radius = extent(dead->radius) * style->scale, pixels = radius * 2 * scene->scale;
    uint64_t key = (uint64_t)kind << KIND_AT | size_step(pixels) | (scene->glows ? GLOWING : 0);
    bool flipped = is_flipped(style, dead->angle);
    Stance stance = UPRIGHT;
    if (act->roles && act->roles->death.count) {
        key |= (uint64_t)frame_at(&act->roles->death, since * RATE) << FRAME_AT;
    } else {
        /* In steps, so that all who die of one kind share their variants. */
        double steps = dead->seconds * (scene->moment->smooth ? 1000 : DYING_RATE);
        stance = ending_at(radius > SUPPLE ? NO_ENDING : act->ending,
                           round_down(since / dead->seconds * steps) / steps, &opacity);
        if (flipped) stance.x = -stance.x, stance.angle = -stance.angle;
        if (act->roles) key |= (uint64_t)frame_at(&act->roles->idle, 0) << FRAME_AT;
    }
    Pose pose = {.x = within_reach((dead->x - scene->left) * scene->scale + scene->x),
                 .y = within_reach((dead->y - scene->top) * scene->scale + scene->y)};
    take_stance(&pose, &key, act, stance, pixels, (style->rotates ? dead->angle : 0) + dead->spun,
                flipped);
    pose.picture = number_key(scene->pictures, key);
    pose.color =
        color_of(dead->tint ? (uint32_t)clamp(dead->tint, 0, INT32_MAX) : 0xffffff, opacity);
    scene->poses[scene->posed++] = pose;
}

/* Strike out the common enemies that have several of their own size drawn right over them. */
static void thin_throng(const Sim *sim, Scene *scene) {
    double usual = greater(scene->usual_size, 4), per_pixel = 1 / (usual * 1.2);
    for (int spot = 0; spot < SPOTS; spot++) scene->depths[spot] = 0;
    for (int n = scene->seen - 1; n >= 0; n--) {
        int row = scene->rows[n];
        const Style *style = &scene->styles[kind_of(sim, scene, row)];
        if (!is_foe(sim, row) || style->aura || style->muted) continue;
        if (!(magnitude(F(radius)[row] * style->scale - usual) < usual / 3)) continue;
        int across = clamp((F(x)[row] - scene->left + 100) * per_pixel, 0, 1e6);
        int down = clamp((F(y)[row] - scene->top + 100) * per_pixel, 0, 1e6);
        uint8_t *depth = &scene->depths[(across + down * 317) % SPOTS];
        int shown = *depth < DEEPEST;
        *depth += shown, scene->rows[n] = row * shown;
    }
}

/* Turn what `look_over` found into poses, trails and figures. The players' poses come last. */
EXPORT void pose_all(const Sim *sim, Scene *scene) {
    forget_keys(scene->pictures);
    scene->posed = scene->players = scene->figured = scene->trailed = 0;
    if (scene->usual_size > 0) thin_throng(sim, scene);
    /* The dead lie under the living, and so never hide a danger. */
    for (int n = 0; n < scene->moment->remains_count; n++)
        add_remains(scene, &scene->moment->remains[n]);
    for (int n = 0; n < scene->seen; n++) {
        int row = scene->rows[n];
        int kind = kind_of(sim, scene, row);
        const Style *style = &scene->styles[kind];
        if (!row || style->muted) continue;
        int part = part_of(sim, style, row), before = scene->posed;
        if (style->trail && scene->trailed < scene->most_trails * TAIL)
            add_trail(sim, scene, style, row);
        if (part == AS_FIGURE || part == AS_WARNING)
            describe(sim, scene, row, part);
        else
            add_pose(sim, scene, row, kind,
                     part == AS_PLAYER ? scene->flashes : scene->crowd_flashes);
        if (part == AS_PLAYER) scene->players += scene->posed - before;
    }
    for (int n = 0; n < scene->auras; n++) describe(sim, scene, scene->aura_rows[n], AS_AURA);
}
