// Package dualport serves plain and TLS clients on one port, telling them apart
// by their first byte. A client that says nothing delays no other.
package dualport

import (
	"context"
	"crypto/tls"
	"io"
	"net"
	"time"
)

// tlsHandshake is the type of the record that opens every TLS connection. No HTTP method starts with it.
const tlsHandshake = 0x16

type listener struct {
	net.Listener
	config   *tls.Config
	patience time.Duration

	open     context.Context // ends with Close
	stop     context.CancelFunc
	accepted chan net.Conn
	failures chan error
}

// New wraps inner. Accept gives a *tls.Conn for a client that speaks TLS.
// A client that stays silent for as long as patience is dropped.
func New(inner net.Listener, config *tls.Config, patience time.Duration) net.Listener {
	l := &listener{Listener: inner, config: config, patience: patience, accepted: make(chan net.Conn), failures: make(chan error)}
	l.open, l.stop = context.WithCancel(context.Background())
	go l.acceptAll()
	return l
}

func (l *listener) Accept() (net.Conn, error) {
	select {
	case connection := <-l.accepted:
		return connection, nil
	case err := <-l.failures:
		return nil, err
	case <-l.open.Done():
		return nil, net.ErrClosed
	}
}

// Close also drops the clients that have not spoken yet.
func (l *listener) Close() error {
	l.stop()
	return l.Listener.Close()
}

// acceptAll hands each failure to Accept, whose caller decides whether and when to go on.
func (l *listener) acceptAll() {
	for {
		connection, err := l.Listener.Accept()
		if err == nil {
			go l.admit(connection)
			continue
		}
		select {
		case l.failures <- err:
		case <-l.open.Done():
			return
		}
	}
}

func (l *listener) admit(raw net.Conn) {
	drop := func() { _ = raw.Close() }
	keep := context.AfterFunc(l.open, drop)
	connection, err := l.identify(raw)
	if !keep() || err != nil {
		drop()
		return
	}
	select {
	case l.accepted <- connection:
	case <-l.open.Done():
		drop()
	}
}

func (l *listener) identify(raw net.Conn) (net.Conn, error) {
	if err := raw.SetReadDeadline(time.Now().Add(l.patience)); err != nil {
		return nil, err
	}
	first := make([]byte, 1)
	if _, err := io.ReadFull(raw, first); err != nil {
		return nil, err
	}
	if err := raw.SetReadDeadline(time.Time{}); err != nil {
		return nil, err
	}
	whole := &rewound{Conn: raw, unread: first}
	if first[0] == tlsHandshake {
		return tls.Server(whole, l.config), nil
	}
	return whole, nil
}

// rewound is a connection with some bytes put back.
type rewound struct {
	net.Conn
	unread []byte
}

func (r *rewound) Read(into []byte) (int, error) {
	if len(r.unread) == 0 {
		return r.Conn.Read(into)
	}
	n := copy(into, r.unread)
	r.unread = r.unread[n:]
	return n, nil
}

// ReadFrom lets net/http send a file with sendfile.
func (r *rewound) ReadFrom(source io.Reader) (int64, error) { return io.Copy(r.Conn, source) }

// CloseWrite lets net/http end a reply cleanly while the client is still sending.
func (r *rewound) CloseWrite() error {
	if tcp, ok := r.Conn.(*net.TCPConn); ok {
		return tcp.CloseWrite()
	}
	return nil
}
