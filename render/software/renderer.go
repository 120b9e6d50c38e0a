package software

import (
	"slices"

	"github.com/sequa-engine/sequa/core/asset"
	"github.com/sequa-engine/sequa/core/geom"
	"github.com/sequa-engine/sequa/core/scene"
	"github.com/sequa-engine/sequa/render/adapter"
	"github.com/sequa-engine/sequa/render/drawlist"
	"github.com/sequa-engine/sequa/render/software/internal/raster"
)

const (
	// More batches than threads even out their loads, and each costs a look-up in every tile.
	batchesPerThread = 4
	// minBatchCost is the work, in units of one triangle, that pays for waking a thread.
	minBatchCost = 4000
	// tilesPerTask keeps two threads off the same cache lines of the image.
	tilesPerTask = 4
)

type renderRequest struct {
	state         *scene.State
	assets        *asset.Library
	width, height int
	// images has either the color buffer, or any of the others.
	images [adapter.Instance + 1][]byte
}

// renderer draws a pass in three stages. One thread lists the jobs. Then all threads turn consecutive jobs into
// batches of triangles and shapes, sorted by tile. Then all threads draw tiles.
type renderer struct {
	background       raster.Value
	isLit, antialias bool
	pool             *threadPool
	assemblers       []*assembler // by thread
	frame            raster.Frame
	jobs             jobList
	// The jobs of batch i are those from batchStarts[i] up to batchStarts[i+1].
	batchStarts []int
	// A method value that is passed to the pool would be allocated each time.
	assembleBatchTask, drawTilesTask func(thread, index int)
}

func newRenderer(options *options, kernels kernelSet) *renderer {
	background := options.BackgroundColor()
	levels := raster.EncodeColor(scene.RGB(background[0], background[1], background[2]))
	r := &renderer{
		background: levels.ToPixel(1), isLit: !options.Unlit, antialias: options.Antialias && !options.Unlit,
		pool: newThreadPool(options.ThreadCount),
	}
	r.jobs = jobList{frame: &r.frame, meshes: newMeshCache(r.pool)}
	for range options.ThreadCount {
		r.assemblers = append(r.assemblers, &assembler{frame: &r.frame, kernels: kernels.create(), isLit: r.isLit})
	}
	r.assembleBatchTask, r.drawTilesTask = r.assembleBatch, r.drawTiles
	return r
}

func (r *renderer) drawPass(request *renderRequest) error {
	r.setUpFrame(request)
	if err := r.jobs.build(request.state.Objects(), request.assets, r.isLit); err != nil {
		return err
	}
	r.divideJobs()
	r.pool.runTasks(len(r.frame.Batches), r.assembleBatchTask)
	r.pool.runTasks((r.frame.ColumnCount*r.frame.RowCount+tilesPerTask-1)/tilesPerTask, r.drawTilesTask)
	return nil
}

func (r *renderer) setUpFrame(request *renderRequest) {
	frame, width, height := &r.frame, request.width, request.height
	frame.Images, frame.IsColor = request.images, request.images[adapter.Color] != nil
	frame.IsSupersampled = frame.IsColor && r.antialias
	if frame.IsSupersampled {
		width, height = 2*width, 2*height
	}
	frame.Width, frame.Height = int32(width), int32(height)
	frame.ColumnCount = (width + raster.TileWidth - 1) / raster.TileWidth
	frame.RowCount = (height + raster.TileHeight - 1) / raster.TileHeight
	frame.View = drawlist.NewView(request.state.Camera(), width, height)
	frame.Projection, frame.Light, frame.Background = raster.NewProjection(&frame.View), raster.Light{Ambient: 1}, 0
	if frame.IsColor {
		frame.Background = r.background
	}
	if frame.IsColor && r.isLit {
		frame.Light = raster.Light{
			Ambient: drawlist.AmbientLight,
			Sky:     frame.View.RotateToView(geom.V(0, drawlist.SkyLight, 0)),
			Sun:     frame.View.RotateToView(drawlist.SunDirection().Scale(drawlist.SunLight)),
		}
	}
}

// divideJobs divides the jobs into batches of about equal cost.
func (r *renderer) divideJobs() {
	batchCost := max(r.jobs.totalCost/(batchesPerThread*len(r.assemblers)), minBatchCost)
	r.batchStarts = append(r.batchStarts[:0], 0)
	cost := 0
	for index := range r.jobs.jobs {
		cost += r.jobs.jobs[index].cost
		if cost >= batchCost || index == len(r.jobs.jobs)-1 {
			r.batchStarts, cost = append(r.batchStarts, index+1), 0
		}
	}
	// Batches past the length keep their memory for a later frame.
	batches, batchCount := r.frame.Batches[:cap(r.frame.Batches)], len(r.batchStarts)-1
	r.frame.Batches = slices.Grow(batches, max(batchCount-len(batches), 0))[:batchCount]
}

func (r *renderer) assembleBatch(thread, index int) {
	r.assemblers[thread].fillBatch(&r.frame.Batches[index], r.jobs.jobs[r.batchStarts[index]:r.batchStarts[index+1]])
}

func (r *renderer) drawTiles(thread, index int) {
	for tile := index * tilesPerTask; tile < min((index+1)*tilesPerTask, r.frame.ColumnCount*r.frame.RowCount); tile++ {
		r.assemblers[thread].kernels.DrawTile(&r.frame, tile)
	}
}
