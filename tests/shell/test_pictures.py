"""Picture files: what editors export is drawn, and what is hostile is refused by name."""

import base64
import gzip
import io
import struct
import zlib
from concurrent.futures import Future
from pathlib import Path

import numpy as np
import pygame
import pytest

import prismcade
from prismcade.core.content.files import FileError
from prismcade.core.content.media import check_media
from prismcade.core.shell.paint import Sprites, decoding, pictures
from prismcade.core.sim.model.definitions import Body

RED, GREEN, CLEAR = (255, 0, 0, 255), (0, 255, 0, 255), (0, 0, 0, 0)
FULL = 'width="64" height="64"'
LEFT_HALF = '<rect width="32" height="64" fill="#fff"/>'


def svg(body, root='viewBox="0 0 64 64"', head=""):
    spaces = 'xmlns="http://www.w3.org/2000/svg" xmlns:xlink="http://www.w3.org/1999/xlink"'
    return f"{head}<svg {spaces} {root}>{body}</svg>"


def bitmap(format="png"):
    surface, file = pygame.Surface((8, 8)), io.BytesIO()
    surface.fill(GREEN)
    pygame.image.save(surface, file, f"a.{format}")
    return file.getvalue()


def uri(data, type="image/png"):
    return f"data:{type};base64,{base64.encodebytes(data).decode()}"


def image(link):
    return f'<image id="photo" {FULL} xlink:href="{link}"/>'


@pytest.fixture
def draw(tmp_path):
    """Gives a file's picture, and what was said of it in loading and in drawing."""

    def draw(data, name="art.svg", size=64):
        path = tmp_path / name
        path.write_bytes(data.encode() if isinstance(data, str) else data)
        said = check_media(path)
        body = Body(id="demo:thing", sprite=str(path), color="#0000ff", glow=0)
        return Sprites(said.append).get(body, size), " ".join(said)

    return draw


def halves(picture):
    return [pytest.approx(tuple(picture.get_at((x, 32))), abs=4) for x in (16, 48)]


FEATURES = {
    "named colour": (f'<rect {FULL} fill="orange"/>', [(255, 165, 0, 255)] * 2),
    "hsl": (f'<rect {FULL} fill="hsl(120, 100%, 50%)"/>', [GREEN] * 2),
    "rgba": (f'<rect {FULL} fill="rgba(255, 0, 0, 0.5)"/>', [(128, 0, 0, 128)] * 2),
    "css": (
        f'<style><![CDATA[g > .a {{fill: red}}]]></style><g><rect class="a" {FULL}/></g>',
        [RED] * 2,
    ),
    "opacity": (
        f'<g opacity=".2"><rect {FULL} fill="red" opacity=".5"/></g>',
        [(25, 0, 0, 25)] * 2,
    ),
    "clip": (
        f'<clipPath id="c">{LEFT_HALF}</clipPath><rect {FULL} fill="red" clip-path="url(#c)"/>',
        [RED, CLEAR],
    ),
    "mask": (
        f'<mask id="m">{LEFT_HALF}</mask><rect {FULL} fill="red" mask="url(#m)"/>',
        [RED, CLEAR],
    ),
    "use": (
        '<defs><rect id="r" width="32" height="64"/></defs><use href="#r" x="32" fill="red"/>',
        [CLEAR, RED],
    ),
    "filter": (
        '<filter id="f" width="3"><feOffset dx="32"/></filter>'
        '<rect width="32" height="64" fill="red" filter="url(#f)"/>',
        [CLEAR, RED],
    ),
    "jpeg": (image(uri(bitmap("jpg"), "image/jpeg")), [GREEN] * 2),
    "svg in svg": (image(uri(svg(image(uri(bitmap()))).encode(), "image/svg+xml")), [GREEN] * 2),
    "an image fill, as Figma writes it": (
        f'<rect {FULL} fill="url(#p)"/><defs><pattern id="p" width="1" height="1" '
        'patternContentUnits="objectBoundingBox"><use xlink:href="#photo" '
        f'transform="scale(0.015625)"/></pattern>{image(uri(bitmap()))}</defs>',
        [GREEN] * 2,
    ),
}


@pytest.mark.parametrize(("body", "colors"), FEATURES.values(), ids=FEATURES)
def test_svg_is_drawn_as_a_browser_draws_it(draw, body, colors):
    picture, said = draw(svg(body))
    assert (colors, said) == (halves(picture), "")


@pytest.mark.parametrize(
    "text",
    [
        '<!DOCTYPE svg PUBLIC "-//W3C//DTD SVG 1.1//EN" "svg11.dtd" [<!ENTITY st0 "fill:red;">'
        '<!ENTITY ns "http://www.w3.org/2000/svg"><!ENTITY ai "urn:ai">]>'
        '<svg xmlns="&ns;" xmlns:i="&ai;" viewBox="0 0 4 2"><switch>'
        '<foreignObject requiredExtensions="&ai;"><i:pgfRef/></foreignObject>'
        '<g i:extraneous="self"><rect style="&st0;" width="4" height="2"/></g></switch></svg>',
        svg(
            '<sodipodi:namedview/><g inkscape:a="a"><rect width="4" height="2" fill="red"/></g>',
            'width="2100mm" height="1050mm" viewBox="0 0 4 2"',
        ),
        '<s:svg xmlns:s="http://www.w3.org/2000/svg" width="4" height="2">'
        '<s:rect width="4" height="2" fill="red"/></s:svg>',
        '<svg viewBox="0 0 9000 4500"><rect width="9000" height="4500" fill="red"/></svg>',
        '<svg viewBox="0 0 .5 .25" width="100%"><rect width="1" height="1" fill="red"/></svg>',
    ],
    ids=["illustrator", "inkscape", "prefixed", "large", "tiny"],
)
@pytest.mark.parametrize("size", [20, 300])
def test_a_file_gives_only_its_proportions_however_it_is_wrapped(draw, text, size):
    picture, said = draw(text, size=size)
    assert (picture.size, said) == ((size, size // 2), "")
    assert pygame.transform.average_color(picture) == pytest.approx(RED, abs=4)


def test_text_is_drawn_in_whatever_font_it_names_with_a_warning(draw):
    picture, said = draw(svg('<text y="60" font-size="70" font-family="Nonesuch">H</text>'))
    assert 0.2 < pygame.surfarray.array_alpha(picture).mean() / 255 < 0.6
    assert "art.svg has <text>, which is drawn in the game's font" in said


def test_no_route_reads_another_file(draw, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name in ("secret.png", "#secret"):
        (tmp_path / name).write_bytes(bitmap())
    (tmp_path / "secret.xml").write_text(f'<rect {FULL} fill="lime"/>')
    secret = tmp_path / "secret.png"
    inner = svg(image(secret)).encode()
    links = [secret, secret.as_uri(), "secret.png", "#secret", f"#/../../../../../..{secret}"]
    links += [uri(inner, "image/svg+xml"), uri(inner), uri(gzip.compress(inner), "image/svg+xml")]
    texts = [svg(image(link)) for link in links]
    flooded = f'<filter id="f"><feImage href="{{}}"/></filter><rect {FULL} filter="url(#f)"/>'
    texts += [svg(flooded.format(link)) for link in links]
    texts += [
        svg(f'<image {FULL} xmlns:a="http://www.w3.org/1999/xlink" a:href="{secret}"/>'),
        svg(f'<style>image {{href: {secret}}}</style><image {FULL} style="href: {secret}"/>'),
        svg("&x;", head=f'<!DOCTYPE svg [<!ENTITY x SYSTEM "{tmp_path}/secret.xml">]>'),
        svg("&x;", head=f"<!DOCTYPE svg [<!ENTITY x '{image(secret)}'>]>"),
        svg(f"<image {FULL}/>", head=f'<!DOCTYPE svg [<!ATTLIST image href CDATA "{secret}">]>'),
    ]
    for text in texts:
        assert not pygame.surfarray.array3d(draw(text)[0]).any(), text
    assert "links to another file" in draw(texts[0])[1]


def embedded(times):
    return svg(image(uri(embedded(times - 1).encode(), "image/svg+xml")) if times else "")


@pytest.mark.parametrize(
    ("text", "words"),
    [
        (svg("<g>" * 500 + "</g>" * 500), "200 levels"),
        (svg("<g/>" * 100_000), "100,000 elements"),
        (svg("&b;", head='<!DOCTYPE svg [<!ENTITY a "x"><!ENTITY b "&a;&a;">]>'), "other entities"),
        (svg("&a;" * 9000, head=f'<!DOCTYPE svg [<!ENTITY a "{"x" * 9000}">]>'), "over 16 MB"),
        (embedded(4), "SVG in SVG"),
    ],
    ids=lambda it: it if len(it) < 20 else "",
)
def test_a_file_past_a_limit_does_not_load(draw, text, words):
    with pytest.raises(FileError, match=words):
        draw(text)


def chain(link, count):
    return "".join(link.format(n=n, below=n - 1) for n in range(1, count))


def chunk(name, data=b""):
    return struct.pack(">I", len(data)) + name + data + zlib.crc32(name + data).to_bytes(4)


def png(width, height, pixels, *more):
    header = chunk(b"IHDR", struct.pack(">IIBBBBB", width, height, 8, 2, 0, 0, 0))
    parts = header, *more, chunk(b"IDAT", zlib.compress(pixels, 1)), chunk(b"IEND")
    return b"\x89PNG\r\n\x1a\n" + b"".join(parts)


ENDLESS = {
    "noise": '<filter id="f"><feTurbulence baseFrequency=".1" numOctaves="999999999"/></filter>'
    f'<rect {FULL} filter="url(#f)"/>',
    "use": f'<rect id="u0" {FULL}/>'
    + chain('<g id="u{n}"><use href="#u{below}"/><use href="#u{below}"/></g>', 60),
    "pattern": chain(
        f'<pattern id="p{{n}}" {FULL} patternUnits="userSpaceOnUse">'
        + f'<rect {FULL} fill="url(#p{{below}})"/>' * 4
        + "</pattern>",
        40,
    )
    + f'<rect {FULL} fill="url(#p39)"/>',
    "stack": chain('<clipPath id="c{n}" clip-path="url(#c{below})"><rect/></clipPath>', 40_000)
    + f'<rect {FULL} clip-path="url(#c39999)"/>',
}


@pytest.mark.parametrize("body", ENDLESS.values(), ids=ENDLESS)
def test_what_would_hang_or_crash_the_renderer_costs_only_that_picture(draw, monkeypatch, body):
    with monkeypatch.context() as patch:
        patch.setattr(decoding, "SVG_SECONDS", 0.3)
        picture, said = draw(svg(body))
    assert said.startswith("demo:thing: the picture art.svg cannot be drawn. ")
    assert picture.get_at((32, 32)).b > 200
    assert halves(draw(svg(f'<rect {FULL} fill="red"/>'))[0]) == [RED] * 2


def test_a_png_is_no_more_work_than_its_size_says(draw):
    red = b"\0\xff\0\0"
    assert "far more data" in draw(png(1, 1, red + bytes(2**22)), "a.png")[1]
    notes = chunk(b"zTXt", b"note\0\0" + zlib.compress(bytes(7_000_000)))
    picture, said = draw(png(1, 1, red, *[notes] * 900), "a.png")
    assert (halves(picture), said) == ([RED] * 2, "")
    assert "4096 x 4096" in draw(png(30_000, 30_000, red), "a.png")[1]


def test_a_late_picture_is_left_out_until_it_comes_and_is_decoded_once(monkeypatch, paint):
    asked = []
    monkeypatch.setattr(pictures, "decode", lambda *_: asked.append(Future()) or asked[-1])
    sprites, body = Sprites(pytest.fail), Body(sprite="art.svg", glow=0)
    sprites.pictures.patience = 0

    def frame(size):
        sprites.pictures.begin_frame()
        surface = paint(lambda pen: pen.picture(body, 100, 100, size), sprites)
        return tuple(surface.get_at((100, 100)))

    assert frame(40) == frame(40) == (0, 0, 0, 255)
    (drawn := pygame.Surface((128, 128), pygame.SRCALPHA)).fill(RED)
    asked[0].set_result(drawn)
    assert [frame(40), frame(60)] == [pytest.approx(RED, abs=4)] * 2
    assert len(asked) == 1


def test_every_stock_picture_looks_as_resvg_draws_it():
    def coarse(picture):
        data = pygame.image.tobytes(pygame.transform.smoothscale(picture, (16, 16)), "RGBA")
        return np.frombuffer(data, np.uint8).astype(int)

    root = Path(prismcade.__file__).parent
    files = [*(root / "assets").rglob("*.svg"), *(root / "plugins").rglob("*.svg")]
    assert len(files) > 70
    for file in files:
        ours, theirs = pictures.draw_stock(file, 192), decoding.decode(file, 192).result()
        assert np.abs(coarse(ours) - coarse(theirs)).mean() < 2.5, file
