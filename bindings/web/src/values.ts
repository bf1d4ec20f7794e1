/** The plain values that calls take, and their checks. */

/** A position with Y up: `[x, y, z]`, a typed array, or an object such as three.js's `Vector3`. */
export type Vec3 = ArrayLike<number> | { readonly x: number; readonly y: number; readonly z: number };

/** A position in plan: `[x, z]`, or any {@link Vec3}, whose height is left out. */
export type Vec2 = ArrayLike<number> | { readonly x: number; readonly z: number };

type Either = ArrayLike<number> & { x: number; y: number; z: number };

export const x = (point: Vec2): number => (point as Either)[0] ?? (point as Either).x;
export const y = (point: Vec3): number => (point as Either)[1] ?? (point as Either).y;
export const z = (point: Vec3): number => (point as Either)[2] ?? (point as Either).z;

export function plan(point: Vec2): [number, number] {
  return [x(point), (point as Either).length === 2 ? y(point as Vec3) : z(point as Vec3)];
}

/** The module has 4 GiB, and an input is copied into it and then converted. */
const MAX_INPUT_BYTES = 2 ** 30;

function requireRoom(what: string, byteLength: number): void {
  if (byteLength > MAX_INPUT_BYTES) {
    throw new RangeError(`${what} takes ${byteLength} bytes, which is over the limit of 1 GiB`);
  }
}

/** The glue copies from any list of numbers, though its types name one kind of typed array. */
export function numbers<T extends ArrayBufferView = Float64Array>(name: string, list: ArrayLike<number>): T {
  if (typeof list?.length !== "number" || (list.length > 0 && typeof list[0] === "object")) {
    throw new TypeError(`\`${name}\` must be a flat array of numbers`);
  }
  requireRoom(`\`${name}\``, 8 * list.length);
  return list as unknown as T;
}

/** The same for a list that the glue copies as integers, where NaN would become 0 and 256 wrap round. */
export function wholeNumbers<T extends ArrayBufferView>(
  name: string,
  list: ArrayLike<number>,
  max: number,
): T {
  const checked = numbers<T>(name, list);
  for (let at = 0; at < list.length; at++) {
    // An undefined entry is NaN here, whereas `true` and `false` pass as 1 and 0.
    const value = Number(list[at]);
    if (value >>> 0 !== value || value > max) {
      throw new RangeError(`\`${name}[${at}]\` is ${list[at]}, which is not a whole number from 0 to ${max}`);
    }
  }
  return checked;
}

/** The contents of a file. */
export type Bytes = ArrayBuffer | ArrayBufferView;

export function bytes(data: Bytes): Uint8Array {
  requireRoom("the file", data?.byteLength);
  if (ArrayBuffer.isView(data)) {
    return new Uint8Array(data.buffer, data.byteOffset, data.byteLength);
  }
  if (typeof data?.byteLength !== "number") {
    throw new TypeError("the contents of a file must be an ArrayBuffer or a Uint8Array");
  }
  return new Uint8Array(data);
}

/** Refuses the options that nothing has taken, since a misspelt one would silently have no effect. */
export function noOthers(rest: object): void {
  for (const name in rest) {
    throw new TypeError(`there is no option \`${name}\` here`);
  }
}

/** The keys and the values of a table of numbers, in turn. */
export function pairs(table: Readonly<Record<number, number>>): Float64Array {
  return Float64Array.from(Object.entries(table).flat(), Number);
}
