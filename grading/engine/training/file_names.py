"""The files of a tuned model."""

CARD = "card.json"
HEAD = "head.safetensors"
TOKENIZER = "tokenizer.json"
TRACK_RECORD = "held-out.json"
FILES = ("config.json", "model.safetensors", HEAD, TOKENIZER, TRACK_RECORD, CARD)
# Written last, so that the folder of a run that was killed never loads.
CHECKSUMS = "checksums.json"
