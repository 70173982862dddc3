//go:build !amd64

package ct

func fastestKernel() kernel { return portable }
