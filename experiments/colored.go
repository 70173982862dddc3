package main

import (
	"github.com/causalnb/causalnb/datasets"
	"github.com/causalnb/causalnb/lib/lab"
	"github.com/causalnb/causalnb/plotting"
)

func coloredMNIST() *plotting.Table {
	const seeds = 5
	task := datasets.ColoredMNIST()
	groups := []lab.Group{fit(task, "erm", "default", seeds), fit(task, "ct-ablation", "default", seeds)}
	for _, representation := range []string{"vae", "patch-vae", "patch-vae " + withoutContrast, "simclr"} {
		for _, method := range []string{"ct", "ct-control"} {
			groups = append(groups, fit(task, method+" representation="+representation, "default", seeds))
		}
	}
	return results(groups...)
}

// withoutContrast is the patch VAE on the colours themselves.
const withoutContrast = "contrast=false kl_weight=0.3 rep_steps=2500"

func coloredPaper() *plotting.Table {
	task := datasets.ColoredMNIST()
	var groups []lab.Group
	for _, line := range []string{"ct", "ct combine=probabilities", "ct-ablation", "ct-control"} {
		groups = append(groups, fit(task, line, "paper", 1, lab.Device("go")))
	}
	return results(groups...)
}
