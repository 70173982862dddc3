title: ImageCLEF-DA with a fine-tuned ResNet-50, as in the CSG paper
tasks:
  - {name: imageclef, label: C → P, source: [c], target: p, data: data/image-clef, backbone: timm/resnet50.a1_in1k, finetune: true}
  - {name: imageclef, label: P → C, source: [p], target: c, data: data/image-clef, backbone: timm/resnet50.a1_in1k, finetune: true}
  - {name: imageclef, label: I → P, source: [i], target: p, data: data/image-clef, backbone: timm/resnet50.a1_in1k, finetune: true}
  - {name: imageclef, label: P → I, source: [p], target: i, data: data/image-clef, backbone: timm/resnet50.a1_in1k, finetune: true}
seeds: 10
methods: [erm, cnbb, csgz, csg, csg-ind, dann, dan, cdan, mdd, bnm, csgz-da, csg-da]
