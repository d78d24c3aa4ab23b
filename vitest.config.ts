import { defineConfig } from 'vitest/config';
import { BaseSequencer, type TestSpecification } from 'vitest/node';

const withServices = { globalSetup: 'test/support/setup.ts' };

/** The largest files go first. The viewer's is small and yet the slowest, and would end the run alone on one core. */
class ViewerEarly extends BaseSequencer {
  override async sort(files: TestSpecification[]): Promise<TestSpecification[]> {
    const sorted = await super.sort(files);
    const first = sorted.findIndex(({ project }) => project.name === 'system');
    const viewer = sorted.findIndex(({ moduleId }) => moduleId.endsWith('system/viewer.test.ts'));
    if (viewer >= 0) sorted.splice(first, 0, ...sorted.splice(viewer, 1));
    return sorted;
  }
}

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
    sequence: { sequencer: ViewerEarly },
    // Loading the pipeline, its tokenizer and its language model anew for each file would cost more than most files do.
    isolate: false,
    unstubEnvs: true,
    restoreMocks: true,
    env: { AWS_EC2_METADATA_DISABLED: 'true', AWS_SDK_JS_NODE_VERSION_SUPPORT_WARNING_DISABLED: 'true' },
  },
});
