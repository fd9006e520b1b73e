import re

import pytest

from multimind.paths import HOME

STAGES = ["perceiver", "reasoner", "planner", "actor", "corpora", "display"]
MAY_IMPORT = {"game": set(), "llm": set()} | dict.fromkeys(STAGES, {"game", "llm", "paths"})


@pytest.mark.parametrize("part", MAY_IMPORT)
def test_imports_go_one_way(part):
    files = [*HOME.glob(f"multimind/{part}/*.py"), *HOME.glob(f"multimind/{part}.py")]
    source = "".join(file.read_text("utf-8") for file in files)
    assert files and set(re.findall(r"from multimind\.(\w+)", source)) <= {part, *MAY_IMPORT[part]}
    assert part == "reasoner" or "import torch" not in source
