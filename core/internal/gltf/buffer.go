package gltf

import (
	"bytes"
	"encoding/base64"
	"errors"
	"fmt"
	"net/url"
	"strings"
)

// readURI returns the contents of a data URI or of a file relative to the model.
func (m *Model) readURI(uri string) ([]byte, error) {
	if strings.HasPrefix(uri, "data:") {
		header, payload, _ := strings.Cut(uri, ",")
		if !strings.HasSuffix(header, ";base64") {
			return nil, fmt.Errorf("data URI %.60q is not base64", header)
		}
		return base64.RawStdEncoding.DecodeString(strings.TrimRight(payload, "="))
	}
	if uri == "" {
		return nil, errors.New("uri is missing")
	}
	path, err := url.PathUnescape(uri)
	if err != nil { // some exporters write a file name's "%" unescaped
		path = uri
	}
	contents, err := m.readFile(path)
	if err == nil && isLFSPointer(contents) {
		return nil, fmt.Errorf("%.200q is a Git LFS pointer; run git lfs pull", path)
	}
	return contents, err
}

func isLFSPointer(contents []byte) bool {
	return bytes.HasPrefix(contents, []byte("version https://git-lfs"))
}

// prefixFileName adds to err the file that uri names, if it names one.
func prefixFileName(uri string, err error) error {
	if uri == "" || strings.HasPrefix(uri, "data:") {
		return err
	}
	return fmt.Errorf("%.200q: %w", uri, err)
}

func (m *Model) loadBuffer(index uint32) ([]byte, error) {
	if data, isCached := m.bufferCache[index]; isCached {
		return data, nil
	}
	buffer, err := getElement(m.Buffers, "buffers", index)
	if err != nil {
		return nil, err
	}
	if index == 0 && buffer.URI == "" && m.binaryChunk != nil {
		return m.binaryChunk, nil
	}
	data, err := m.readURI(buffer.URI)
	if err != nil {
		return nil, fmt.Errorf("buffers[%d]: %w", index, err)
	}
	m.bufferCache[index] = data
	return data, nil
}

func (m *Model) loadBufferView(index uint32) (data []byte, byteStride int, err error) {
	view, err := getElement(m.BufferViews, "bufferViews", index)
	if err != nil {
		return nil, 0, err
	}
	buffer, err := m.loadBuffer(view.Buffer)
	if err != nil {
		return nil, 0, err
	}
	const maxByteStride = 252
	end := int(view.ByteOffset) + int(view.ByteLength)
	switch {
	case end > len(buffer):
		err = fmt.Errorf("bufferViews[%d] ends at byte %d of a buffer of %d", index, end, len(buffer))
		return nil, 0, prefixFileName(m.Buffers[view.Buffer].URI, err)
	case view.ByteStride > maxByteStride:
		return nil, 0, fmt.Errorf("bufferViews[%d].byteStride %d exceeds %d", index, view.ByteStride, maxByteStride)
	}
	return buffer[view.ByteOffset:end], int(view.ByteStride), nil
}
