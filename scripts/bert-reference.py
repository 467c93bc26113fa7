"""Writes a few of PyTorch's values for every layer of an encoder, for the tests to compare with.

    pip install torch transformers
    python scripts/bert-reference.py [MODEL_OR_FOLDER]

BERT's go to test/fixtures/bert-reference.json, and XLM-R's to xlm-roberta-reference.json beside it.
A folder must hold its tokenizer_config.json, or transformers lowercases the text.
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
SEGMENTS = ("Ana vino . Luis salió .", "* Volvió tarde .")
UNITS = list(range(5, 768, 96))

tokenizer = transformers.AutoTokenizer.from_pretrained(MODEL)
model = transformers.AutoModel.from_pretrained(MODEL, add_pooling_layer=False).eval()


def rounded(tensor):
    return [round(value, 6) for value in tensor.flatten().tolist()]


def measure(*texts):
    inputs = tokenizer(*texts, return_tensors="pt")
    with torch.inference_mode():
        layers = model(**inputs, output_hidden_states=True).hidden_states[1:]
    ids = inputs["input_ids"][0].tolist()
    pieces = [0, len(ids) // 2, len(ids) - 1]
    values = [rounded(layer[0][pieces][:, UNITS]) for layer in layers]
    return {"ids": ids, "pieces": pieces, "layers": values}


reference = {
    "torch": torch.__version__,
    "transformers": transformers.__version__,
    "units": UNITS,
    "cases": [{"language": language, "text": text, **measure(text)} for language, text in TEXTS.items()],
}
if model.config.type_vocab_size > 1:
    second_from = tokenizer(*SEGMENTS)["token_type_ids"].index(1)
    reference["twoSegments"] = {"secondFrom": second_from, **measure(*SEGMENTS)}

target = Path(__file__).parent.parent / f"test/fixtures/{model.config.model_type}-reference.json"
target.write_text(json.dumps(reference, ensure_ascii=False) + "\n", encoding="utf-8")
