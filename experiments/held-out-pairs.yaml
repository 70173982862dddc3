title: Shifted-MNIST on pairs of digits that played no part in choosing recipes
tasks:
  - {name: shifted-mnist, label: 1-7, classes: [1, 7]}
  - {name: shifted-mnist, label: 0-6, classes: [0, 6]}
  - {name: shifted-mnist, label: 2-3, classes: [2, 3]}
  - {name: shifted-mnist, label: 8-9, classes: [8, 9]}
seeds: 3
methods:
  - {name: erm, label: "ERM, MLP"}
  - {name: csg-ind, label: "CSG-ind, MLP"}
  - {name: erm, label: "ERM, conv", set: {net: conv}}
  - {name: csg-ind, label: "CSG-ind, conv", set: {net: conv}}
