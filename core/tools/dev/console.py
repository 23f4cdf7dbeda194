"""The console as a scene: it holds the game still, and takes the keyboard."""

from prismcade.core.shell import theme
from prismcade.core.shell.app import App, Scene
from prismcade.core.shell.events import Event
from prismcade.core.shell.line_editor import LineEditor, held
from prismcade.core.shell.paint import Painter
from prismcade.core.shell.play import PlayScene
from prismcade.core.tools.dev import console_view as view
from prismcade.core.tools.dev import inspector
from prismcade.core.tools.dev.commands import Commands
from prismcade.core.tools.dev.hitboxes import draw_hitboxes, draw_outline
from prismcade.core.tools.dev.transcript import Transcript

_MOST_CHOICES = 60
_WHEEL = 3


class Console(Scene):
    typing = True

    def __init__(self, app: App, scene: PlayScene, transcript: Transcript) -> None:
        super().__init__(app)
        self.hitboxes = False
        self.line = LineEditor()
        self.commands = Commands(scene, transcript)
        self._scene, self._transcript = scene, transcript
        self._rows, self._scrolled = view.ROWS, 0
        self._was_paused = self._greeted = False

    @property
    def open(self) -> bool:
        return self in self.app.scenes

    @property
    def top(self) -> float:
        return view.top_of(self._rows)

    def toggle(self) -> None:
        (self.app.pop if self.open else self.app.push)(self)

    def enter(self) -> None:
        self._session = session = self._scene.session
        self._was_paused, session.paused = session.paused, True
        session.stage.entities.fade_in = False
        if not self._greeted:
            self._greeted = True
            greeting = "Type a line of Lua, or 'help'. Point at an entity to see what it is."
            self._transcript.add(greeting, theme.MUTED, terminal=False)

    def leave(self) -> None:
        self._session.paused, self._session.stage.entities.fade_in = self._was_paused, True
        self._transcript.mark_seen()

    def handle(self, event: Event) -> None:
        self._point()
        if event.type == "text":
            self.line.insert(event.text)
        elif event.type == "wheel":
            self._scroll(round(event.amount * _WHEEL))
        elif event.click and self.commands.pointer:
            self.commands.kept = self.commands.pointed_at()
        elif event.type in ("press", "repeat"):
            self._press(event.control)

    def _point(self) -> None:
        x, y = self.app.devices.pointer
        self.commands.pointer = self._scene.session.stage.to_world(x, y) if y < self.top else None

    def _press(self, key: str) -> None:
        if key in ("escape", "pad:b"):
            self.toggle()
        elif key in ("enter", "keypad_enter"):
            self._scrolled = 0
            if (line := self.line.take()).strip():
                self.commands.execute(line)
        elif key == "f2":
            self._rows = view.FOLDED if self._rows == view.ROWS else view.ROWS
        elif key == "tab" and not held(self.app.devices, "alt"):
            self._complete()
        elif key in ("page_up", "page_down"):
            self._scroll(max(self._rows - 1, 1) * (1 if key == "page_up" else -1))
        else:
            self.line.edit(key, self.app.devices)

    def _complete(self) -> None:
        word, choices = self.commands.completions(self.line.before)
        before = self.line.before
        self.line.complete(word, choices)
        if len(choices) > 1 and self.line.before == before:
            more = f", and {len(choices) - _MOST_CHOICES} more" * (len(choices) > _MOST_CHOICES)
            self._transcript.add(", ".join(choices[:_MOST_CHOICES]) + more, theme.MUTED, False)
            self._scrolled = 0

    def _scroll(self, rows: int) -> None:
        wanted = max(0, self._scrolled + rows)
        there = len(view.last_rows(self._transcript.entries, wanted + self._rows))
        self._scrolled = max(0, there - self._rows)

    def update(self, dt: float) -> None:
        self._point()
        self._session.stage.advance(dt)  # Or a flash would hang over what it announces.
        self.line.repeat(dt, self.app.devices)

    def draw(self, pen: Painter) -> None:
        session, commands = self._scene.session, self.commands
        session.stage.draw(pen, 1, True)
        world = session.stage.world_pen(pen)
        if self.hitboxes:
            draw_hitboxes(world, session.run, 1)
        if entity := commands.it:
            draw_outline(world, entity, theme.GOLD if entity is commands.kept else theme.ACCENT)
            heading = inspector.title(entity)
            facts = inspector.facts(session.run, entity)
            view.draw_card(pen, heading, facts, pen.logical(*world.at(entity.x, entity.y))[0])
        view.draw_transcript(pen, self._transcript.entries, self._rows, self._scrolled)
        view.draw_line(pen, f"{commands.pack}>", self.line, self.app.time % 1 < 0.65)
