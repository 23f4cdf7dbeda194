/* Sparks, which fly out of bursts, slow down and fade. They never touch a run. */
#include "mesh.h"

enum { MOST_SPARKS = 1500, STAGES = 5, TURNS = 16 };
#define DRAG 4.5

typedef struct {
    float x, y, vx, vy, life, decay, angle;
    uint8_t color[3];
} Spark;

typedef struct {
    uint64_t random;
    int count;
    Spark all[MOST_SPARKS];
} Sparks;

typedef struct {
    double x, y, reach, seconds, count, color[3];
} Burst;

EXPORT int sparks_size(void) { return sizeof(Sparks); }

static double roll(Sparks *sparks) {
    sparks->random = sparks->random * 6364136223846793005 + 1442695040888963407;
    return (sparks->random >> 40) / 16777216.0;
}

EXPORT void add_sparks(Sparks *sparks, const Burst *bursts, int count, double quality) {
    double asked = 1, room = greater(MOST_SPARKS * quality - sparks->count, 0);
    for (int n = 0; n < count; n++) asked += bursts[n].count;
    /* Every burst is thinned alike, so that the last is not the one that goes unseen. */
    double share = lesser(0.4 + 0.6 * quality, room / 2 / asked);
    for (const Burst *burst = bursts; burst < bursts + count; burst++)
        for (int left = clamp(burst->count * share + roll(sparks), 0, MOST_SPARKS - sparks->count);
             left; left--) {
            double turn = roll(sparks), speed = extent(burst->reach) * DRAG * (0.25 + roll(sparks));
            double vx = exact_cos(2 * PI * turn) * speed, vy = exact_sin(2 * PI * turn) * speed;
            Spark *spark = &sparks->all[sparks->count++];
            *spark = (Spark){place(burst->x) + vx * 0.02,
                             place(burst->y) + vy * 0.02,
                             vx,
                             vy,
                             1,
                             1 / greater(burst->seconds * (0.5 + roll(sparks)), 0.01),
                             /* In few steps, for the software painter's sake. */
                             (int)(turn * 2 * TURNS + 0.5) % TURNS * 180.0 / TURNS,
                             {0}};
            for (int n = 0; n < 3; n++)
                spark->color[n] = (int)clamp(burst->color[n], 0, 255) & 0xf0;
        }
}

EXPORT int move_sparks(Sparks *sparks, double seconds) {
    float slowed = exact_exp(-DRAG * extent(seconds)), way = (1 - slowed) / DRAG;
    int kept = 0;
    for (int n = 0; n < sparks->count; n++) {
        Spark spark = sparks->all[n];
        spark.x += spark.vx * way, spark.y += spark.vy * way;
        spark.vx *= slowed, spark.vy *= slowed;
        spark.life -= spark.decay * extent(seconds);
        if (spark.life > 0) sparks->all[kept++] = spark;
    }
    return sparks->count = kept;
}

/* A spark's picture is its stage of life. It starts nearly white, and cools to its colour. */
EXPORT void pose_sparks(const Sparks *sparks, Pose *poses, double x, double y, double scale) {
    for (int n = 0; n < sparks->count; n++) {
        const Spark *spark = &sparks->all[n];
        int stage = clamp(spark->life * STAGES, 0, STAGES - 1);
        float life = (stage + 1.0f) / STAGES, heat = 0.5f * life * life * life;
        Color color = (Color)(63.75f + 191 * life) << 24;
        for (int at = 0; at < 3; at++)
            color |= (Color)(spark->color[at] + (255 - spark->color[at]) * heat) << 8 * at;
        poses[n] = (Pose){stage,
                          within_reach(x + spark->x * scale),
                          within_reach(y + spark->y * scale),
                          spark->angle,
                          1,
                          1,
                          color};
    }
}
