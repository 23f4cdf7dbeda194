def script(self):
    while True:
        for _ in range(3):
            self.fan("stone", count=3, spread=40)
            yield self.wait(1)
        yield self.dash(distance=350)
        yield self.blast(radius=140)
