"""Prints how many images a second PyTorch extracts in float32, from the files named: python peer.py MODEL FILE..."""

import sys
import time

import timm
import torch
from PIL import Image
from transformers import AutoImageProcessor, AutoModel

name, paths = sys.argv[1], sys.argv[2:]
if name.startswith("timm/"):
    model = timm.create_model("hf_hub:" + name, pretrained=True, num_classes=0).eval()
    model.to(memory_format=torch.channels_last)
    transform = timm.data.create_transform(**timm.data.resolve_model_data_config(model))

    def prepare(images):
        return torch.stack([transform(image) for image in images]).contiguous(memory_format=torch.channels_last)
else:
    model, processor = AutoModel.from_pretrained(name), AutoImageProcessor.from_pretrained(name)

    def prepare(images):
        return processor(images, return_tensors="pt").pixel_values


def extract(batch):
    with torch.inference_mode():
        model(prepare([Image.open(path).convert("RGB") for path in batch]))


extract(paths[:8])  # PyTorch's start and first batch are not timed.
start = time.perf_counter()
for first in range(0, len(paths), 8):
    extract(paths[first : first + 8])
print(len(paths) / (time.perf_counter() - start))
