title: Waterbirds, the transportability paper's Table 2
tasks:
  - {name: waterbirds, backbone: timm/resnet50.a1_in1k, finetune: true}
metric: worst-group # "weighted" gives the paper's other column.
seeds: 3
methods:
  - {name: erm, published: {test: "52.0"}}
  - {name: rsc, published: {test: "49.7"}}
  - {name: groupdro, published: {test: "76.9"}}
  - dfr
  - {name: ct-ablation, published: {test: "71.6"}}
  - {name: ct, published: {test: "77.9"}}
  - ct-control
