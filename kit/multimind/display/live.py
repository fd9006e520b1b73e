"""Knobs on a running kernel, for JupyterLab."""

import inspect
import io
from collections.abc import Callable
from typing import Any


def knobs(function: Callable[..., Any], **choices: Any) -> Any:
    """Like `ipywidgets.interact`, for a function that returns text or a matplotlib figure.

    It uses no Output widget, whose messages to the kernel can stall a notebook that is run whole.
    """
    import ipywidgets as w
    import matplotlib.pyplot as plt

    parameters = inspect.signature(function).parameters
    controls = {}
    for name, choice in choices.items():
        controls[name] = w.interactive.widget_from_abbrev(choice, parameters[name].default)
        controls[name].description, controls[name].continuous_update = name, False
    result = w.VBox()

    def update(*change: object) -> None:
        found = function(**{name: control.value for name, control in controls.items()})
        for old in result.children:
            old.close()
        if isinstance(found, str):
            result.children = [w.Label(found)]
        else:
            found.savefig(picture := io.BytesIO(), format="png", dpi=100)
            plt.close(found)
            result.children = [w.Box([w.Image(value=picture.getvalue())])]

    for control in controls.values():
        control.observe(update, "value")
    update()
    return w.VBox([*controls.values(), result])
