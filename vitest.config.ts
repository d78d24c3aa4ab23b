import { defineConfig } from 'vitest/config';
import { BaseSequencer, type TestSpecification } from 'vitest/node';

const SLOWEST_FIRST = ['test/drills/service', 'test/system/viewer', 'test/drills/', 'test/system/'];

/** The unit tests go last, because their many short files keep every core busy to the end. */
class SlowestFirst extends BaseSequencer {
  override async sort(files: TestSpecification[]): Promise<TestSpecification[]> {
    const rankOf = ({ moduleId }: TestSpecification): number =>
      [...SLOWEST_FIRST, ''].findIndex((part) => moduleId.includes(part));
    return (await super.sort(files)).sort((a, b) => rankOf(a) - rankOf(b));
  }
}

// The three suites are folders and not projects, each of which would compile and load the whole source again.
export default defineConfig({
  test: {
    include: ['{apps,packages}/*/src/**/*.test.ts', 'test/{unit,system,drills}/**/*.test.ts'],
    globalSetup: 'test/support/setup.ts',
    // Generous, because no test judges speed: these only end a hang.
    testTimeout: 180_000,
    hookTimeout: 300_000,
    maxWorkers: 3,
    sequence: { sequencer: SlowestFirst },
    // Loading the pipeline, its tokenizer and its language model anew for each file would cost more than most files do.
    isolate: false,
    // The cores are all busy, so work on V8's helper threads is only more work.
    execArgv: ['--single-threaded-gc', '--min-semi-space-size=32', '--max-inlined-bytecode-size-cumulative=100'],
    unstubEnvs: true,
    restoreMocks: true,
    env: { AWS_EC2_METADATA_DISABLED: 'true', AWS_SDK_JS_NODE_VERSION_SUPPORT_WARNING_DISABLED: 'true' },
  },
});
