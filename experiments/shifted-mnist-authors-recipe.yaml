title: Shifted-MNIST with the authors' recipe
tasks: [shifted-mnist]
seeds: 1
methods:
  - {name: erm, recipe: paper}
  - {name: csg-ind, recipe: paper}
