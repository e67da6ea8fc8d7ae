package app

//escape:noalloc
func Broken(n int) []byte { return make([]byte, n) }

func Needless() int {
	return 1 //escape:ignore returned nothing is here
}
