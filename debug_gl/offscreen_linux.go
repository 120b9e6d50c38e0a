package debuggl

/*
#cgo pkg-config: egl
#define EGL_NO_X11
#include <stdlib.h>
#include <EGL/egl.h>
#include <EGL/eglext.h>

#define MAX_DEVICES 16

// These two are extensions, which are callable only through function pointers.

static int query_devices(EGLDeviceEXT *devices) {
	PFNEGLQUERYDEVICESEXTPROC query = (PFNEGLQUERYDEVICESEXTPROC)eglGetProcAddress("eglQueryDevicesEXT");
	EGLint count = 0;
	return query && query(MAX_DEVICES, devices, &count) ? count : 0;
}

static const char *query_device_extensions(EGLDeviceEXT device) {
	PFNEGLQUERYDEVICESTRINGEXTPROC query =
		(PFNEGLQUERYDEVICESTRINGEXTPROC)eglGetProcAddress("eglQueryDeviceStringEXT");
	return query ? query(device, EGL_EXTENSIONS) : NULL;
}
*/
import "C"

import (
	"errors"
	"os"
	"strings"
	"unsafe"

	"github.com/go-gl/gl/v3.3-core/gl"
)

// offscreenContext is a GL context that needs no display.
type offscreenContext struct {
	display C.EGLDisplay
	context C.EGLContext
}

// listDisplays returns the candidates for a context: each GPU, then Mesa's surfaceless platform.
func listDisplays() []C.EGLDisplay {
	var displays []C.EGLDisplay
	var devices [C.MAX_DEVICES]C.EGLDeviceEXT
	if os.Getenv("LIBGL_ALWAYS_SOFTWARE") != "1" {
		for _, device := range devices[:C.query_devices(&devices[0])] {
			if !strings.Contains(C.GoString(C.query_device_extensions(device)), "EGL_MESA_device_software") {
				display := C.eglGetPlatformDisplay(C.EGL_PLATFORM_DEVICE_EXT, unsafe.Pointer(device), nil)
				displays = append(displays, display)
			}
		}
	}
	return append(displays, C.eglGetPlatformDisplay(C.EGL_PLATFORM_SURFACELESS_MESA, nil, nil))
}

func openOffscreenContext() (*offscreenContext, error) {
	for _, display := range listDisplays() {
		o := &offscreenContext{display: display}
		if o.makeCurrent() {
			return o, gl.InitWithProcAddrFunc(getProcAddress)
		}
		o.close()
	}
	return nil, errors.New("EGL offers no OpenGL 3.3 here; install Mesa (apt install libegl-mesa0 libgl1-mesa-dri)")
}

func (o *offscreenContext) makeCurrent() bool {
	if C.eglInitialize(o.display, nil, nil) == C.EGL_FALSE || C.eglBindAPI(C.EGL_OPENGL_API) == C.EGL_FALSE {
		return false
	}
	var config C.EGLConfig
	var count C.EGLint
	attributes := []C.EGLint{
		C.EGL_SURFACE_TYPE, C.EGL_PBUFFER_BIT, C.EGL_RENDERABLE_TYPE, C.EGL_OPENGL_BIT, C.EGL_NONE,
	}
	if C.eglChooseConfig(o.display, &attributes[0], &config, 1, &count) == C.EGL_FALSE || count == 0 {
		return false
	}
	version := []C.EGLint{
		C.EGL_CONTEXT_MAJOR_VERSION, 3, C.EGL_CONTEXT_MINOR_VERSION, 3,
		C.EGL_CONTEXT_OPENGL_PROFILE_MASK, C.EGL_CONTEXT_OPENGL_CORE_PROFILE_BIT, C.EGL_NONE,
	}
	o.context = C.eglCreateContext(o.display, config, nil, &version[0])
	return o.context != nil && C.eglMakeCurrent(o.display, nil, nil, o.context) == C.EGL_TRUE
}

func getProcAddress(name string) unsafe.Pointer {
	cName := C.CString(name)
	defer C.free(unsafe.Pointer(cName))
	return unsafe.Pointer(C.eglGetProcAddress(cName))
}

// close leaves the display initialized: the whole process shares it, and it has no reference count.
func (o *offscreenContext) close() {
	if o.context != nil {
		C.eglMakeCurrent(o.display, nil, nil, nil)
		C.eglDestroyContext(o.display, o.context)
	}
}
