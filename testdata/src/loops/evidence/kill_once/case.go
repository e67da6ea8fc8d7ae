package killonce

import (
	"context"
	"sync"
)

func Watch(ctx context.Context, exited <-chan error, kill func()) error {
	var once sync.Once
	for { // want "^done-ignored"
		select {
		case <-ctx.Done():
			once.Do(kill)
		case err := <-exited:
			return err
		}
	}
}
