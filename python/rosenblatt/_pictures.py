"""Pictures and reports, as a notebook shows them. The core draws them."""

import html
import os
from dataclasses import dataclass, field

from . import _core


@dataclass(frozen=True)
class Picture:
    """An image that shows itself in a notebook. `svg` is its text."""

    svg: str = field(repr=False)

    def _repr_svg_(self) -> str:
        return self.svg

    def save(self, path: str | os.PathLike[str]) -> None:
        _core.write_file(path, self.svg, "an SVG picture (.svg)")


@dataclass(frozen=True)
class Page:
    """A report that shows itself in a notebook. `html` is its text."""

    html: str = field(repr=False)

    def _repr_html_(self) -> str:
        # The frame keeps the page's style and keys from the notebook's.
        return (
            '<iframe sandbox="allow-scripts" title="Report" '
            f'style="width:100%;height:760px;border:0" srcdoc="{html.escape(self.html)}"></iframe>'
        )

    def save(self, path: str | os.PathLike[str]) -> None:
        _core.write_file(path, self.html, "a web page (.html)")
