title: Colored MNIST, the transportability paper's Table 1
note: >-
  Recipes were chosen on validation digits under the same shifts. No method uses colour augmentation.
  The patch VAE and the recolored split are ours, not the paper's.
tasks: [colored-mnist]
seeds: 5
methods:
  - {name: erm, set: {lr: 1.16e-3, l2: 8.25e-5}, published: {iid: "99.5", ood: "8.3"}}
  - {name: irm, set: {lr: 1.22e-3, l2: 6.44e-5, weight: 0.446}, published: {iid: "87.3", ood: "18.5"}}
  - {name: rsc, set: {lr: 1.35e-3, l2: 3.72e-6, drop_features: 0.114, drop_rows: 0.154}, published: {iid: "96.6", ood: "20.6"}}
  - {name: genint, set: {lr: 1.89e-3, l2: 2.99e-6, kl_weight: 0.942, reach: 1.31}, published: {iid: "58.5", ood: "29.6"}}
  - {name: groupdro, set: {lr: 1.06e-3, l2: 3.66e-6, group_lr: 2.03e-3}}
  - {name: dfr, set: {lr: 1.26e-3, l2: 1.03e-5, l1: 0.0378}}
  - {name: coral, set: {lr: 9.96e-4, l2: 4.91e-6, weight: 8.87, warm_start: false}}
  - {name: ct-ablation, published: {iid: "97.4", ood: "38.8"}}
  - {name: ct, published: {iid: "82.9", ood: "51.4"}}
  - ct-control
  - {name: ct, set: {representation: patch-vae}}
  - {name: ct-control, set: {representation: patch-vae}}
