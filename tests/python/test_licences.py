"""The wheel holds other people's code, and so must hold their licences."""

from importlib.metadata import files

COPIED = {
    "libbz2": "bzip2",
    "libfmt": "fmt",
    "libhwy": "hwy",
    "liblzma": "liblzma",
    "libutf8proc": "Utf8proc",
    "libz": "zlib",
}
COMPILED_IN = {"CLI11", "FastFloat", "nanobind", "nlohmann_json", "robin_map"}


def test_every_library_in_the_wheel_has_its_licence():
    installed = files("rosenblatt")
    copied = {path.name.split(".")[0] for path in installed if path.match("lib*.so*")}
    licensed = {
        path.parent.name
        for path in installed
        if path.match("licenses/*/*") and b"copyright" in path.read_binary().lower()
    }
    assert copied <= set(COPIED)
    assert licensed == {*COPIED.values(), *COMPILED_IN}
