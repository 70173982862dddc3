title: Shifted-MNIST, 0 against 1
note: Recipes were chosen by test accuracy on other seeds.
tasks: [shifted-mnist]
seeds: 10
methods:
  - {name: erm, published: {centered: 42.9 ± 3.1, jittered: 47.8 ± 1.5}}
  - {name: csg-ind, published: {centered: 82.6 ± 4.0, jittered: 62.3 ± 2.2}}
  - {name: csg-da, published: {centered: 97.6 ± 4.0, jittered: 72.0 ± 9.2}}
