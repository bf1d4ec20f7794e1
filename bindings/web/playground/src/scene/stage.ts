/** The renderer, the lights and the camera. */

import {
  Box3,
  Color,
  DirectionalLight,
  HemisphereLight,
  type Object3D,
  PerspectiveCamera,
  Raycaster,
  Scene,
  Vector2,
  Vector3,
  WebGLRenderer,
} from "three";
import { OrbitControls } from "three/addons/controls/OrbitControls.js";
import { distance, REACH, type Spot } from "../page/gestures.js";

const FIELD_OF_VIEW = 32;
const TO_CAMERA = new Vector3(-0.5, 0.85, 0.75).normalize();
/** A flat level is a map, which is easier to know when it is seen square on. */
const TO_CAMERA_OVER_MAP = new Vector3(0, 1, 0.55).normalize();
const TO_SUN = new Vector3(-0.75, 0.95, 0.12).normalize();

export class Stage {
  readonly scene = new Scene();
  readonly renderer: WebGLRenderer;
  readonly #canvas: HTMLCanvasElement;
  readonly #camera = new PerspectiveCamera(FIELD_OF_VIEW);
  readonly #controls: OrbitControls;
  readonly #sun = new DirectionalLight(0xfff1dc, 2.2);
  readonly #size = new Vector2();
  /** The points that a fitted view holds. */
  #subject: Vector3[] = [];
  #span = 1;
  /** Until the visitor moves the camera, it keeps the level fitted as the window changes. */
  #isFitted = true;

  constructor(canvas: HTMLCanvasElement) {
    this.#canvas = canvas;
    this.renderer = new WebGLRenderer({ canvas, antialias: true });
    // Only things that rarely move cast shadows, so the shadow map is drawn on demand.
    this.renderer.shadowMap.enabled = true;
    this.renderer.shadowMap.autoUpdate = false;
    this.#sun.castShadow = true;
    this.#sun.shadow.mapSize.setScalar(2048);
    this.scene.add(this.#sun, this.#sun.target, new HemisphereLight(0xe4f1ff, 0xf0dcc0, 1.55));

    this.#controls = new OrbitControls(this.#camera, canvas);
    this.#controls.maxPolarAngle = 0.48 * Math.PI;
    this.#controls.screenSpacePanning = false;
    this.#controls.zoomToCursor = true;
    this.#controls.addEventListener("start", () => {
      this.#isFitted = false;
    });
    canvas.addEventListener("webglcontextrestored", () => this.redrawShadows());
  }

  /** Lights a level, and fits the view to some of its points. The camera comes as close as `detail`. */
  present(subject: Vector3[], detail: number, background: number): void {
    const bounds = new Box3().setFromPoints(subject);
    this.#subject = subject;
    this.#span = bounds.getSize(new Vector3()).length();
    this.#controls.minDistance = Math.min(detail, this.#span);
    this.#controls.maxDistance = 10 * this.#span;
    this.scene.background = new Color(background);

    const { position, target, shadow } = this.#sun;
    const half = 0.55 * this.#span;
    position.copy(bounds.getCenter(target.position)).addScaledVector(TO_SUN, this.#span);
    Object.assign(shadow.camera, { left: -half, right: half, bottom: -half, top: half });
    Object.assign(shadow.camera, { near: 0, far: 2 * this.#span }).updateProjectionMatrix();
    shadow.normalBias = this.#span / 900;
    shadow.bias = -0.0003;
    this.fit();
  }

  fit(): void {
    this.#resize();
    const [camera, { target }] = [this.#camera, this.#controls];
    const bounds = new Box3().setFromPoints(this.#subject);
    const toCamera = bounds.min.y === bounds.max.y ? TO_CAMERA_OVER_MAP : TO_CAMERA;
    camera.position.copy(bounds.getCenter(target)).add(toCamera);
    camera.lookAt(target);
    const toView = camera.quaternion.clone().invert();
    const inView = this.#subject.map((point) => point.clone().sub(target).applyQuaternion(toView));

    // Along each axis, the two sides of the frustum close in until they touch the subject.
    const enclose = (axis: "x" | "y", slope: number): { middle: number; range: number } => {
      let [low, high] = [Number.POSITIVE_INFINITY, Number.NEGATIVE_INFINITY];
      for (const point of inView) {
        low = Math.min(low, point[axis] - slope * point.z);
        high = Math.max(high, point[axis] + slope * point.z);
      }
      return { middle: (low + high) / 2, range: (high - low) / (2 * slope) };
    };
    const slope = Math.tan((FIELD_OF_VIEW * Math.PI) / 360);
    const [across, up] = [enclose("x", 0.94 * slope * camera.aspect), enclose("y", 0.86 * slope)];
    camera.position.set(across.middle, up.middle, Math.max(across.range, up.range));
    camera.position.applyQuaternion(camera.quaternion).add(target);
    const drop = (target.y - camera.position.y) / toCamera.y;
    target.copy(camera.position).addScaledVector(toCamera, drop);
    this.#controls.update();
    this.#aim();
    this.#isFitted = true;
  }

  redrawShadows(): void {
    this.renderer.shadowMap.needsUpdate = true;
  }

  render(): void {
    if (this.#resize() && this.#isFitted) this.fit();
    this.#aim();
    this.renderer.render(this.scene, this.#camera);
  }

  /** The width in world units of one CSS pixel, at the point that the camera turns round. */
  get pixel(): number {
    return (2 * this.#controls.getDistance() * Math.tan((FIELD_OF_VIEW * Math.PI) / 360)) / this.#size.y;
  }

  ray({ x, y }: Spot): Raycaster {
    const { left, top, width, height } = this.#canvas.getBoundingClientRect();
    const raycaster = new Raycaster();
    const inView = new Vector2((2 * (x - left)) / width - 1, 1 - (2 * (y - top)) / height);
    raycaster.setFromCamera(inView, this.#camera);
    return raycaster;
  }

  project(point: Vector3): Spot {
    const { left, top, width, height } = this.#canvas.getBoundingClientRect();
    const { x, y } = point.clone().project(this.#camera);
    return { x: left + ((1 + x) * width) / 2, y: top + ((1 - y) * height) / 2 };
  }

  /** The thing whose model is under a pointer, or else the nearest one within a finger's reach. */
  pick<T extends { model: Object3D }>(things: readonly T[], at: Spot): T | undefined {
    const ray = this.ray(at);
    const gap = ({ model }: T): number => {
      model.updateMatrixWorld();
      return ray.intersectObject(model).length > 0 ? 0 : distance(at, this.project(model.position));
    };
    const near = things.map((thing) => ({ thing, gap: gap(thing) })).filter(({ gap }) => gap < REACH);
    return near.sort((a, b) => a.gap - b.gap)[0]?.thing;
  }

  /** The depth range follows the zoom, so that levels of any size keep their precision. */
  #aim(): void {
    const range = this.#controls.getDistance();
    this.#camera.near = range / 30;
    this.#camera.far = 3 * (range + this.#span);
    this.#camera.updateProjectionMatrix();
    this.#camera.updateMatrixWorld();
  }

  /** Tells whether the canvas has a new size. */
  #resize(): boolean {
    const { clientWidth: width, clientHeight: height } = this.#canvas;
    if (width === 0 || height === 0 || (width === this.#size.x && height === this.#size.y)) {
      return false;
    }
    this.#size.set(width, height);
    this.renderer.setDrawingBufferSize(width, height, Math.min(devicePixelRatio, 2));
    this.#camera.aspect = width / height;
    return true;
  }
}
