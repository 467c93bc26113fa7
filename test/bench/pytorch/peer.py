"""PyTorch's side of the benchmark. Usage: peer.py TASK FOLDER. Prints one run's figures as JSON."""

import json
import resource
import sys
import time
from pathlib import Path

import numpy as np
import torch
import transformers
from torch import nn

task, folder = sys.argv[1], Path(sys.argv[2])
job = json.loads((folder / "job.json").read_text())
torch.set_num_threads(job["threads"])


def timed(step, items):
    for item in items[: job["warmUp"]]:
        step(item)
    started = time.perf_counter()
    for item in items:
        step(item)
    return time.perf_counter() - started


def embed():
    model = transformers.BertModel.from_pretrained(job["encoder"], add_pooling_layer=False).eval()
    windows, size = sorted(job["windows"], key=len), job["peerBatchSize"]

    def step(batch):
        ids = nn.utils.rnn.pad_sequence([torch.tensor(window) for window in batch], batch_first=True)
        with torch.inference_mode():
            model(ids, attention_mask=ids != 0, output_hidden_states=True)

    batches = [windows[start : start + size] for start in range(0, len(windows), size)]
    return sum(map(len, windows)) / timed(step, batches)


def encode(int8):
    """Each piece once, in full windows: no overlap, no padding, and nothing after the encoder."""
    blocks = {"num_hidden_layers": job["largeBlocks"]} if int8 else {}
    model = transformers.AutoModel.from_pretrained(job["largeEncoder"], add_pooling_layer=False, **blocks).eval()
    if int8:
        model = torch.ao.quantization.quantize_dynamic(model, {nn.Linear}, torch.qint8, inplace=True)
    tokenizer = transformers.PreTrainedTokenizerFast(tokenizer_file=f"{job['largeEncoder']}/tokenizer.json")
    first, *pieces, last = tokenizer(job["text"])["input_ids"]

    def step(window):
        with torch.inference_mode():
            model(torch.tensor([[first, *window, last]]))

    return job["words"] / timed(step, [pieces[start : start + 510] for start in range(0, len(pieces), 510)])


def train(fused):
    options, width = job["options"], job["inputWidth"]
    layers, sizes = [], [width, *options["units"]]
    for inputs, outputs in zip(sizes, sizes[1:]):
        layers += [nn.Linear(inputs, outputs), nn.ReLU(), nn.Dropout(options["dropout"])]
    model = nn.Sequential(*layers, nn.Linear(sizes[-1], 1), nn.ReLU())
    optimiser = torch.optim.Adam(model.parameters(), lr=options["learningRate"], fused=fused)
    pairs = torch.from_numpy(np.fromfile(folder / "pairs", np.float32).reshape(-1, width))
    golds = [[torch.tensor(gold) for gold in batch] for batch in job["gold"]]
    batches = list(zip(pairs.split([sum(map(len, gold)) for gold in golds]), golds))

    def step(batch):
        inputs, gold = batch
        scores = model(inputs).squeeze(1).split([len(own) for own in gold])
        loss = -sum(own.log_softmax(0)[right].sum() for own, right in zip(scores, gold)) / len(gold)
        optimiser.zero_grad()
        loss.backward()
        optimiser.step()

    return len(pairs) / timed(step, batches)


rate = {
    "embed": embed,
    "train": lambda: train(None),
    "trainFused": lambda: train(True),
    "encode": lambda: encode(False),
    "encodeInt8": lambda: encode(True),
}[task]()
peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10)
versions = f"torch {torch.__version__}, transformers {transformers.__version__}"
print(json.dumps({"rate": rate, "peakMegabytes": round(peak), "versions": versions}))
