package kernel

import (
	"context"
	"crypto/rand"
	"fmt"
	"net"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"syscall"
	"testing"
	"time"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	. "github.com/causalnb/causalnb/internal/testenv"
)

// A browser has JupyterLab open in headless Chromium.
type browser struct {
	*testing.T
	ctx context.Context
}

// openLab starts `causalnb lab` on a new copy of the notebooks.
func openLab(t *testing.T, notebook string) browser {
	dir, token := t.TempDir(), rand.Text()
	NoError(t, exec.Command(commandPath(), "init", dir).Run())
	listener := Must(net.Listen("tcp", "127.0.0.1:0"))
	address := listener.Addr().(*net.TCPAddr)
	NoError(t, listener.Close())
	lab := exec.Command(commandPath(), "lab", dir, "--no-browser", fmt.Sprint("--port=", address.Port), "--LabApp.expose_app_in_browser=True",
		"--LabApp.news_url=", "--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate", "--LabApp.extension_manager=readonly")
	lab.Env = append(os.Environ(), "JUPYTER_TOKEN="+token, "JUPYTER_CONFIG_DIR="+t.TempDir())
	NoError(t, lab.Start())
	t.Cleanup(func() { _, _ = lab.Process.Signal(syscall.SIGTERM), lab.Wait() })

	options := append(chromedp.DefaultExecAllocatorOptions[:], chromedp.WindowSize(1300, 1000), chromedp.Flag("disable-component-update", true))
	ctx, closeBrowser := chromedp.NewExecAllocator(context.Background(), options...)
	t.Cleanup(closeBrowser)
	ctx, closeTab := chromedp.NewContext(ctx)
	t.Cleanup(closeTab)
	b := browser{t, ctx}
	b.until("JupyterLab answers", func() bool {
		response, err := http.Get(fmt.Sprintf("http://%v/api/contents", address))
		return err == nil && response.Body.Close() == nil && response.StatusCode == http.StatusForbidden // Without the token.
	})
	b.do(chromedp.Navigate(fmt.Sprintf("http://%v/lab/tree/%s?token=%s", address, notebook, token)))
	b.wait(`document.querySelector(".jp-MarkdownCell h1")`)
	b.do(chromedp.Click(".jp-MarkdownCell h1"))
	b.wait(`window.jupyterapp?.shell.currentWidget?.sessionContext?.session?.kernel?.connectionStatus == "connected"`)
	return b
}

func (b browser) do(action chromedp.Action[chromedp.Void]) {
	b.Helper()
	NoError(b, chromedp.Do(b.ctx, action))
}

func (b browser) until(what string, holds func() bool) {
	b.Helper()
	for deadline := time.Now().Add(3 * time.Minute); !holds(); time.Sleep(100 * time.Millisecond) {
		if time.Now().After(deadline) {
			picture := filepath.Join(b.ArtifactDir(), "failure.png") // go test -artifacts keeps it.
			b.Fatal("it never came true that", what, os.WriteFile(picture, Must(chromedp.Run(b.ctx, chromedp.CaptureScreenshot())), 0o644))
		}
	}
}

// wait polls a JavaScript expression.
func (b browser) wait(condition string) {
	b.Helper()
	b.until(condition, func() bool { return Must(chromedp.Run(b.ctx, chromedp.Evaluate[bool]("Boolean("+condition+")"))) })
}

func (b browser) script(code string) { b.do(chromedp.Evaluate[chromedp.Void](code)) }

func (b browser) command(name string) {
	b.script(fmt.Sprintf("void jupyterapp.commands.execute(%q)", name))
}

func TestJupyterLabInABrowser(t *testing.T) {
	needAll(t)
	needInstallation(t)
	const (
		notebook = "jupyterapp.shell.currentWidget.content"
		cell     = notebook + ".activeCell.node"
		cells    = notebook + `.model.toJSON().cells.filter(c => c.cell_type == "code")`
	)
	b := openLab(t, "notebooks/quickstart.ipynb")
	b.command("notebook:clear-all-cell-outputs")
	b.wait(cells + ".every(c => c.outputs.length == 0)")
	b.command("notebook:run-all-cells")
	b.wait(cells + ".every(c => c.execution_count > 0)")
	b.wait(cells + `.flatMap(c => c.outputs).filter(o => o.data?.["image/png"]).length == 8`)
	b.wait(`document.querySelector(".jp-RenderedImage img")?.naturalWidth > 0`)

	b.script(notebook + ".activeCellIndex = " + notebook + ".widgets.length - 1")
	b.command("notebook:insert-cell-below")
	b.command("notebook:enter-edit-mode")
	b.wait(cell + ".contains(document.activeElement) && document.activeElement.isContentEditable")
	b.do(chromedp.KeyEvent("%%\rlab.AccuracyBy" + kb.Tab))
	b.wait(`document.querySelector(".jp-Completer:not(.lm-mod-hidden)")?.innerText.includes("AccuracyByDomain")`)
	b.do(chromedp.KeyEvent(kb.Escape))

	const long = "%%\nlab.Show(lab.Fit(task, csg.New(func(c *csg.Settings) { c.Length = trainer.Steps(6000) }), lab.Device(\"go\")))"
	b.script(fmt.Sprintf("%s.activeCell.model.sharedModel.setSource(%q)", notebook, long))
	b.command("notebook:run-cell")
	b.wait(cell + `.querySelector("progress")?.value < 0.3`)
	b.wait(cell + `.querySelector("progress")?.value > 0.3 && ` + cell + `.querySelector("img")?.naturalWidth > 0`)
	b.command("notebook:interrupt-kernel")
	b.wait(cell + `.innerText.includes("interrupted at step")`)
	b.wait(`jupyterapp.shell.currentWidget.sessionContext.session.kernel.status == "idle"`)
	b.command("notebook:run-cell")
	b.wait(cell + `.innerText.includes("resumed at step") && ` + cell + `.querySelector("table")`)
}
