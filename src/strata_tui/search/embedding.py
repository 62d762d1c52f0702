"""The optional model that turns a text into a vector: getting it, choosing it and running it."""

from __future__ import annotations

import os
from importlib.util import find_spec
from pathlib import Path

from msgspec import Struct

from strata_tui.documents.text import clip, one_line
from strata_tui.errors import BadInputError, StrataError
from strata_tui.host.places import Places
from strata_tui.store.state import files_of, make_private_folder
from strata_tui.store.table import MEANING, MODEL

REPOSITORY, MEGABYTES = "Xenova/all-MiniLM-L6-v2", 23
_TOKENIZER = "tokenizer.json"
_WEIGHTS = ("onnx/model_quantized.onnx", "model_quantized.onnx", "onnx/model.onnx", "model.onnx")
_MOST_TOKENS = 192
_INSTALL = "install the extra (uv tool install '.[meaning]' in strata-tui's folder)"


class _Choice(Struct):
    folder: Path


def has_extra() -> bool:
    return all(map(find_spec, ("numpy", "onnxruntime", "tokenizers")))


def require_extra() -> None:
    if not has_extra():
        raise BadInputError(how_to_get_meaning())


def how_to_get_meaning() -> str:
    first = "" if has_extra() else f"{_INSTALL}, then "
    return f"To search by meaning too, {first}run strata-tui index --meaning."


def chosen_model(places: Places) -> Path | None:
    """The model's folder, if the person has chosen one and it can be used."""
    choice = files_of(MEANING, places).read_if_sound(_Choice)
    return choice.folder if choice and _weights_in(choice.folder) and has_extra() else None


def choose_model(places: Places, folder: Path) -> None:
    """It is tried first, so that a wrong folder changes nothing."""
    folder = Path(os.path.abspath(folder))
    Embedder(folder).vector_of("a trial")
    files_of(MEANING, places).write(_Choice(folder))


def download_model(places: Places) -> Path:
    from huggingface_hub import hf_hub_download

    folder = files_of(MODEL, places).path
    make_private_folder(folder)
    try:
        for name in (_TOKENIZER, _WEIGHTS[0]):
            hf_hub_download(REPOSITORY, name, local_dir=folder, token=False)
    except Exception as error:
        raise StrataError(
            f"{REPOSITORY} could not be downloaded: {_cause(error)}; --model DIR uses a folder"
        ) from error
    return folder


def _weights_in(folder: Path) -> Path | None:
    found = (folder / name for name in _WEIGHTS if os.path.isfile(folder / name))
    return next(found, None) if os.path.isfile(folder / _TOKENIZER) else None


def _cause(error: Exception) -> str:
    return clip(one_line(str(error)), 200) or type(error).__name__


class Embedder:
    """A sentence model in ONNX form, on the CPU. Its libraries raise plain `Exception`s."""

    def __init__(self, folder: Path) -> None:
        import onnxruntime
        from tokenizers import Tokenizer

        if not (weights := _weights_in(folder)):
            raise BadInputError(f"{folder}: a model's folder needs {_TOKENIZER} and {_WEIGHTS[0]}")
        self._folder = folder
        # Vectors of two models do not compare.
        self.name = f"{weights} {weights.stat().st_size}".encode(errors="backslashreplace")
        options = onnxruntime.SessionOptions()
        # Or its threads would keep a core busy after each keystroke.
        options.add_session_config_entry("session.intra_op.allow_spinning", "0")
        options.log_severity_level = 4
        try:
            self._tokenizer = Tokenizer.from_file(str(folder / _TOKENIZER))
            providers = ["CPUExecutionProvider"]
            self._model = onnxruntime.InferenceSession(weights, options, providers)
        except Exception as error:
            raise BadInputError(f"{folder}: the model does not load: {_cause(error)}") from error
        self._tokenizer.enable_truncation(_MOST_TOKENS)
        self._tokenizer.no_padding()

    def vector_of(self, text: str) -> bytes:
        """The mean of its tokens' vectors, a signed byte for each dimension."""
        import numpy

        encoded = self._tokenizer.encode(text)
        known = {
            "input_ids": encoded.ids,
            "attention_mask": encoded.attention_mask,
            "token_type_ids": encoded.type_ids,
        }
        try:
            given = {i.name: numpy.array([known[i.name]]) for i in self._model.get_inputs()}
            mean = self._model.run(None, given)[0][0].mean(axis=0)
        except Exception as error:
            raise BadInputError(f"{self._folder}: the model fails: {_cause(error)}") from error
        return bytes(numpy.rint(mean * 127 / (abs(mean).max() or 1)).astype(numpy.int8).tobytes())
