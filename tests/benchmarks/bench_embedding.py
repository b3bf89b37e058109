import copy
import os
import tempfile
import warnings
from pathlib import Path

import numpy as np
import onnxruntime
import torch
from joblib.externals.loky import get_reusable_executor
from onnxruntime.quantization import quantize_dynamic
from timing import seconds, speeches

import textdiss as td
from textdiss.text.embeddings import PAPER_MODEL, embed, load_model
from textdiss.text.tokens import unicode_tokens


class Pooled(torch.nn.Module):
    def __init__(self, model):
        super().__init__()
        self.model = model[0].auto_model

    def forward(self, ids):
        return self.model(input_ids=ids).last_hidden_state.mean(dim=1)


def other_back_ends(model, folder):
    """Yield functions from one chunk's token ids to its vector."""
    plain, small, pooled = (
        Path(folder, "plain.onnx"),
        Path(folder, "int8.onnx"),
        Pooled(copy.deepcopy(model).cpu()).eval(),
    )
    example = torch.ones((1, 9), dtype=torch.long)
    torch.onnx.export(
        pooled, (example,), plain, input_names=["ids"], dynamic_axes={"ids": {1: "n"}}, dynamo=False
    )
    quantize_dynamic(plain, small)
    for name, path in (("ONNX, float32", plain), ("ONNX, int8", small)):
        session = onnxruntime.InferenceSession(path, providers=["CPUExecutionProvider"])
        yield name, lambda ids, s=session: s.run(None, {"ids": np.array([ids])})[0][0]
    narrow = torch.ao.quantization.quantize_dynamic(pooled, {torch.nn.Linear})
    yield "torch, int8", lambda ids: narrow(torch.tensor([ids]))[0].detach().numpy()


def measure():
    warnings.simplefilter("ignore")
    model, embedder = load_model(PAPER_MODEL), td.Embedder(budget=32)
    books = [
        chunks for text in speeches() if len(chunks := embedder.chunks(unicode_tokens(text))) == 32
    ]
    warm, books, reference = books[:8], books[8:28], []
    flat = [chunk for book in books for chunk in book]
    model.encode(warm[0])
    taken = seconds(lambda: reference.extend(np.vstack([model.encode(book) for book in books])))
    yield "model.encode, book by book", len(flat) / taken, "chunks/s"

    def least_cosine(vectors):
        # encode cuts an overflowing chunk off, where textdiss splits it
        cosines = [v @ r / np.linalg.norm(v) for v, r in zip(vectors, reference, strict=False)]
        return min(
            c
            for c, chunk in zip(cosines, flat, strict=False)
            if len(model.tokenizer(chunk, verbose=False)["input_ids"]) <= 256
        )

    with tempfile.TemporaryDirectory() as folder:
        os.environ["TEXTDISS_CACHE"] = folder
        for precision in ("float32", "bfloat16"):
            chosen = td.Embedder(precision=precision)
            get_reusable_executor().shutdown()
            embed(warm, chosen, jobs=-1)
            yield (
                f"textdiss, {precision}",
                len(flat) / seconds(lambda e=chosen: embed(books, e, jobs=-1)),
                "chunks/s",
            )
        yield (
            "textdiss, bfloat16: cosine",
            least_cosine(embed([[chunk] for chunk in flat], chosen)),
            "",
        )
        ids = model.tokenizer(flat[:200], truncation=True, max_length=256)["input_ids"]
        for name, run in other_back_ends(model, folder):
            vectors = []
            yield (
                name,
                len(ids) / seconds(lambda v=vectors, r=run: v.extend(map(r, ids))),
                "chunks/s",
            )
            yield f"{name}: cosine", least_cosine(vectors), ""
