package buffer

func Escapes(n int) []int {
	s := make([]int, n)
	return s
}

func Constant() int {
	s := make([]int, 100)
	return len(s)
}

func AlwaysFits(n uint) int {
	s := make([]byte, n%8)
	return len(s)
}

func NeverFits(n int) int {
	s := make([]byte, 4096+n)
	return len(s)
}

var Setting = 1 << 20

func FromSetting() int {
	s := make([]byte, Setting)
	return len(s)
}

func FromCall(size func() int) int {
	s := make([]int, size())
	return len(s)
}

func LargeElements(n int) int {
	s := make([][128]byte, n)
	return len(s)
}

func Shadows(s []int) int {
	if len(s) > 0 {
		s := make([]int, len(s))
		return len(s)
	}
	return 0
}

func Commented(n int) int {
	s := make([]int /* none yet */, 0, n)
	return cap(s)
}

func Recursive(n int) int {
	s := make([]int, n)
	if n == 0 {
		return 0
	}
	return len(s) + Recursive(n-1)
}

func OnErrorPath(n int, err error) int {
	if err != nil {
		s := make([]int, n)
		return len(s)
	}
	return 0
}

func sizedByCaller(n int) int {
	s := make([]int, n)
	return len(s)
}

func Caller() int { return sizedByCaller(500) }
