// Package distant calls a method of a package that it does not import.
package distant

import "loops/variations/facade"

func await(s *facade.Service) {
	for { // want "^state-poll"
		if _, ok := s.Inbox.TryPop(); ok {
			return
		}
	}
}
