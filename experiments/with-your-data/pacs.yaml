title: PACS with a fine-tuned ResNet-50, as in the CSG paper
tasks:
  - {name: pacs, label: → P, target: photo, backbone: timm/resnet50.a1_in1k, finetune: true}
  - {name: pacs, label: → A, target: art_painting, backbone: timm/resnet50.a1_in1k, finetune: true}
  - {name: pacs, label: → C, target: cartoon, backbone: timm/resnet50.a1_in1k, finetune: true}
  - {name: pacs, label: → S, target: sketch, backbone: timm/resnet50.a1_in1k, finetune: true}
seeds: 10
methods: [erm, cnbb, csgz, csg, csg-ind, dann, dan, cdan, mdd, bnm, csgz-da, csg-da]
