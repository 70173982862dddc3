// Package jupyter is a front end for a Jupyter kernel: it starts one, and runs and interrupts cells.
package jupyter

import (
	"context"
	"crypto/rand"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"syscall"
	"time"

	"github.com/go-zeromq/zmq4"
)

const (
	startTimeout = 30 * time.Second
	retryEvery   = 5 * time.Millisecond
)

// The kernel's sockets. Over Unix sockets, a port is the number that ends the file's name.
const (
	shellPort = iota + 1
	iopubPort
	controlPort
	stdinPort
	heartbeatPort
)

// ErrStopped is returned once the kernel's process has ended.
var ErrStopped = errors.New("the kernel has stopped")

// A Client is connected to one kernel. Only Interrupt may be called while another call is in progress.
type Client struct {
	dir, key       string
	shell, control zmq4.Socket
	incoming       chan message
	// alive ends with the kernel's process.
	alive context.Context
	kill  func() error
	once  sync.Once
}

// Start runs the command that launch returns for a connection file, and connects to it.
// The sockets are in a folder that only this user can enter.
func Start(launch func(connectionFile string) *exec.Cmd) (*Client, error) {
	dir, err := os.MkdirTemp("", "causalnb-")
	if err != nil {
		return nil, err
	}
	c := &Client{dir: dir, key: rand.Text(), incoming: make(chan message, 64)}
	connection, _ := json.Marshal(map[string]any{
		"transport": "ipc", "ip": filepath.Join(dir, "s"), "key": c.key, "signature_scheme": "hmac-sha256",
		"shell_port": shellPort, "iopub_port": iopubPort, "control_port": controlPort, "stdin_port": stdinPort, "hb_port": heartbeatPort,
	})
	path := filepath.Join(dir, "connection.json")
	kernel := launch(path)
	kernel.SysProcAttr = &syscall.SysProcAttr{Setpgid: true} // A terminal's Ctrl-C is for the front end.
	if err = os.WriteFile(path, connection, 0o600); err == nil {
		err = kernel.Start()
	}
	if err != nil {
		return nil, errors.Join(err, os.RemoveAll(dir))
	}
	alive, stopped := context.WithCancel(context.Background())
	c.alive, c.kill = alive, func() error { return syscall.Kill(-kernel.Process.Pid, syscall.SIGKILL) }
	go func() { _ = kernel.Wait(); stopped() }()
	if err := c.connect(); err != nil {
		c.Close()
		return nil, fmt.Errorf("starting the kernel: %w", err)
	}
	return c, nil
}

func (c *Client) connect() error {
	options := []zmq4.Option{
		zmq4.WithDialerRetry(retryEvery), zmq4.WithDialerMaxRetries(int(startTimeout / retryEvery)),
		zmq4.WithLogger(log.New(io.Discard, "", 0)),
	}
	iopub := zmq4.NewSub(c.alive, options...)
	c.shell, c.control = zmq4.NewDealer(c.alive, options...), zmq4.NewDealer(c.alive, options...)
	for port, socket := range map[int]zmq4.Socket{shellPort: c.shell, controlPort: c.control, iopubPort: iopub} {
		if err := socket.Dial(fmt.Sprintf("ipc://%s-%d", filepath.Join(c.dir, "s"), port)); err != nil {
			return err
		}
		go c.receive(socket)
	}
	if err := iopub.SetOption(zmq4.OptionSubscribe, ""); err != nil {
		return err
	}
	// What is published before the subscription arrives is lost, so ask until an answer is published.
	for deadline := time.Now().Add(startTimeout); time.Now().Before(deadline); {
		ctx, cancel := context.WithTimeout(c.alive, 20*retryEvery)
		_, err := c.ask(ctx, "kernel_info_request", struct{}{}, func(message) {})
		if cancel(); err == nil || c.alive.Err() != nil {
			return err
		}
	}
	return errors.New("it does not answer")
}

// ask sends a request, passes on what the kernel publishes for it, and returns the reply once the kernel is idle.
func (c *Client) ask(ctx context.Context, kind string, request any, published func(message)) (reply content, err error) {
	id, err := c.send(c.shell, kind, request)
	for replied, idle := false, false; err == nil && (!replied || !idle); {
		select {
		case <-ctx.Done():
			err = ErrStopped
		case m := <-c.incoming:
			switch {
			case m.parent.ID != id:
			case strings.HasSuffix(m.header.Kind, "_reply"):
				reply, replied = m.content, true
			case m.header.Kind == "status":
				idle = m.content.State == "idle"
			default:
				published(m)
			}
		}
	}
	return reply, err
}

// An Output is something that a cell printed or displayed.
type Output struct {
	// Stream is "stdout" or "stderr", and is empty for a display.
	Stream string
	// Text is what was printed, or a display's plain text.
	Text string
	// PNG is a display's picture, if it has one.
	PNG []byte
	// Live says that a later display may replace this one.
	Live bool
}

// A CellError is a cell's failure, as the kernel words it.
type CellError struct {
	Value string
}

func (e *CellError) Error() string { return e.Value }

// Execute runs a cell, and calls show with each of its outputs.
func (c *Client) Execute(code string, show func(Output)) error {
	request := map[string]any{"code": code, "silent": false, "store_history": true, "allow_stdin": false}
	reply, err := c.ask(c.alive, "execute_request", request, func(m message) {
		switch m.header.Kind {
		case "stream":
			show(Output{Stream: m.content.Name, Text: m.content.Text})
		case "display_data", "update_display_data":
			show(Output{Text: m.content.Data.Plain, PNG: m.content.Data.PNG, Live: m.content.Transient.DisplayID != ""})
		}
	})
	if err == nil && reply.Status != "ok" {
		err = &CellError{reply.Value}
	}
	return err
}

// Interrupt stops the cell that is running.
func (c *Client) Interrupt() error {
	_, err := c.send(c.control, "interrupt_request", struct{}{})
	return err
}

// Close stops the kernel and all that it has started.
func (c *Client) Close() {
	c.once.Do(func() {
		if c.control != nil {
			_, _ = c.send(c.control, "shutdown_request", map[string]any{"restart": false})
		}
		select {
		case <-c.alive.Done():
		case <-time.After(2 * time.Second):
		}
		_, _ = c.kill(), os.RemoveAll(c.dir)
	})
}
