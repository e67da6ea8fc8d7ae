package machinestep

type m struct {
	pc     int
	halted bool
	code   []int
}

func (x *m) step() {
	switch x.code[x.pc] {
	case 0:
		x.halted = true
	case 1:
		x.pc++
	default:
		x.pc = x.code[x.pc]
	}
}

func (x *m) run() {
	for !x.halted {
		x.step()
	}
}

func Run() { go new(m).run() }
