import { defineConfig } from 'vitest/config';

const withServices = { globalSetup: 'test/support/setup.ts' };

export default defineConfig({
  test: {
    projects: [
      {
        extends: true,
        test: { name: 'unit', include: ['{apps,packages}/*/src/**/*.test.ts', 'test/unit/**/*.test.ts'] },
      },
      { extends: true, test: { name: 'system', include: ['test/system/**/*.test.ts'], ...withServices } },
      { extends: true, test: { name: 'drills', include: ['test/drills/**/*.test.ts'], ...withServices } },
    ],
    // Generous, because no test judges speed: these only end a hang.
    testTimeout: 180_000,
    hookTimeout: 300_000,
    maxWorkers: 3,
    // Loading the pipeline, its tokenizer and its language model anew for each file would cost more than most files do.
    isolate: false,
    unstubEnvs: true,
    restoreMocks: true,
    env: { AWS_EC2_METADATA_DISABLED: 'true', AWS_SDK_JS_NODE_VERSION_SUPPORT_WARNING_DISABLED: 'true' },
  },
});
