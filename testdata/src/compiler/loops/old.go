//go:build go1.21

package loops

func shared(s []int) int {
	var p *int
	for _, v := range s {
		p = &v
	}
	for i := 0; i < 3; i++ {
		p = &i
	}
	return *p
}

func sharedCapture(s []int) {
	for _, v := range s {
		later = func() int { return v }
	}
}

func oldCallsNew() { addressKept(3) }
