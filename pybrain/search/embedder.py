"""From texts to int8 vectors, by a model from a hub or a folder, or by the user's own function."""

from __future__ import annotations

import os
import re
from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import cached_property
from itertools import product
from pathlib import Path
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from pybrain.errors import InputError, MissingExtraError
from pybrain.model.extras import require
from pybrain.model.values import wrong_type

Model: TypeAlias = str | os.PathLike[str] | Callable[[list[str]], Any]
Vectors: TypeAlias = NDArray[np.int8]

_NETWORKS = ("onnx/model_quantized.onnx", "model_quantized.onnx", "onnx/model.onnx", "model.onnx")
_MAX_TOKENS = 256
_MAX_CHARACTERS = 16 * _MAX_TOKENS
_BATCH = 64
_PROBE = "Yesterday my sister took her 2 dogs by train to a quiet hotel, and asked: is the server's code fixed?"
_SAME = 0.99
"""The least cosine between two vectors of one text from one model. Processors round in different ways."""


class Embedder:
    """Nothing is loaded or downloaded before the first text."""

    def __init__(self, model: Model) -> None:
        if not (callable(model) or isinstance(model, str | os.PathLike)):
            raise wrong_type("the embedder", "a model's name, a folder, or a function from texts to vectors", model)
        self._model = model

    @cached_property
    def signature(self) -> Vectors:
        """The vector of a fixed text. It tells one model from another, whatever they are called."""
        vector: Vectors = self._embed([_PROBE])[0]
        return vector

    def has_signature(self, other: bytes) -> bool:
        own, theirs = self.signature.astype(float), np.frombuffer(other, np.int8).astype(float)
        return len(own) == len(theirs) and bool(np.sum((own - theirs) ** 2) <= 2 * (1 - _SAME) * 127**2)

    def embed(self, texts: Sequence[str]) -> Vectors:
        """A row of length 127 for each text."""
        vectors = np.empty((len(texts), len(self.signature)), np.int8)
        for start in range(0, len(texts), _BATCH):
            some = self._embed(list(texts[start : start + _BATCH]))
            if some.shape[1] != vectors.shape[1]:
                raise InputError(
                    f"the embedder gave vectors of {vectors.shape[1]} numbers, and then of {some.shape[1]}"
                )
            vectors[start : start + _BATCH] = some
        return vectors

    def _embed(self, texts: list[str]) -> Vectors:
        given = self._function(texts)
        with suppress(TypeError, ValueError):
            rows = np.asarray(given, float)
            if rows.ndim == 2 and len(rows) == len(texts) and rows.size and np.isfinite(rows).all():
                lengths = np.linalg.norm(rows, axis=1, keepdims=True)
                vectors: Vectors = np.rint(127 * rows / np.where(lengths > 0, lengths, 1)).astype(np.int8)
                return vectors
        raise wrong_type(f"the embedder's result for {len(texts)} texts", "as many rows of finite numbers", given)

    @cached_property
    def _function(self) -> Callable[[list[str]], Any]:
        if callable(self._model):
            return self._model
        try:
            return _OnnxModel(*_files_of(self._model))
        except MissingExtraError:
            raise
        except Exception as error:  # The libraries' errors have no other base in common.
            cause = " ".join(str(error).split())[:300]
            raise InputError(f"the embedder {os.fspath(self._model)!r} cannot be loaded: {cause}") from error


class _OnnxModel:
    """A sentence encoder. A text's vector is the mean of those of its first tokens."""

    def __init__(self, network: Path, tokenizer: Path) -> None:
        tokenizers, runtime = require("tokenizers", "semantic"), require("onnxruntime", "semantic")
        self._tokenizer = tokenizers.Tokenizer.from_file(tokenizer).compile()
        self._truncation = tokenizers.Truncation(_MAX_TOKENS)
        self._session = runtime.InferenceSession(network, providers=["CPUExecutionProvider"])
        self._inputs = [one.name for one in self._session.get_inputs()]
        self._vector(_PROBE)

    def __call__(self, texts: list[str]) -> list[NDArray[np.float32]]:
        # One at a time: in a quantized network, the texts of a batch change each other's vectors.
        return list(map(self._vector, texts))

    def _vector(self, text: str) -> NDArray[np.float32]:
        encoded = self._tokenizer.encode(text[:_MAX_CHARACTERS], padding=None, truncation=self._truncation)
        ids = np.array([encoded.ids], np.int64)
        given = {"input_ids": ids, "attention_mask": np.ones_like(ids), "token_type_ids": np.zeros_like(ids)}
        output = self._session.run(None, {name: given[name] for name in self._inputs})[0]
        vector: NDArray[np.float32] = output.reshape(-1, output.shape[-1]).mean(axis=0)
        return vector


def _files_of(model: str | os.PathLike[str]) -> tuple[Path, Path]:
    """The network and the tokenizer. The hub is asked only if its cache on this machine does not have them."""
    if (folder := Path(model).expanduser()).is_dir():
        if (tokenizer := folder / "tokenizer.json").is_file():
            for network in filter(Path.is_file, map(folder.joinpath, _NETWORKS)):
                return network, tokenizer
    elif not (isinstance(model, str) and re.fullmatch(r"\w[\w.-]*/\w[\w.-]*", model)):
        raise FileNotFoundError("it is neither a folder nor a name on the hub, such as Xenova/all-MiniLM-L6-v2")
    else:
        hub, errors = require("huggingface_hub", "semantic"), require("huggingface_hub.errors", "semantic")
        for is_local, name in product((True, False), _NETWORKS):
            with suppress(errors.LocalEntryNotFoundError if is_local else errors.RemoteEntryNotFoundError):
                network, tokenizer = (
                    Path(hub.hf_hub_download(model, one, local_files_only=is_local)) for one in (name, "tokenizer.json")
                )
                return network, tokenizer
    raise FileNotFoundError("it needs a tokenizer.json, and a model.onnx beside that or in onnx/")
