import { defineConfig } from 'vitest/config';

export default defineConfig({
  test: {
    include: ['{apps,packages}/*/src/**/*.test.ts', 'test/**/*.test.ts'],
    globalSetup: 'test/support/setup.ts',
    // Generous, because no test judges speed: these only end a hang.
    testTimeout: 180_000,
    hookTimeout: 300_000,
    maxWorkers: 3,
    env: { AWS_EC2_METADATA_DISABLED: 'true', AWS_SDK_JS_NODE_VERSION_SUPPORT_WARNING_DISABLED: 'true' },
  },
});
