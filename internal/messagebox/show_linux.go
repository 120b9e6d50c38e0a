package messagebox

import (
	"encoding/binary"
	"image"
	"slices"

	"github.com/jezek/xgb"
	"github.com/jezek/xgb/xproto"
)

// X11 keysyms.
const (
	keyEscape = 0xff1b
	keyF9     = 0xffc6
)

// window is a top-level X11 window that shows one image.
type window struct {
	connection      *xgb.Conn
	screen          *xproto.ScreenInfo
	id              xproto.Window
	graphicsContext xproto.Gcontext
}

// Show displays message on the X display until the user presses Esc or closes the window. F9 triggers the action.
func Show(message Message) error {
	content, err := drawMessage(message)
	if err != nil {
		return err
	}
	connection, err := xgb.NewConn()
	if err != nil {
		return err
	}
	defer connection.Close()
	w := &window{connection: connection, screen: xproto.Setup(connection).DefaultScreen(connection)}
	if err := w.create(message.Title, content.Rect.Size()); err != nil {
		return err
	}
	for {
		event, protocolErr := connection.WaitForEvent()
		switch event := event.(type) {
		case nil: // the connection closed, or a request failed
			return protocolErr
		case xproto.ExposeEvent:
			w.putImage(content)
		case xproto.ClientMessageEvent: // WM_DELETE_WINDOW is the only protocol registered
			return nil
		case xproto.KeyPressEvent:
			switch w.findKeysym(event.Detail) {
			case keyEscape:
				return nil
			case keyF9:
				_ = message.Action() // the message already shows what the user needs to do this by hand
			}
		}
	}
}

func (w *window) create(title string, size image.Point) (err error) {
	w.id, err = xproto.NewWindowId(w.connection)
	if err != nil {
		return err
	}
	w.graphicsContext, err = xproto.NewGcontextId(w.connection)
	if err != nil {
		return err
	}
	x, y := max(int(w.screen.WidthInPixels)-size.X, 0)/2, max(int(w.screen.HeightInPixels)-size.Y, 0)/2
	xproto.CreateWindow(w.connection, w.screen.RootDepth, w.id, w.screen.Root,
		int16(x), int16(y), uint16(size.X), uint16(size.Y), 0, xproto.WindowClassInputOutput, w.screen.RootVisual,
		xproto.CwBackPixel|xproto.CwEventMask,
		[]uint32{w.screen.BlackPixel, xproto.EventMaskExposure | xproto.EventMaskKeyPress})
	xproto.CreateGC(w.connection, w.graphicsContext, xproto.Drawable(w.id), 0, nil)
	w.setTextProperty(xproto.AtomWmName, xproto.AtomString, title)
	w.setTextProperty(w.internAtom("_NET_WM_NAME"), w.internAtom("UTF8_STRING"), title)
	w.setAtomProperty("WM_PROTOCOLS", "WM_DELETE_WINDOW")
	w.setAtomProperty("_NET_WM_WINDOW_TYPE", "_NET_WM_WINDOW_TYPE_DIALOG")
	return xproto.MapWindowChecked(w.connection, w.id).Check()
}

func (w *window) internAtom(name string) xproto.Atom {
	reply, _ := xproto.InternAtom(w.connection, false, uint16(len(name)), name).Reply()
	if reply == nil {
		return xproto.AtomNone
	}
	return reply.Atom
}

func (w *window) setTextProperty(property, encoding xproto.Atom, text string) {
	xproto.ChangeProperty(w.connection, xproto.PropModeReplace, w.id, property, encoding,
		8, uint32(len(text)), []byte(text))
}

func (w *window) setAtomProperty(property, value string) {
	xproto.ChangeProperty(w.connection, xproto.PropModeReplace, w.id, w.internAtom(property), xproto.AtomAtom,
		32, 1, binary.LittleEndian.AppendUint32(nil, uint32(w.internAtom(value))))
}

func (w *window) findKeysym(code xproto.Keycode) xproto.Keysym {
	reply, _ := xproto.GetKeyboardMapping(w.connection, code, 1).Reply()
	if reply == nil || len(reply.Keysyms) == 0 {
		return 0
	}
	return reply.Keysyms[0]
}

// putImage sends content as BGRX pixels, one row per request, because a request's size is limited.
func (w *window) putImage(content *image.RGBA) {
	for y := range content.Rect.Dy() {
		row := slices.Clone(content.Pix[y*content.Stride:][:content.Stride])
		for pixel := range slices.Chunk(row, 4) {
			pixel[0], pixel[2] = pixel[2], pixel[0]
		}
		xproto.PutImage(w.connection, xproto.ImageFormatZPixmap, xproto.Drawable(w.id), w.graphicsContext,
			uint16(content.Rect.Dx()), 1, 0, int16(y), 0, w.screen.RootDepth, row)
	}
}
