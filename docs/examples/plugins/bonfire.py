from prismcade import hookimpl, only


def embers(self):
    while True:
        yield self.wait(4)
        self.ring(count=8, speed=90)


@hookimpl
@only("geowar:demon")
def spawn(world, entity):
    world.run(entity, embers)
