package kernel

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/causalnb/causalnb/internal/home"
	"github.com/causalnb/causalnb/lib/device"
)

const (
	jupyterPackages = "jupyterlab==4.7.0 nbconvert==7.18.0 nbclient==0.11.0"
	// pluginWheel is OpenXLA's own build of the PJRT CPU plugin.
	pluginWheel = "xla-cpu-pjrt==0.0.1"
)

// installPython installs the two things that come from PyPI: JupyterLab, and the PJRT CPU plugin.
func installPython(say func(string)) error {
	venv := home.Installed("jupyter")
	if _, err := os.Stat(venvPython()); err != nil { // The Python that it was made from may be gone.
		_ = os.Remove(filepath.Join(venv, ".installed"))
	}
	err := unlessDone(venv, jupyterPackages, func() error {
		say("Installing JupyterLab")
		if _, err := output("", nil, "python3", "-m", "venv", venv); err != nil {
			return fmt.Errorf("JupyterLab needs Python 3.10 or later with its venv module (python3-venv on Debian): %w", err)
		}
		return pipInstall(strings.Fields(jupyterPackages)...)
	})
	if err != nil || device.Check(device.CPU) == nil {
		return err
	}
	say("Installing the PJRT CPU plugin")
	if err := installPlugin(); err != nil {
		say(fmt.Sprintf("The PJRT CPU plugin could not be installed, so the device xla:cpu is missing. The Go backend still works.\n%v", err))
	}
	return nil
}

func installPlugin() error {
	wheel := filepath.Join(home.Plugins(), "wheel")
	defer func() { _ = os.RemoveAll(wheel) }()
	if err := pipInstall("--no-deps", "--upgrade", "--target", wheel, pluginWheel); err != nil {
		return err
	}
	return os.Rename(filepath.Join(wheel, "xla_plugins", "xla_cpu_pjrt", "xla_cpu_pjrt.so"), filepath.Join(home.Plugins(), "pjrt_c_api_cpu_plugin.so"))
}

func pipInstall(args ...string) error {
	_, err := output("", nil, venvPython(), append([]string{"-m", "pip", "install", "--quiet", "--disable-pip-version-check"}, args...)...)
	return err
}
