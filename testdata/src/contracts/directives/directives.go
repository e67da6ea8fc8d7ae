package directives

//escape:noaloc // want `directive: unknown directive .* did you mean noalloc`
func Misspelt() {}

// escape:noalloc // want `directive: this comment has no effect`
func Spaced() {}

//escape:noalloc // want `directive: //escape:noalloc checks nothing here: put it directly above a function`

func Detached() {}

//escape:noleak // want `directive: //escape:noleak needs the names`
func Nameless(p *int) {}

//escape:noalloc // want `directive: .* the compiler makes no code for this function`
func _() { _ = new(int) }

func Dead(n int) {
	if false {
		//escape:noalloc // want `directive: .* the compiler makes no code for this function`
		defer func() { n++ }()
	}
}
