"""The one front end, from the files in `page/`."""

import json
from pathlib import Path

PAGE = Path(__file__).parent / "page"
PARTS = ("dom", "table", "lobby", "composer", "senses", "reveal", "room")


def script(link: str) -> str:
    """All of it as one script, with the `link` to its host: `site`, `local` or `widget`."""
    style = f"const STYLE = {json.dumps((PAGE / 'room.css').read_text('utf-8'))};"
    parts = [(PAGE / f"{name}.js").read_text("utf-8") for name in (*PARTS, f"link-{link}")]
    return "\n".join([style, *parts])
