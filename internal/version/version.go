// Package version names this release.
package version

import (
	"runtime/debug"
	"sync"
)

const release = "0.1.0"

// String is the release, followed by the commit if this program was built in a checkout of causalnb.
var String = sync.OnceValue(func() string {
	text := release
	if info, ok := debug.ReadBuildInfo(); ok && info.Main.Path == "github.com/causalnb/causalnb" {
		for _, setting := range info.Settings {
			switch {
			case setting.Key == "vcs.revision":
				text += "+" + setting.Value[:min(12, len(setting.Value))]
			case setting.Key == "vcs.modified" && setting.Value == "true":
				text += ".modified"
			}
		}
	}
	return text
})
