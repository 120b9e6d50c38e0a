// Package chaos holds the fault-injection test of a Core and its child processes. It needs the built programs, so it
// has the build tag "chaos" and the test suite of the real programs runs it.
package chaos
