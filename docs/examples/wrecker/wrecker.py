import attrs

from prismcade import STEP, Option, Seconds, Verb, exact, hookimpl


@attrs.frozen(kw_only=True)
class Swing(Verb):
    """The player tows a ball on a spring. The faster it flies, the harder it hits."""

    seconds: Seconds = 60
    spring: float = 14

    @hookimpl
    def start(self, world):
        player = world.player
        world.state["ball"] = world.spawn("ball", player.x, player.y + 90, by=player, speed=0)
        world.state["combo"], world.state["last kill"] = 0, 0
        world.ask("Run in circles to swing the ball", [Option("Go")], style="start")

    def update(self, world, group):
        ball, player = world.state["ball"], world.player
        ball.vx += ((player.x - ball.x) * self.spring - ball.vx * 0.9) * STEP
        ball.vy += ((player.y - ball.y) * self.spring - ball.vy * 0.9) * STEP
        ball.damage = exact.hypot(ball.vx, ball.vy) / 70
        if world.time - world.state["last kill"] > 1:
            world.state["combo"] = 0
        if world.time >= self.seconds:
            world.win("You outlasted the swarm")

    @hookimpl
    def death(self, world, event):
        if (dead := event.entity).team == "enemy":
            combo = world.state["combo"] = world.state["combo"] + 1
            world.state["last kill"] = world.time
            world.score += 10 * combo
            world.effect("text", dead.x, dead.y - 24, text=f"×{combo}", color="#ffd54a")
            world.effect("shake", size=0.2)
            if combo % 5 == 0:
                world.player.heal(1)

    @hookimpl
    def draw(self, world, canvas):
        ball, player = world.state["ball"], world.player
        canvas.below.line(*canvas.position(player), *canvas.position(ball), "#8fa3d8")
        canvas.bar(24, 28, 200, 16, player.health / player.max_health, "#4df3ff")
        canvas.text(f"{self.seconds - world.time:.0f}", 640, 38, 36, align="center")

    @hookimpl
    def autoplay(self, world, bot):
        slow, fast = world.time * 0.5, world.time * 3.7
        x = 640 + 220 * exact.cos(slow) + 70 * exact.cos(fast)
        y = 360 + 220 * exact.sin(slow) + 70 * exact.sin(fast)
        bot.actions["move"] = (x - bot.player.x) / 9, (y - bot.player.y) / 9


@hookimpl
def register(registry):
    registry.verb("swing", Swing)
