"""Each file includes only its own layer and those below, as docs/architecture.md lists them."""

import re

from support import ROOT

PUBLIC = "include/rosenblatt"


def heights():
    """Of each folder and public header in the table, counted from the bottom."""
    page = (ROOT / "docs/architecture.md").read_text()
    rows = re.findall(r"^\| (`(?:src|cli)/.*?)\|.*\|(.*)\|$", page, re.MULTILINE)
    found = {}
    for height, (folders, headers) in enumerate(reversed(rows)):
        found |= {folder.rstrip("/"): height for folder in re.findall("`(.*?)`", folders)}
        found |= {f"{PUBLIC}/{name}.hpp": height for name in re.findall("`(.*?)`", headers)}
    return found


HEIGHTS = heights()


def height_of(path):
    layers = [str(part) for part in (path, *path.parents) if str(part) in HEIGHTS]
    assert layers, f"{path} is in no layer of docs/architecture.md"
    return HEIGHTS[layers[0]]


def includes(*folders):
    """(a file, a name that it includes, the project's file of that name or None)."""
    files = [file for folder in folders for file in (ROOT / folder).rglob("*.[ch]pp")]
    assert files
    for file in files:
        for name in re.findall(r'^\s*#\s*include [<"](.*?)[>"]', file.read_text(), re.MULTILINE):
            places = [folder / name for folder in (file.parent, ROOT / "src", ROOT / "include")]
            own = [place.resolve().relative_to(ROOT) for place in places if place.is_file()]
            yield file.relative_to(ROOT), name, own[0] if own else None


def test_no_file_includes_a_higher_layer():
    upward = [
        f"{file} includes {name}"
        for file, name, own in includes(PUBLIC, "src", "cli", "python")
        if own and height_of(own) > height_of(file)
    ]
    assert upward == []


def test_public_headers_need_only_the_standard_library():
    for file, name, own in includes(PUBLIC):
        assert own.is_relative_to(PUBLIC) if own else re.fullmatch("[a-z_]+", name), file


def test_only_the_vector_layer_includes_highway():
    everything = includes(PUBLIC, "src", "cli", "python")
    assert {str(file.parent) for file, name, _ in everything if "hwy/" in name} == {"src/simd"}
