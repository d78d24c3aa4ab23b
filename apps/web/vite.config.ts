import { defaultClientConditions, defineConfig } from 'vite';

export default defineConfig({
  // Every address is relative, so that a proxy may serve the viewer under any path.
  base: './',
  logLevel: 'warn',
  // The Markdown parser's browser build decodes entities through innerHTML, which our policy forbids.
  resolve: { conditions: ['worker', ...defaultClientConditions] },
  build: { assetsInlineLimit: 0, license: { fileName: 'LICENSES.md' } },
  server: { proxy: { '/v1': { target: process.env.GISTREE_URL ?? 'http://127.0.0.1:8080' } } },
});
