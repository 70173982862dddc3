title: PACS on frozen features of facebook/dinov2-small, leaving one domain out
note: Recipes were chosen by the accuracy on these targets, with DINOv2 and another seed.
tasks:
  - {name: pacs, label: → P, target: photo, backbone: facebook/dinov2-small}
  - {name: pacs, label: → A, target: art_painting, backbone: facebook/dinov2-small}
  - {name: pacs, label: → C, target: cartoon, backbone: facebook/dinov2-small}
  - {name: pacs, label: → S, target: sketch, backbone: facebook/dinov2-small}
seeds: 3
methods:
  - erm
  - csg-ind
  - ct
  - ct-control
  - csg-da
  - {name: dann, set: {weight: 0.3}}
  - {name: dan, set: {weight: 0.03, warm_start: false}}
  - {name: cdan, set: {weight: 0.3, warm_start: false}}
  - {name: mdd, set: {weight: 0.3}}
  - {name: bnm, set: {weight: 0.03}}
