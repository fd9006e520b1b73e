"""Figures and diagrams with captions. A panel is its own image, so a phone can stack them."""

import io
import re
from base64 import b64encode
from collections.abc import Sequence
from html import escape
from typing import TYPE_CHECKING

from IPython import get_ipython
from IPython.display import Image, display

from multimind.display.text import Html
from multimind.formats import replacing
from multimind.paths import HOME, out_folder, product

if TYPE_CHECKING:
    from matplotlib.axes import Axes

DOTS = 200  # an inch
SHOWN = 116  # pixels of the page to an inch
ALONE, BESIDE = 4.6, 3.5  # inches. At 390 pixels, text is still about 11 pixels high


def panel(height: float = 3.0, width: float = ALONE) -> "Axes":
    """The axes of a new figure, of a width that a phone can show."""
    import matplotlib.pyplot as plt

    return plt.subplots(figsize=(width, height))[1]


def panels(n: int, height: float = 2.8, share: str = "") -> list["Axes"]:
    """The axes of several figures to go side by side. They `share` the limits of "x" or "y"."""
    axes = [panel(height, BESIDE) for _ in range(n)]
    for ax in axes[1:]:
        if "x" in share:
            ax.sharex(axes[0])
        if "y" in share:
            ax.sharey(axes[0])
    return axes


def figure(name: str, caption: str, formats: Sequence[str] = ()) -> None:
    """Show every open plot as one figure, and save it as `figures/name.png`.

    It is also saved in each of the `formats`, such as "pdf" and "svg", with a file for each panel.
    """
    import matplotlib.pyplot as plt

    pictures = []
    for number in plt.get_fignums():
        plt.figure(number).savefig(file := io.BytesIO(), dpi=DOTS, metadata={"Software": None})
        pictures.append(file.getvalue())
        panel_name = f"{name}-{len(pictures)}" if len(plt.get_fignums()) > 1 else name
        for suffix in formats:
            with replacing(out_folder() / f"figures/{panel_name}.{suffix}") as partial:
                plt.savefig(partial, format=suffix)
        width = round(SHOWN * plt.gcf().get_figwidth())
        if get_ipython():  # IPython 7's Image has no alt=
            display(Image(pictures[-1], width=width, metadata={"alt": caption}))
    plt.close("all")
    _side_by_side(pictures, name)
    display(Html(f'<p class="caption">{escape(caption)}</p>'))
    if not get_ipython():
        print(f"Saved as {product(f'figures/{name}.png')}")


def diagram(name: str, caption: str) -> None:
    """Show `figures/diagrams/name.svg`. Its own description is its alt text."""
    drawing = (HOME / f"figures/diagrams/{name}.svg").read_bytes()
    described = re.search("<desc>(.*?)</desc>", drawing.decode(), re.S)
    alt = escape(" ".join(described[1].split()) if described else caption)
    source = f"data:image/svg+xml;base64,{b64encode(drawing).decode()}"
    display(Html(f'<img class="diagram" width="500" src="{source}" alt="{alt}">'))
    display(Html(f'<p class="caption">{escape(caption)}</p>'))


def _side_by_side(pictures: list[bytes], name: str) -> None:
    from PIL import Image as Picture

    images = [Picture.open(io.BytesIO(each)) for each in pictures]
    across = 2 if len(images) == 4 else len(images)
    width, height = (max(sides) for sides in zip(*(each.size for each in images), strict=True))
    sheet = Picture.new("RGB", (across * width, len(images) // across * height), "white")
    for place, image in enumerate(images):
        sheet.paste(image, (place % across * width, place // across * height))
    with replacing(product(f"figures/{name}.png")) as partial:
        sheet.save(partial, "png")
