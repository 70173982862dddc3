package kernel

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	. "github.com/causalnb/causalnb/internal/testenv"
)

func needInstallation(t *testing.T) {
	_, err := os.Stat(venvPython())
	Need(t, errors.Join(err, checkKernelspec()))
	t.Setenv("CAUSALNB_RUNS", t.TempDir())
	t.Setenv("GOPROXY", "off") // Cells must build offline.
}

// A frontEnd talks to the real kernel. In code to complete or inspect, ‸ marks the cursor.
type frontEnd struct {
	*testing.T
	requests *json.Encoder
	replies  *json.Decoder
}

func startKernel(t *testing.T) frontEnd {
	needInstallation(t)
	client := exec.Command(venvPython(), "testdata/client.py")
	stdin := Must(client.StdinPipe())
	f := frontEnd{t, json.NewEncoder(stdin), json.NewDecoder(Must(client.StdoutPipe()))}
	NoError(t, client.Start())
	t.Cleanup(func() { NoError(t, errors.Join(stdin.Close(), client.Wait())) })
	return f
}

func (f frontEnd) ask(kind, code string, wantOK bool) string {
	f.Helper()
	var reply struct {
		OK     bool
		Output string
	}
	NoError(f, f.requests.Encode(map[string]string{"Kind": kind, "Code": code}))
	NoError(f, f.replies.Decode(&reply))
	output := regexp.MustCompile(`[\w+/]{200,}`).ReplaceAllString(reply.Output, "…")
	if reply.OK != wantOK {
		f.Fatalf("success is %v for:\n%s\n%s", reply.OK, code, output)
	}
	return output
}

func (f frontEnd) run(code string) string { f.Helper(); return f.ask("execute", code, true) }

// trains runs a cell, and checks whether it trained anything.
func (f frontEnd) trains(want bool, code string) string {
	f.Helper()
	output := f.run(code)
	if strings.Contains(output, "training on") != want {
		f.Fatalf("training should be %v in:\n%s\n%s", want, code, output)
	}
	return output
}

const customLoss = `
func logits(s *nets.Scope, x *graph.Node) *graph.Node {
	mask := slices.Repeat([]float32{1}, 784)
	mask[400] = %v
	return nets.Dense(s, graph.Mul(nets.Flatten(x), graph.Const(x.Graph(), [][]float32{mask})), 2)
}
func loss(s *nets.Scope, b trainer.Batch) []trainer.Term {
	return []trainer.Term{{Name: "mine", Weight: 1, Value: graph.Neg(dist.Categorical{Logits: logits(s, b.X)}.LogProb(b.Y))}}
}
func predict(s *nets.Scope, x *graph.Node) *graph.Node { return graph.Softmax(nets.Dense(s, x, 2)) }
var mine = lab.Fit(task, trainer.Custom{Recipe: trainer.Adam(0.01, trainer.Steps(20)), Loss: loss, Predict: predict})
%%%%
lab.Show(mine)`

func TestASessionInTheRealKernel(t *testing.T) {
	f := startKernel(t)
	f.trains(false, `
func brief(c *csg.Settings) { c.Length = trainer.Steps(10) }
var task = datasets.ShiftedMNIST()
var erm = lab.Fit(task, baseline.ERM(func(c *baseline.Settings) { c.Length = trainer.Steps(10) }))
var plain = lab.Fit(task, csg.New(brief), lab.Device("xla:cpu"))
var ind = lab.Fit(task, csg.Independent(brief))`)
	Contains(t, f.trains(true, "%%\nlab.Show(lab.Compare(erm, plain, ind))"), "<table", "CSG-ind", "xla:cpu", "update_display_data")
	Contains(t, f.trains(false, "%%\nlab.Show(ind, lab.Curves(ind))"), "<table", "image/png")

	f.trains(true, fmt.Sprintf(customLoss, 1))
	f.trains(false, "// A comment.\n"+fmt.Sprintf(customLoss, 1))
	f.trains(true, fmt.Sprintf(customLoss, 0.5))
	Contains(t, f.ask("execute", fmt.Sprintf(customLoss, "float32(math.NaN())"), false), "step 1", "mine", "NaN")
	Contains(t, f.trains(false, "%%\nfmt.Println(6 * 7)"), "42")

	const long = "var long = lab.Fit(task, csg.New(func(c *csg.Settings) { c.Length = trainer.Steps(1e5) }), lab.Device(\"go\"))\n%%\nlab.Show(long)"
	Contains(t, f.ask("interrupt", long, false), "<progress", "<img", "interrupted at step")
	Contains(t, f.trains(false, "%%\nfmt.Println(url.QueryEscape(\"a b\"))"), "a+b")
	Contains(t, f.ask("interrupt", "%%\nlab.Show(long)", false), "resumed at step")

	Contains(t, f.ask("complete", "%%\nlab.Comp‸", true), "Compare")
	Contains(t, f.ask("complete", "%%\nind.‸", true), "LogLikelihood")
	Contains(t, f.ask("inspect", "%%\nlab.Show(lab.Com‸pare(ind))", true), "share a row")
}

func TestCompletionAndHelpBeforeAnyCellHasRun(t *testing.T) {
	f := startKernel(t)
	Contains(t, f.ask("complete", "%%\ncsg.Indep‸", true), "Independent")
	Contains(t, f.ask("complete", "%%\nlab.‸", true), "AccuracyByDomain")
	Contains(t, f.ask("inspect", "var task = datasets.Shifted‸MNIST()", true), "gives its class away")
}

func writeNotebook(t *testing.T, code string) string {
	path := filepath.Join(t.TempDir(), "my [first] notebook.ipynb")
	cell := map[string]any{"cell_type": "code", "id": "a", "metadata": struct{}{}, "execution_count": nil, "outputs": []any{}, "source": code}
	notebook := map[string]any{"nbformat": 4, "nbformat_minor": 5, "metadata": struct{}{}, "cells": []any{cell}}
	NoError(t, os.WriteFile(path, Must(json.Marshal(notebook)), 0o644))
	return path
}

func TestRunNotebookWritesOnlyWhereAsked(t *testing.T) {
	needInstallation(t)
	path, page := writeNotebook(t, "%%\nfmt.Println(6 * 7, device.SIMD)"), filepath.Join(t.TempDir(), "new", "page.html")
	before := Must(os.ReadFile(path))
	var text strings.Builder
	NoError(t, RunNotebook(path, Outputs{Text: &text, HTML: page}))
	Contains(t, text.String(), "42 true")
	Contains(t, string(Must(os.ReadFile(page))), "42 true")
	if !bytes.Equal(before, Must(os.ReadFile(path))) {
		t.Error("the notebook was changed")
	}
}

func TestRunNotebookFailsWithItsCell(t *testing.T) {
	needInstallation(t)
	for code, want := range map[string]string{
		"%%\nfmt.Println(nothing)": "undefined: nothing",
		"%%\nlab.Show(lab.Fit(datasets.ShiftedMNIST(datasets.Classes(3, 11)), csg.New()))": "no image has class 11",
	} {
		ErrorWith(t, RunNotebook(writeNotebook(t, code), Outputs{Text: os.Stdout}), want)
	}
}
