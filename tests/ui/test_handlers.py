import importlib
import pkgutil

from textual.message import Message
from textual.message_pump import MessagePump

import strata_tui.ui


def descendants(kind):
    return {each for child in kind.__subclasses__() for each in (child, *descendants(child))}


def test_every_handler_names_a_message():
    """Textual finds a handler by its message's class name, so a rename silences it."""
    for module in pkgutil.walk_packages(strata_tui.ui.__path__, "strata_tui.ui."):
        importlib.import_module(module.name)
    ours = [kind for kind in descendants(MessagePump) if kind.__module__.startswith("strata_tui")]
    handlers = {name for kind in ours for name in vars(kind) if name.startswith("on_")}

    assert len(handlers) > 10
    assert handlers - {kind.handler_name for kind in descendants(Message)} == set()
