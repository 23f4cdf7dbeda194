"""What content is, once loaded. Each attribute is a TOML key, and its docstring is the manual."""

import zlib
from collections.abc import Callable, Mapping, Sequence
from random import Random
from typing import TYPE_CHECKING, Annotated, Any, ClassVar, Literal

import attrs

from prismcade.core.sim.model.animation import Grid, Motion
from prismcade.core.sim.model.provenance import Provenance
from prismcade.core.sim.model.values import (
    LARGEST_KEY,
    Amount,
    Asset,
    Color,
    Count,
    Degrees,
    FieldName,
    Form,
    Pixels,
    Range,
    Ref,
    Seconds,
    SoundId,
    Sprite,
)

if TYPE_CHECKING:
    from prismcade.core.sim.entities.entity import Entity
    from prismcade.core.sim.entities.group import Group
    from prismcade.core.sim.world import World

VIEW = (1280, 720)
"""The usual logical view, in pixels. A window of any size shows exactly this much, unless the mode
has a view of its own."""
MOST_LAYERS = 8

_LOADER = {"loader": True}
"""Metadata of an attribute that the loader fills in: it is not a TOML key."""
_OWN = {"inherited": False}
"""Metadata of a key that `extends` does not hand down."""
_ADDED = {"added": True}
"""Metadata of a key that came after the first release. A plugin's own verb of that name wins."""

Role = Literal["fighter", "shot", "pickup", "solid", "trigger", "none"]
Team = Literal["neutral", "player", "enemy"]
Shape = Literal["circle", "rect", "beam", "arc"]


class Verb:
    """A behaviour that content takes on by naming it as a table: `[enemy.yeti.chase]`.

    Subclass it as a frozen attrs class; its attributes are the table's keys. Override `update` to
    act on arrays, and mark methods with `hookimpl` to hear of the content that uses the verb.
    """

    ticks_per_update: ClassVar[int] = 1
    """Raise it where `update` only looks for something to begin. The ticks between are free."""

    def __init_subclass__(cls, **options: Any) -> None:
        super().__init_subclass__(**options)
        # Where a class has one of its own, attrs does not spend the start on compiling another.
        if cls.__repr__ is Verb.__repr__:
            cls.__repr__ = Verb.__repr__  # type: ignore[method-assign]

    def __repr__(self) -> str:
        fields = getattr(self, "__attrs_attrs__", ())
        values = (f"{it.name}={getattr(self, it.name, None)!r}" for it in fields if it.repr)
        return f"{type(self).__name__}({', '.join(values)})"

    def update(self, world: "World", group: "Group") -> None:
        """Run once a tick, for all live entities that use this verb with these values."""

    def equip(self, world: "World", entity: "Entity") -> None:
        """Run when gear that uses this verb is first held, and each time that its rank changes."""

    def describe(self, rank: int) -> list[str]:
        """What reaching this rank changes, in short lines for a card."""
        return []

    def lint(self, check: "Lint") -> None:
        """Warn of values that are valid but cannot be what their author meant. It runs as content
        loads, once for each piece that uses the verb."""


@attrs.frozen(kw_only=True)
class Appearance:
    """Where and when content turns up by itself."""

    mode: Annotated[str, Form("mode")]
    """A mode's id, or a game's name for all its modes. Modes that extend these count too."""
    after: Seconds = 0
    """The time from which it may appear."""
    until: Amount = LARGEST_KEY
    """The time from which it no longer appears."""
    weight: Amount = 1
    """How often it is drawn, against the others in the pool."""
    pool: str = ""
    """The pool to join, such as `drops`. By default, the usual one for its kind."""


@attrs.frozen(kw_only=True, eq=False, repr=False)
class Content:
    """What every kind of content has."""

    pool: ClassVar[str] = ""
    """The pool that `appears` puts this kind in, unless it names another."""
    everywhere: ClassVar[bool] = False
    """Whether a piece of this kind that has no `appears` is in its pool in every mode."""

    id: str = attrs.field(default="", metadata=_LOADER)
    """`namespace:name`."""
    kind: str = attrs.field(default="", metadata=_LOADER)
    """The name of its kind, such as `enemy`."""
    verbs: tuple[tuple[str, Verb], ...] = attrs.field(default=(), metadata=_LOADER)
    """The verbs that it uses, each with its full name, in the order written."""
    provenance: Provenance = attrs.field(factory=Provenance, metadata=_LOADER)

    name: str = attrs.field(default="", metadata=_OWN)
    """What players read. By default the id's name, in title case."""
    description: str = ""
    """A sentence for cards and menus."""
    tags: tuple[str, ...] = ()
    """Labels for patches, hooks and queries to select by. The kind counts as a tag too."""
    appears: tuple[Appearance, ...] = attrs.field(default=(), metadata=_OWN)
    """One table or several. A child does not inherit it."""
    needs: tuple[Annotated[str, Ref()], ...] = ()
    """Ids that its script or hooks use. It is switched off when one of them is."""
    renamed_from: tuple[str, ...] = attrs.field(default=(), metadata=_OWN | _ADDED)
    """Names or ids that it had before, which go on working. A child does not inherit them."""
    locked_by: Annotated[str, Ref("achievement", needed=False)] = attrs.field(
        default="", metadata=_OWN | _ADDED
    )
    """An achievement. Until a run after the one that earns that, it is out of play. A child does
    not inherit it."""
    tuning: Annotated[Any, Form("tuning")] = attrs.field(factory=dict, metadata=_ADDED)
    """Named numbers for scripts: `self.tuning.stomps`. One with no decimal point is whole."""

    def __repr__(self) -> str:
        return f"<{type(self).__name__} {self.id}>"

    def __hash__(self) -> int:
        """The same in every process, and so is the order of a set of content."""
        return zlib.crc32(self.id.encode())

    def matches(self, label: str) -> bool:
        """Whether the label is this content's id, its kind, one of its tags or an old id."""
        return (
            label == self.id
            or label == self.kind
            or label in self.tags
            or label in self.provenance.old_ids
        )

    def lint(self, check: "Lint") -> None:
        """Warn of values that are valid but cannot be what their author meant. It runs as content
        loads, once for each piece of this kind."""


@attrs.frozen
class Lint:
    """What the method `lint` of a verb or kind looks over, and how it reports."""

    piece: Content
    """The content that is being checked."""
    content: Mapping[str, Content]
    """All content that is switched on, by id."""
    characters: Sequence[Mapping[str, float]]
    """The starting fields of each character who can come by the piece, in the mode's `units`."""
    _prefix: str
    _found: list[tuple[str, str, str]]

    def warn(self, key: str, message: str, id: str = "") -> None:
        """Warn at the line that last set a key: one of this verb or kind, or else of the content
        with an id. A key inside a table is written with dots."""
        place = (id, str(key)) if id else (self.piece.id, f"{self._prefix}{key}")
        if place[0] not in self.content:
            raise ValueError(f"there is no content '{id}' to warn of")
        self._found.append((*place, str(message)))


@attrs.frozen(kw_only=True)
class Sounds:
    """The sounds that content makes. A missing one falls back on the mode's `default_sounds`."""

    spawn: SoundId = ""
    """When it enters play."""
    hit: SoundId = ""
    """When it is hurt."""
    death: SoundId = ""
    """When it dies."""
    pickup: SoundId = ""
    """When it is picked up."""


@attrs.frozen(kw_only=True, eq=False, repr=False)
class Body(Content):
    """Content that can be spawned as an entity."""

    role: Role = "none"
    """How it collides. A `fighter` can be hurt and hurts foes that it touches; a `shot` hurts
    foes; the player collects a `pickup`; a `solid` blocks fighters; a `trigger` only reports
    the player's side touching it."""
    team: Team = "neutral"
    """Its side. A shot or fighter that an entity spawns takes that entity's side."""
    shape: Shape = "circle"
    """Fighters are always circles. A `beam` and an `arc` point where the entity faces."""
    radius: Pixels = 12
    """Of a circle or an arc; half the thickness of a beam."""
    width: Pixels = 0
    """Of a rectangle; for an arc, the thickness of its band, or 0 for a full slice."""
    height: Pixels = 0
    """Of a rectangle."""
    length: Pixels = 0
    """Of a beam."""
    arc: Annotated[float, Range(0, 360)] = 360
    """The opening of an arc."""
    health: Annotated[float, Range(0.001)] = 1
    """Its full health."""
    speed: Annotated[float, Range(0, 1e5)] = 0
    """Pixels a second. A shot starts at this speed; a fighter's verbs steer with it."""
    damage: Amount = 0
    """Dealt to a foe that it touches."""
    armor: Annotated[float, Range(-10, 1)] = 0
    """The share of damage that it ignores."""
    knockback: Pixels = 0
    """How far its hits push a target of mass 1."""
    mass: Annotated[float, Range(0.01)] = 1
    """Divides the knockback that it takes. From 10, a crowd does not slow it."""
    safety: Seconds = 0
    """How long nothing can hurt it after a hit."""
    pierce: Annotated[int, Range(-1, 100_000)] = 0
    """How many targets a shot passes through before the one that stops it; -1 for all."""
    rehit: Seconds = 0
    """How soon it may hit the same target again. At 0, a shot never does and a fighter does
    twice a second."""
    lifetime: Seconds = 0
    """It is removed after this long; 0 for never."""
    value: float = 0
    """What it is worth, in whatever the game counts: experience, score or health."""
    phasing: bool = False
    """Passes through solids, and through the walls of a map."""
    fields: Mapping[FieldName, float] = attrs.field(factory=dict)
    """Starting values of other entity fields, such as `power` or one that a plugin added."""
    script: Annotated[str, Asset("script")] = ""
    """A Lua file that returns `function(self)`."""
    extra_scripts: tuple[Annotated[str, Asset("script")], ...] = attrs.field(
        default=(), metadata=_ADDED
    )
    """More such files, which run beside its own script. Patch it with `append`."""

    sprite: Sprite = "circle"
    """An SVG or PNG file, the JSON file of an Aseprite export, or a simple shape. It is drawn
    facing right."""
    frames: Grid | None = attrs.field(default=None, metadata=_ADDED)
    """Makes an animation of an SVG or PNG file that is a grid of frames."""
    motion: Motion = attrs.field(default=Motion(), metadata=_ADDED)
    """How the picture bobs, leans, squashes, winds up and dies."""
    color: Color = "#ffffff"
    """Of a simple shape, and of the glow and particles."""
    sprite_scale: Annotated[float, Range(0.1, 10)] = 1
    """The picture's size, against the size that it collides with."""
    turns: Literal["rotate", "flip", "never"] = "flip"
    """How the picture follows the way that the entity faces."""
    spin: Degrees = 0
    """How fast the picture spins. Only a look."""
    glow: Annotated[float, Range(0, 5)] = 1
    """The strength of the halo round the picture."""
    trail: bool = False
    """Leaves a fading trail."""
    aura_marker: bool = attrs.field(default=False, metadata=_ADDED)
    """It has an aura, comes and goes with a great effect, and an arrow points to it while it is off
    the screen. The kit turns this on for whatever has the label `boss`."""
    danger_marker: bool = attrs.field(default=False, metadata=_ADDED)
    """It is drawn in its shape and colour, as a zone of danger that fills up as its lifetime runs
    out. The kit turns this on for whatever has the label `warning`."""
    layer: Annotated[int, Range(-100, 100)] = 0
    """Higher layers are drawn on top, and the player over all."""
    sounds: Sounds = Sounds()
    """The sounds that it makes."""


def has_body_key(kind: type[Content], key: str) -> bool:
    """Whether a kind has a key of `Body`, and not one of its own that is only named the same."""
    keys = attrs.fields_dict(kind)
    return issubclass(kind, Body) and keys[key].metadata == attrs.fields_dict(Body)[key].metadata


def marked(body: Body, key: Literal["aura_marker", "danger_marker"]) -> bool:
    """Whether content has a marker. Where its kind uses the key otherwise, its labels decide."""
    return getattr(body, key) if has_body_key(type(body), key) else key in body.provenance.implied


@attrs.frozen(kw_only=True, eq=False, repr=False)
class Gear(Body):
    """Something that a fighter can hold. Spawned, it lies on the ground and does nothing;
    given, it follows its holder, and its verbs and script run."""

    role: Role = "pickup"
    radius: Pixels = 14
    turns: Literal["rotate", "flip", "never"] = "never"
    max_rank: Annotated[int, Range(1, 1000)] = 5
    """Taking it again raises its rank, up to this."""
    per_rank: Mapping[FieldName, float] = attrs.field(factory=dict)
    """What each rank after the first adds to its own fields, such as `power`."""


@attrs.frozen(kw_only=True)
class Action:
    """One input of a mode. A person, a bot and a replay all play through these."""

    type: Literal["stick", "pointer", "button", "dial", "number"]
    """A `stick` is a direction, a `pointer` a place in the world, a `button` is held or not, a
    `dial` turns by signed steps, and a `number` is a press of one of several keys, from 1."""
    label: str = ""
    """Its name on the controls screen."""
    bind: tuple[Annotated[str, Form("binding")], ...] = ()
    """Default controls: keys by their place on a US keyboard (`w`, `space`), `mouse` for a
    pointer, `mouse:left`, `wheel`, `pad:a`, `pad:left_stick`. Several inputs with spaces between
    make one control: up, left, down and right for a stick; back and forward for a dial; in order
    for a number."""


@attrs.frozen(kw_only=True)
class Crowd:
    """How enemies keep out of each other."""

    separation: Annotated[float, Range(0, 1)] = 0.5
    """The share of an overlap that is undone each tick; 0 lets them overlap."""
    pressure: Annotated[float, Range(0, 10)] = 1
    """How soon the squeezed stop walking, and how hard a pile spreads out.
    At 0, only exact pairs are used, whatever they cost."""


@attrs.frozen(kw_only=True)
class Layer:
    """One picture of a backdrop."""

    picture: Annotated[str, Asset("sprite")]
    """An SVG or PNG file."""
    width: Annotated[float, Range(4, 1e5)] = VIEW[0]
    """The size that it is stretched to."""
    height: Annotated[float, Range(4, 1e5)] = VIEW[1]
    """The size that it is stretched to."""
    x: Annotated[float, Range(-1e5, 1e5)] = 0
    """Its left edge in the arena, while the camera is on the arena's middle."""
    y: Annotated[float, Range(-1e5, 1e5)] = 0
    """Its top edge, likewise."""
    repeat: Literal["both", "x", "y", "none"] = "both"
    """The ways in which it is laid side by side without end."""
    parallax: Annotated[float, Range(0, 2)] = 1
    """How it follows the camera's moves and zoom: 1 as the arena does, less for what is further
    away, and 0 not at all."""
    drift_x: Annotated[float, Range(-1e4, 1e4)] = 0
    """Pixels a second to the right."""
    drift_y: Annotated[float, Range(-1e4, 1e4)] = 0
    """Pixels a second downward."""
    opacity: Annotated[float, Range(0, 1)] = 1
    """At 0 it is not drawn."""
    tint: Color = "#ffffff"
    """Multiplies its colours."""
    front: bool = False
    """Draws it over the entities, but under the players and the outlines of warnings."""

    def __attrs_post_init__(self) -> None:
        if not self.picture.lower().endswith((".svg", ".png")):
            raise ValueError("a layer's picture must be an SVG or PNG file")


@attrs.frozen(kw_only=True, slots=False)
class Backdrop:
    """What is drawn under a mode's entities."""

    color: Color = "#05060f"
    """Of the floor."""
    grid: Pixels = 64
    """The spacing of the grid; 0 for none."""
    grid_color: Color = "#16204a"
    """Of the grid's lines."""
    scroll: Annotated[float, Range(-1e4, 1e4)] = 0
    """How fast the grid drifts down the screen. Only a look."""
    layers: Mapping[str, Layer] = attrs.field(factory=dict, hash=False)
    """Pictures between the floor and the grid, from the furthest, under names of your choice."""

    def __attrs_post_init__(self) -> None:
        if len(self.layers) > MOST_LAYERS:
            raise ValueError(f"a backdrop has at most {MOST_LAYERS} layers, not {len(self.layers)}")


@attrs.frozen(kw_only=True, eq=False, repr=False)
class NamedBackdrop(Content, Backdrop):
    """A backdrop that a script can change to, with `world.backdrop`."""

    __eq__ = object.__eq__
    __hash__ = Content.__hash__


@attrs.frozen(kw_only=True, eq=False, repr=False)
class Font(Content):
    """A typeface. Wherever the font in use lacks a letter, it is asked before the system's are."""

    file: Annotated[str, Asset("font")]
    """A TrueType or OpenType file. Of a collection, the first face is used."""
    scale: Annotated[float, Range(0.5, 2)] = 1
    """The size of its letters, against the size that text asks for."""
    default: bool = attrs.field(default=False, metadata=_OWN)
    """Whether it takes the stock font's place, in the launcher and in modes that name no `font`.
    Of several, the last to load does. A child does not inherit it."""
    titles: bool = False
    """Whether, where it is the font in use, it also takes the place of the neon lettering."""

    def __attrs_post_init__(self) -> None:
        if not self.file:
            raise ValueError("a font needs a file")


@attrs.frozen(kw_only=True, eq=False, repr=False)
class Mode(Body):
    """A way to play. It is an entity for the whole run: its verbs and script are the rules."""

    game: str = ""
    """The title of the game that it belongs to."""
    default: bool = attrs.field(default=False, metadata=_OWN)
    """Whether the game's bare name starts this mode."""
    order: Count = attrs.field(default=100, metadata=_OWN | _ADDED)
    """Its place among its game's modes in the launcher, lowest first; of equals, the `default`
    leads. The first is the mode of the daily run there. A child does not inherit it."""
    tutorial: Annotated[str, Ref("mode", needed=False)] = attrs.field(
        default="", metadata=_OWN | _ADDED
    )
    """A mode that teaches this one. A prompt in the style `start` offers it to a player who is new
    to the game. A child does not inherit it."""
    width: Annotated[float, Range(64, 1e5)] = VIEW[0]
    """Of the arena. The view follows the player where the arena is larger than it."""
    height: Annotated[float, Range(64, 1e5)] = VIEW[1]
    """Of the arena."""
    view_width: Annotated[float, Range(160, 4096)] = attrs.field(default=VIEW[0], metadata=_ADDED)
    """How much of the arena every window shows."""
    view_height: Annotated[float, Range(160, 4096)] = attrs.field(default=VIEW[1], metadata=_ADDED)
    """How much of the arena every window shows."""
    max_view_width: Annotated[float, Range(0, 4096)] = attrs.field(default=0, metadata=_ADDED)
    """A wider window shows more, up to this."""
    max_view_height: Annotated[float, Range(0, 4096)] = attrs.field(default=0, metadata=_ADDED)
    """A taller window shows more, up to this."""
    map: Annotated[str, Asset("map")] = attrs.field(default="", metadata=_ADDED)
    """A Tiled map, as a .tmx or .tmj file. It sets `width` and `height`."""
    map_scale: Annotated[float, Range(0.25, 16)] = attrs.field(default=1, metadata=_ADDED)
    """How many of the arena's pixels one of the map's is."""
    walls: Literal["all", "player", "none"] = "all"
    """Which fighters the arena's edge holds in."""
    actions: Mapping[str, Action] = attrs.field(factory=dict)
    """Its inputs, by name."""
    players: Annotated[int, Range(1, 4)] = attrs.field(default=1, metadata=_ADDED)
    """How many can play it together, on one screen."""
    units: Mapping[FieldName, Amount] = attrs.field(factory=dict)
    """Scales a character's figures, and `caps` and `floors`, into pixels and seconds."""
    caps: Mapping[FieldName, float] = attrs.field(factory=dict)
    """The most that the player's stats can be, after all modifiers."""
    floors: Mapping[FieldName, float] = attrs.field(factory=dict)
    """The least that they can be."""
    crowd: Crowd = Crowd()
    """How enemies keep out of each other."""
    backdrop: Backdrop = Backdrop()
    """What is drawn under the entities."""
    font: Annotated[str, Ref("font", needed=False)] = attrs.field(default="", metadata=_ADDED)
    """The font of all text during a run, with its cards, pause menu and results."""
    music: Annotated[str, Ref("music", needed=False)] = ""
    """What plays during a run."""
    default_sounds: Mapping[str, SoundId] = attrs.field(factory=dict)
    """Sounds by event type (`hit`, `death`, `level_up`...), where content names none."""
    sprite: Sprite = "none"


def font_of(mode: Content | None) -> str:
    """The id of a mode's font, unless its kind has a key of its own by that name."""
    added = isinstance(mode, Mode) and "added" in attrs.fields(type(mode)).font.metadata
    return mode.font if added and isinstance(mode, Mode) else ""


def pictures_of_backdrop(piece: Content) -> list[str]:
    """The files of its layers, if it is a backdrop or a mode."""
    backdrop = piece.backdrop if isinstance(piece, Mode) else piece
    return [it.picture for it in backdrop.layers.values()] if isinstance(backdrop, Backdrop) else []


@attrs.frozen(kw_only=True, eq=False, repr=False)
class Character(Body):
    """Someone to play as. The player picks among those that appear in the mode.

    Its figures are in the mode's `units`. One that has a unit, and that it leaves out, is the
    middle figure of that game's own characters.
    """

    pool: ClassVar[str] = "characters"

    role: Role = "fighter"
    team: Team = "player"
    health: Annotated[float, Range(0.001)] = 100
    speed: Annotated[float, Range(0, 1e5)] = 0
    """In the mode's `units`, where an ordinary pace may be 1; without one, pixels a second."""
    pickup_range: Pixels = 0
    """How far away pickups start to fly to the player, in the mode's `units`."""
    safety: Seconds = 0.5
    starts_with: tuple[Annotated[str, Ref()], ...] = ()
    """The weapons and items that it holds from the start."""
    growth: Mapping[FieldName, float] = attrs.field(factory=dict)
    """What each level adds to a stat, as a share of its starting value."""
    order: Count = 100
    """Its place on the selection screen."""


@attrs.frozen(kw_only=True, eq=False, repr=False)
class Level(Content):
    """A stage of a game, as data. Derive a kind from it, and `generate` can design new ones: a
    language model is shown the kind's docstring and its own keys."""

    pool: ClassVar[str] = "levels"
    played_in: ClassVar[str] = ""
    """The id of the mode that generated levels appear in."""
    first_at: ClassVar[int] = 1
    """The `--level` from which that mode plays them."""

    @classmethod
    def invent(cls, random: Random, theme: str, cast: Sequence[Content]) -> dict[str, Any]:
        """The seeded generator: the table of a new level. `cast` is what appears in the mode."""
        raise NotImplementedError

    @classmethod
    def trial(cls, id: str) -> dict[str, Any]:
        """The table of a mode that plays one level alone, and is won when that is cleared."""
        raise NotImplementedError


@attrs.frozen(kw_only=True, eq=False, repr=False)
class Key(Content):
    """What `world.achieve` earns and `locked_by` names. The kit's achievements derive from it."""


#: A script: a generator function of one entity.
Script = Callable[[Any], Any]
