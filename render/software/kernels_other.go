//go:build !(goexperiment.simd && amd64)

package software

import "github.com/sequa-engine/sequa/render/software/internal/kernel"

func selectKernels() kernelSet {
	if kernel.InstructionSet == "scalar" {
		return kernelSet{"scalar kernels; on amd64 and arm64, a build with GOEXPERIMENT=simd is faster", kernel.New}
	}
	return kernelSet{kernel.InstructionSet + " kernels", kernel.New}
}
