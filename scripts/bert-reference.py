"""Writes test/fixtures/bert-reference.json: a few of PyTorch's values for every layer of BERT.

    pip install torch transformers
    python scripts/bert-reference.py [MODEL_OR_FOLDER]
"""

import json
import sys
from pathlib import Path

import torch
import transformers

MODEL = sys.argv[1] if len(sys.argv) > 1 else "google-bert/bert-base-multilingual-cased"
TEXTS = {
    "zh": "𠮷田老师走进教室，* 把 3 本新书放在桌上。",
    "ar": "وصلت المهندسة الى المصنع صباحا ثم فحصت * الالات الجديدة .",
    "pl": "Maria wróciła już z Francji . * Spędziła tam cały październik .",
}
UNITS = list(range(5, 768, 96))

tokenizer = transformers.AutoTokenizer.from_pretrained(MODEL)
model = transformers.BertModel.from_pretrained(MODEL, add_pooling_layer=False).eval()


def rounded(tensor):
    return [round(value, 6) for value in tensor.flatten().tolist()]


cases = []
for language, text in TEXTS.items():
    ids = tokenizer(text)["input_ids"]
    with torch.inference_mode():
        layers = model(torch.tensor([ids]), output_hidden_states=True).hidden_states[1:]
    pieces = [0, len(ids) // 2, len(ids) - 1]
    values = [rounded(layer[0][pieces][:, UNITS]) for layer in layers]
    cases.append({"language": language, "text": text, "ids": ids, "pieces": pieces, "layers": values})

versions = {"torch": torch.__version__, "transformers": transformers.__version__}
target = Path(__file__).parent.parent / "test/fixtures/bert-reference.json"
target.write_text(
    json.dumps({**versions, "units": UNITS, "cases": cases}, ensure_ascii=False) + "\n", encoding="utf-8"
)
