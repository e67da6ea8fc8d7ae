package setupresult

func wait(setupErr, mgrErr <-chan error) error {
	for { // want "^closed-chan"
		select {
		case err := <-setupErr:
			if err != nil {
				return err
			}
		case err := <-mgrErr:
			return err
		}
	}
}

func Run(setup, run func() error) error {
	s, m := make(chan error, 1), make(chan error, 1)
	go func() { s <- setup(); close(s) }()
	go func() { m <- run() }()
	return wait(s, m)
}
