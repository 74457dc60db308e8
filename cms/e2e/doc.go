// Package e2e tests the real programs from outside: `descant serve` under
// crashes and in a browser, and the example backend. It also holds the load
// benchmarks.
package e2e
