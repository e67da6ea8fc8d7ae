package copyretry

import "io"

func pump(r io.Reader, w io.Writer) {
	for { // want "^sticky-error"
		if _, err := io.CopyN(w, r, 16); err != nil {
			continue
		}
	}
}
