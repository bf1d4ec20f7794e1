import { readFile } from "node:fs/promises";

/** Node's `fetch` reads no files. */
export function locate(url: URL): Promise<BufferSource> {
  return readFile(url);
}
