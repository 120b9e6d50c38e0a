/* Asks the window with that id to close, as a window manager would. With no id, it only makes the atoms for that. */
#include <X11/Xlib.h>
#include <stdlib.h>

int main(int argc, char **argv) {
    Display *display = XOpenDisplay(NULL);
    XEvent event = {0};
    if (!display) return 1;
    event.xclient.type = ClientMessage;
    event.xclient.message_type = XInternAtom(display, "WM_PROTOCOLS", False);
    event.xclient.format = 32;
    event.xclient.data.l[0] = (long)XInternAtom(display, "WM_DELETE_WINDOW", False);
    if (argc > 1) {
        event.xclient.window = strtoul(argv[1], NULL, 10);
        XSendEvent(display, event.xclient.window, False, 0, &event);
    }
    return XCloseDisplay(display);
}
