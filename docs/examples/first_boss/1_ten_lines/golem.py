from prismcade import hookimpl


def fight(self):
    while True:
        self.ring(count=12)
        yield self.wait(1.5)


@hookimpl
def register(registry):
    registry.define("boss", "golem", {"sprite": "hexagon", "chase": True}, script=fight)
