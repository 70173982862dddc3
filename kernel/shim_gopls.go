package kernel

import (
	"bufio"
	"encoding/json"
	"fmt"
	"io"
	"net"
	"net/textproto"
	"net/url"
	"os"
	"os/exec"
	"strconv"
	"strings"
)

// goplsShim stands between GoNB and gopls, on the socket that GoNB names. GoNB skips goimports for a cell
// that does not parse, and a cell that ends in "run." does not, so the imports are added on the way.
func goplsShim(args []string) error {
	if len(args) != 2 || args[0] != "-listen" || !strings.HasPrefix(args[1], "unix;") {
		return replaceProcess(toolPath("gopls"), args, os.Environ())
	}
	listener, err := net.Listen("unix", strings.TrimPrefix(args[1], "unix;"))
	if err != nil {
		return err
	}
	defer func() { _ = listener.Close() }()
	for {
		conn, err := listener.Accept()
		if err != nil {
			return err
		}
		served := serveGopls(conn)
		_ = conn.Close()
		if served {
			return nil // GoNB has gone, perhaps without stopping this process.
		}
	}
}

// serveGopls reports whether GoNB got past the handshake. If that was too slow, GoNB connects again.
func serveGopls(conn net.Conn) (served bool) {
	gopls := exec.Command(toolPath("gopls"), "serve")
	gopls.Stdout = conn
	toGopls, err := gopls.StdinPipe()
	if err != nil || gopls.Start() != nil {
		return false
	}
	defer func() { _, _ = toGopls.Close(), gopls.Wait() }()
	for reader, count := textproto.NewReader(bufio.NewReader(conn)), 0; ; count++ {
		message, err := readMessage(reader)
		if err == nil && !opensLibrary(message) {
			message = withImports(message)
			_, err = fmt.Fprintf(toGopls, "Content-Length: %d\r\n\r\n%s", len(message), message)
		}
		if err != nil {
			return count > 1
		}
	}
}

func readMessage(reader *textproto.Reader) ([]byte, error) {
	header, err := reader.ReadMIMEHeader()
	if err != nil {
		return nil, err
	}
	length, err := strconv.ParseInt(header.Get("Content-Length"), 10, 64)
	if err != nil {
		return nil, err
	}
	return io.ReadAll(io.LimitReader(reader.R, length))
}

// opensLibrary finds GoNB's notice of a library file, which it takes for one being edited. gopls would analyse them all.
func opensLibrary(message []byte) bool {
	var parsed struct {
		Method string
		Params struct{ TextDocument struct{ URI string } }
	}
	_ = json.Unmarshal(message, &parsed)
	file, err := url.Parse(parsed.Params.TextDocument.URI)
	return err == nil && strings.HasPrefix(parsed.Method, "textDocument/did") && strings.HasPrefix(file.Path, sourceDir()+"/")
}

// withImports adds imports to the program text in a didOpen or didChange notification.
func withImports(message []byte) []byte {
	var parsed map[string]any
	_ = json.Unmarshal(message, &parsed) // Whatever is not understood passes through.
	params, _ := parsed["params"].(map[string]any)
	changes, _ := params["contentChanges"].([]any)
	for _, item := range append(changes, params["textDocument"]) {
		document, _ := item.(map[string]any)
		if text, _ := document["text"].(string); strings.HasPrefix(text, "package main") {
			imported, _ := addImports([]byte(text))
			document["text"] = string(imported)
			message, _ = json.Marshal(parsed)
		}
	}
	return message
}
