package cancelledpoll

import (
	"context"
	"fmt"
	"time"
)

func poll(ctx context.Context) error {
	if err := ctx.Err(); err != nil {
		return err
	}
	time.Sleep(time.Second)
	return nil
}

func keep(ctx context.Context) {
	for { // want "^sticky-error"
		if err := poll(ctx); err != nil {
			continue
		}
		fmt.Println("polled")
	}
}
