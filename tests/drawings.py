"""Reads a picture back as a person would: by its ticks, its legend and its shapes."""

import re
from pathlib import Path
from xml.etree import ElementTree

import numpy as np
from matplotlib.path import Path as Outline


def outlines(element):
    """The runs of straight lines in a path, in pixels."""
    return [
        np.array(re.findall(r"(-?[\d.]+) (-?[\d.]+)", run), float)
        for run in element.get("d").split("M")[1:]
    ]


def style_of(marker):
    return marker.get("fill"), "m" + re.sub(r"[\d. ]", "", marker.get("d").split("m", 1)[1])


class Drawing:
    def __init__(self, source):
        self.source = source.read_text() if isinstance(source, Path) else source
        self.root = ElementTree.fromstring(self.source)

    def all(self, name):
        return self.root.findall(f".//*[@class='{name}']")

    def texts(self, name):
        return [text for element in self.all(name) for text in element.itertext()]

    @property
    def notes(self):
        return " ".join(self.texts("note"))

    def ticks(self, axis):
        (group,) = self.all(f"{axis}-ticks")
        return np.array([(tick.get(axis), tick.text.replace("−", "-")) for tick in group], float)

    def values(self, pixels):
        """On a number line, the second coordinate stays in pixels."""
        values = np.array(pixels, float).reshape(-1, 2)
        for j, ticks in enumerate([self.ticks("x"), self.ticks("y")]):
            if len(ticks):
                (p, a), (q, b) = ticks[0], ticks[-1]
                values[:, j] = a + (values[:, j] - p) * (b - a) / (q - p)
        return values

    @property
    def pixel(self):
        """The size of a pixel along each axis."""
        return np.abs(self.values([1, 1]) - self.values([0, 0]))[0]

    @property
    def markers(self):
        (group,) = self.all("points")
        by_row = {int(next(point.itertext()).split()[1]): point for point in group}
        return dict(sorted(by_row.items()))

    @property
    def places(self):
        """In pixels, in the order of the rows."""
        return np.array([outlines(point)[0][0] for point in self.markers.values()])

    @property
    def legend(self):
        (group,) = self.all("legend")
        return {key[-1].text: style_of(key[0]) for key in group if key[0].tag.endswith("path")}

    @property
    def rings(self):
        (over,) = self.all("over")
        return sorted([float(c.get("cx")), float(c.get("cy"))] for c in over.findall("{*}circle"))

    def line(self, name="boundary"):
        return self.values(np.concatenate([run for e in self.all(name) for run in outlines(e)]))

    def colours_at(self, pixels):
        (under,) = self.all("under")
        colours = np.full(len(pixels), "", object)
        for region in under.findall("*[@opacity]"):
            layers = sum(Outline(run).contains_points(pixels) for run in outlines(region))
            colours[layers % 2 == 1] = region.get("fill")
        return colours

    def distances(self, values, weights, bias):
        """From a line, in pixels."""
        return np.abs(values @ weights + bias) / np.hypot(*(self.pixel * weights))
