package device_test

import (
	"fmt"

	"github.com/causalnb/causalnb/lib/device"
)

func ExampleChoose() {
	name, reason, _ := device.Choose(device.Auto, device.Work{Total: 1e6})
	fmt.Println(name, "-", reason)
	// Output: go - auto: fastest for this work
}
