package route

import "testing"

func BenchmarkParse(b *testing.B) {
	for b.Loop() {
		if _, err := Parse("/api/v2/users/{user}/repos/{repo}"); err != nil {
			b.Fatal(err)
		}
	}
}
