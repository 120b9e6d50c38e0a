// Package diagnostics prints what the doctor command finds, for the Core and the renderer.
package diagnostics

import "fmt"

// PrintResult prints the details of an available capability, or err, which says how to obtain it.
func PrintResult(capability, details string, err error) {
	status := "yes"
	if err != nil {
		status, details = "no", err.Error()
	}
	fmt.Printf("%-3s  %-20s  %s\n", status, capability, details)
}
