// Prints the milliseconds per step of Rapier or Jolt, in wall-clock and CPU time, as JSON.
// usage: node step_time.js rapier|jolt SCENE.json STEP_COUNT
// Gravity is 9.81, the step is 1/60 s, friction is 0.5, and everything else is the engine's default.
import { readFileSync } from "node:fs";
import process from "node:process";

/**
 * @typedef {{primitive: "box" | "sphere" | "capsule", size: number[], position: number[], body?: boolean}} SceneObject
 * @typedef {{objects: SceneObject[], vertices?: number[][], indices?: number[]}} Scene
 * @typedef {{step: () => void, getHeights: () => number[]}} World
 */

// The names are variables, so that this file can be type-checked where the packages are not installed.
const packageNames = { rapier: "@dimforge/rapier3d-deterministic-compat", jolt: "jolt-physics" };

/** @returns {Promise<(scene: Scene) => World>} */
async function loadRapier() {
  const { default: R } = await import(packageNames.rapier);
  await R.init();
  return ({ objects, vertices, indices }) => {
    const world = new R.World({ x: 0, y: -9.81, z: 0 });
    if (vertices && indices) {
      const mesh = R.ColliderDesc.trimesh(new Float32Array(vertices.flat()), new Uint32Array(indices));
      world.createCollider(mesh.setFriction(0.5));
    }
    const bodies = objects.map(({ primitive, size: [w, h, d], position, body }) => {
      const description = body ? R.RigidBodyDesc.dynamic() : R.RigidBodyDesc.fixed();
      const rigidBody = world.createRigidBody(description.setTranslation(...position));
      const collider = {
        box: () => R.ColliderDesc.cuboid(w / 2, h / 2, d / 2),
        sphere: () => R.ColliderDesc.ball(w / 2),
        capsule: () => R.ColliderDesc.capsule((h - w) / 2, w / 2),
      }[primitive]();
      world.createCollider(collider.setFriction(0.5), rigidBody);
      return rigidBody;
    });
    return { step: () => world.step(), getHeights: () => bodies.map((body) => body.translation().y) };
  };
}

/** @returns {Promise<(scene: Scene) => World>} */
async function loadJolt() {
  const J = await (await import(packageNames.jolt)).default();
  return ({ objects, vertices, indices }) => {
    const settings = new J.JoltSettings();
    settings.mMaxBodies = objects.length + 1;
    settings.mMaxBodyPairs = 65536;
    settings.mMaxContactConstraints = 16384;
    const pairFilter = new J.ObjectLayerPairFilterTable(2);
    pairFilter.EnableCollision(0, 1);
    pairFilter.EnableCollision(1, 1);
    const layers = new J.BroadPhaseLayerInterfaceTable(2, 2);
    for (const layer of [0, 1]) layers.MapObjectToBroadPhaseLayer(layer, new J.BroadPhaseLayer(layer));
    settings.mObjectLayerPairFilter = pairFilter;
    settings.mBroadPhaseLayerInterface = layers;
    settings.mObjectVsBroadPhaseLayerFilter = new J.ObjectVsBroadPhaseLayerFilterTable(layers, 2, pairFilter, 2);
    const world = new J.JoltInterface(settings);
    const bodyInterface = world.GetPhysicsSystem().GetBodyInterface();
    /**
     * @param {unknown} shape
     * @param {number[]} position
     * @param {boolean} isDynamic
     */
    const addBody = (shape, position, isDynamic) => {
      const creation = new J.BodyCreationSettings(shape, new J.RVec3(...position), new J.Quat(0, 0, 0, 1),
        isDynamic ? J.EMotionType_Dynamic : J.EMotionType_Static, isDynamic ? 1 : 0);
      creation.mFriction = 0.5;
      const rigidBody = bodyInterface.CreateBody(creation);
      bodyInterface.AddBody(rigidBody.GetID(), J.EActivation_Activate);
      return rigidBody;
    };
    if (vertices && indices) {
      const triangles = new J.TriangleList();
      for (let first = 0; first < indices.length; first += 3) {
        const corners = indices.slice(first, first + 3).map((index) => new J.Vec3(...vertices[index]));
        triangles.push_back(new J.Triangle(...corners));
      }
      addBody(new J.MeshShapeSettings(triangles).Create().Get(), [0, 0, 0], false);
    }
    const bodies = objects.map(({ primitive, size: [w, h, d], position, body }) => {
      const shape = {
        box: () => new J.BoxShape(new J.Vec3(w / 2, h / 2, d / 2)),
        sphere: () => new J.SphereShape(w / 2),
        capsule: () => new J.CapsuleShape((h - w) / 2, w / 2),
      }[primitive]();
      return addBody(shape, position, body ?? false);
    });
    world.GetPhysicsSystem().OptimizeBroadPhase();
    return { step: () => world.Step(1 / 60, 1), getHeights: () => bodies.map((body) => body.GetPosition().GetY()) };
  };
}

const [engine, scenePath, stepCountText] = process.argv.slice(2);
const stepCount = Number(stepCountText);
/** @type {Scene} */
const scene = JSON.parse(readFileSync(scenePath, "utf8"));
const createWorld = await (engine === "rapier" ? loadRapier : loadJolt)();

// The first run warms up the WebAssembly compiler; only the second is reported.
let result;
for (let run = 0; run < 2; run++) {
  const world = createWorld(scene);
  const start = performance.now();
  const startUsage = process.threadCpuUsage();
  for (let step = 0; step < stepCount; step++) world.step();
  const stepMs = (performance.now() - start) / stepCount;
  const { user, system } = process.threadCpuUsage(startUsage);
  const heights = world.getHeights().filter((_, index) => scene.objects[index].body);
  const meanHeight = heights.reduce((sum, y) => sum + y) / heights.length;
  result = { stepMs, cpuMs: (user + system) / 1000 / stepCount, meanHeight };
}
console.log(JSON.stringify(result));
