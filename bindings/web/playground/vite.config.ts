import { defineConfig } from "vite";

export default defineConfig({
  // Relative addresses let the built page work from any folder of any server.
  base: "./",
  worker: { format: "es" },
  // Pre-bundling an installed navtile would part its scripts from the WebAssembly beside them.
  optimizeDeps: { exclude: ["navtile"] },
  // three.js alone is over the default limit.
  build: { target: "es2022", chunkSizeWarningLimit: 900 },
});
