# The self-supervised ResNet-50s are your own, converted to safetensors. SimCLR's takes no normalisation,
# so it needs a config.json beside it, with a mean of 0 and a std of 1.
title: ImageNet-9 on adversarial backgrounds, the transportability paper's Table 3
note: Each foreground meets 100 of the challenge's 4,050 backgrounds, so these figures are higher than the paper's.
tasks:
  - {name: imagenet-9, label: MoCo-v2, data: data/imagenet, backgrounds: 100, splits: [adversarial], backbone: models/moco-v2.safetensors}
  - {name: imagenet-9, label: SwAV, data: data/imagenet, backgrounds: 100, splits: [adversarial], backbone: models/swav.safetensors}
  - {name: imagenet-9, label: SimCLR, data: data/imagenet, backgrounds: 100, splits: [adversarial], backbone: models/simclr/model.safetensors}
seeds: 3
set: {epochs: 10, batch: 256}
methods:
  - {name: erm, set: &head {width: 8, dim_s: 1024}}
  - {name: ct-ablation, set: &readout {hidden: 1024}}
  - {name: ct, set: *readout}
  - {name: ct-control, set: *readout}
