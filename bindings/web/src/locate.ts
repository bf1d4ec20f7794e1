/** In a browser or a worker, a module is fetched from its address. */
export function locate(url: URL): URL | Promise<BufferSource> {
  return url;
}
