title: Recipes for the adaptation baselines on PACS with DINOv2
tasks:
  - {name: pacs, label: → P, target: photo, backbone: facebook/dinov2-small}
  - {name: pacs, label: → A, target: art_painting, backbone: facebook/dinov2-small}
  - {name: pacs, label: → C, target: cartoon, backbone: facebook/dinov2-small}
  - {name: pacs, label: → S, target: sketch, backbone: facebook/dinov2-small}
seeds: 1
first_seed: 100
selection: oracle
set: {lr: 1e-3, width: 1}
methods:
  - name: dann
    candidates: [{weight: 0.03}, {weight: 0.1}, {weight: 0.3}, {weight: 1}, {weight: 3},
      {weight: 0.3, steps: 1200}, {weight: 0.3, lr: 3e-3}, {weight: 0.3, warm_start: false}]
  - name: dan
    candidates: [{weight: 0.03}, {weight: 0.1}, {weight: 0.3}, {weight: 1}, {weight: 3},
      {weight: 0.03, steps: 1200}, {weight: 0.03, lr: 3e-3}, {weight: 0.03, warm_start: false}]
  - name: cdan
    candidates: [{weight: 0.03}, {weight: 0.1}, {weight: 0.3}, {weight: 1}, {weight: 3},
      {weight: 0.3, steps: 1200}, {weight: 0.3, lr: 3e-3}, {weight: 0.3, warm_start: false}]
  - name: mdd
    candidates: [{weight: 0.03}, {weight: 0.1}, {weight: 0.3}, {weight: 1}, {weight: 3},
      {weight: 0.3, steps: 1200}, {weight: 0.3, lr: 3e-3}, {weight: 0.3, warm_start: false}]
  - name: bnm
    candidates: [{weight: 0.03}, {weight: 0.1}, {weight: 0.3}, {weight: 1}, {weight: 3},
      {weight: 1, steps: 1200}, {weight: 1, lr: 3e-3}, {weight: 1, warm_start: false}]
