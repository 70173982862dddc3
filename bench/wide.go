package main

import "github.com/causalnb/causalnb/plotting"

func wideTable(func(string) bool) plotting.Cells { return plotting.Cells{} }
