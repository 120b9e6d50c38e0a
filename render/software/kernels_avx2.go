//go:build goexperiment.simd && amd64

package software

import (
	"simd/archsimd"

	"github.com/sequa-engine/sequa/render/software/internal/kernel"
	"github.com/sequa-engine/sequa/render/software/internal/kernel/fallback"
)

func selectKernels() kernelSet {
	if archsimd.X86.AVX2() {
		return kernelSet{kernel.InstructionSet + " kernels", kernel.New}
	}
	return kernelSet{fallback.InstructionSet + " kernels, since this CPU has no AVX2", fallback.New}
}
