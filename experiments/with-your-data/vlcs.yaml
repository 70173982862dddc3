title: VLCS with a fine-tuned ResNet-50, as in the CSG paper
tasks:
  - {name: vlcs, label: → V, target: VOC2007, data: data/VLCS, backbone: timm/resnet50.a1_in1k, finetune: true}
  - {name: vlcs, label: → L, target: LabelMe, data: data/VLCS, backbone: timm/resnet50.a1_in1k, finetune: true}
  - {name: vlcs, label: → C, target: Caltech101, data: data/VLCS, backbone: timm/resnet50.a1_in1k, finetune: true}
  - {name: vlcs, label: → S, target: SUN09, data: data/VLCS, backbone: timm/resnet50.a1_in1k, finetune: true}
seeds: 10
methods: [erm, cnbb, csgz, csg, csg-ind, dann, dan, cdan, mdd, bnm, csgz-da, csg-da]
