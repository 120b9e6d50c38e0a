package gltf_test

import (
	"bytes"
	"image"
	"image/jpeg"
	"image/png"
	"strings"
	"testing"

	"github.com/sequa-engine/sequa/internal/testkit"
)

func TestDamagedExternalFileIsRefusedByName(t *testing.T) {
	var pngBuffer, jpegBuffer bytes.Buffer
	pixels := image.NewGray(image.Rect(0, 0, 16, 16))
	testkit.Check(png.Encode(&pngBuffer, pixels))
	testkit.Check(jpeg.Encode(&jpegBuffer, pixels, nil))
	pngFile, jpegFile := pngBuffer.Bytes(), jpegBuffer.Bytes()
	corruptPNG := bytes.Clone(pngFile)
	corruptPNG[len(corruptPNG)-20] ^= 1
	pointer := []byte("version https://git-lfs.github.com/spec/v1\n")
	document := newFixture()
	document.addTexturedMaterial()
	document.GetElement("images", 0)["uri"] = "texture"

	for _, test := range []struct {
		texture, buffer []byte
		expectedError   string
	}{
		{pngFile, document.Buffer, ""},
		{append(bytes.Clone(pngFile), "padding"...), document.Buffer, ""},
		{append(bytes.Clone(jpegFile), "padding"...), document.Buffer, ""},
		{pngFile[:len(pngFile)-15], document.Buffer, `"texture": the PNG image is truncated`},
		{corruptPNG, document.Buffer, `"texture": the PNG image is corrupt: chunk "IDAT"`},
		{jpegFile[:len(jpegFile)-3], document.Buffer, `"texture": the JPEG image is truncated`},
		{pointer, document.Buffer, `"texture" is a Git LFS pointer`},
		{pngFile, pointer, `"buffer" is a Git LFS pointer`},
		{pngFile, document.Buffer[:8], `"buffer": bufferViews[0] ends at byte 36`},
	} {
		files := map[string][]byte{"texture": test.texture, "buffer": test.buffer}
		_, err := buildMesh(document.EncodeJSON("buffer"), "", files)
		isExpected := err == nil
		if test.expectedError != "" {
			isExpected = err != nil && strings.Contains(err.Error(), test.expectedError)
		}
		if !isExpected {
			t.Errorf("error = %v, expected %q", err, test.expectedError)
		}
	}
}
