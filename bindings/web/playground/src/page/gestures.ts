/** Tells taps from drags, for a mouse, a pen or fingers. */

/** A position in the window, in CSS pixels. */
export interface Spot {
  x: number;
  y: number;
}

export interface Drag {
  move(to: Spot): void;
  /** It is called when the pointer lifts after it has moved. */
  drop?(): void;
  /** It is called last, however the drag ended. */
  end?(): void;
}

export interface GestureHandler {
  /** Claims the pointer if something can be dragged from here. Otherwise the camera gets it. */
  grab(at: Spot): Drag | null;
  tap(at: Spot): void;
}

/** A pointer that strays by fewer pixels than this is still a tap. */
const TAP_SLOP = 7;
/** A pointer takes a small thing from up to this many pixels away, since a finger is broad. */
export const REACH = 20;

export function distance(a: Spot, b: Spot): number {
  return Math.hypot(a.x - b.x, a.y - b.y);
}

/** It listens on the canvas's parent, and so can keep a claimed pointer from the camera's controls. */
export function watchGestures(canvas: HTMLCanvasElement, handler: GestureHandler): void {
  const parent = canvas.parentElement as HTMLElement;
  const spot = (event: PointerEvent): Spot => ({ x: event.clientX, y: event.clientY });
  let press: { id: number; from: Spot; drag: Drag | null; isTap: boolean } | null = null;

  const down = (event: PointerEvent): void => {
    if (event.target !== canvas) {
      return;
    }
    if (press && !event.isPrimary) {
      // A second finger makes a pinch, unless the first one is dragging something.
      press.isTap = false;
    } else if (event.isPrimary && event.button === 0) {
      const from = spot(event);
      press = { id: event.pointerId, from, drag: handler.grab(from), isTap: true };
      canvas.setPointerCapture(event.pointerId);
    }
    if (press?.drag) event.stopPropagation();
  };

  const move = (event: PointerEvent): void => {
    if (press?.id === event.pointerId) {
      press.isTap &&= distance(press.from, spot(event)) < TAP_SLOP;
      // The camera must not turn under a finger that only trembles.
      if (press.isTap) event.stopPropagation();
      else press.drag?.move(spot(event));
    }
  };

  const up = (event: PointerEvent): void => {
    if (press?.id !== event.pointerId) {
      return;
    }
    const { from, drag, isTap } = press;
    press = null;
    if (event.type === "pointerup") {
      if (isTap) handler.tap(from);
      else drag?.drop?.();
    }
    drag?.end?.();
  };

  parent.addEventListener("pointerdown", down, { capture: true });
  parent.addEventListener("pointermove", move);
  parent.addEventListener("pointerup", up);
  parent.addEventListener("pointercancel", up);
}
