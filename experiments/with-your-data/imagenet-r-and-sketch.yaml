# The self-supervised ResNet-50s are your own, converted to safetensors. SimCLR's takes no normalisation,
# so it needs a config.json beside it, with a mean of 0 and a std of 1.
title: ImageNet-R and ImageNet-Sketch, the transportability paper's Table 4
tasks:
  - {name: imagenet-r, label: MoCo-v2, data: data/imagenet, backbone: models/moco-v2.safetensors}
  - {name: imagenet-r, label: SwAV, data: data/imagenet, backbone: models/swav.safetensors}
  - {name: imagenet-r, label: SimCLR, data: data/imagenet, backbone: models/simclr/model.safetensors}
  - {name: imagenet-r, label: ResNet-50, data: data/imagenet, backbone: timm/resnet50.tv_in1k}
  - {name: imagenet-r, label: ResNet-152, data: data/imagenet, backbone: timm/resnet152.tv_in1k}
  - {name: imagenet-r, label: ResNet-101-2x, data: data/imagenet, backbone: timm/wide_resnet101_2.tv_in1k}
  - {name: imagenet-sketch, label: MoCo-v2, data: data/imagenet, backbone: models/moco-v2.safetensors}
  - {name: imagenet-sketch, label: SwAV, data: data/imagenet, backbone: models/swav.safetensors}
  - {name: imagenet-sketch, label: SimCLR, data: data/imagenet, backbone: models/simclr/model.safetensors}
  - {name: imagenet-sketch, label: ResNet-50, data: data/imagenet, backbone: timm/resnet50.tv_in1k}
  - {name: imagenet-sketch, label: ResNet-152, data: data/imagenet, backbone: timm/resnet152.tv_in1k}
  - {name: imagenet-sketch, label: ResNet-101-2x, data: data/imagenet, backbone: timm/wide_resnet101_2.tv_in1k}
seeds: 3
set: {epochs: 10, batch: 256}
methods:
  - {name: erm, set: &head {width: 8, dim_s: 1024}}
  - {name: rsc, set: *head}
  - {name: ct-ablation, set: &readout {hidden: 1024}}
  - {name: ct, set: *readout}
  - {name: ct-control, set: *readout}
