"""An experiment's rows on disk, beside their provenance. `docs/formats.md` has the format."""

import io
import zlib
from pathlib import Path
from typing import Any

import pandas as pd

from multimind.errors import InputError
from multimind.formats import read_json, replacing, write_json
from multimind.results.parameters import agents_in
from multimind.upgrades import upgrade_provenance

FORMAT = 2


def write_results(stem: Path, rows: pd.DataFrame, about: dict[str, Any]) -> None:
    packing: Any = {"method": "gzip", "mtime": 0}
    rows.to_csv(packed := io.BytesIO(), index=False, float_format="%.5g", compression=packing)
    with replacing(f"{stem}.csv.gz") as partial:
        partial.write_bytes(packed.getvalue())
    write_json(f"{stem}.json", about, indent=1)


def read_results(stem: Path) -> tuple[pd.DataFrame, dict[str, Any]]:
    """The rows in `stem`.csv.gz, and their provenance from `stem`.json."""
    try:
        about = read_json(Path(f"{stem}.json"), FORMAT, "the provenance of some results")
        about = upgrade_provenance(about, list(agents_in(about["parameters"])))
        return read_rows(f"{stem}.csv.gz"), about
    except InputError:
        raise
    except (KeyError, ValueError, EOFError, OSError, zlib.error) as error:
        raise InputError(f"{stem}: these results cannot be read ({error})") from None


def read_rows(source: str | io.StringIO) -> pd.DataFrame:
    return pd.read_csv(source, keep_default_na=False, na_values=[""], dtype={"game": str})
