/** Reads parts of a world file, wherever it is. */

import { type Bytes, bytes } from "./values.js";

/** A file that you read in a way of your own, as with credentials or from a cache. */
export interface RangeReader {
  /** Its length in bytes. */
  size: number;
  /** Gives the bytes from `start` up to `end`. */
  read(start: number, end: number): Promise<Bytes>;
}

/** A `.nav` file: its address, a `Blob` or `File`, its bytes, or a reader of your own. */
export type WorldSource = string | URL | Blob | Bytes | RangeReader;

export async function openSource(source: WorldSource): Promise<RangeReader> {
  if (typeof source === "string" || source instanceof URL) {
    return openUrl(source);
  }
  if (source instanceof Blob) {
    return { size: source.size, read: (start, end) => source.slice(start, end).arrayBuffer() };
  }
  if ("read" in source) {
    return source;
  }
  const whole = bytes(source);
  return { size: whole.length, read: async (start, end) => whole.subarray(start, end) };
}

function fileSize(part: Response): number {
  return Number(part.headers.get("Content-Range")?.split("/")[1]);
}

async function openUrl(url: string | URL): Promise<RangeReader> {
  const request = async (start: number, end: number): Promise<Response> => {
    const response = await fetch(url, { headers: { Range: `bytes=${start}-${end - 1}` } });
    if (!response.ok) {
      throw new Error(`${url} gave the status ${response.status}`);
    }
    return response;
  };
  const probe = await request(0, 1);
  const body = await probe.arrayBuffer();
  // A server may ignore the range and send the whole file.
  if (probe.status !== 206) {
    return openSource(body);
  }
  const size = fileSize(probe);
  if (!Number.isInteger(size)) {
    throw new Error(`${url} does not tell its size: another origin must expose the header Content-Range`);
  }
  const read = async (start: number, end: number): Promise<Bytes> => {
    const response = await request(start, end);
    const data = await response.arrayBuffer();
    // Parts of two files would pass for damaged tiles, which are never tried again.
    const sizeNow = response.status === 206 ? fileSize(response) : data.byteLength;
    if (sizeNow !== size) {
      throw new Error(`${url} has changed from ${size} bytes to ${sizeNow}: open the stream again`);
    }
    return response.status === 206 ? data : data.slice(start, end);
  };
  return { size, read };
}
