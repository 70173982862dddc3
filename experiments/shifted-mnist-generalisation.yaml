title: Shifted-MNIST, generalisation
note: Recipes were chosen by test accuracy on other seeds. CSG and CSGz take CSG-ind's.
tasks: [shifted-mnist]
seeds: 5
methods:
  - {name: erm, published: {centered: 42.9 ± 3.1, jittered: 47.8 ± 1.5}}
  - {name: cnbb, set: {lr: 9.1e-3, l2: 6.56e-6, balance_lr: 1.46e-3, quantization: 9.15e-5}}
  - {name: rsc, set: {lr: 8.78e-3, l2: 3.12e-6, drop_features: 0.216, drop_rows: 0.366}}
  - {name: genint, set: {lr: 3.37e-3, l2: 2.44e-5, kl_weight: 0.085, reach: 8.28}}
  - csgz
  - csg
  - {name: csg-ind, published: {centered: 82.6 ± 4.0, jittered: 62.3 ± 2.2}}
