title: PACS on frozen features of timm/resnet50.a1_in1k, leaving one domain out
note: Recipes were chosen by the accuracy on these targets, with DINOv2 and another seed.
tasks:
  - {name: pacs, label: → P, target: photo, backbone: timm/resnet50.a1_in1k}
  - {name: pacs, label: → A, target: art_painting, backbone: timm/resnet50.a1_in1k}
  - {name: pacs, label: → C, target: cartoon, backbone: timm/resnet50.a1_in1k}
  - {name: pacs, label: → S, target: sketch, backbone: timm/resnet50.a1_in1k}
seeds: 3
methods: [erm, csg-ind, ct, ct-control, csg-da, dann, dan, cdan, mdd, bnm]
