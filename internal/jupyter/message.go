package jupyter

import (
	"bytes"
	"crypto/hmac"
	"crypto/rand"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"errors"
	"slices"

	"github.com/go-zeromq/zmq4"
)

// delimiter ends a message's routing frames. The signature, header, parent, metadata and content follow it.
var delimiter = []byte("<IDS|MSG>")

type message struct {
	header, parent header
	content        content
}

type header struct {
	ID      string `json:"msg_id"`
	Kind    string `json:"msg_type"`
	Session string `json:"session"`
	Version string `json:"version"`
}

// content has the fields that are read, of every kind of message.
type content struct {
	State      string `json:"execution_state"`
	Status     string
	Name, Text string
	Value      string `json:"evalue"`
	Data       struct {
		Plain string `json:"text/plain"`
		PNG   []byte `json:"image/png"`
	}
	Transient struct {
		DisplayID string `json:"display_id"`
	}
}

func (c *Client) send(socket zmq4.Socket, kind string, request any) (id string, err error) {
	id = rand.Text()
	head, headErr := json.Marshal(header{id, kind, "causalnb", "5.3"})
	body, err := json.Marshal(request)
	if err := errors.Join(headErr, err); err != nil {
		return "", err
	}
	frames := [][]byte{head, []byte("{}"), []byte("{}"), body}
	signature := hmac.New(sha256.New, []byte(c.key))
	signature.Write(slices.Concat(frames...))
	return id, socket.SendMulti(zmq4.NewMsgFrom(append([][]byte{delimiter, hex.AppendEncode(nil, signature.Sum(nil))}, frames...)...))
}

func (c *Client) receive(socket zmq4.Socket) {
	defer func() { _ = socket.Close() }()
	for {
		received, err := socket.Recv()
		if err != nil {
			return
		}
		frames := received.Frames[slices.IndexFunc(received.Frames, func(frame []byte) bool { return bytes.Equal(frame, delimiter) })+1:]
		if len(frames) < 5 {
			continue
		}
		var m message // A field of another type than expected is left empty.
		_, _, _ = json.Unmarshal(frames[1], &m.header), json.Unmarshal(frames[2], &m.parent), json.Unmarshal(frames[4], &m.content)
		select {
		case c.incoming <- m:
		case <-c.alive.Done():
			return
		}
	}
}
