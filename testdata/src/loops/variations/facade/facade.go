package facade

import "loops/variations/queue"

type Service struct{ Inbox *queue.Queue[string] }

func (s *Service) Ready() bool { return s.Inbox.IsOpen() }
