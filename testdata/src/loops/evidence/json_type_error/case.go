package jsontypeerror

import (
	"encoding/json"
	"errors"
)

func all(d *json.Decoder) (n int) {
	for {
		var v int
		err := d.Decode(&v)
		var te *json.UnmarshalTypeError
		if errors.As(err, &te) {
			continue
		}
		if err != nil {
			return
		}
		n += v
	}
}
