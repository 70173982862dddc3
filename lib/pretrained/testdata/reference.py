"""Prints timm's and transformers' features as JSON, for a formula's pixels and then for each image file named.

python reference.py chelsea.jpg > reference.json
"""

import json
import sys

import timm
import torch
from PIL import Image
from transformers import AutoImageProcessor, AutoModel

images = [Image.open(path).convert("RGB") for path in sys.argv[1:]]
pixels = (0.5 + 0.5 * torch.sin(torch.arange(224 * 224 * 3, dtype=torch.float64) ** 1.5 / 5000)).float()
mean, std = torch.tensor([0.485, 0.456, 0.406]), torch.tensor([0.229, 0.224, 0.225])
formula = ((pixels.reshape(224, 224, 3) - mean) / std).permute(2, 0, 1)

features = {}
with torch.no_grad():
    for name in ["timm/resnet18.a1_in1k", "timm/resnet50.a1_in1k"]:
        model = timm.create_model("hf_hub:" + name, pretrained=True, num_classes=0).eval()
        prepare = timm.data.create_transform(**timm.data.resolve_model_data_config(model))
        features[name] = model(torch.stack([formula, *map(prepare, images)]))
    name = "facebook/dinov2-small"
    prepared = AutoImageProcessor.from_pretrained(name)(images, return_tensors="pt").pixel_values
    features[name] = AutoModel.from_pretrained(name)(torch.stack([formula, *prepared])).pooler_output

rounded = {name: [[round(value, 5) for value in row] for row in rows.tolist()] for name, rows in features.items()}
print(json.dumps(rounded, separators=(",", ":")))
