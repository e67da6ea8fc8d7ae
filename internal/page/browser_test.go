//go:build slow

package page_test

import (
	"bufio"
	"encoding/json"
	"os"
	"os/exec"
	"strings"
	"testing"
	"time"
)

// A browser is one tab of headless Chromium, driven through the DevTools protocol
// on a pair of pipes.
type browser struct {
	t        *testing.T
	requests *os.File
	replies  *os.File
	reader   *bufio.Reader
	session  string
	lastID   int
	events   map[string][]string // their parameters, by method
}

type params map[string]any

func startBrowser(t *testing.T) *browser {
	t.Helper()
	flags := []string{
		"--headless", "--disable-gpu", "--disable-quic", "--no-first-run", "--disable-background-networking",
		"--disable-component-update", "--disable-sync", "--remote-debugging-pipe",
	}
	if os.Geteuid() == 0 {
		flags = append(flags, "--no-sandbox")
	}
	// Not t.TempDir: a child of the browser may still write there as it exits.
	profile, err := os.MkdirTemp("", "chromium")
	check(t, err)
	theirRequests, requests, err := os.Pipe()
	check(t, err)
	replies, theirReplies, err := os.Pipe()
	check(t, err)
	cmd := exec.Command("chromium", append(flags, "--user-data-dir="+profile)...)
	cmd.ExtraFiles = []*os.File{theirRequests, theirReplies}
	check(t, cmd.Start())
	theirRequests.Close()
	theirReplies.Close()
	t.Cleanup(func() {
		requests.Close() // which ends the browser
		_ = cmd.Wait()
		replies.Close()
		os.RemoveAll(profile)
	})

	b := &browser{t: t, requests: requests, replies: replies, reader: bufio.NewReader(replies), events: map[string][]string{}}
	var tab struct{ TargetID, SessionID string }
	b.call("Target.createTarget", params{"url": "about:blank"}, &tab)
	b.call("Target.attachToTarget", params{"targetId": tab.TargetID, "flatten": true}, &tab)
	b.session = tab.SessionID
	for _, domain := range []string{"Page", "Runtime", "Network", "Log"} {
		b.call(domain+".enable", params{}, nil)
	}
	b.call("Emulation.setDeviceMetricsOverride", params{"width": 1280, "height": 760, "deviceScaleFactor": 1, "mobile": false}, nil)
	return b
}

type message struct {
	ID                    int
	Method                string
	Params, Result, Error json.RawMessage
}

func (b *browser) receive() (m message) {
	b.t.Helper()
	check(b.t, b.replies.SetReadDeadline(time.Now().Add(3*time.Minute)))
	data, err := b.reader.ReadBytes(0)
	check(b.t, err)
	check(b.t, json.Unmarshal(data[:len(data)-1], &m))
	b.events[m.Method] = append(b.events[m.Method], string(m.Params))
	return m
}

func (b *browser) call(method string, arguments params, result any) {
	b.t.Helper()
	b.lastID++
	request := params{"id": b.lastID, "method": method, "params": arguments}
	if b.session != "" {
		request["sessionId"] = b.session
	}
	data, err := json.Marshal(request)
	check(b.t, err)
	_, err = b.requests.Write(append(data, 0))
	check(b.t, err)
	reply := b.receive()
	for reply.ID != b.lastID {
		reply = b.receive()
	}
	if reply.Error != nil {
		b.t.Fatalf("%s: %s", method, reply.Error)
	}
	if result != nil {
		check(b.t, json.Unmarshal(reply.Result, result))
	}
}

// open loads a file in a new document.
func (b *browser) open(file string) {
	b.t.Helper()
	for _, url := range []string{"about:blank", "file://" + file} {
		b.call("Page.navigate", params{"url": url}, nil)
		for b.eval(`location.href.startsWith("`+url[:5]+`") && document.readyState`) != "complete" {
			time.Sleep(20 * time.Millisecond)
		}
	}
}

// eval returns the value of an expression, as a string.
func (b *browser) eval(expression string) string {
	b.t.Helper()
	var reply struct {
		Result           struct{ Value string }
		ExceptionDetails json.RawMessage
	}
	b.call("Runtime.evaluate", params{"expression": "(async () => String(await (" + expression + ")))()", "awaitPromise": true}, &reply)
	if reply.ExceptionDetails != nil {
		b.t.Fatalf("%s: %s", expression, reply.ExceptionDetails)
	}
	return reply.Result.Value
}

// text returns the text of the elements that a selector matches, a line for each.
func (b *browser) text(selector string) string {
	b.t.Helper()
	return b.eval("[...document.querySelectorAll(`" + selector + "`)].map((e) => e.textContent).join('\\n')")
}

func (b *browser) expect(selector, want string) {
	b.t.Helper()
	if got := b.text(selector); !strings.Contains(got, want) {
		b.t.Errorf("%s has %q, which lacks %q", selector, got, want)
	}
}

// press sends keys as a user would: characters, or names such as ArrowDown.
func (b *browser) press(keys ...string) {
	b.t.Helper()
	codes := map[string]int{"Tab": 9, "Enter": 13, "Home": 36, "ArrowUp": 38, "ArrowDown": 40}
	for _, key := range keys {
		down := params{"type": "keyDown", "key": key, "windowsVirtualKeyCode": codes[key]}
		if len(key) == 1 {
			down["text"] = key
		}
		b.call("Input.dispatchKeyEvent", down, nil)
		b.call("Input.dispatchKeyEvent", params{"type": "keyUp", "key": key}, nil)
	}
}

// click presses the mouse on the first element that has the selector and the text.
func (b *browser) click(selector, text string) {
	b.t.Helper()
	var at [2]float64
	check(b.t, json.Unmarshal([]byte(b.eval("(() => {"+
		"const e = [...document.querySelectorAll(`"+selector+"`)].find((e) => e.textContent.includes(`"+text+"`));"+
		"e.scrollIntoView({block: 'center'}); const r = e.getBoundingClientRect(); return `[${r.x + 8}, ${r.y + r.height / 2}]`})()")), &at))
	for _, kind := range []string{"mousePressed", "mouseReleased"} {
		b.call("Input.dispatchMouseEvent", params{"type": kind, "x": at[0], "y": at[1], "button": "left", "clickCount": 1}, nil)
	}
}

func (b *browser) choose(id, value string) {
	b.t.Helper()
	b.eval("Object.assign(document.getElementById('" + id + "'), {value: `" + value + "`}).dispatchEvent(new Event('input', {bubbles: true}))")
}

// checkQuiet fails if the page threw, logged, opened a dialog or made a request.
func (b *browser) checkQuiet() {
	b.t.Helper()
	b.eval("new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done)))")
	for _, method := range []string{"Runtime.exceptionThrown", "Log.entryAdded", "Page.javascriptDialogOpening"} {
		for _, event := range b.events[method] {
			b.t.Errorf("%s: %s", method, event)
		}
	}
	for _, event := range b.events["Network.requestWillBeSent"] {
		if !strings.Contains(event, `"type":"Document"`) {
			b.t.Errorf("request: %s", event)
		}
	}
}
