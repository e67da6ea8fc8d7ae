package stubs

//escape:noalloc
func unknown() // want `unknown is marked //escape:noalloc, but there is no Go body to check`

//escape:ignore noalloc it is a leaf in assembly
func vouched()

//escape:noalloc
func Use() {
	vouched()
	unknown() // want `but it calls unknown, where there is no Go body to check`
}

//escape:noleak p
func leaks(p *int) // want `noleak: p of leaks is marked //escape:noleak, but a function without a Go body leaks`

//escape:noleak p
//go:noescape
func keeps(p *int)
