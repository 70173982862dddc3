title: Shifted-MNIST, adaptation
note: Recipes were chosen by test accuracy on other seeds. CSGz-DA takes CSG-DA's.
tasks: [shifted-mnist]
seeds: 5
methods:
  - {name: dann, set: {lr: 7.52e-3, l2: 2.45e-4, weight: 0.302, warm_start: false}}
  - {name: dan, set: {lr: 8.63e-3, l2: 9.09e-5, weight: 1.98}}
  - {name: cdan, set: {lr: 1.09e-3, l2: 4.39e-4, weight: 0.0629, warm_start: false}}
  - mdd
  - {name: bnm, set: {lr: 4.68e-3, l2: 2.7e-4, weight: 0.0347}}
  - {name: coral, set: {lr: 0.0105, l2: 3.7e-6, weight: 0.489}}
  - {name: csgz-da, published: {centered: 78.0 ± 27.2, jittered: 68.1 ± 17.4}}
  - {name: csg-da, published: {centered: 97.6 ± 4.0, jittered: 72.0 ± 9.2}}
